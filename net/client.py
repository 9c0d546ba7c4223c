"""Reaching a host and saying hello."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from nightmarket.games.errors import BadInput, quoted
from nightmarket.net.connection import Connection
from nightmarket.net.frames import PROTOCOL, BadFrame, Frame, Refusal
from nightmarket.net.text import plain

DEFAULT_PORT = 7420
CONNECT_SECONDS = 10
SILENCE_SECONDS = 30

Connector = Callable[[], Awaitable[Connection]]


class Unreachable(BadInput):
    """No Night Market host answers, or it has gone."""


class Address(NamedTuple):
    host: str
    port: int
    ssh_user: str | None = None  # with one, the frames go over SSH

    @classmethod
    def parse(cls, text: str) -> Address:
        """Read `HOST[:PORT]` or `ssh://[USER@]HOST[:PORT]`, with an IPv6 address in brackets."""
        over_ssh = text.strip().lower().startswith("ssh://")
        try:
            parts = urlsplit(text.strip() if over_ssh else "//" + text.strip())
            if parts.hostname and parts.path in ("", "/") and (over_ssh or parts.username is None):
                port = parts.port if parts.port is not None else 22 if over_ssh else DEFAULT_PORT
                return cls(parts.hostname, port, (parts.username or "play") if over_ssh else None)
        except ValueError:
            pass
        raise BadInput(f"{quoted(text)} is not an address; write HOST, HOST:PORT or ssh://play@HOST:PORT")

    def __str__(self) -> str:
        place = f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
        return f"ssh://{self.ssh_user}@{place}" if self.ssh_user else place


class Trust(NamedTuple):
    """How to check an `ssh://` host's key: against `fingerprint`, else against the one seen on the first visit."""

    known_hosts: Path
    tell: Callable[[str], None]
    fingerprint: str | None = None
    offers_own_key: bool = False  # a person's key is who they are; each bot goes by a token of its own


async def connect(address: Address, trust: Trust | None = None) -> Connection:
    try:
        async with asyncio.timeout(CONNECT_SECONDS):
            if address.ssh_user is not None:
                from nightmarket.net.ssh.dial import dial

                assert trust is not None
                return await dial(address, trust)
            connection = Connection(*await asyncio.open_connection(address.host, address.port))
            connection.keep_alive(SILENCE_SECONDS)
            return connection
    except (OSError, UnicodeError) as error:
        why = plain(reason(error))
        raise Unreachable(f"cannot reach {address} ({why}); is `nightmarket host` running there?") from None


def reason(error: Exception) -> str:
    """Why a socket call failed, in the system's own few words."""
    if isinstance(error, TimeoutError):
        return "no answer"
    if isinstance(error, OSError) and error.errno:
        # A failed look-up has a number of its own, and so has most of what Windows reports.
        is_standard = 0 < error.errno < 10_000 and not getattr(error, "winerror", None)
        return os.strerror(error.errno) if is_standard else str(error.strerror)
    return str(error)


async def greet(connection: Connection, name: str, kind: Literal["human", "bot"], **options: object) -> Frame:
    """Send `hello`, with any further keys, and return the `welcome`. Raises `Refusal` or `Unreachable`."""
    connection.send({"type": "hello", "protocol": PROTOCOL, "name": name, "kind": kind, **options})
    try:
        async with asyncio.timeout(CONNECT_SECONDS):
            while (frame := await connection.receive()) is not None:
                if frame["type"] == "error":
                    raise Refusal(str(frame.get("code")), str(frame.get("message")))
                if frame["type"] == "welcome":
                    return frame
    except (BadFrame, TimeoutError):
        pass
    raise Unreachable("what answers there is not a Night Market host; check the port (the SSH port is another one)")
