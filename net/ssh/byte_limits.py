"""Limits on the bytes of an SSH connection, which asyncssh does not count."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import cast

import asyncssh

from nightmarket.net.listener import Listener, open_port
from nightmarket.net.protocol.connection import keep_alive


class MeteredPort:
    """Given to asyncssh as its `tunnel`: the one way to stand between it and the socket."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener

    async def create_server(
        self, factory: Callable[[str, int], asyncssh.SSHServerConnection], host: str, port: int
    ) -> asyncio.Server:
        return await open_port(lambda: _Meter(factory(host, port), self._listener), host, port)


class _Meter(asyncio.Protocol):
    def __init__(self, ssh: asyncssh.SSHServerConnection, listener: Listener) -> None:
        self._ssh = ssh
        self._listener = listener
        self._before_login = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        keep_alive(transport, self._listener.outage_seconds())
        self._ssh.connection_made(transport)

    def data_received(self, data: bytes) -> None:
        limits = self._listener.settings.limits
        if self._ssh.get_extra_info("username") is None:
            self._before_login += len(data)
        if self._before_login > limits.login_bytes or self._transport.get_write_buffer_size() > limits.queued_bytes:
            self._transport.abort()
        else:
            self._ssh.data_received(data)

    def pause_writing(self) -> None:
        # asyncssh heeds the client's window but not its socket, and a client can grant any window.
        self._ssh.set_extra_info(socket_full=True)

    def resume_writing(self) -> None:
        self._ssh.set_extra_info(socket_full=False)

    def connection_lost(self, exc: Exception | None) -> None:
        self._ssh.connection_lost(exc)
