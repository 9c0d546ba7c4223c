"""Frames over an asyncio stream, for either end."""

from __future__ import annotations

import asyncio
import socket
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Self

from nightmarket.net.protocol.frames import HEADER_BYTES, MAX_FRAME_BYTES, Frame, body_length, decode, encode


class _ReadToTheEnd(asyncio.StreamReaderProtocol):
    """When a write fails, asyncio drops what has come and is unread, such as the other end's goodbye. This keeps it."""

    def __init__(self, reader: asyncio.StreamReader, sock: socket.socket) -> None:
        super().__init__(reader)
        self._sock = sock

    def connection_lost(self, exc: Exception | None) -> None:
        with suppress(OSError):
            while exc is not None and (data := self._sock.recv(65536)):
                self.data_received(data)
        super().connection_lost(None)


class Connection:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._hung_up = False
        self.last_size = 0  # of the frame last received

    @classmethod
    async def over(cls, sock: socket.socket) -> Self:
        """A connection over a socket that is already connected."""
        loop, reader = asyncio.get_running_loop(), asyncio.StreamReader()
        transport, protocol = await loop.create_connection(lambda: _ReadToTheEnd(reader, sock), sock=sock)
        return cls(reader, asyncio.StreamWriter(transport, protocol, reader, loop))

    def send(self, frame: Mapping[str, object]) -> None:
        """Queue a frame. Once the connection is lost this does nothing, and `receive` tells."""
        self.send_encoded(encode(frame))

    def send_encoded(self, data: bytes) -> None:
        if not self._hung_up and not self._writer.is_closing():
            self._writer.write(data)

    def keep_alive(self, seconds: float) -> None:
        keep_alive(self._writer.transport, seconds)

    async def receive(self, most_bytes: int = MAX_FRAME_BYTES) -> Frame | None:
        """The next frame, or None once the other end has gone. Raises `BadFrame`."""
        body = await self.receive_body(most_bytes)
        return None if body is None else decode(body)

    async def receive_body(self, most_bytes: int = MAX_FRAME_BYTES) -> bytes | None:
        """The same, not decoded."""
        try:
            self.last_size = body_length(await self._reader.readexactly(HEADER_BYTES), most_bytes)
            return await self._reader.readexactly(self.last_size)
        except (asyncio.IncompleteReadError, OSError):
            return None

    async def drain(self) -> None:
        """Wait while much is queued."""
        with suppress(OSError):
            await self._writer.drain()

    def queued_bytes(self) -> int:
        return self._writer.transport.get_write_buffer_size()

    def undelivered_bytes(self) -> int:
        """What is queued, and on Linux what the system holds too, which can be megabytes."""
        held = bytes(4)
        with suppress(ImportError, OSError, ValueError):  # another system, or it has closed
            import fcntl
            import termios

            held = fcntl.ioctl(self._writer.get_extra_info("socket").fileno(), termios.TIOCOUTQ, held)
        return self.queued_bytes() + int.from_bytes(held, sys.byteorder)

    def close(self) -> None:
        """Close once what is queued has been sent."""
        self._writer.close()

    def abort(self) -> None:
        self._writer.transport.abort()

    async def hang_up(self, seconds: float = 1.0) -> None:
        """Close after a last word. Closing on unread input would reset the connection, and could lose that word."""
        self._hung_up = True
        try:
            async with asyncio.timeout(seconds):
                if not self._writer.is_closing():
                    self._writer.write_eof()
                while await self._reader.read(65536):
                    pass
                await self._writer.drain()
        except OSError:  # a time-out is one too
            self.abort()
        finally:
            self.close()


def keep_alive(transport: asyncio.BaseTransport, seconds: float) -> None:
    """Have the system end a TCP connection whose other end has not been heard of for about that long."""
    sock, whole = transport.get_extra_info("socket"), int(min(max(3, seconds), 30_000))
    third = whole // 3
    options = {"TCP_KEEPIDLE": third, "TCP_KEEPINTVL": third, "TCP_KEEPCNT": 2, "TCP_USER_TIMEOUT": whole * 1000}
    with suppress(OSError):  # it has closed already
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in options.items():
            if hasattr(socket, name):
                sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
