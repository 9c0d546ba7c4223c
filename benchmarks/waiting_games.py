"""How long a host with many waiting games takes to start, and its memory then, beside a host with none.

The games are real ones, each a few turns old, copied under new ids and for new players.
"""

from __future__ import annotations

import argparse
import asyncio
import json
import random
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from time import monotonic, sleep

import msgspec
import psutil

from benchmarks.serving import HOST, LOOPBACK
from nightmarket.ai.workers.hosted_bots import HostedBots
from nightmarket.net.client.connect import greet
from nightmarket.net.host import Host
from nightmarket.net.host.storage.queries import WriteQueries
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.host.storage.waiting import save_turn, saved_turn
from nightmarket.net.protocol.connection import Connection
from nightmarket.net.protocol.frames import Frame, encode

GAMES_EACH = 10
MOVES = 20
UPKEEP_SECONDS = 2.5  # so that the host's periodic work has run before its memory is read


async def _next(connection: Connection, kind: str) -> Frame:
    while (frame := await connection.receive()) is not None:
        if frame["type"] == kind:
            return frame
    raise RuntimeError(f"no {kind} came")


async def play_originals(path: Path) -> None:
    """Table 1 is a slow game, 2 a slow table with a free seat, and 3 a game that is put aside."""
    host, rng = Host(HostedBots(), (), HostStore(path)), random.Random(1)
    connection = await host.connect()
    await greet(connection, "first", "human")
    for table, keys in enumerate([{"days": 7, "bots": ["random"]}, {"days": 7}, {"bots": ["random"]}], 1):
        connection.send({"type": "create", "game": "pawnshop", "players": 2} | keys)
        for move in range(MOVES + 1 if "bots" in keys else 0):
            ask = await _next(connection, "ask")
            if move < MOVES:
                connection.send(
                    {"type": "move", "table": str(table), "ask": ask["ask"], "move": rng.choice(ask["legal"])}
                )
        connection.send({"type": "put_aside", "table": str(table)})
        await _next(connection, "left")
    connection.close()
    await host.close()


def copy_games(path: Path, games: int) -> None:
    """Of each ten, eight are slow games under way."""
    with closing(sqlite3.connect(path)) as connection, connection:
        db, player = WriteQueries(connection), 0
        for number in range(3, games):
            original, table = {0: "2", 1: "3"}.get(number % 10, "1"), str(number + 1)
            if not player or number % GAMES_EACH == 0:
                player = db.add_player(f"player {number}", "human", False, None, table.encode(), False)
            saved = db.saved_table(original)
            saved.creator = player
            for seat in saved.seats:
                seat.player = seat.player and player
            db.save_table(table, msgspec.msgpack.encode(saved))
            for index, answer in enumerate(db.answers(original), 1):
                db.add_answer(table, index, answer)
            if (turn := saved_turn(db, original)) is not None:
                save_turn(db, table, None, turn)
            else:
                db.suspend_table(table, has_failed=False)


async def first_visit(port: int) -> int:
    """The size of the lobby's frame."""
    connection = Connection(*await asyncio.open_connection(LOOPBACK, port))
    await greet(connection, "", "human", any_name=True)
    connection.send({"type": "lobby"})
    lobby = await _next(connection, "lobby")
    connection.close()
    return len(encode(lobby))


def start(data: Path) -> tuple[float, float, int]:
    """The seconds until a visitor has the lobby, the host's MB, and the lobby's bytes."""
    began, command = monotonic(), [sys.executable, *HOST, f"--data={data}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        assert child.stdout is not None
        lobby_bytes = asyncio.run(first_visit(json.loads(child.stdout.readline())["port"]))
        seconds = monotonic() - began
        sleep(UPKEEP_SECONDS)
        return seconds, psutil.Process(child.pid).memory_info().rss / 1e6, lobby_bytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        empty, full = Path(folder, "empty"), Path(folder, "full")
        empty.mkdir()
        HostStore(empty / "host.db").close()
        shutil.copytree(empty, full)
        asyncio.run(play_originals(full / "host.db"))
        copy_games(full / "host.db", options.games)
        runs = [(start(empty), start(full)) for _ in range(options.runs)]
        for data, measured in zip((empty, full), zip(*runs, strict=True), strict=True):
            with closing(HostStore(data / "host.db")) as store:
                games = len(store.tables())
            seconds, megabytes, lobby = map(statistics.median, zip(*measured, strict=True))
            print(f"{games:>6,} waiting games: starts in {seconds:.2f} s, {megabytes:.1f} MB, lobby {lobby:,.0f} bytes")


if __name__ == "__main__":
    main()
