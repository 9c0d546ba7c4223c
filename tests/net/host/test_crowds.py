"""What a crowd costs: spectators, the lobby's watchers, and a slow link."""

import asyncio
import socket

import pytest

from nightmarket.net.admission.control import Peer
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.host import broadcast
from nightmarket.net.host.session import Session
from nightmarket.net.protocol.connection import Connection
from tests.net.clients import WAIT, until


async def test_arriving_spectators_are_not_each_announced_to_all_the_others(venue):
    ann = await venue.player("ann", updates=True)
    table = await ann.create(bots=["steady", "steady"])
    await ann.expect("ask")
    crowd = [await venue.player(f"watcher {number}") for number in range(60)]
    for watcher in crowd:
        watcher.send("watch", table=table)
    for client in (ann, *crowd):
        await client.table_where(lambda frame: frame["spectators"] == 60)
    assert sum(frame["type"] == "table" for client in crowd for frame in client.seen) < 60 * 10  # not 60 * 61 / 2
    assert {tuple(frame["type"] for frame in client.seen[1:3]) for client in crowd} == {("watching", "table")}

    crowd[0].send("leave", table=table)
    await crowd[0].expect("left")
    crowd[1].close()
    await ann.table_where(lambda frame: frame["spectators"] == 58)
    assert await crowd[0].catch_up() == []


async def test_spectators_who_come_at_different_times_each_get_every_event_once(venue):
    ann, early, late = [await venue.player(name) for name in ("ann", "early", "late")]
    table = await ann.create(bots=["steady", "steady"])
    for watcher in (early, late):
        ask = await ann.expect("ask")
        watcher.send("watch", table=table)
        await watcher.expect("update")
        ann.answer(ask, ask["legal"][0])
    last = (await ann.play_out())["events"][-1]["n"]
    for watcher in (early, late):
        await watcher.expect("result")
        assert [event["n"] for frame in watcher.seen for event in frame.get("events", ())] == list(range(1, last + 1))


async def test_a_change_that_the_lobby_does_not_show_is_not_sent(venue):
    ann, bo = await venue.player("ann"), await venue.player("bo")
    await bo.create(private=True, players=4)
    ann.send("lobby")
    await ann.expect("lobby")
    announced = asyncio.Event()
    venue.host.table_manager.lobby.on_change = announced.set
    bo.send("add_bot", table=bo.seen[-1]["table"])
    await asyncio.wait_for(announced.wait(), WAIT)
    await venue.player("cy")
    assert (await ann.expect("lobby"))["people_count"] == 3


class Followed:
    """A broadcast to sessions on real sockets, whose rounds the test runs on a clock of its own."""

    def __init__(self, monkeypatch):
        self.broadcast, self.sessions, self.clients = broadcast.Broadcast(), [], []
        self._monkeypatch, self._now = monkeypatch, 100.0
        self.broadcast.close()  # so that it sets no timers

    async def add(self, count):
        for _ in range(count):
            ours, theirs = socket.socketpair()
            self.sessions.append(Session(await Connection.over(ours), Peer("local"), HostSettings()))
            self.broadcast.add(self.sessions[-1])
            theirs.setblocking(False)
            self.clients.append(theirs)

    def round(self, text):
        self._now += broadcast.ROUND_SECONDS
        self.broadcast.publish({"type": "chat", "text": text})
        with self._monkeypatch.context() as patch:
            patch.setattr(asyncio.get_running_loop(), "time", lambda: self._now)
            self.broadcast._send_round()

    def read(self):
        return list(map(waiting_bytes, self.clients))


def waiting_bytes(sock):
    try:
        return sock.recv(1 << 20)
    except BlockingIOError:
        return b""


@pytest.fixture
async def followed(monkeypatch):
    yield (followed := Followed(monkeypatch))
    for session, client in zip(followed.sessions, followed.clients, strict=True):
        session.connection.abort()
        client.close()


async def test_a_small_frame_goes_at_once_until_changes_are_constant_and_then_once_a_second(followed):
    await followed.add(20)
    for change in range(3):
        followed.round(f"change {change}")
        assert all(f"change {change}".encode() in data for data in followed.read())
    for change in range(3, 55):
        followed.round(f"change {change}")
    assert {data.count(b"change") for data in followed.read()} == {5}


async def test_a_large_frame_goes_to_a_crowd_in_turn_and_seldom_to_each(followed):
    await followed.add(200)
    rounds = []
    for change in range(60):  # six seconds
        followed.round(f"{change:33000}")
        rounds.append(followed.read())
    assert max(sum(map(len, sent)) for sent in rounds) < 1_300_000
    assert {sum(map(bool, got)) for got in zip(*rounds, strict=True)} <= {2, 3}


async def test_a_slow_link_is_left_alone_and_then_gets_the_latest(followed):
    await followed.add(1)
    for change in range(100):
        followed.round(f"change {change}." + " " * 20_000)
    assert followed.read()[0].count(b"change") == 1
    followed.round("the latest")
    assert followed.read()[0].endswith(b"the latest")


async def test_a_player_is_told_of_every_table_that_hello_names(venue):
    tables = [str(number) for number in range(100, 132)]
    ann = await venue.player("ann", tables=tables)
    assert [frame["table"] for frame in await ann.catch_up() if frame["type"] == "left"] == tables


async def test_a_watcher_who_has_gone_is_forgotten(venue):
    ann = await venue.player("ann")
    ann.send("lobby")
    await ann.expect("lobby")
    ann.close()
    await until(lambda: not venue.host.table_manager.lobby._broadcast._followers)
