"""A slow game is played over many visits, and waits in the database between them."""

import random

import pytest

from nightmarket.games.match import Match
from tests.net.clients import until
from tests.net.host.test_suspended import DAY, all_go, change, history, restart

SLOW = {"game": "pawnshop", "players": 2, "days": 3, "bot": "random"}
LISTING = {"waiting_games": True, "updates": True, "kind": "human"}


@pytest.fixture
async def venue(venue, path):
    return await venue.open(path=path, grace_seconds=0.01, abandon_seconds=0.01)


def let_days_pass(venue, path, days):
    assert not venue.host.table_manager.tables
    change(path, "UPDATE slow_tables SET deadline = deadline - ?", days * DAY)
    venue.host.table_manager.slow.keep_up()


async def settled(venue):
    await venue.host.store.catch_up()
    await until(lambda: not venue.host.table_manager.tables)


async def begun(venue):
    """Two players who have gone, in the order of their turns, and their table."""
    ann, bo = await venue.player("ann"), await venue.player("bo")
    table = await ann.create(**SLOW)
    await bo.join(table)
    for client in (ann, bo):
        client.start = await client.expect("start")
    if not any(frame["type"] == "ask" for frame in await ann.catch_up()):
        ann, bo = bo, ann
    await all_go(venue, ann, bo)
    return ann, bo, table


async def take_turn(client, rng):
    """Answer what is asked until it is somebody else's turn. The result, if the game has ended."""
    while frames := [frame for frame in await client.catch_up() if frame["type"] in ("ask", "result")]:
        if frames[-1]["type"] == "result":
            return frames[-1]
        client.answer(frames[-1], rng.choice(frames[-1]["legal"]))
    return None


async def games_of(client):
    client.send("waiting_games")
    return [frame for frame in await client.catch_up() if frame["type"] == "waiting_games"][-1]["games"]


async def test_two_bare_clients_who_never_meet_finish_a_game(venue, path):
    ann = await venue.player("ann")
    table = await ann.create(**SLOW)
    await all_go(venue, ann)
    await restart(venue, path, frames_per_second=1000)
    bo = await venue.player("bo")
    bo.send("lobby", watch=False)
    [listed] = (await bo.expect("lobby"))["tables"]
    assert (listed["table"], listed["days"], listed["creator"]) == (table, 3, "ann")
    await bo.join(table)
    rng, visitor, other = random.Random(1), bo, ann
    while (result := await take_turn(visitor, rng)) is None:
        await all_go(venue, visitor)
        visitor, other = await venue.again(other), visitor
        assert visitor.welcome["tables"] == [table]
    assert "stood_in" not in result["record"]
    change(path, "UPDATE games SET ended = ended - ?", 9 * DAY)
    back = await venue.again(other)
    assert (await back.expect("result"))["places"] == result["places"]
    assert [game["ending"] for game in (await history(back))["games"]] == ["finished"]
    assert await (await venue.again(other)).catch_up() == []


async def test_a_deadline_outlives_a_restart_and_a_visit_does_not_renew_it(venue, path):
    first, _, table = await begun(venue)
    let_days_pass(venue, path, 2)
    await restart(venue, path)
    assert not venue.host.table_manager.tables
    back = await venue.again(first)
    assert (await back.expect("ask"))["ms"] == pytest.approx(DAY * 1000, rel=0.01)
    await back.join(table)
    assert (await back.expect("ask"))["ms"] == pytest.approx(DAY * 1000, rel=0.01)
    assert change(path, "SELECT count(*) FROM answers") == [(0,)]


async def test_with_nobody_connected_a_bot_plays_a_missed_turn_and_a_second_miss_costs_the_seat(venue, path):
    first, second, table = await begun(venue)
    let_days_pass(venue, path, 3.1)
    await settled(venue)
    assert change(path, "SELECT DISTINCT seat, stand_in FROM answers") == [(first.start["seat"], 1)]
    visitor = await venue.again(second)
    await take_turn(visitor, random.Random(1))
    await all_go(venue, visitor)
    let_days_pass(venue, path, 3.1)
    await settled(venue)
    back = await venue.again(first)
    assert (back.welcome["tables"], (await back.expect("left"))["reason"]) == ([], "deadline")
    assert [game["ending"] for game in (await history(back))["undecided"]] == ["deadline"]
    for _ in range(2):
        let_days_pass(venue, path, 3.1)
        await settled(venue)
    back = await venue.again(second, **LISTING)
    assert [(game["state"], game["ending"]) for game in await games_of(back)] == [("over", "deadline")]
    assert [game["ending"] for game in (await history(back))["unfinished"]] == ["deadline"]
    back.send("join", table=table)
    assert (await back.expect("waiting_games"))["games"] == []


async def test_someone_in_the_lobby_hears_only_that_it_is_their_turn(venue):
    first, second, table = await begun(venue)
    idle = await venue.again(second, **LISTING)
    assert [game["state"] for game in (await idle.expect("waiting_games"))["games"]] == ["their_turn"]
    live = await idle.create()
    await take_turn(await venue.again(first), random.Random(1))
    assert [game["state"] for game in (await idle.expect("waiting_games"))["games"]] == ["your_turn"]
    assert not any(frame.get("table") == table for frame in idle.seen)
    assert (await idle.refused("join", table=table))["code"] == "too_many_tables"
    assert (await idle.refused("watch", table=table))["code"] == "already_seated"
    idle.send("leave", table=live)
    await idle.join(table)
    await idle.expect("ask")
    idle.send("put_aside", table=table)
    assert (await idle.expect("left"))["reason"] == "put_aside"
    idle.send("leave", table=table)
    await idle.expect("left")
    assert await games_of(idle) == []


async def test_a_private_table_is_found_only_by_its_code_and_is_cleared_if_nobody_comes(venue, path):
    ann = await venue.player("ann")
    table = await ann.create(**SLOW | {"players": 3, "private": True})
    code = ann.seen[-1]["code"]
    await all_go(venue, ann)
    bo = await venue.player("bo")
    bo.send("lobby", watch=False)
    assert (await bo.expect("lobby"))["tables"] == []
    assert (await bo.refused("join", table=table))["code"] == "no_table"
    for _ in range(2):
        await bo.join(code.lower())
    await all_go(venue, bo)
    assert change(path, "SELECT count(*) FROM seats") == [(2,)]
    let_days_pass(venue, path, 31)
    await settled(venue)
    assert change(path, "SELECT * FROM tables") == []


async def test_what_a_slow_table_refuses(venue, path):
    await restart(venue, path, tables_per_player=2)
    ann = await venue.player("ann")
    for keys in ({"game": "merchants", "players": 3}, {"clock": 30}):
        assert (await ann.refused("create", **SLOW | keys))["code"] == "bad_table"
    for days in (0, -1, 31, float("nan"), "3"):
        assert (await ann.refused("create", **SLOW | {"days": days}))["code"] == "bad_message"
    table, _ = [await ann.create(**SLOW) for _ in range(2)]
    assert (await ann.refused("create", **SLOW))["code"] == "too_many_tables"
    await ann.create()
    await (await venue.player("bo")).join(table)
    for request in ("lend_seat", "remove", "set_clock"):
        assert (await ann.refused(request, table=table, name="bo", clock=1))["code"] == "slow_table"


async def test_a_slow_game_that_keeps_failing_is_kept_and_in_the_end_is_history(venue, path, monkeypatch):
    first, _, _ = await begun(venue)
    monkeypatch.setattr(Match, "answer", lambda *_: 1 / 0)
    for _ in range(4):
        let_days_pass(venue, path, 4)
        await settled(venue)
    assert change(path, "SELECT state FROM tables") == [("slow",)]
    let_days_pass(venue, path, 31)
    await settled(venue)
    assert [game["ending"] for game in (await history(await venue.again(first)))["unfinished"]] == ["fault"]
