"""Carrying a client's frames over SSH, to a host whose key is checked."""

from __future__ import annotations

import asyncio
import socket
from contextlib import suppress
from pathlib import Path

import asyncssh

from nightmarket.games.errors import BadInput
from nightmarket.net.client import Address, Trust
from nightmarket.net.connection import Connection
from nightmarket.net.ssh import SUBSYSTEM

_carrying: set[asyncio.Task[None]] = set()


class _KeyCheck(asyncssh.SSHClient):
    def __init__(self, address: Address, trust: Trust) -> None:
        self.problem: str | None = None
        self._address = address
        self._trust = trust

    def validate_host_public_key(self, host: str, addr: str, port: int, key: asyncssh.SSHKey) -> bool:
        # With its port in the name, another server on the same machine is never taken for this one.
        name = host if port == 22 else f"[{host}]:{port}"
        shown, pinned = key.get_fingerprint(), self._trust.fingerprint
        if pinned is not None:
            known, source = ["SHA256:" + pinned.strip().rpartition(":")[2].rstrip("=")], "--host-key"
        else:
            known, source = self._known(name)
        if known and shown not in known:
            self.problem = (
                f"{self._address} shows the key {shown}, but {source} has {known[0]}. Someone may be listening in. "
                "If the host's owner confirms the new key, give it with --host-key or remove the old one."
            )
        elif not known:
            self._remember(name, key)
        return self.problem is None

    def _known(self, name: str) -> tuple[list[str], str]:
        for path in (self._trust.known_hosts, Path.home() / ".ssh/known_hosts"):
            with suppress(OSError, ValueError):
                if keys := asyncssh.read_known_hosts(str(path)).match(name, "", None)[0]:
                    return [known.get_fingerprint() for known in keys], str(path)
        return [], ""

    def _remember(self, name: str, key: asyncssh.SSHKey) -> None:
        path = self._trust.known_hosts
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8") as file:
                file.write(f"{name} {key.export_public_key().decode().strip()}\n")
        except OSError as error:
            self.problem = f"{path}: cannot remember the host's key there ({error.strerror}); give it with --host-key"
        else:
            self._trust.tell(f"First visit to {self._address}. Its key, {key.get_fingerprint()}, is now remembered.")

    def kbdint_auth_requested(self) -> str:
        return ""


async def dial(address: Address, trust: Trust) -> Connection:
    """Raises `OSError` if no host answers, and `BadInput` if its key is wrong."""
    check = _KeyCheck(address, trust)
    try:
        ssh, _ = await asyncssh.create_connection(
            lambda: check,
            address.host,
            address.port,
            username=address.ssh_user,
            config=None,
            known_hosts=((), (), ()),
            client_keys=() if trust.offers_own_key else None,
            ignore_encrypted=True,
            preferred_auth="publickey,keyboard-interactive",
            gss_host=None,
            keepalive_interval=15,
        )
    except asyncssh.Error as error:
        raise BadInput(check.problem) if check.problem else ConnectionError(error.reason) from None
    try:
        remote_writer, remote_reader, _errors = await ssh.open_session(subsystem=SUBSYSTEM, encoding=None)
    except BaseException as error:
        ssh.close()
        if isinstance(error, asyncssh.Error):
            raise ConnectionError(error.reason) from None
        raise
    ours, theirs = socket.socketpair()
    reader, writer = await asyncio.open_connection(sock=ours)

    async def carry() -> None:
        inward = asyncio.create_task(_pump(remote_reader, writer))
        try:
            await _pump(reader, remote_writer)
            await asyncio.wait([inward], timeout=1)
        finally:
            inward.cancel()
            writer.close()
            ssh.close()

    task = asyncio.create_task(carry())
    _carrying.add(task)
    task.add_done_callback(_carrying.discard)
    return await Connection.over(theirs)


async def _pump(
    reader: asyncio.StreamReader | asyncssh.SSHReader[bytes], writer: asyncio.StreamWriter | asyncssh.SSHWriter[bytes]
) -> None:
    with suppress(OSError, asyncssh.Error):
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()
    with suppress(OSError, asyncssh.Error):
        writer.write_eof()
