"""The host's end of the fork server: starting it, and asking it for an interface."""

from __future__ import annotations

import asyncio
import os
import socket
import sys

from nightmarket.net.ssh.fork_server import encode_request

# All that a visitor's process inherits. The server's own terminal and locale must not colour theirs.
_INHERITED = ("PATH", "PYTHONPATH", "PYTHONHOME", "NIGHTMARKET_PACE", "OPENBLAS_NUM_THREADS")
RETRY_SECONDS = 0.05


class ForkClient:
    def __init__(self, program: str, environment: dict[str, str]) -> None:
        """`program` is `module:function`. The function gets a socket to the host, and the visit's arguments."""
        self._program = program
        self._environment = environment
        self._process: asyncio.subprocess.Process | None = None
        self._control: socket.socket | None = None
        self._starting = asyncio.Lock()
        self._sending = asyncio.Lock()

    async def ready(self) -> socket.socket:
        """Start the fork server, or start it again if it has died."""
        async with self._starting:
            if self._control is None or self._process is None or self._process.returncode is not None:
                await self.close()
                self._control, theirs = socket.socketpair()
                self._control.setblocking(False)
                with theirs:
                    self._process = await asyncio.create_subprocess_exec(
                        *(sys.executable, "-P", "-X", "utf8", "-m", "nightmarket.net.ssh.fork_server", self._program),
                        stdin=theirs.fileno(),
                        stdout=asyncio.subprocess.DEVNULL,
                        env={name: os.environ[name] for name in _INHERITED if name in os.environ} | self._environment,
                        start_new_session=True,
                    )
                if not await asyncio.get_running_loop().sock_recv(self._control, 1):
                    raise ChildProcessError("the interface for SSH visitors did not load")
            return self._control

    async def spawn(
        self, pty: int, connection: socket.socket, environment: dict[str, str], arguments: dict[str, str]
    ) -> None:
        """Raises `OSError` if the fork server cannot take the request."""
        request = encode_request(environment, arguments), [pty, connection.fileno()]
        async with self._sending:
            try:
                await self._send(*request)
            except ConnectionError:  # it has died so lately that the event loop has not heard
                if self._control is not None:
                    self._control.close()
                self._control = None
                await self._send(*request)

    async def _send(self, request: bytes, descriptors: list[int]) -> None:
        """The socket holds a few dozen requests, and a crowd can come faster than it is forked."""
        while True:
            try:
                socket.send_fds(await self.ready(), [request], descriptors)
            except BlockingIOError:
                await asyncio.sleep(RETRY_SECONDS)
            else:
                return

    async def close(self) -> None:
        if self._control is not None:
            self._control.close()
        if self._process is not None and self._process.returncode is None:
            self._process.kill()
            await self._process.wait()
