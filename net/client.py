"""Reaching a host and saying hello."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Awaitable, Callable
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from nightmarket.games.errors import BadInput, quoted
from nightmarket.net.connection import Connection
from nightmarket.net.frames import PROTOCOL, BadFrame, Frame, Refusal

DEFAULT_PORT = 7420
CONNECT_SECONDS = 10

Connector = Callable[[], Awaitable[Connection]]


class Unreachable(BadInput):
    """No Night Market host answers, or it has gone."""


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Address:
        """Read `HOST` or `HOST:PORT`, with an IPv6 address in brackets."""
        try:
            parts = urlsplit("//" + text.strip())
            if parts.hostname and not parts.path and parts.username is None:
                return cls(parts.hostname, DEFAULT_PORT if parts.port is None else parts.port)
        except ValueError:
            pass
        raise BadInput(f"{quoted(text)} is not an address; write HOST or HOST:PORT, such as localhost:{DEFAULT_PORT}")

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


async def connect(address: Address) -> Connection:
    try:
        async with asyncio.timeout(CONNECT_SECONDS):
            return Connection(*await asyncio.open_connection(address.host, address.port))
    except (OSError, UnicodeError) as error:
        raise Unreachable(f"cannot reach {address} ({reason(error)}); is `nightmarket host` running there?") from None


def reason(error: Exception) -> str:
    """Why a socket call failed, in the system's own few words."""
    if isinstance(error, TimeoutError):
        return "no answer"
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno) if error.errno > 0 else str(error.strerror)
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
