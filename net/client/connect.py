"""Reaching a host and saying hello."""

from __future__ import annotations

import asyncio
import socket
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple
from urllib.parse import urlsplit

from nightmarket.games.errors import BadInput, quoted
from nightmarket.net.addresses import is_local_address
from nightmarket.net.client.connection_reasons import ConnectionReason, cause_of
from nightmarket.net.protocol.connection import Connection
from nightmarket.net.protocol.frames import PROTOCOL, BadFrame, Frame, ReceivedRefusal

if TYPE_CHECKING:
    from nightmarket.net.client.own_key import OwnKey

DEFAULT_PORT = 7420
DEFAULT_SSH_PORT = 2222
CONNECT_SECONDS = 10
SILENCE_SECONDS = 30

Connector = Callable[[], Awaitable[Connection]]


class Unreachable(BadInput):
    """No Night Market host answers, or it has gone."""


class SshConnection(Connection):
    """A connection that is encrypted, to a host whose key has been checked."""

    host_key: str  # its fingerprint


def way_of(connection: Connection) -> tuple[bool, str]:
    """Whether it is over SSH, and the host's key: what `Tokens` goes by."""
    return (True, connection.host_key) if isinstance(connection, SshConnection) else (False, "")


class Address(NamedTuple):
    host: str
    port: int
    ssh_user: str | None = None  # with one, the frames go over SSH
    is_port_implied: bool = False  # so that `~/.ssh/config` may give another

    @classmethod
    def parse(cls, text: str) -> Address:
        """Read `HOST[:PORT]` or `ssh://[USER@]HOST[:PORT]`, with an IPv6 address in brackets."""
        over_ssh = text.strip().lower().startswith("ssh://")
        try:
            parts = urlsplit(text.strip() if over_ssh else "//" + text.strip())
            if parts.hostname and parts.path in ("", "/") and (over_ssh or parts.username is None):
                port = parts.port if parts.port is not None else 22 if over_ssh else DEFAULT_PORT
                user = (parts.username or "play") if over_ssh else None
                return cls(parts.hostname, port, user, over_ssh and parts.port is None)
        except ValueError:
            pass
        raise BadInput(ConnectionReason.BAD_ADDRESS(text=quoted(text)))

    def __str__(self) -> str:
        place = f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
        return f"ssh://{self.ssh_user}@{place}" if self.ssh_user else place


class HostKeyPolicy(NamedTuple):
    """How to check an `ssh://` host's key: against `fingerprint`, else against the one seen on the first visit."""

    known_hosts: Path | None
    tell: Callable[[str], None]
    fingerprint: str | None = None
    own_key: OwnKey | None = None  # a person's key is who they are; each bot goes by a token of its own
    match_id: str | None = None  # of a match on the LAN: its key is remembered under this, and not under its address


def refuse_unused_host_key(address: Address, fingerprint: str | None) -> None:
    if fingerprint is not None and address.ssh_user is None:
        raise BadInput("--host-key needs an ssh://play@HOST:PORT address; plain TCP has no key to check")


async def connect(address: Address, trust: HostKeyPolicy | None = None, allow_plain_tcp: bool = False) -> Connection:
    """Raises `Unreachable`, or another `BadInput` if the way there is not safe.

    Plain TCP goes only to this machine and local networks, unless `allow_plain_tcp`.
    """
    refuse_unused_host_key(address, trust.fingerprint if trust else None)
    try:
        if address.ssh_user is not None:
            from nightmarket.net.client.ssh import dial

            return await dial(address, trust or HostKeyPolicy(None, print), CONNECT_SECONDS)
        async with asyncio.timeout(CONNECT_SECONDS):
            connection = await Connection.over(await _open_socket(address, allow_plain_tcp))
            connection.keep_alive(SILENCE_SECONDS)
            return connection
    except (OSError, UnicodeError) as error:
        raise Unreachable(ConnectionReason.UNREACHABLE(address=str(address), cause=cause_of(error))) from None


async def _open_socket(address: Address, anywhere: bool) -> socket.socket:
    """The name is looked up once, so that what is dialled is what was judged."""
    loop = asyncio.get_running_loop()
    found = await loop.getaddrinfo(address.host, address.port, type=socket.SOCK_STREAM)
    failure: Exception = BadInput(
        ConnectionReason.NOT_LOCAL(host=address.host, address=str(Address(address.host, DEFAULT_SSH_PORT, "play")))
    )
    for family, kind, protocol, _name, target in found:
        if anywhere or is_local_address(str(target[0])):
            try:
                with ExitStack() as unless_connected:
                    sock = unless_connected.enter_context(socket.socket(family, kind, protocol))
                    sock.setblocking(False)
                    await loop.sock_connect(sock, target)
                    unless_connected.pop_all()
                    return sock
            except OSError as error:
                failure = error
    raise failure


async def greet(connection: Connection, name: str, kind: Literal["human", "bot"], **options: object) -> Frame:
    """Send `hello`, with any further keys, and return the `welcome`. Raises `ReceivedRefusal` or `Unreachable`."""
    connection.send({"type": "hello", "protocol": PROTOCOL, "name": name, "kind": kind, **options})
    try:
        async with asyncio.timeout(CONNECT_SECONDS):
            while (frame := await connection.receive()) is not None:
                if frame["type"] == "error":
                    raise ReceivedRefusal(frame)
                if frame["type"] == "welcome":
                    return frame
    except (BadFrame, TimeoutError):
        pass
    raise Unreachable(ConnectionReason.NOT_A_HOST())
