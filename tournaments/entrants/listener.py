"""The tournament's SSH port, which carries frames to the same listener as the plain one."""

from __future__ import annotations

import asyncio
import logging
import socket
from collections.abc import Callable, Coroutine
from pathlib import Path
from threading import Thread
from typing import Any, TypeVar

from nightmarket.games.errors import BadInput
from nightmarket.net.admission.control import AdmissionControl, Peer
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.client.connect import reason
from nightmarket.net.protocol.connection import Connection
from nightmarket.net.protocol.frames import BadFrame
from nightmarket.net.ssh.server import SshServer

log = logging.getLogger(__name__)

Outcome = TypeVar("Outcome")


class EntrantSshListener:
    """Has an event loop to itself. `greet` is given a socket for each session."""

    def __init__(self, greet: Callable[[socket.socket], None], bind: str | None, port: int, data: Path) -> None:
        self.settings = HostSettings()
        self.admission = AdmissionControl(self.settings)
        self._greet = greet
        self._relays: set[asyncio.Task[None]] = set()
        self._front = SshServer(self, data)
        self.fingerprint = self._front.key.get_fingerprint()
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        try:
            self.port = self._run(self._front.listen(bind, port))
        except OSError as error:
            self.close()
            raise BadInput(f"cannot listen on port {port} ({reason(error)}); set another `ssh_port`") from None
        log.warning("SSH port %d has the key %s", self.port, self.fingerprint)

    def _run(self, work: Coroutine[Any, Any, Outcome]) -> Outcome:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def serve(self, connection: Connection, peer: Peer) -> None:
        relay = asyncio.create_task(self._relay(connection))
        self._relays.add(relay)
        relay.add_done_callback(self._relays.discard)

    async def _relay(self, outer: Connection) -> None:
        ours, theirs = socket.socketpair()
        inner = await Connection.over(ours)
        await asyncio.to_thread(self._greet, theirs)
        await asyncio.gather(self._pass_on(outer, inner), self._pass_on(inner, outer))

    async def _pass_on(self, source: Connection, sink: Connection) -> None:
        try:
            while (frame := await source.receive()) is not None:
                sink.send(frame)
                if sink.queued_bytes() > self.settings.limits.queued_bytes:
                    sink.abort()
                    return
        except BadFrame as refusal:
            source.send(refusal.frame())
        finally:
            source.close()
            sink.close()

    async def _wind_up(self) -> None:
        if self._relays:  # the last words are still on their way
            await asyncio.wait(self._relays, timeout=1)
        for _ in range(20):
            if not self._front.sessions:
                break
            await asyncio.sleep(0.05)
        await self._front.close()
        for relay in self._relays:
            relay.cancel()
        await asyncio.gather(*self._relays, return_exceptions=True)
        await self._loop.shutdown_default_executor()

    def close(self) -> None:
        self._run(self._wind_up())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
