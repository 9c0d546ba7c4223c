import pytest

from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from tests.net.clients import until
from tests.net.scripted_league import ScriptedLeague

BOTH = ["league:mei", "league:[red]bo"]


@pytest.fixture
async def league(venue, tmp_path):
    await venue.open(path=tmp_path / "host.db", league=(league := ScriptedLeague()), league_bots=3)
    return league


def seat_of(table, name):
    return next(seat for seat in table["seated"] if seat["name"] == name)


async def test_a_host_without_a_league_refuses_plainly(venue):
    ann = await venue.player("ann")
    assert "league" not in ann.welcome
    assert (await ann.refused("league"))["code"] == (await ann.refused("league_record", id="x"))["code"] == "no_league"
    assert (await ann.refused("create", game="merchants", players=3, bots=BOTH))["reason"] == "no_opponents"


async def test_the_bots_are_not_on_offer_unless_the_league_says_so(venue):
    await venue.open(league=ScriptedLeague(has_opponents=False))
    ann = await venue.player("ann", updates=True)
    assert (await ann.refused("create", game="merchants", players=3, bots=BOTH))["reason"] == "no_opponents"
    table = await ann.create()
    assert "league_bots" not in await ann.expect("table")
    assert (await ann.refused("begin", table=table, bot="league:mei"))["reason"] == "no_opponents"


async def test_one_reading_serves_everyone_and_nobody_waits_for_it(venue, league):
    league.may_read.clear()
    clients = [await venue.player(name) for name in ("ann", "bo")]
    for client in clients:
        client.send("league")
        assert await client.catch_up() == []
    league.may_read.set()
    for client in clients:
        assert (await client.expect("league"))["game_count"] == 120
    assert league.readings == 1
    assert (await clients[0].refused("league_record", id="game1"))["code"] == "no_record"  # it is not recent


async def test_a_watcher_hears_of_trouble_and_then_of_new_games(venue, tmp_path, monkeypatch):
    monkeypatch.setattr("nightmarket.net.host.server.UPKEEP_SECONDS", 0.02)
    monkeypatch.setattr("nightmarket.net.host.league.standings.FRESH_SECONDS", 0)
    await venue.open(league=(league := ScriptedLeague()))
    league.refusal = Refusal(ErrorReason.LEAGUE_UNREADABLE)
    ann = await venue.player("ann")
    assert (await ann.refused("league", watch=True))["code"] == "no_league"
    league.refusal, league.game_count = None, 121
    assert (await ann.expect("league"))["games"][0]["number"] == 121


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"players": 4}, "not_leagues_table"),
        ({"game": "pawnshop"}, "not_leagues_table"),
        ({"pack": "other"}, "not_leagues_table"),
        ({"bots": ["league:nobody"]}, "unknown_league_bot"),
        ({"bot": "league:mei"}, "unknown_bot"),
    ],
)
async def test_they_sit_only_at_the_leagues_table(venue, league, keys, reason):
    ann = await venue.player("ann")
    refusal = await ann.refused("create", **{"game": "merchants", "players": 3, "bots": BOTH} | keys)
    assert refusal["reason"] == reason and not league.started


async def test_a_rematch_takes_the_latest_version_and_bots_end_with_their_game(venue, league):
    ann = await venue.player("ann")
    table = await ann.create(bots=["league:MEI ", "league:mei"])
    league.versions["mei"] = 2
    record = (await ann.play_out())["record"]
    assert sorted(record["names"]) == ["ann", "mei v1", "mei v1 #2"] and "stood_in" not in record
    await until(lambda: not league.running)
    ann.send("rematch", table=table)
    start = await ann.expect("start")
    assert sorted(start["names"]) == ["ann", "mei v2", "mei v2 #2"]
    await until(lambda: len(league.running) == 2)
    ann.send("leave", table=start["table"])
    await until(lambda: not league.running)


async def test_a_built_in_bot_stands_in_and_the_table_is_told(venue, league):
    league.failures["mei"] = "late"
    ann = await venue.player("ann", updates=True)
    await ann.create(bots=BOTH, bot="random")
    record = (await ann.play_out())["record"]
    table = [frame for frame in ann.seen if frame["type"] == "table"][-1]
    failed, sound = seat_of(table, "mei v1"), seat_of(table, "[red]bo v1")
    assert (failed["stand_in"], failed["stand_in_reason"], failed["bot"]) == (True, "late", "random")
    assert (sound["stand_in"], sound["bot"]) == (False, "league:[red]bo")
    stood_in = {record["moves"][number - 1].split()[0] for number in record["stood_in"]}
    assert stood_in == {str(record["names"].index("mei v1"))}


async def test_their_number_is_bounded_for_a_player_and_for_the_host(venue, league):
    ann, bo = await venue.player("ann", max_tables=2), await venue.player("bo")
    table = await ann.create(bots=BOTH)
    await until(lambda: len(league.running) == 2)
    wanted = {"game": "merchants", "players": 3}
    assert (await ann.refused("create", bots=BOTH[:1], **wanted))["reason"] == "one_league_table"
    assert (await bo.refused("create", bots=BOTH, **wanted))["reason"] == "league_bots_busy"
    ann.send("leave", table=table)
    await ann.expect("left")
    await bo.create(bots=BOTH)
    assert "stood_in" not in (await bo.play_out())["record"]


async def test_tables_that_start_later_cannot_pass_the_bound(venue, tmp_path):
    await venue.open(league=(league := ScriptedLeague()), league_bots=1)
    clients = [await venue.player(name, updates=True) for name in ("ann", "bo")]
    tables = [await client.create(bots=BOTH[:1]) for client in clients]
    for client, table in zip(clients, tables, strict=True):
        client.send("begin", table=table)
        await client.expect("start")
    await clients[1].table_where(lambda table: seat_of(table, "mei v1").get("stand_in_reason") == "busy")
    assert len(league.started) == 1


@pytest.mark.parametrize("has_league", [True, False])
async def test_a_game_outlives_its_host_with_the_version_that_it_began_with(venue, league, tmp_path, has_league):
    ann = await venue.player("ann", updates=True)
    await ann.create(bots=BOTH)
    ask = await ann.expect("ask")
    await venue.host.close()
    assert not league.running
    later = ScriptedLeague()
    later.versions["mei"] = 2
    await venue.open(path=tmp_path / "host.db", league=later if has_league else None)
    ann = await venue.again(ann, updates=True)
    result = await ann.play_out()
    assert result["table"] == ask["table"]
    table = [frame for frame in ann.seen if frame["type"] == "table"][-1]
    assert seat_of(table, "mei v1").get("stand_in_reason") == (None if has_league else "no_league")
    assert sorted(later.started) == ["[red]bo v1", "mei v1"] * has_league


async def test_an_idle_table_gives_its_bots_up_until_they_are_asked(venue, league, monkeypatch):
    monkeypatch.setattr("nightmarket.net.host.tables.league_seat.IDLE_SECONDS", 0.02)
    ann = await venue.player("ann")
    await ann.create(bots=BOTH)
    ask = await ann.expect("ask")
    await until(lambda: league.started and not league.running)
    assert "stood_in" not in (await ann.play_out(ask))["record"] and len(league.started) >= 4
