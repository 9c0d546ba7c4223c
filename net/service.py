"""A host with a process to itself: its ports, what it prints, and how it stops."""

from __future__ import annotations

import asyncio
import signal
import socket
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from nightmarket.games.base import Pack
from nightmarket.games.errors import BadInput
from nightmarket.net.client import Address, reason
from nightmarket.net.host import Host
from nightmarket.net.host.bots import Bots
from nightmarket.net.host.settings import Settings
from nightmarket.net.host.store import Store


@dataclass(frozen=True)
class Service:
    data: Path
    bind: str | None
    port: int
    ssh_port: int | None
    visitor_program: str
    limits: list[str]


async def run_service(service: Service, bots: Bots, packs: list[Pack]) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    name = service.bind or socket.gethostname()
    async with AsyncExitStack() as stack:
        settings = Settings.load(service.data / "host.toml", service.limits)
        host = Host(bots, packs, Store(service.data / "host.db"), settings)
        stack.push_async_callback(host.close)
        with _listening("--port", service.bind, service.port):
            address = Address(name, await host.listen(service.bind, service.port))
        lines = [f"nightmarket join {address}", f"nightmarket bot run steady --connect {address}"]
        if service.ssh_port is not None:
            from nightmarket.net.ssh.front import SshFront

            front = SshFront(host, service.data, service.visitor_program, str(address))
            stack.push_async_callback(front.close)
            with _listening("--ssh-port", service.bind, service.ssh_port):
                ssh_port = await front.listen(service.bind, service.ssh_port)
            lines.insert(0, f"ssh -p {ssh_port} play@{name}")
        print("Night Market is open. To join:", *lines, sep="\n  ")
        print("Ctrl-C stops the host.", flush=True)
        await stop.wait()


@contextmanager
def _listening(option: str, bind: str | None, port: int) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = f"port {port}" + (f" of {bind}" if bind else "")
        raise BadInput(f"cannot listen on {where} ({reason(error)}); try another {option} or --bind") from None
