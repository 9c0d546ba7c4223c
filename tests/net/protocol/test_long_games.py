"""No frame passes the limit, however long the game."""

import asyncio
import socket
import tomllib
from functools import cache, partial
from io import BytesIO

import msgpack
import pytest

from benchmarks.host_load import LONG_PACK
from nightmarket.ai.bots.bot import Bot
from nightmarket.ai.protocol_bot import ProtocolBot
from nightmarket.ai.stdio import serve
from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.net.client.connect import Address, connect
from nightmarket.net.client.reconnecting import ReconnectingConnection
from nightmarket.net.host.storage.queries import SavedResult
from nightmarket.net.protocol import parts
from nightmarket.net.protocol.frames import MAX_FRAME_BYTES, BadFrame, encode
from nightmarket.net.protocol.game_frames import SeatFrames
from nightmarket.net.protocol.tokens import Tokens
from nightmarket.tournaments.entrants.channel import Channel
from tests.e2e.programs import nightmarket
from tests.net.clients import WAIT
from tests.tournaments.helpers import receive


@cache
def long_game():
    match = Match(make_setup("merchants", 6, (), tomllib.loads(LONG_PACK)), SeededChance(1))
    while asked := match.state.asked():
        legal = match.state.legal(asked[0])
        match.play(asked[0], next((move for move in legal if move.startswith("skill")), legal[0]))
    return match


def joined(frames):
    """As the manual says to."""
    data = b""
    for frame in frames:
        if frame["type"] == "part":
            data += frame["data"]
        else:
            yield frame | (msgpack.unpackb(data) if data else {})
            data = b""


def largest(frames):
    return max(len(msgpack.packb(frame)) for frame in frames)


def dial(port, token=None, **hello):
    tokens = Tokens()
    if token:
        tokens.keep(token, over_ssh=False)
    return ReconnectingConnection(partial(connect, Address("127.0.0.1", port)), "", "human", tokens, WAIT, **hello)


async def test_the_result_of_a_very_long_game_reaches_a_player_who_was_away(venue):
    await venue.open(queued_bytes=10_000)
    ann, match = await venue.player("ann"), long_game()
    record = match.record() | {"names": list("abcdef"), "places": match.state.places()}
    (player,) = venue.host.players.present
    await venue.host.store.writer.commit(lambda db: db.add_game("7", record, [SavedResult(player, 0, 1, False)]))
    back = await venue.again(ann, tables=["7"])
    sent = await back.catch_up()
    assert largest(sent) <= MAX_FRAME_BYTES
    result = list(joined(sent))[-1]
    assert (result["events"], result["record"]) == (match.log.seen_by(0), record)
    assert largest([result]) > MAX_FRAME_BYTES


async def test_rejoining_watching_and_asking_for_the_record_all_keep_to_the_limit(venue, monkeypatch):
    monkeypatch.setattr(parts, "MAX_FRAME_BYTES", 3000)
    monkeypatch.setattr(parts, "PART_BYTES", 1000)
    ann, watcher = await venue.player("ann"), await venue.player("watcher")
    table = await ann.create(players=6, bots=["random"] * 5)
    while len(venue.host.table_manager.tables[table].game_runner.match.log.events) < 150:
        ask = await ann.expect("ask")
        ann.answer(ask, ask["legal"][0])
    watcher.send("watch", table=table)
    await watcher.expect("update")
    back = await venue.again(ann)
    await back.play_out()  # as a client that knows nothing of parts
    await watcher.expect("result")
    back.send("record", table=table)
    await back.expect("record")
    for client in (back, watcher):
        assert largest(client.seen) <= 3000
        told = [frame for frame in joined(client.seen) if "events" in frame]
        assert largest(told[:1]) > 3000
        numbers = [event["n"] for frame in told for event in frame["events"]]
        assert numbers == list(range(1, len(numbers) + 1))
    *_, result, past = joined(back.seen)
    assert past["record"] == result["record"] != back.seen[-1]["record"]

    line = dial(venue.port, ann.welcome["token"])
    await line.open()
    line.send({"type": "record", "table": table})
    assert await asyncio.wait_for(line.receive(), WAIT) == past
    await line.hang_up()


def test_a_frame_that_fits_goes_as_it_is_and_one_byte_more_goes_in_parts():
    frame = {"type": "chat", "text": "x" * 70_000}
    frame["text"] += "x" * (MAX_FRAME_BYTES - largest([frame]))
    assert parts.encode_in_parts(frame) == encode(frame)
    frame["text"] += "x"
    assert parts.encode_in_parts(frame).endswith(encode({"type": "chat", "text": ""}))


def test_a_tournaments_entrant_gets_megabytes_of_events_whole():
    feed = SeatFrames(long_game(), "1", 0)
    start, result = feed.start(list("abcdef"), 0), feed.result([1] * 6)
    result["events"] *= 8  # past what may wait for an entrant, too
    ours, theirs = socket.socketpair()
    with ours, theirs:
        runner, entrant = Channel(ours.fileno(), ours.fileno()), Channel(theirs.fileno(), theirs.fileno())
        for frame in (start, result, {"type": "ping", "id": "1"}):
            runner.send(frame)
        assert not runner.ended
        sent = []
        while not sent or sent[-1]["type"] != "ping":
            runner.flush()
            sent.append(receive(entrant))
    seen = []

    class Observer(Bot):
        observe = staticmethod(seen.extend)

    sent.insert(3, {"type": "pong"})
    serve(ProtocolBot(lambda game: Observer()), BytesIO(b"".join(map(encode, sent))), BytesIO())
    assert seen == result["events"]


@pytest.mark.parametrize("data", ["text", b"\xc1", msgpack.packb([1]), b"x" * 200])
def test_parts_that_make_no_frame_or_have_no_end_are_refused(data, monkeypatch):
    monkeypatch.setattr(parts, "MAX_JOINED_BYTES", 100)
    with pytest.raises(BadFrame):
        list(map(parts.PartJoiner().take, [{"type": "part", "data": data}, {"type": "ask"}]))


async def test_a_client_gives_up_on_a_host_that_sends_too_large_a_frame(venue):
    line = dial(venue.port, any_name=True)
    await line.open()
    (player,) = venue.host.players.present.values()
    player.session.connection.send({"type": "update", "events": "x" * MAX_FRAME_BYTES})
    assert await asyncio.wait_for(line.receive(), WAIT) is None
    assert "over the limit" in line.ending
    line.close()


def test_pack_check_says_when_games_run_very_long(tmp_path):
    (tmp_path / "long.toml").write_text(LONG_PACK)
    nightmarket("pack", "new", "merchants", "house.toml", cwd=tmp_path)
    assert "ran very long" in nightmarket("pack", "check", "long.toml", cwd=tmp_path).stdout
    assert "Note:" not in nightmarket("pack", "check", "house.toml", cwd=tmp_path).stdout
