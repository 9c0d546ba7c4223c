"""Accepting connections and taking their `hello`, within limits. A host and a tournament's runner both listen so."""

from __future__ import annotations

import asyncio
import socket
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack
from typing import ClassVar

from nightmarket.net.addresses import is_local_address
from nightmarket.net.admission.control import AdmissionControl, Peer
from nightmarket.net.admission.settings import HostSettings, Limits
from nightmarket.net.fault_log import log_fault
from nightmarket.net.protocol.connection import Connection
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import BadFrame, Frame, Refusal, check_hello, check_nesting

BACKLOG = 1024


class Handshake:
    """A new connection. The frames that come before its client is let in are held to one deadline and a small size."""

    def __init__(self, connection: Connection, peer: Peer, limits: Limits) -> None:
        self.connection = connection
        self.peer = peer
        self.last_frame: Frame | None = None
        self._limits = limits
        self._deadline = asyncio.get_running_loop().time() + limits.hello_seconds

    async def receive(self) -> Frame:
        """Raises `BadFrame`, `EOFError` or `TimeoutError`."""
        async with asyncio.timeout_at(self._deadline):
            self.last_frame = await self.connection.receive(self._limits.hello_bytes)
        if self.last_frame is None:
            raise EOFError
        check_nesting(self.last_frame, self._limits.nesting)
        return self.last_frame


class Listener(ABC):
    """It listens for plain TCP itself, and an `SshServer` brings it the connections that come over SSH."""

    too_slow: ClassVar[Refusal]
    """For a client whose handshake misses the deadline."""
    goodbye: ClassVar[Refusal]
    """For every client, when the listener closes."""

    def __init__(self, settings: HostSettings) -> None:
        self.settings = settings
        self.admission = AdmissionControl(settings)
        self.ssh_port: int | None = None  # where a refused plain TCP peer is sent
        self.is_stopping = False
        self._servers: list[asyncio.Server] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._open: dict[Connection, asyncio.Task[None]] = {}  # without those that are being hung up

    @abstractmethod
    async def talk(self, handshake: Handshake, hello: Frame) -> None:
        """Serve a client that has said `hello`, until it goes. A `Refusal` that is raised ends its connection."""

    @abstractmethod
    def needs_ssh(self, reached_at: str) -> Refusal:
        """For plain TCP from beyond local networks. `reached_at` is this machine's end of the connection."""

    def check_peer(self, peer: Peer) -> None:
        """Raises `Refusal` if the peer may not begin a handshake."""
        self.admission.check_ban(peer)

    def outage_seconds(self) -> float:
        """How long a peer's machine may leave packets unanswered."""
        return self.settings.limits.silence_seconds

    async def listen(self, bind: str | None, port: int) -> int:
        server = await open_port(lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader(), self._accept), bind, port)
        self._servers.append(server)
        return int(server.sockets[0].getsockname()[1])

    def serve(self, connection: Connection, peer: Peer, reached_at: str = "") -> None:
        """Take a connection. Unless it came by plain TCP, whoever brings it has counted it in `admission`."""
        task = self._open[connection] = asyncio.create_task(self._serve(connection, peer, reached_at))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def stop_accepting(self) -> None:
        self.is_stopping = True
        for server in self._servers:
            server.close()

    async def close(self) -> None:
        """Say goodbye to every client, and hang up."""
        self.stop_accepting()
        await asyncio.sleep(0)  # a task must have begun, to hang up when it is cancelled
        for connection, task in self._open.items():
            connection.send(self.goodbye.frame())
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connection = Connection(reader, writer)
        connection.keep_alive(self.outage_seconds())
        theirs, ours = (address_of(writer.get_extra_info(end)) for end in ("peername", "sockname"))
        self.serve(connection, Peer(theirs, is_plain_tcp=True), ours)

    async def _serve(self, connection: Connection, peer: Peer, reached_at: str) -> None:
        handshake = Handshake(connection, peer, self.settings.limits)
        try:
            with ExitStack() as counted:
                self.check_peer(peer)
                if peer.is_plain_tcp:
                    self.admission.admit(peer)
                    counted.callback(self.admission.release, peer)
                    if not (is_local_address(peer.address) or self.settings.allows_plain_tcp):
                        raise self.needs_ssh(reached_at)
                hello = await handshake.receive()
                if self.is_stopping:
                    connection.send(self.goodbye.frame())
                    return
                self.admission.check_ban(peer)  # the bans may have been edited meanwhile
                check_hello(hello)
                await self.talk(handshake, hello)
        except EOFError:
            pass
        except TimeoutError:
            connection.send(self.too_slow.frame())
        except Refusal as refusal:
            connection.send(refusal.frame(None if isinstance(refusal, BadFrame) else handshake.last_frame))
        except Exception as error:
            log_fault(f"A connection from {peer.address} failed", error)
            connection.send(Refusal(ErrorReason.CONNECTION_FAILED).frame())
        finally:
            del self._open[connection]
            await connection.hang_up()


async def open_port(protocol: Callable[[], asyncio.Protocol], bind: str | None, port: int) -> asyncio.Server:
    """With no `bind`, listen on every address. Raises `OSError`."""
    loop = asyncio.get_running_loop()
    if bind or port:
        return await loop.create_server(protocol, bind or None, port, backlog=BACKLOG)
    # One socket for IPv4 and IPv6, since asyncio would pick a free port for each.
    both = socket.has_dualstack_ipv6()
    sock = socket.create_server(("", 0), family=socket.AF_INET6 if both else socket.AF_INET, dualstack_ipv6=both)
    return await loop.create_server(protocol, sock=sock, backlog=BACKLOG)


def address_of(socket_name: tuple[str, int] | None) -> str:
    """A socket that has closed already has no name."""
    return "?" if socket_name is None else socket_name[0].removeprefix("::ffff:")
