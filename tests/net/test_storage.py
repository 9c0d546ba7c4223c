"""Nothing is lost: restarts, kills at random moments, and a full disk."""

import asyncio
import os
import random
import resource
import signal
import sqlite3
from contextlib import closing

import pytest

from nightmarket.games.errors import BadInput
from nightmarket.games.records import replay
from nightmarket.net.host import ledger
from nightmarket.net.host.store import InUse, Store
from tests.e2e.programs import WAIT, HostProcess, nightmarket
from tests.net.clients import Client
from tests.net.test_host import open_window


async def test_a_restart_keeps_tokens_waiting_tables_and_half_answered_windows(venue, tmp_path):
    await venue.open(path=tmp_path / "host.db")
    first, second, third = await venue.three_seated()
    asks = await open_window(first, second, third)
    third.answer(asks[1], "challenge")
    await third.catch_up()
    lonely = await venue.player("lonely")
    waiting = await lonely.create(private=True)
    code = lonely.seen[-1]["code"]
    await venue.host.close()
    assert (await second.expect("error"))["code"] == "host_stopping"

    await venue.open(path=tmp_path / "host.db")
    back = await venue.again(second)
    again = await back.expect("ask")
    assert again | {"events": []} == asks[0] | {"events": []}
    back.answer(again, "pass")
    events = (await (await venue.again(first, updates=True)).expect("update"))["events"]
    assert [event["seat"] for event in events if event["kind"] == "challenge"] == [2]
    newcomer = await venue.player("newcomer", max_tables=2)
    await newcomer.join(code)
    assert int(await newcomer.create()) > int(waiting)


def test_a_database_is_one_hosts_and_of_a_known_version(tmp_path):
    path = tmp_path / "host.db"
    with closing(Store(path)), pytest.raises(InUse):
        Store(path)
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(BadInput, match="version 99"):
        Store(path)
    path.write_text("not a database, though long enough to have a header" * 9)
    with pytest.raises(BadInput, match="cannot use it"):
        Store(path)


async def test_a_full_database_pauses_the_table_and_shows_nothing_unsaved(venue, tmp_path, monkeypatch):
    monkeypatch.setattr(ledger, "RETRY_SECONDS", 0.02)
    await venue.open(path=tmp_path / "host.db")
    first, second, third = await venue.three_seated(updates=True)
    ask = await first.expect("ask")
    await second.catch_up()
    venue.host.store.db.execute("PRAGMA query_only = ON")
    first.answer(ask, ask["legal"][0])
    notice = await second.receive()
    assert (notice["code"], "disk" in notice["message"]) == ("paused", True)
    first = await venue.again(first)
    assert [frame.get("code") for frame in await first.catch_up()] == ["paused"]
    assert await second.catch_up() == []
    assert (await (await venue.stranger()).refused("hello", protocol=1, name="new", kind="bot"))["code"] == "storage"
    venue.host.store.db.execute("PRAGMA query_only = OFF")
    await third.expect("error")
    result, *_ = await asyncio.gather(first.play_out(), second.play_out(), third.play_out())
    assert result["record"]["moves"][0] == f"0 {ask['legal'][0]}"


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
async def test_a_host_whose_files_cannot_grow_pauses_and_corrupts_nothing(venue, tmp_path):
    with closing(HostProcess("--no-ssh")) as host:
        # No bots: one could settle the ask first, and a late answer writes nothing.
        venue.port = host.port
        ann, *others = await venue.three_seated()
        ask = await ann.expect("ask")
        size = (tmp_path / "data/host.db-wal").stat().st_size
        resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, (size + 100, resource.RLIM_INFINITY))
        ann.answer(ask, ask["legal"][0])
        for client in (ann, *others):
            assert (await client.expect("error"))["code"] == "paused"
        resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        result, *_ = await asyncio.gather(*(client.play_out() for client in (ann, *others)))
        assert replay(result["record"]).state.is_over()
    with closing(sqlite3.connect(tmp_path / "data/host.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)


class Survivor:
    """Plays one game through any number of hosts, and notes all that it was shown."""

    def __init__(self, name, rng):
        self.name, self.rng = name, rng
        self.token = self.table = self.result = None
        self.events, self.asks = {}, {}

    async def connect(self, port):
        self.client = await Client.open(port)
        await self.client.hello(self.name, token=self.token, tables=[self.table] if self.table else [])
        assert self.token in (None, self.client.welcome["token"])
        self.token = self.client.welcome["token"]

    async def play(self, on_move):
        while self.result is None and (frame := await self.client.receive()):
            assert frame["type"] not in ("error", "left"), frame
            for event in frame.get("events", []):
                assert self.events.setdefault(event["n"], event) == event
            if frame["type"] == "ask":
                asked = (frame["view"], frame["legal"])
                assert self.asks.setdefault(frame["ask"], asked) == asked
                self.client.answer(frame, self.rng.choice(frame["legal"]))
                on_move()
            elif frame["type"] == "result":
                self.result = frame
        self.client.close()


@pytest.mark.parametrize(("game", "seed"), [("merchants", 1), ("pawnshop", 2)])
async def test_kills_at_random_moments_lose_nothing_that_anyone_was_shown(game, seed):
    rng = random.Random(seed)
    players = [Survivor(f"player {number}", rng) for number in range(6)]
    for life in range(6):
        with closing(HostProcess("--no-ssh")) as host:
            fuse = iter(range(rng.randrange(3, 25) if life < 5 else 10**9, -(10**9), -1))

            def on_move(fuse=fuse, pid=host.process.pid):
                if next(fuse) == 0:
                    asyncio.get_running_loop().call_later(rng.random() / 500, os.kill, pid, signal.SIGKILL)

            playing = [player for player in players if player.result is None]
            for player in playing:
                await player.connect(host.port)
            for creator, joiner in zip(players[::2], players[1::2], strict=True) if life == 0 else ():
                creator.table = joiner.table = await creator.client.create(game=game, bots=["random"])
                await joiner.client.join(joiner.table)
            await asyncio.gather(*(player.play(on_move) for player in playing))
            assert life > 1 or host.process.wait(WAIT) == -signal.SIGKILL
    for player in players:
        assert list(player.events.values()) == replay(player.result["record"]).log.seen_by(player.result["seat"])


def test_a_second_host_on_one_data_folder_is_refused():
    with closing(HostProcess("--no-ssh")):
        second = nightmarket("host", "--no-ssh", "--port", 0)
    assert (second.returncode, "another host" in second.stderr) == (2, True)
