"""A host under many TCP players, with storage on: `python -m benchmarks.host_load latency`, `memory` or `experts`."""

from __future__ import annotations

import argparse
import asyncio
import gc
import json
import os
import random
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from time import perf_counter

from benchmarks.serving import HOST, LOOPBACK, percentiles, server
from nightmarket.net.client.connect import Address, connect, greet
from nightmarket.net.protocol.connection import Connection
from nightmarket.net.protocol.frames import Frame

MANY = "--limit=connections_per_address=2000"
REPLY = {"type": "ask", "padding": "x" * 1000}  # about the size of a real one


@dataclass
class Measurements:
    waits: list[float] = field(default_factory=list)
    echoes: list[float] = field(default_factory=list)  # at a table with bots: to the pong behind a move
    games: int = 0
    on_game: Callable[[], None] = lambda: None


class Table:
    """Clients that play one game after another, and time each wait from a move to the table's next `ask`."""

    def __init__(self, create: Frame, think: float, measured: Measurements) -> None:
        self._create, self._think, self._tally = create, think, measured
        self._moved_at: float | None = None
        self._decision = -1

    async def play(self, port: int, name: str, seats: int) -> None:
        clients = [await connect(Address(LOOPBACK, port)) for _ in range(seats)]
        for number, client in enumerate(clients):
            await greet(client, f"{name}-{number}", "bot")
        while True:
            self._moved_at, self._decision = None, -1
            clients[0].send(self._create)
            await asyncio.gather(*(self._play_seat(client, clients) for client in clients))
            self._tally.games += 1
            self._tally.on_game()

    async def _play_seat(self, client: Connection, clients: list[Connection]) -> None:
        thinking = None
        while (frame := await client.receive()) is not None and frame["type"] != "result":
            if frame["type"] == "joined" and client is clients[0]:
                for other in clients[1:]:
                    other.send({"type": "join", "table": frame["table"]})
            elif frame["type"] == "ask":
                decision = (frame["ask"] - 1) // self._create["players"]
                if decision > self._decision and self._moved_at is not None:
                    self._tally.waits.append(perf_counter() - self._moved_at)
                self._decision = decision
                delay = self._think * random.uniform(0.5, 1.5)
                thinking = asyncio.get_running_loop().call_later(delay, self._answer, client, frame)
            elif frame["type"] == "pong" and self._moved_at is not None:
                self._tally.echoes.append(perf_counter() - self._moved_at)
            elif frame["type"] == "cancel" and thinking is not None:
                thinking.cancel()
            elif frame["type"] == "error":
                raise RuntimeError(frame["message"])
        if frame is None:
            raise RuntimeError("the host has gone")

    def _answer(self, client: Connection, ask: Frame) -> None:
        self._moved_at = perf_counter()
        client.send({"type": "move", "table": ask["table"], "ask": ask["ask"], "move": random.choice(ask["legal"])})
        if self._create.get("bots"):
            client.send({"type": "ping"})


async def for_seconds(seconds: float, work: list[Coroutine[None, None, None]]) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.gather(*work), seconds)


async def play_tables(port: int, tables: int, seconds: float, bot: str | None = None) -> Measurements:
    """Four-seat tables of both games. With a `bot`, each has one client and three of those."""
    measured = Measurements()

    async def one(number: int) -> None:
        await asyncio.sleep(3 * number / tables)
        create = {
            "type": "create",
            "game": ("merchants", "pawnshop")[number % 2],
            "players": 4,
            "bots": [bot] * 3 if bot else [],
        }
        await Table(create, 1.0, measured).play(port, f"{bot}{number}", 1 if bot else 4)

    await for_seconds(seconds, [one(number) for number in range(tables)])
    return measured


async def echo_clients(port: int, clients: int, seconds: float) -> list[float]:
    waits: list[float] = []

    async def one(number: int) -> None:
        await asyncio.sleep(3 * number / clients)
        client = await connect(Address(LOOPBACK, port))
        while True:
            await asyncio.sleep(random.uniform(0.5, 1.5))
            began = perf_counter()
            client.send({"type": "move", "table": "1", "ask": 1, "move": "pass"})
            await client.receive()
            waits.append(perf_counter() - began)

    await for_seconds(seconds, [one(number) for number in range(clients)])
    return waits


async def serve_echo() -> None:
    async def echo(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        client = Connection(reader, writer)
        while (frame := await client.receive()) is not None:
            client.send(frame | REPLY)

    listening = await asyncio.start_server(echo, LOOPBACK, 0, backlog=1024)
    print(json.dumps({"port": listening.sockets[0].getsockname()[1]}), flush=True)
    await asyncio.to_thread(os.read, 0, 1)


def latency(tables: int, seconds: float) -> None:
    gc.disable()  # this process's own pauses would be counted as the server's
    with server("-m", "benchmarks.host_load", "echo") as (process, opened):
        waits = asyncio.run(echo_clients(opened["port"], 4 * tables, seconds / 4))
        print(f"echo server: {len(waits):,} replies, {percentiles(waits)}; {process.memory_info().rss / 1e6:.0f} MB")
    with server(*HOST, MANY) as (process, opened):
        measured = asyncio.run(play_tables(opened["port"], tables, seconds))
        megabytes = process.memory_info().rss / 1e6
        print(f"host: {len(measured.waits):,} asks, {percentiles(measured.waits)}; {megabytes:.0f} MB")
        print(f"{4 * tables:,} clients, {tables} tables; host CPU {sum(process.cpu_times()[:2]) / seconds:.0%}")


def experts(seconds: float) -> None:
    """People's waits at 20 tables of their own, alone and then beside 20 tables that each have three experts."""

    async def play(port: int, busy_tables: int) -> None:
        people, beside = await asyncio.gather(
            play_tables(port, 20, seconds / 2), play_tables(port, busy_tables, seconds / 2, "expert")
        )
        print(f"beside {busy_tables} tables of experts: {len(people.waits):,} asks, {percentiles(people.waits)}")
        if busy_tables:
            print(f"  at those tables, from a person's move to its echo: {percentiles(beside.echoes)}")
            print(f"  and to their next ask, with the experts' turns between: {percentiles(beside.waits)}")

    gc.disable()
    for busy_tables in (0, 20):
        with server(*HOST, MANY) as (_, opened):
            asyncio.run(play(opened["port"], busy_tables))


def memory(games: int) -> None:
    """Short games at full speed: three seats, with the knock-out rule."""
    create = {"type": "create", "game": "merchants", "players": 3, "variants": ["ko"]}
    with server(*HOST, MANY, "--limit=frames_per_second=10000") as (process, opened):

        async def play() -> None:
            measured, enough = Measurements(), asyncio.Event()

            def on_game() -> None:
                measured.waits.clear()
                if measured.games % max(1, games // 10) == 0:
                    print(f"{measured.games:>7,} games  {process.memory_info().rss / 1e6:6.1f} MB", flush=True)
                if measured.games == games:
                    enough.set()

            measured.on_game = on_game
            work = [Table(create, 0, measured).play(opened["port"], str(number), 3) for number in range(20)]
            tasks = [asyncio.create_task(table) for table in work]
            await asyncio.wait(
                [*tasks, asyncio.create_task(enough.wait())], timeout=1800, return_when="FIRST_COMPLETED"
            )

        asyncio.run(play())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["latency", "memory", "experts", "echo"])
    parser.add_argument("--tables", type=int, default=250)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--games", type=int, default=10_000)
    options = parser.parse_known_args()[0]
    if options.what == "echo":
        asyncio.run(serve_echo())
    elif options.what == "experts":
        experts(options.seconds)
    elif options.what == "latency":
        latency(options.tables, options.seconds)
    else:
        memory(options.games)


if __name__ == "__main__":
    main()
