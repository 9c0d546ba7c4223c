"""A crowd at a host on loopback: idle people, sleeping tables, and one person who keeps changing the lobby."""

from __future__ import annotations

import asyncio
from itertools import count
from time import perf_counter

import psutil

from benchmarks.serving import LOOPBACK
from nightmarket.net.client.connect import Address, connect, greet
from nightmarket.net.protocol.connection import Connection
from nightmarket.net.protocol.frames import PROTOCOL, Frame, encode

ROOM = [
    *(f"--limit={name}=20000" for name in ("connections", "connections_per_address", "tables_per_player")),
    "--limit=frames_per_second=10000",
    "--limit=hello_seconds=120",
]
CHANGES_A_SECOND = 10


def cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


async def player(port: int, name: str, **hello: object) -> Connection:
    client = await connect(Address(LOOPBACK, port))
    await greet(client, name, "human", **hello)
    return client


async def expect(client: Connection, *kinds: str) -> Frame:
    while (frame := await client.receive()) is not None and frame["type"] != "error":
        if frame["type"] in kinds:
            return frame
    raise RuntimeError(frame["message"] if frame else "the host has gone")


class Idler(asyncio.BufferedProtocol):
    """Counts what it is sent and decodes nothing, so that thousands cost this process little."""

    _buffer = memoryview(bytearray(1 << 20))

    def __init__(self, awaited: bytes) -> None:
        self.received = 0
        self.answered = asyncio.Event()
        self._awaited = awaited

    @classmethod
    async def arrive(cls, port: int, name: str, request: Frame) -> Idler:
        """Returns once the host has dealt with the request."""
        pong = encode({"type": "pong"})
        transport, idler = await asyncio.get_running_loop().create_connection(lambda: cls(pong), LOOPBACK, port)
        hello = {"type": "hello", "protocol": PROTOCOL, "name": name, "kind": "human"}
        transport.write(b"".join(map(encode, [hello, request, {"type": "ping"}])))
        await idler.answered.wait()
        return idler

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        self.received += nbytes
        if not self.answered.is_set() and self._awaited in bytes(self._buffer[:nbytes]):
            self.answered.set()


async def gather_idlers(port: int, people: int, request: Frame) -> list[Idler]:
    at_once = asyncio.Semaphore(100)

    async def arrive(number: int) -> Idler:
        async with at_once:
            return await Idler.arrive(port, f"person {number}", request)

    return await asyncio.gather(*map(arrive, range(people)))


async def open_tables(port: int, tables: int) -> tuple[Connection, list[str]]:
    """Four-seat games that wait for their one player, who stays while the connection is kept."""
    owner, opened = await player(port, "owner", max_tables=tables), []
    for _ in range(tables):
        owner.send({"type": "create", "game": "merchants", "players": 4, "bots": ["steady"] * 3})
        opened.append((await expect(owner, "joined"))["table"])
    return owner, opened


async def keep_changing(client: Connection, tables: list[str], changed_at: list[float]) -> None:
    """Each change is to both lists: the client watches the next table, and takes the change's number as its name."""
    for number in count():
        changed_at.append(perf_counter())
        client.send({"type": "watch", "table": tables[number % min(len(tables), 97)]})
        client.send({"type": "rename", "name": f"change {number}"})
        await expect(client, "welcome")
        await asyncio.sleep(1 / CHANGES_A_SECOND)
