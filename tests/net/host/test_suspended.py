"""No game is lost: one that everyone has left, or that met a fault, comes back, and later stands as unfinished."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from nightmarket.games.match import Match
from nightmarket.games.records import replay
from tests.net.clients import until

DAY = 24 * 3600


@pytest.fixture
async def venue(venue, path):
    return await venue.open(path=path, abandon_seconds=0.01)


def change(path, statement, *values):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement, values).fetchall()


def let_days_pass(path, days):
    change(path, "UPDATE tables SET stopped = stopped - ?", days * DAY)
    change(path, "UPDATE players SET seen = seen - ?", days * DAY)


async def restart(venue, path, **limits):
    await venue.host.close()
    await venue.open(path=path, **limits)


async def all_go(venue, *clients):
    for client in clients:
        client.close()
    await until(lambda: not venue.host.table_manager.tables)


async def left_game(venue):
    """A player who has left a game after one move, and the `ask` that came next."""
    first, second, third = await venue.three_seated()
    ask = await first.expect("ask")
    first.answer(ask, ask["legal"][0])
    await first.catch_up()
    await all_go(venue, first, second, third)
    return first, ask


async def history(client):
    client.send("history")
    return await client.expect("history")


async def test_a_game_that_all_have_left_frees_its_place_and_comes_back_to_a_full_host_after_a_restart(venue, path):
    first, ask = await left_game(venue)
    assert venue.host.players.present == {}
    let_days_pass(path, 29)
    await restart(venue, path, tables=1, grace_seconds=0.01)
    other = await venue.player("other")
    other.send("lobby", watch=False)
    assert (await other.expect("lobby"))["tables"] == []
    await other.create()
    back = await venue.again(first)
    assert back.welcome["tables"] == [ask["table"]]
    assert await back.expect("start") == first.start
    assert (await back.play_out())["record"]["moves"][0] == f"0 {ask['legal'][0]}"


async def test_a_suspended_game_has_no_record_until_it_is_unfinished_after_30_days(venue, path):
    first, ask = await left_game(venue)
    table = ask["table"]
    back = await venue.again(first)
    assert (await back.refused("record", table=table))["code"] == "no_table"
    assert (await history(back))["unfinished"] == []
    await all_go(venue, back)
    let_days_pass(path, 31)
    await restart(venue, path)
    back = await venue.again(first, tables=[table])
    assert (back.welcome["name"], back.welcome["tables"]) == (first.welcome["name"], [])
    assert (await back.expect("left"))["reason"] == "abandoned"
    past = await history(back)
    assert (past["played"], past["games"]) == (0, [])
    assert [(game["table"], game["names"]) for game in past["unfinished"]] == [(table, first.start["names"])]
    back.send("record", table=table)
    assert not replay((await back.expect("record"))["record"]).state.is_over()
    assert (await (await venue.player("other")).refused("record", table=table))["code"] == "no_table"


async def test_a_running_host_ends_overdue_games(venue, path):
    await left_game(venue)
    let_days_pass(path, 31)
    await until(lambda: not venue.host.store.tables())
    assert change(path, "SELECT count(*) FROM answers") == [(1,)]


async def test_one_who_gave_up_a_seat_gets_no_record_while_the_others_can_come_back(venue):
    first, second, third = await venue.three_seated()
    table = first.start["table"]
    first.send("leave", table=table)
    await first.expect("left")
    await all_go(venue, second, third)
    back = await venue.again(first)
    assert back.welcome["tables"] == []
    assert (await back.refused("record", table=table))["code"] == "no_table"
    assert (await venue.again(second)).welcome["tables"] == [table]


async def test_a_game_that_every_player_gives_up_is_unfinished_at_once(venue):
    clients = await venue.three_seated()
    for client in clients:
        client.send("leave", table=client.start["table"])
        await client.expect("left")
    for client in clients:
        back = await venue.again(client)
        assert back.welcome["tables"] == []
        assert [(game["seat"], game["left"]) for game in (await history(back))["unfinished"]] == [
            (client.start["seat"], True)
        ]


async def test_a_table_that_never_began_is_not_kept(venue, path):
    ann = await venue.player("ann")
    await ann.create()
    await all_go(venue, ann)
    assert change(path, "SELECT * FROM tables") == []


async def fail_a_move(client, ask, monkeypatch):
    def play(*_):
        raise ValueError(f"a hidden {'card'}")

    with monkeypatch.context() as patch:
        patch.setattr(Match, "play", play)
        client.answer(ask, ask["legal"][0])
        assert (await client.expect("error"))["code"] == "table_failed"


async def test_a_failed_game_comes_back_for_all_when_one_player_connects_again(venue, monkeypatch, caplog):
    first, second, third = await venue.three_seated()
    ask = await first.expect("ask")
    await fail_a_move(first, ask, monkeypatch)
    assert venue.host.table_manager.tables == {}
    assert "ValueError" in caplog.text and "a hidden card" not in caplog.text
    for client in (second, third):
        assert (await client.expect("error"))["code"] == "table_failed"
    back = await venue.again(first)
    assert await back.expect("ask") == ask
    await asyncio.gather(back.play_out(ask), second.play_out(), third.play_out())


async def test_a_game_waits_while_one_of_its_players_is_at_another_table(venue, monkeypatch):
    first, second, _ = await venue.three_seated()
    ask = await first.expect("ask")
    await fail_a_move(first, ask, monkeypatch)
    await second.expect("error")
    elsewhere = await second.create()
    back = await venue.again(first, tables=[ask["table"]])
    assert (await back.expect("left"))["reason"] == "suspended"
    second.send("leave", table=elsewhere)
    await second.expect("left")
    assert (await venue.again(first)).welcome["tables"] == [ask["table"]]


async def test_a_game_that_keeps_failing_frees_its_player_and_keeps_its_date(venue, path, monkeypatch):
    first, *_ = await venue.three_seated()
    dates = set()
    for _ in range(3):
        await fail_a_move(first, await first.expect("ask"), monkeypatch)
        dates.update(change(path, "SELECT stopped FROM tables"))
        first = await venue.again(first)
    assert (first.welcome["tables"], len(dates)) == ([], 1)
    await restart(venue, path)
    assert (await venue.again(first)).welcome["tables"] == ["1"]


@pytest.mark.parametrize("damage", ["UPDATE answers SET move = 'no move'", "UPDATE tables SET saved = x'c1'"])
async def test_a_game_that_cannot_be_loaded_is_kept_with_its_players_and_traps_nobody(venue, path, damage):
    first, *_ = await venue.three_seated()
    ask = await first.expect("ask")
    first.answer(ask, ask["legal"][0])
    await first.catch_up()
    await venue.host.close()
    change(path, damage)
    let_days_pass(path, 31)
    await venue.open(path=path)
    back = await venue.again(first, updates=True)
    assert (await back.expect("error"))["code"] == "table_failed"
    await back.create()
    let_days_pass(path, 31)
    await restart(venue, path)
    back = await venue.again(first)
    assert [game["table"] for game in (await history(back))["unfinished"]] == [ask["table"]]
    assert (await back.refused("record", table=ask["table"]))["code"] == "no_record"
