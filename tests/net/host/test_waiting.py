"""Nobody waits for ever: clocks, stand-ins, silent connections and abandoned tables."""

import asyncio

from nightmarket.games.records import replay
from tests.net.clients import until


def stands_in(seat):
    return lambda table: table["started"] and table["seated"][seat]["stand_in"]


async def test_a_clock_plays_a_default_move_and_then_a_bot_stands_in_until_the_player_is_back(venue):
    first, second, _ = await venue.three_seated({"clock": 0.2}, updates=True)
    ask = await first.expect("ask")
    assert ask["ms"] == 200
    assert (await first.expect("cancel"))["ask"] == ask["ask"]
    first.answer(ask, ask["legal"][0])  # too late, and no fault
    await first.table_where(stands_in(0))
    first.send("back", table=ask["table"])
    await second.table_where(stands_in(0))
    await second.table_where(lambda table: not table["seated"][0]["stand_in"])


async def test_a_bot_stands_in_after_the_grace_and_gives_the_seat_back(venue):
    await venue.open(grace_seconds=0.05)
    first, second, third = await venue.three_seated(updates=True)
    first.close()
    assert (await second.table_where(stands_in(0)))["seated"][0]["away"]
    asks = [await second.expect("ask")]
    back = await venue.again(first)
    assert back.welcome["tables"] == [asks[0]["table"]]
    result, *_ = await asyncio.gather(back.play_out(), second.play_out(asks[0]), third.play_out())
    told = [event for frame in back.seen for event in frame.get("events", [])]
    assert told == replay(result["record"]).log.seen_by(0)
    assert any(frame["type"] == "ask" for frame in back.seen)
    stood_in, moves = result["record"]["stood_in"], result["record"]["moves"]
    own = [number for number, move in enumerate(moves, 1) if move.startswith("0 ")]
    assert 0 < len(stood_in) < len(own) and stood_in == own[: len(stood_in)]


async def test_a_game_that_ended_meanwhile_is_told_once_on_return(venue):
    await venue.open(grace_seconds=0.05)
    first, second, third = await venue.three_seated()
    first.close()
    result, _ = await asyncio.gather(second.play_out(), third.play_out())
    back = await venue.again(first)
    assert (await back.expect("start"))["over"]
    assert (await back.expect("result"))["record"] == result["record"]
    assert await (await venue.again(first)).catch_up() == []


async def test_an_empty_table_sleeps_and_then_leaves_memory(venue):
    await venue.open(grace_seconds=0.01, abandon_seconds=0.5)
    ann = await venue.player("ann")
    table = await ann.create(bots=["random", "random"], clock=0.3)
    await ann.expect("ask")
    ann.close()
    game_runner = venue.host.table_manager.tables[table].game_runner
    await until(lambda: not venue.host.table_manager.tables)
    assert not game_runner.match.state.is_over()
    assert venue.host.players.present == {}


async def test_a_seat_at_a_waiting_table_is_freed_after_the_grace(venue):
    await venue.open(grace_seconds=0.05)
    ann, bo = await venue.player("ann"), await venue.player("bo", updates=True)
    await bo.join(await ann.create())
    ann.close()
    assert (await bo.table_where(lambda table: len(table["seated"]) == 1))["creator"] == "bo"


async def test_a_client_whose_heartbeat_stops_is_dropped(venue):
    await venue.open(silence_seconds=0.15)
    quiet, promised = await venue.player("quiet"), await venue.player("promised", heartbeat=True)
    assert await promised.receive() is None
    assert await quiet.catch_up() == []
