import asyncio
import socket
import threading

import msgpack
import pytest

from nightmarket.ai.bots.bot import Bot
from nightmarket.ai.workers.hosted_bots import HostedBots
from nightmarket.games.match import Match
from nightmarket.games.records import replay
from nightmarket.net.admission.control import Peer
from nightmarket.net.protocol.connection import Connection
from nightmarket.net.protocol.frames import encode
from tests.net.clients import until


async def open_window(first, second, third):
    """Seat 0 lays one card, which no house recipe is short enough to sell. Returns the other seats' asks."""
    ask = await first.expect("ask")
    first.answer(ask, next(move for move in ask["legal"] if move.startswith("place")))
    first.answer(await first.expect("ask"), "stop")
    return await second.expect("ask"), await third.expect("ask")


async def test_many_tables_play_at_once_to_records_that_replay(venue):
    async def play(number):
        client = await venue.player(f"player {number}")
        await client.create(players=3 + number % 4, bots=["random"] * (2 + number % 4), variants=["guarantor"])
        return client, await client.play_out(seed=number)

    for client, result in await asyncio.gather(*map(play, range(12))):
        match = replay(result["record"])
        assert match.state.places() == result["places"]
        assert match.state.view(result["seat"]) == result["view"]
        told = [event for frame in client.seen for event in frame.get("events", [])]
        assert told == match.log.seen_by(result["seat"])
        assert {frame["type"] for frame in client.seen} <= {"welcome", "joined", "start", "ask", "cancel", "result"}
    assert venue.host.table_manager.tables == {}


async def test_updates_tell_each_event_once_with_the_view_of_that_moment(venue):
    client = await venue.player("ann", updates=True)
    await client.create(bots=["steady", "steady"])
    result = await client.play_out()
    moments = {}
    replay(result["record"], lambda match: moments.update({len(match.log.events): match.state.view(result["seat"])}))
    updates = [frame for frame in client.seen if frame["type"] == "update"]
    assert [event["n"] for frame in updates for event in frame["events"]] == list(moments)
    assert all(frame["view"] == moments[frame["events"][-1]["n"]] for frame in updates)


async def test_a_window_is_asked_at_once_and_counts_in_the_rulebooks_order(venue):
    first, second, third = await venue.three_seated()
    asks = await open_window(first, second, third)
    third.answer(asks[1], "challenge")
    await third.refused("nonsense")  # its answer has now arrived, and first
    second.answer(asks[0], "challenge")
    results = await asyncio.gather(first.play_out(), second.play_out(), third.play_out())
    assert results[0]["record"]["moves"][2] == "1 challenge"


async def test_a_settled_window_cancels_the_rest_and_drops_their_answers(venue):
    first, second, third = await venue.three_seated()
    asks = await open_window(first, second, third)
    second.answer(asks[0], "challenge")
    assert (await third.expect("cancel"))["ask"] == asks[1]["ask"]
    third.answer(asks[1], "challenge")
    assert (await third.refused("nonsense"))["code"] == "unknown_type"


async def test_bad_moves_are_refused_and_the_ask_stays_open(venue):
    first, second, third = await venue.three_seated()
    ask = await first.expect("ask")
    place = {"table": ask["table"], "ask": ask["ask"]}
    error = await first.refused("move", **place, move="stop", id=7)
    assert (error["code"], error["table"], error["ask"], error["id"]) == ("illegal_move", ask["table"], ask["ask"], 7)
    assert (await second.refused("move", **place, move=ask["legal"][0]))["code"] == "not_asked"
    assert (await first.refused("move", **place, move=3))["code"] == "bad_message"
    outsider = await venue.player("outsider")
    assert (await outsider.refused("move", **place, move=ask["legal"][0]))["code"] == "not_seated"
    results = await asyncio.gather(first.play_out(ask), second.play_out(), third.play_out())
    assert replay(results[0]["record"]).state.is_over()


def framed(body):
    return len(body).to_bytes(4, "big") + body


@pytest.mark.parametrize("greeted", [False, True])
@pytest.mark.parametrize(
    ("data", "code"),
    [
        (framed(b"\xc1"), "malformed"),
        (framed(b""), "malformed"),
        (framed(msgpack.packb([1])), "malformed"),
        (framed(msgpack.packb({"type": 1})), "malformed"),
        (framed(msgpack.packb({"type": "lobby"}) + b"\x00"), "malformed"),
        (framed(b"\x81\xa4type\xa1\xff"), "malformed"),
        (framed(b"\x91" * 3000 + b"\x00"), "malformed"),
        (framed(b"\x00" * (1024 * 1024 + 1)), "too_large"),
        (b"GET / HTTP/1.1\r\n\r\n", "too_large"),
    ],
    ids=range(9),
)
async def test_a_bad_frame_gets_an_error_and_harms_no_table(venue, greeted, data, code):
    bystander = await venue.player("bystander")
    await bystander.create(bots=["random", "random"])
    client = await (venue.player("rude") if greeted else venue.stranger())
    client.writer.write(data)
    assert (await client.receive())["code"] == code
    assert await client.receive() is None
    assert (await bystander.play_out())["type"] == "result"


@pytest.mark.parametrize(
    ("keys", "code"),
    [
        ({"type": "join", "table": "1"}, "hello_first"),
        ({"protocol": 2}, "protocol"),
        ({"name": "ANN"}, "name_taken"),
        ({"name": "\x1b \x07"}, "bad_name"),
        ({"name": "x" * 100}, "bad_name"),
        ({"kind": "ghost"}, "bad_message"),
    ],
)
async def test_a_bad_hello_is_told_why_before_the_close(venue, keys, code):
    await venue.player("ann")
    client = await venue.stranger()
    error = await client.refused(**{"type": "hello", "protocol": 1, "name": "bo", "kind": "bot"} | keys)
    assert error["code"] == code
    assert await client.receive() is None


async def test_names_lose_their_control_characters(venue):
    client = await venue.player("\x1b]0;hi\x07 \x9b2J\u202e小明\n")
    assert client.welcome["name"] == "]0;hi 2J小明"


@pytest.mark.parametrize(
    ("keys", "code"),
    [
        ({"game": "chess"}, "bad_table"),
        ({"players": 7}, "bad_table"),
        ({"variants": ["wild"]}, "bad_table"),
        ({"bots": ["random"] * 3}, "bad_table"),
        ({"bots": ["examples/my_bot.py:Trusting"]}, "unknown_bot"),
    ],
)
async def test_a_bad_table_is_refused_and_not_made(venue, keys, code):
    client = await venue.player("ann")
    assert (await client.refused("create", **{"game": "merchants", "players": 3} | keys))["code"] == code
    assert venue.host.table_manager.tables == {}


async def test_a_token_brings_back_the_seat_and_the_open_ask(venue):
    first, _, _ = await venue.three_seated()
    ask = await first.expect("ask")
    first.close()
    again = await venue.player("another name", token=first.welcome["token"])
    assert again.welcome["name"] == first.welcome["name"]
    assert await again.expect("start") == first.start
    assert await again.expect("ask") == ask


async def test_a_bot_plays_on_for_a_player_who_leaves(venue):
    first, second, third = await venue.three_seated()
    first.send("leave", table=first.start["table"])
    await first.expect("left")
    result, _ = await asyncio.gather(second.play_out(), third.play_out())
    assert result["record"]["moves"][0].startswith("0 ")


async def test_the_lobby_follows_tables_and_only_the_creator_adds_bots(venue):
    watcher, ann, bo = [await venue.player(name) for name in ("watcher", "ann", "bo")]
    watcher.send("lobby")
    assert (await watcher.expect("lobby"))["tables"] == []
    table = await ann.create()
    assert (await watcher.expect("lobby"))["tables"][0]["creator"] == "ann"
    assert (await ann.refused("create", game="merchants", players=3))["code"] == "too_many_tables"
    await bo.join(table)
    assert (await bo.refused("add_bot", table=table, bot="steady"))["code"] == "not_creator"
    ann.send("add_bot", table=table, bot="steady")
    assert len((await bo.expect("start"))["names"]) == 3
    assert (await watcher.refused("join", table=table))["code"] == "table_full"


async def test_a_thinking_bot_does_not_stall_other_tables(venue, monkeypatch):
    thinking, release = threading.Event(), threading.Event()

    class Slow(Bot):
        def decide(self, view, legal):
            thinking.set()
            release.wait(60)
            return legal[0]

    monkeypatch.setattr("nightmarket.ai.workers.hosted_bots.load_bot", lambda name: lambda game: Slow())
    await venue.open(HostedBots())
    waiting = await venue.player("waiting")
    await waiting.create(bots=["steady", "steady"])
    slow_game = asyncio.create_task(waiting.play_out())
    try:
        assert await asyncio.to_thread(thinking.wait, 20)
        await asyncio.gather(*(client.play_out() for client in await venue.three_seated()))
        assert not slow_game.done()
    finally:
        release.set()
    assert (await slow_game)["type"] == "result"


async def test_a_fault_at_one_table_ends_only_that_table(venue, monkeypatch):
    first, second, _ = await venue.three_seated()
    ask = await first.expect("ask")
    with monkeypatch.context() as patch:
        patch.setattr(Match, "play", lambda *_: 1 / 0)
        first.answer(ask, ask["legal"][0])
        assert (await second.expect("error"))["code"] == "table_failed"
    await second.create(bots=["random", "random"])
    assert (await second.play_out())["type"] == "result"


@pytest.mark.parametrize("way", ["tcp", "in process"])
async def test_the_goodbye_reaches_a_slow_client_that_writes_after_the_host_has_gone(venue, way):
    if way == "tcp":
        sock = socket.create_connection(("127.0.0.1", venue.port))
    else:
        ours, sock = socket.socketpair()
        venue.host.serve(await Connection.over(ours), Peer("visitor"))
    sock.sendall(encode({"type": "hello", "protocol": 1, "name": "ann", "kind": "human"}))
    await until(lambda: venue.host.players.present)
    await venue.host.close()
    connection = await Connection.over(sock)
    for _ in range(3):
        connection.send({"type": "lobby"})
    frames = [await connection.receive() for _ in range(3)]
    assert [frame and frame.get("code", frame["type"]) for frame in frames] == ["welcome", "host_stopping", None]


async def test_a_hello_that_comes_as_the_host_stops_gets_the_goodbye(venue):
    late = await venue.stranger()
    await venue.player("ann")
    await venue.host.freeze()
    assert (await late.refused("hello", protocol=1, name="bo", kind="bot"))["code"] == "host_stopping"
