"""Frames over an asyncio stream, for either end."""

from __future__ import annotations

import asyncio
import socket
from contextlib import suppress

from nightmarket.net.protocol.frames import HEADER_BYTES, MAX_FRAME_BYTES, Frame, body_length, decode, encode


class Connection:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._hung_up = False
        self.last_size = 0  # of the frame last received

    @classmethod
    async def over(cls, sock: socket.socket) -> Connection:
        """A connection over a socket that is already connected."""
        return cls(*await asyncio.open_connection(sock=sock))

    def send(self, frame: Frame) -> None:
        """Queue a frame. Once the connection is lost this does nothing, and `receive` tells."""
        self.send_encoded(encode(frame))

    def send_encoded(self, data: bytes) -> None:
        if not self._hung_up and not self._writer.is_closing():
            self._writer.write(data)

    def keep_alive(self, seconds: float) -> None:
        """Have the system end a TCP connection whose other end has not been heard of for about that long."""
        sock, third = self._writer.get_extra_info("socket"), min(max(1, int(seconds / 3)), 10_000)
        options = {"TCP_KEEPIDLE": third, "TCP_KEEPINTVL": third, "TCP_KEEPCNT": 2, "TCP_USER_TIMEOUT": third * 3000}
        with suppress(OSError):  # it has closed already
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            for name, value in options.items():
                if hasattr(socket, name):
                    sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)

    async def receive(self, most_bytes: int = MAX_FRAME_BYTES) -> Frame | None:
        """The next frame, or None once the other end has gone. Raises `BadFrame`."""
        try:
            self.last_size = body_length(await self._reader.readexactly(HEADER_BYTES), most_bytes)
            return decode(await self._reader.readexactly(self.last_size))
        except (asyncio.IncompleteReadError, OSError):
            return None

    def queued_bytes(self) -> int:
        return self._writer.transport.get_write_buffer_size()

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
