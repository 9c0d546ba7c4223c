"""Starting a host as a child process, for a match hosted from the interface."""

from __future__ import annotations

import asyncio
import os
import shlex
import sys
from functools import partial
from pathlib import Path

import msgspec

from nightmarket.games.errors import BadInput
from nightmarket.games.files.private import make_private_folder
from nightmarket.net.addresses import is_everywhere, is_local_address
from nightmarket.net.client.connect import DEFAULT_PORT, Address
from nightmarket.net.client.connection_reasons import ConnectionReason, cause_of

START_SECONDS = 30
STOP_SECONDS = 5


class HostAddresses(msgspec.Struct):
    """How to reach a host that has started."""

    id: str
    addresses: list[str]
    port: int
    ssh_port: int | None = None
    fingerprint: str | None = None

    @property
    def address(self) -> Address:
        return Address(self.addresses[0], self.port)

    @property
    def join_address(self) -> Address:
        """What others type: plain TCP on a local network, and otherwise SSH if it is served."""
        if self.ssh_port is None or is_local_address(self.address.host):
            return self.address
        return Address(self.address.host, self.ssh_port, "play")

    def address_from_here(self, bind: str | None) -> Address:
        """Loopback where the host listens on it, since this machine's other addresses may not be local ones."""
        if bind is None or is_everywhere(bind):
            return Address("::1" if bind and ":" in bind else "127.0.0.1", self.port)
        return self.join_address

    def join_line(self) -> str:
        address = self.join_address
        short = str(address) if address.ssh_user else str(address).removesuffix(f":{DEFAULT_PORT}")
        return f"nightmarket join {shlex.quote(short)}"  # a shell takes an IPv6 address's brackets for a pattern

    def ssh_line(self) -> str | None:
        if self.ssh_port is None:
            return None
        return f"ssh {'' if self.ssh_port == 22 else f'-p {self.ssh_port} '}play@{self.address.host}"


class HostProcess:
    """The host stops when this process closes its input, or dies. What it stores is in `folder`, to be resumed."""

    def __init__(self, process: asyncio.subprocess.Process, opened: HostAddresses) -> None:
        self.opened = opened
        self._process = process

    @classmethod
    async def start(
        cls, folder: Path, title: str, bind: str | None, port: int | None = None, ssh_port: int | None = None
    ) -> HostProcess:
        """Raises `BadInput` with the host's own words if it cannot start."""
        command = [sys.executable, "-P", "-m", "nightmarket", "host", "--child", f"--data={folder}", f"--title={title}"]
        command += [f"--{option}={value}" for option, value in (("port", port), ("ssh-port", ssh_port)) if value]
        try:
            make_private_folder(folder)
            with open(folder / "host.log", "ab", opener=partial(os.open, mode=0o600)) as log:
                logged = log.tell()
                process = await asyncio.create_subprocess_exec(
                    *command,
                    f"--bind={bind or ''}",
                    stdin=asyncio.subprocess.PIPE,
                    stdout=asyncio.subprocess.PIPE,
                    stderr=log,
                    start_new_session=True,  # the terminal's Ctrl-C is for the interface
                )
        except OSError as error:
            raise BadInput(ConnectionReason.CANNOT_HOST(folder=str(folder), cause=cause_of(error))) from None
        assert process.stdout is not None
        try:
            report = msgspec.json.decode(await asyncio.wait_for(process.stdout.readline(), START_SECONDS))
            if failure := ConnectionReason.read(report):
                raise BadInput(failure)
            return cls(process, msgspec.convert(report, HostAddresses))
        except BaseException as error:
            await _stop(process)
            if not isinstance(error, TimeoutError | msgspec.DecodeError):
                raise
        said = (folder / "host.log").read_bytes()[logged:].decode(errors="replace").strip().splitlines()
        raise BadInput(said[-1].removeprefix("nightmarket: ") if said else ConnectionReason.HOST_DID_NOT_START())

    @property
    def is_running(self) -> bool:
        return self._process.returncode is None

    async def stop(self) -> None:
        await _stop(self._process)


async def _stop(process: asyncio.subprocess.Process) -> None:
    assert process.stdin is not None
    process.stdin.close()
    try:
        await asyncio.wait_for(process.wait(), STOP_SECONDS)
    except TimeoutError:
        process.kill()
        await process.wait()
