"""Carrying a client's frames over SSH, to a host whose key is checked."""

from __future__ import annotations

import asyncio
import socket
from contextlib import suppress

import asyncssh

from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import Address, HostKeyPolicy, SshConnection, Unreachable
from nightmarket.net.client.connection_reasons import ConnectionReason, cause_of
from nightmarket.net.client.host_key_check import HostKeyCheck
from nightmarket.net.client.own_key import hang_up
from nightmarket.net.client.ssh_config import SshSettings, read_ssh_config
from nightmarket.net.protocol.plain_text import plain
from nightmarket.net.protocol.ssh import SUBSYSTEM

_relays: set[asyncio.Task[None]] = set()


class _Client(asyncssh.SSHClient):
    def __init__(self, check: HostKeyCheck) -> None:
        self.refusal: BadInput | None = None
        self._check = check

    def validate_host_public_key(self, host: str, addr: str, port: int, key: asyncssh.SSHKey) -> bool:
        try:
            self._check.accept(key)
        except BadInput as refusal:
            self.refusal = refusal
        return self.refusal is None

    def validate_host_ca_key(self, host: str, addr: str, port: int, key: asyncssh.SSHKey) -> bool:
        return key in self._check.authorities

    def kbdint_auth_requested(self) -> str:
        return ""


async def dial(address: Address, trust: HostKeyPolicy, seconds: float) -> SshConnection:
    """Raises `OSError` if no host answers, and `BadInput` if its key is wrong or cannot be checked."""
    if trust.match_id is None:
        settings = await asyncio.to_thread(read_ssh_config, address)
    else:  # a match is exactly where it announces
        settings = SshSettings(address.host, address.port)
    try:
        async with asyncio.timeout(seconds):
            return await _dial(address, trust, settings)
    except OSError as error:
        if settings.has_proxy:
            raise Unreachable(ConnectionReason.PROXY_NOT_USED(address=str(address), cause=cause_of(error))) from None
        raise
    finally:
        if trust.own_key is not None and trust.own_key.agent is not None:
            await hang_up(trust.own_key.agent)


async def _dial(address: Address, trust: HostKeyPolicy, settings: SshSettings) -> SshConnection:
    check = await asyncio.to_thread(HostKeyCheck, address, trust, settings)
    check.refuse_unusable_files()
    client = _Client(check)
    try:
        ssh, _ = await asyncssh.create_connection(
            lambda: client,
            settings.host,
            settings.port,
            host_key_alias=settings.host_key_alias,
            username=address.ssh_user,
            config=None,
            # asyncssh checks certificates, and asks the client about each key and authority that is not listed here.
            known_hosts=((), (), list(check.revoked) if check.authorities else ()),
            server_host_key_algs=check.algorithms(),
            x509_trusted_certs=None,
            client_keys=None if trust.own_key is None else [trust.own_key.pair],
            agent_path=None,
            preferred_auth="publickey,keyboard-interactive",
            gss_host=None,
            keepalive_interval=15,
        )
    except asyncssh.HostKeyNotVerifiable as error:
        raise client.refusal or BadInput(f"{address}: {plain(error.reason)}") from None
    except asyncssh.Error as error:
        raise ConnectionError(error.reason) from None
    try:
        remote_writer, remote_reader, _errors = await ssh.open_session(subsystem=SUBSYSTEM, encoding=None)
    except BaseException as error:
        ssh.close()
        if isinstance(error, asyncssh.Error):
            raise ConnectionError(error.reason) from None
        raise
    host_key = ssh.get_server_host_key()
    assert host_key is not None  # only GSS logins have none
    ours, theirs = socket.socketpair()
    reader, writer = await asyncio.open_connection(sock=ours)

    async def relay() -> None:
        inward = asyncio.create_task(_copy(remote_reader, writer))
        try:
            await _copy(reader, remote_writer)
            await asyncio.wait([inward], timeout=1)
        finally:
            inward.cancel()
            writer.close()
            ssh.close()

    task = asyncio.create_task(relay())
    _relays.add(task)
    task.add_done_callback(_relays.discard)
    connection = await SshConnection.over(theirs)
    connection.host_key = host_key.get_fingerprint()
    return connection


async def _copy(
    reader: asyncio.StreamReader | asyncssh.SSHReader[bytes], writer: asyncio.StreamWriter | asyncssh.SSHWriter[bytes]
) -> None:
    with suppress(OSError, asyncssh.Error):
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()
    with suppress(OSError, asyncssh.Error):
        writer.write_eof()
