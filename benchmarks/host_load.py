"""A host under many TCP players, with storage on.

python -m benchmarks.host_load latency, memory, experts, lobby, spectators or long
"""

from __future__ import annotations

import argparse
import asyncio
import gc
import json
import os
import random
import socket
import tempfile
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from time import perf_counter

import psutil

from benchmarks.crowd import ROOM, cpu_seconds, expect, gather_idlers, keep_changing, open_tables, player
from benchmarks.serving import HOST, LOOPBACK, percentiles, server
from nightmarket.net.client.connect import Address, connect, greet
from nightmarket.net.protocol.connection import Connection
from nightmarket.net.protocol.frames import HEADER_BYTES, MAX_FRAME_BYTES, PROTOCOL, Frame, decode, encode

MANY = "--limit=connections_per_address=2000"
REPLY = {"type": "ask", "padding": "x" * 1000}  # about the size of a real one
SLOW_BYTES_A_SECOND = 64_000
# Nobody can win, and every set that is sold brings a skill to play.
LONG_PACK = f"""format = 1
game = "merchants"
id = "long"
ingredients = [{{ letter = "A", pure = 500, tainted = 0 }}]
products = [{{ id = "{"p" * 32}", recipe = "A", sets = 5, price = 0, effect = "draw_skill" }}]
skills = [{{ id = "{"s" * 32}", count = 500, when = "turn", effect = "draw", amount = 1 }}]
"""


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


def experts(seconds: float, bot: str) -> None:
    """People's waits at 20 tables of their own, alone and then beside 20 tables that each have three of that bot."""

    async def play(port: int, busy_tables: int) -> None:
        people, beside = await asyncio.gather(
            play_tables(port, 20, seconds / 2), play_tables(port, busy_tables, seconds / 2, bot)
        )
        print(f"beside {busy_tables} tables of {bot}: {len(people.waits):,} asks, {percentiles(people.waits)}")
        if busy_tables:
            print(f"  at those tables, from a person's move to its echo: {percentiles(beside.echoes)}")
            print(f"  and to their next ask, with the bots' turns between: {percentiles(beside.waits)}")

    gc.disable()
    for busy_tables in (0, 20):
        with server(*HOST, MANY) as (host, opened):
            asyncio.run(play(opened["port"], busy_tables))
            sizes = ", ".join(f"{each.memory_info().rss / 1e6:.0f}" for each in [host, *host.children()])
            print(
                f"  host CPU {sum(host.cpu_times()[:2]):.1f} s with its start; MB of the host and its children: {sizes}"
            )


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


async def follow_slowly(port: int, changed_at: list[float], ages: list[float]) -> None:
    """Read the lobby as a slow link would deliver it, and note how old each is when it has come."""
    loop, data = asyncio.get_running_loop(), b""
    with socket.socket() as link:
        link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8192)
        link.setblocking(False)
        await loop.sock_connect(link, (LOOPBACK, port))
        hello = {"type": "hello", "protocol": PROTOCOL, "name": "slow", "kind": "bot"}
        await loop.sock_sendall(link, encode(hello) + encode({"type": "lobby"}))
        while chunk := await loop.sock_recv(link, 8192):
            await asyncio.sleep(len(chunk) / SLOW_BYTES_A_SECOND)
            data += chunk
            while len(data) >= (end := HEADER_BYTES + int.from_bytes(data[:HEADER_BYTES])):
                people, data = decode(data[HEADER_BYTES:end]).get("people", []), data[end:]
                if people and people[0]["name"].startswith("change "):
                    ages.append(perf_counter() - changed_at[int(people[0]["name"].split()[1])])


async def lobby(host: psutil.Process, port: int, people: int, seconds: float) -> None:
    changer = await player(port, "changer")  # the first to come is the first to be listed
    _owner, tables = await open_tables(port, max(2, people // 10))
    idlers = await gather_idlers(port, people, {"type": "lobby"})
    changed_at, ages = list[float](), list[float]()
    sent, cpu = sum(idler.received for idler in idlers), cpu_seconds([host])
    print(
        f"{people:,} people and {len(tables):,} tables came: {sent / 1e6:.1f} MB, host CPU {cpu:.1f} s with its start"
    )
    await for_seconds(seconds, [keep_changing(changer, tables, changed_at), follow_slowly(port, changed_at, ages)])
    sent, cpu = sum(idler.received for idler in idlers) - sent, cpu_seconds([host]) - cpu
    print(f"{len(changed_at)} changes in {seconds:g} s: {sent / seconds / 1e6:.2f} MB/s, host CPU {cpu:.2f} s")
    print(f"a slow link got {len(ages)} lobbies, each {max(ages, default=0):.1f} s old at most")


async def spectators(host: psutil.Process, port: int, people: int) -> None:
    _owner, (table,) = await open_tables(port, 1)
    bystander, waits = await player(port, "bystander"), [0.0]
    began, cpu = perf_counter(), cpu_seconds([host])
    arriving = asyncio.create_task(gather_idlers(port, people, {"type": "watch", "table": table}))
    while not arriving.done():
        asked = perf_counter()
        bystander.send({"type": "ping"})
        await expect(bystander, "pong")
        waits.append(perf_counter() - asked)
        await asyncio.sleep(0.02)
    took = perf_counter() - began
    await asyncio.sleep(1)  # for the last counts
    sent, cpu = sum(idler.received for idler in arriving.result()), cpu_seconds([host]) - cpu
    print(f"{people:,} spectators came in {took:.2f} s: {sent / 1e6:.1f} MB, host CPU {cpu:.2f} s")
    print(f"a bystander's ping: {percentiles(waits)}")


async def long_game(host: psutil.Process, port: int, moves: int) -> None:
    """Six clients play that many moves, or to the end, and then one of them comes back."""
    clients, played = [await connect(Address(LOOPBACK, port)) for _ in range(6)], 0
    welcomes = [await greet(client, f"seat {seat}", "bot") for seat, client in enumerate(clients)]
    clients[0].send({"type": "create", "game": "merchants", "players": 6})
    table = (await expect(clients[0], "joined"))["table"]

    async def receive(client: Connection, sizes: list[int]) -> Frame:
        frame = await client.receive(most_bytes=1 << 30)  # so that a frame over the limit is measured
        assert frame is not None
        sizes.append(client.last_size)
        return frame

    async def play(client: Connection) -> None:
        nonlocal played
        while played < moves and (frame := await receive(client, []))["type"] != "result":
            if frame["type"] == "ask":
                played += 1
                move = next((move for move in frame["legal"] if move.startswith("skill")), frame["legal"][0])
                client.send({"type": "move", "table": table, "ask": frame["ask"], "move": move})

    for client in clients[1:]:
        client.send({"type": "join", "table": table})
    await asyncio.wait([asyncio.create_task(play(client)) for client in clients], return_when="FIRST_COMPLETED")
    cpu, sizes = cpu_seconds([host]), list[int]()
    back = await player(port, "", token=welcomes[0]["token"], updates=True, tables=[table])
    while (last := (await receive(back, sizes))["type"]) not in ("update", "result"):
        pass
    cpu = cpu_seconds([host]) - cpu
    print(f"back after {played:,} answers, up to the {last}: {sum(sizes):,} bytes, host CPU {cpu:.2f} s")
    print(f"the largest of {len(sizes)} frames has {max(sizes):,} bytes; the limit is {MAX_FRAME_BYTES:,}")


def crowded(options: argparse.Namespace) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".toml") as pack:
        print(LONG_PACK, file=pack, flush=True)
        packs = ["--pack", pack.name] if options.what == "long" else []
        with server(*HOST, *ROOM, *packs, source=options.source) as (host, opened):
            if options.what == "lobby":
                work = lobby(host, opened["port"], options.people, options.seconds)
            elif options.what == "spectators":
                work = spectators(host, opened["port"], options.people)
            else:
                work = long_game(host, opened["port"], options.moves)
            asyncio.run(asyncio.wait_for(work, options.seconds + 240))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["latency", "memory", "experts", "lobby", "spectators", "long", "echo"])
    parser.add_argument("--bot", default="expert", help="for experts: the built-in bot at the busy tables")
    parser.add_argument("--tables", type=int, default=250)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument(
        "--people", type=int, default=1000, help="spectators, or in the lobby with a table for each ten"
    )
    parser.add_argument("--moves", type=int, default=25_000, help="of the long game, at most")
    parser.add_argument("--source", type=Path, help="another release's folder, for lobby, spectators and long")
    options = parser.parse_known_args()[0]
    if options.what == "echo":
        asyncio.run(serve_echo())
    elif options.what == "experts":
        experts(options.seconds, options.bot)
    elif options.what == "latency":
        latency(options.tables, options.seconds)
    elif options.what == "memory":
        memory(options.games)
    else:
        crowded(options)


if __name__ == "__main__":
    main()
