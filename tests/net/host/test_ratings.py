"""Ratings and profiles, as clients of a host see them."""

import asyncio
import json
import shutil
import sqlite3
from contextlib import closing
from math import inf
from pathlib import Path
from random import Random

import msgspec
import pytest

from benchmarks.player_ratings import Habit, career
from nightmarket.ai.bots.registry import BUILTINS
from nightmarket.games.catalogue import find_plugin
from nightmarket.games.records import replay
from nightmarket.net.host.ratings import leaderboard
from nightmarket.net.host.ratings.model import Opponent, after_game, after_late_hint
from nightmarket.net.host.ratings.profile import stored_profile
from nightmarket.net.host.ratings.rating import rate_abandoned, rate_table
from nightmarket.net.host.ratings.strengths import strengths_of
from nightmarket.net.host.storage.profiles import Standing, change_of, note_hint, standing_of
from nightmarket.net.host.storage.queries import SavedAnswer, WriteQueries
from nightmarket.net.host.storage.saved import LeagueBot, SavedSeat, SavedTable, SavedTakeover
from nightmarket.net.host.storage.store import HostStore
from tests.net.clients import until

SAMPLES = Path(__file__).parents[2] / "samples/59e5b9a"
GAMES = ["merchants", "pawnshop"]


async def asked(client, type, **keys):
    client.send(type, **keys)
    return await client.expect(type)


async def own_row(client, game="pawnshop"):
    return (await asked(client, "leaderboard", game=game))["you"]


async def against_bot(client):
    return await client.create(game="pawnshop", players=2, bots=["steady"])


async def test_a_game_among_players_is_rated_with_its_result_and_outlives_the_host(venue, tmp_path):
    await venue.open(path=tmp_path / "host.db")
    clients = await venue.three_seated()
    watcher = await venue.player("di")
    assert await own_row(watcher, "merchants") is None
    results = await asyncio.gather(*(client.play_out() for client in clients))
    places, changes = results[0]["places"], [result["rating"] for result in results]
    assert all(change["before"] == 1000 and change["unrated"] is None for change in changes)
    assert changes[places.index(1)]["after"] > 1000 > changes[places.index(max(places))]["after"]
    board = await asked(watcher, "leaderboard", game=" Merchants")
    expected = [
        {"name": client.welcome["name"], "rating": change["after"], "games": 1, "provisional": True}
        for client, change in zip(clients, changes, strict=True)
    ]
    assert sorted(board["rated"], key=expected.index) == expected
    assert [row["rating"] for row in board["rated"]] == sorted((row["rating"] for row in expected), reverse=True)
    assert (await asked(watcher, "leaderboard", game="pawnshop"))["rated"] == []
    assert (await watcher.refused("profile", game="chess"))["code"] == "bad_table"

    (killed := tmp_path / "killed").mkdir()  # the files as a kill would leave them
    for name in ("host.db", "host.db-wal"):
        shutil.copy(tmp_path / name, killed)
    await venue.open(path=killed / "host.db")
    profile = await asked(first := await venue.again(clients[0]), "profile")
    assert await own_row(first, "merchants") == expected[0]
    assert (profile["game"], profile["played"], profile["wins"]) == ("merchants", 1, places[0] == 1)
    assert profile["curve"] == [1000, expected[0]["rating"]]
    assert {rival["name"]: (rival["ahead"], rival["behind"]) for rival in profile["rivals"]} == {
        expected[seat]["name"]: (places[0] < places[seat], places[0] > places[seat]) for seat in (1, 2)
    }
    [sales] = [row for row in profile["style"] if row["label"] == "Sales"]
    assert sales["own"] == replay(results[0]["record"]).figures()[0]["sales"] and sales["champion"] > 0


async def test_leaving_bots_and_never_coming_back_both_count_as_last(venue):
    ann = await venue.player("ann")
    ann.send("leave", table=await against_bot(ann))
    await ann.expect("left")
    left = await own_row(ann)
    assert left["games"] == 1 and left["rating"] < 1000
    assert (await asked(ann, "profile"))["abandoned"] == 1

    await venue.open(abandon_seconds=0.01, resume_days=1e-7, silence_seconds=0.1)
    await against_bot(bo := await venue.player("bo"))
    bo.close()
    await until(lambda: leaderboard.best_rated(venue.host.store, "pawnshop"))
    assert await own_row(await venue.again(bo)) == left | {"name": "bo"}


def last_start(client):
    return [frame for frame in client.seen if frame["type"] == "start"][-1]


@pytest.mark.parametrize(("has_rating", "moves", "is_late"), [(True, 5, False), (True, 6, True), (False, 6, False)])
async def test_a_hint_unrates_the_game_over_a_restart_and_a_late_one_is_no_escape(
    venue, tmp_path, has_rating, moves, is_late
):
    await venue.open(path=tmp_path / "host.db")
    ann = await venue.player("ann", kind="human")
    if has_rating:
        ann.send("leave", table=await against_bot(ann))
        await ann.expect("left")
    before, table = await own_row(ann), await against_bot(ann)
    for _ in range(moves):
        ann.answer(ask := await ann.expect("ask"), "coins" if "coins" in ask["legal"] else ask["legal"][0])
    await ann.expect("ask")
    assert last_start(ann).get("free_hint_moves") == (5 if has_rating else None)
    assert (await asked(ann, "hinted", table=table))["late"] == is_late
    await venue.host.close()
    await venue.open(path=tmp_path / "host.db")
    result = await (ann := await venue.again(ann, kind="human")).play_out()
    change = result["rating"]
    assert result["places"][result["seat"]] == 2 and not last_start(ann)["rated"]
    assert (change["unrated"], change["after"], change["owed"] > 0) == ("hint", change["before"], is_late)
    assert await own_row(ann) == before
    assert (await asked(ann, "profile"))["owed"] == change["owed"]
    assert (await ann.refused("hinted", table=table))["code"] == "no_table"


async def test_the_last_releases_games_are_in_the_totals_and_its_open_game_is_unrated(venue, tmp_path):
    shutil.copy(SAMPLES / "host.db", tmp_path)
    await venue.open(path=tmp_path / "host.db")
    ann = await venue.player("", token=json.loads((SAMPLES / "host.json").read_text())["token"])
    assert (await ann.play_out())["rating"]["unrated"] == "earlier"
    history, profiles = await asked(ann, "history"), [await asked(ann, "profile", game=game) for game in GAMES]
    assert history["played"] == sum(profile["played"] for profile in profiles) > 1
    assert history["wins"] == sum(profile["wins"] for profile in profiles)
    met = sum(rival["ahead"] + rival["behind"] + rival["tied"] for each in profiles for rival in each["rivals"])
    assert met == sum(len(game["names"]) - 1 for game in history["games"])
    await against_bot(ann)
    ann.send("leave", table=ann.seen[-1]["table"])
    await ann.expect("left")
    assert (await own_row(ann))["games"] == 1


@pytest.fixture
def db():
    with closing(HostStore()) as store:
        yield WriteQueries(store.db)


def add_players(db, *names, guest=False):
    return [db.add_player(name, "human", guest, None, name.encode(), False) for name in names]


def seat(player=None, bot=None, left_by=None, **more):
    return SavedSeat("seat", player, bot, left_by, 0, **more)


def rate(db, seats, places, hints=(), answers=(), game="pawnshop", pack=None, barred=(), **more):
    """Each player's change."""
    table = str(db.last_table() + 1)
    saved = SavedTable(game, len(seats), [], pack, "normal", None, None, seats, None, list(barred), "deal", **more)
    db.save_table(table, msgspec.msgpack.encode(saved))
    for number, answer in enumerate(answers):
        db.add_answer(table, number, answer)
    for player in hints:
        note_hint(db.db, table, player, True)
    rate_table(db, table, places, [], standing_of)
    return {player: change_of(db, player, table) for (player,) in db.rows("SELECT id FROM players")}


def test_games_with_no_measured_rival_are_unrated_and_say_why(db):
    ann, bo = add_players(db, "ann", "bo")
    alone, league = [seat(ann), seat(bot="easy")], seat(bot="easy", league_bot=LeagueBot("autumn", "x", 1, "x"))
    assert rate(db, alone, [1, 2], pack={"id": "club"})[ann]["unrated"] == "pack"
    assert rate(db, alone, [1, 2], game="liars-dice")[ann]["unrated"] == "game"
    assert rate(db, alone, [1, 2], daily="2026-12-29")[ann]["unrated"] == "daily"
    assert rate(db, [seat(ann), league], [1, 2])[ann]["unrated"] == "league"
    assert standing_of(db, ann, "pawnshop") == Standing()
    mixed = rate(db, [seat(ann), seat(bo), seat(bot="easy")], [2, 3, 1], pack={"id": "club"})
    assert mixed[ann]["after"] - 1000 == 1000 - mixed[bo]["after"] > 0


def test_a_leaver_and_an_absent_player_are_last_though_their_seats_win(db):
    ann, bo, cy = add_players(db, "ann", "bo", "cy")
    seats = [seat(bot="normal", left_by=ann), seat(bo), seat(cy)]
    changes = rate(db, seats, [1, 2, 3], answers=[SavedAnswer(1, "coins", True)])
    assert changes[ann] == changes[bo] and changes[ann]["last"]
    assert changes[ann]["after"] < 1000 < changes[cy]["after"]


def test_no_removal_or_latecomer_undoes_a_loss_and_no_hint_takes_a_win(db):
    ann, bo, cy, di, eve, flo = add_players(db, "ann", "bo", "cy", "di", "eve", "flo")
    removed = [seat(ann), seat(bot="normal", left_by=bo)]
    assert rate(db, removed, [1, 2], barred=[bo])[ann]["unrated"] == "no_rivals"
    changes = rate(db, removed, [2, 1], barred=[bo])
    assert changes[ann]["after"] < 1000 and changes[bo]["unrated"] == "removed"
    changes = rate(db, [seat(cy), seat(di, takeovers=[SavedTakeover("Tofu", None, 0, 0)])], [2, 1])
    assert changes[cy]["after"] < 1000 and changes[di]["unrated"] == "latecomer"
    assert rate(db, [seat(eve), seat(flo)], [2, 1], hints=[flo])[eve]["unrated"] == "no_rivals"
    assert rate(db, [seat(eve), seat(flo)], [1, 2], hints=[flo])[eve]["after"] > 1000


@pytest.mark.parametrize("has_failed", [False, True])
def test_a_game_that_a_fault_stopped_costs_nothing_and_none_counts_twice(db, has_failed):
    [ann] = add_players(db, "ann")
    saved = SavedTable("pawnshop", 2, [], None, "easy", None, None, [seat(ann), seat(bot="easy")], None, [], "deal")
    db.save_table("1", msgspec.msgpack.encode(saved))
    db.suspend_table("1", has_failed)
    for _ in range(2):
        rate_abandoned(db, ["1"], standing_of)
        db.mark_unfinished(["1"])
    assert standing_of(db, ann, "pawnshop").games == (not has_failed)


def test_the_leaderboard_has_no_guest_and_has_the_asker_beyond_its_end(db, monkeypatch):
    monkeypatch.setattr(leaderboard, "MOST_ROWS", 2)
    players = [*add_players(db, "guest", guest=True), *add_players(db, "ann", "bo", "cy")]
    for _ in range(10):
        rate(db, [seat(player) for player in players], [1, 2, 3, 4])
    board = leaderboard.leaderboard(db, players[3], "pawnshop")
    assert [row["name"] for row in board["rated"]] == ["ann", "bo"]
    assert (board["you"]["name"], board["you"]["games"], board["you"]["provisional"]) == ("cy", 10, False)
    assert leaderboard.leaderboard(db, players[0], "pawnshop")["you"] is None
    assert [stored_profile(db, player, "pawnshop")["rank"] for player in players] == [None, 1, 2, 3]


def test_a_profile_reads_as_much_after_many_games_as_after_few(db):
    [ann], steps = add_players(db, "ann"), []
    for _ in range(2):
        for _ in range(220):
            rate(db, [seat(ann), seat(bot="easy")], [1, 2])
        calls = []
        db.db.set_progress_handler(lambda calls=calls: calls.append(1), 10)
        assert stored_profile(db, ann, None)["wins"] == 220 * (len(steps) + 1)
        db.db.set_progress_handler(None, 0)
        steps.append(len(calls))
    assert steps[1] < 1.1 * steps[0]


def test_damaged_totals_do_not_stop_a_game_from_being_stored(db):
    [ann] = add_players(db, "ann")
    rate(db, [seat(ann), seat(bot="hard")], [1, 2])
    db.db.execute("UPDATE profiles SET totals = ?", (sqlite3.Binary(b"\xc1"),))
    rate(db, [seat(ann), seat(bot="hard")], [1, 2])
    assert stored_profile(db, ann, None)["rated_games"] == 2


def test_what_is_owed_comes_out_of_the_next_gains():
    start, levels = Standing(1200, 50, 30), []
    owing = after_late_hint(start, 2, [Opponent(1200, 1)])
    assert owing._replace(owed=0) == start and owing.owed > 0
    assert after_late_hint(start, 1, [Opponent(1200, 2)]) == start
    won = after_game(owing, 1, [Opponent(1200, 2)], levels).standing
    assert won.owed == 0 and won.rating == pytest.approx(1200, abs=1)
    deep = after_game(start._replace(owed=100), 1, [Opponent(1100, 2)], levels).standing
    assert deep.owed == 40 and 1140 < deep.rating < 1150


@pytest.mark.parametrize("game", GAMES)
def test_every_bot_is_measured_as_it_plays_today_and_the_levels_make_a_ladder(game):
    strengths = strengths_of(game)
    assert strengths.ratings.keys() == BUILTINS.keys()
    assert strengths.bot_versions == find_plugin(game).bot_versions, "run python -m benchmarks.bot_ratings --write ai"
    levels = strengths.levels()
    assert levels["easy"] == Standing().rating and list(levels.values()) == sorted(levels.values())
    assert max(career(game, Habit(inf, "easy"), 100, Random(0))) == levels["normal"]
    assert max(career(game, Habit(inf), 100, Random(0))) > levels["master"]
