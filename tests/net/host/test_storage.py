"""Nothing is lost: restarts, kills at random moments, and a full disk."""

import asyncio
import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import stat
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from nightmarket.games.errors import BadInput
from nightmarket.games.files.database import DatabaseInUse
from nightmarket.games.records import replay
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.host.tables import outbox
from tests.e2e.programs import WAIT, HostProcess, nightmarket
from tests.net.clients import Client, until
from tests.net.host.test_host import open_window
from tests.net.host.test_identity import over_ssh, refused_over_tcp

SAMPLE = Path(__file__).parents[2] / "samples/759d457"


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
    with closing(HostStore(path)), pytest.raises(DatabaseInUse):
        HostStore(path)
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(BadInput, match="version 99"):
        HostStore(path)
    path.write_text("not a database, though long enough to have a header" * 9)
    with pytest.raises(BadInput, match="cannot use it"):
        HostStore(path)


async def test_a_full_database_pauses_the_table_and_shows_nothing_unsaved(venue, tmp_path, monkeypatch):
    monkeypatch.setattr(outbox, "RETRY_SECONDS", 0.02)
    await venue.open(path=tmp_path / "host.db")
    first, second, third = await venue.three_seated(updates=True)
    ask = await first.expect("ask")
    await second.catch_up()
    venue.host.store.writer.db.execute("PRAGMA query_only = ON")
    first.answer(ask, ask["legal"][0])
    notice = await second.receive()
    assert (notice["code"], "disk" in notice["message"]) == ("paused", True)
    first = await venue.again(first)
    assert [frame.get("code") for frame in await first.catch_up()] == ["paused"]
    assert await second.catch_up() == []
    assert (await (await venue.stranger()).refused("hello", protocol=1, name="new", kind="bot"))["code"] == "storage"
    venue.host.store.writer.db.execute("PRAGMA query_only = OFF")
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


@contextmanager
def held_commits(store):
    """A disk that takes its time: each commit stops just before its sync, until the block ends."""
    reached, released, threads = threading.Event(), threading.Event(), []

    def hold(statement):
        if statement == "COMMIT":
            threads.append(threading.current_thread())
            reached.set()
            released.wait(WAIT)

    store.writer.db.set_trace_callback(hold)
    try:
        yield reached, threads
    finally:
        released.set()


async def test_a_move_is_shown_only_after_its_sync_and_the_host_answers_meanwhile(venue, tmp_path):
    await venue.open(path=tmp_path / "host.db")
    first, second, _ = await venue.three_seated(updates=True)
    ask = await first.expect("ask")
    await second.catch_up()
    db = venue.host.store.writer.db
    assert [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "fullfsync")] == [2, 1]
    with held_commits(venue.host.store) as (reached, threads):
        first.answer(ask, ask["legal"][0])
        assert await asyncio.to_thread(reached.wait, WAIT)
        assert await second.catch_up() == []
        assert venue.host.store.answers(ask["table"]) == []
    await second.expect("update")
    assert len(venue.host.store.answers(ask["table"])) == 1
    assert threading.current_thread() not in threads


async def test_writes_that_wait_share_one_commit_and_one_fault_fails_no_other(tmp_path):
    def add(name):
        return store.writer.commit(lambda db: db.add_player(name, "bot", False, None, name.encode(), False))

    with closing(HostStore(tmp_path / "host.db")) as store:
        with held_commits(store) as (reached, commits):
            first = add("first")
            assert await asyncio.to_thread(reached.wait, WAIT)
            others = [add(str(number)) for number in range(50)]
        assert await asyncio.gather(first, *others) == list(range(1, 52))
        assert len(commits) == 2
        with held_commits(store) as (reached, _):
            first = add("a")
            assert await asyncio.to_thread(reached.wait, WAIT)
            others = [add(name) for name in "bac"]
        outcomes = await asyncio.gather(first, *others, return_exceptions=True)
        assert list(map(type, outcomes)) == [int, int, sqlite3.IntegrityError, int]


async def test_a_player_who_reconnects_while_the_result_is_being_saved_is_told_it(venue, tmp_path):
    await venue.open(path=tmp_path / "host.db")
    ann = await venue.player("ann")
    table = await ann.create(bots=["random", "random"], variants=["ko"])
    db = venue.host.store.writer.db
    db.execute("CREATE TRIGGER no_room BEFORE INSERT ON games BEGIN SELECT abs(-9223372036854775807 - 1); END")
    while (frame := await ann.expect("ask", "error"))["type"] == "ask":
        ann.answer(frame, random.choice(frame["legal"]))
    back = await venue.again(ann)
    await venue.host.store.writer.commit(lambda writes: writes.db.execute("DROP TRIGGER no_room").close())
    assert (await back.expect("result"))["table"] == table


async def test_a_database_of_the_previous_release_opens_whole(venue, tmp_path):
    sample = json.loads((SAMPLE / "host.json").read_text())
    tokens, path = sample["tokens"], Path(shutil.copy(SAMPLE / "host.db", tmp_path))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE players SET seen = strftime('%s')")  # or the sample's idle names would expire one day
    await venue.open(path=path, abandon_seconds=0.01)
    await until(lambda: not venue.host.table_manager.tables)
    ann = await venue.player("", token=tokens["ann"])
    assert [ann.welcome[key] for key in ("name", "settings", "muted")] == ["ann", {"theme": "light"}, ["cy"]]
    ask = await ann.expect("ask")
    then = sample["ask"]
    assert {key: ask[key] for key in then} | {"view": {key: ask["view"][key] for key in then["view"]}} == then
    await ann.play_out(ask)
    ann.send("history")
    assert (await ann.expect("history"))["played"] == 2
    # A key shows that bo's token came over SSH. Nothing shows it of cy's, until cy uses it there.
    assert await refused_over_tcp(venue, tokens["bo"]) == "needs_ssh"
    assert (await over_ssh(venue, "", "SHA256:bo")).welcome["name"] == "bo"
    assert (await over_ssh(venue, "", None, tokens["cy"])).welcome["name"] == "cy"
    assert await refused_over_tcp(venue, tokens["cy"]) == "needs_ssh"


def test_the_hosts_files_are_private_and_so_become_those_of_an_earlier_host(tmp_path):
    def open_to_others():
        return [path for path in (data, *data.iterdir()) if stat.S_IMODE(path.stat().st_mode) & 0o077]

    data = tmp_path / "data"
    with closing(HostProcess()):
        assert {"host.db-wal", "host.db-shm", "ssh_host_ed25519_key"} < {path.name for path in data.iterdir()}
        assert open_to_others() == []
    for path in (data, *data.iterdir()):
        path.chmod(0o755)
    with closing(HostProcess()):
        assert open_to_others() == []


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
