import asyncio
import shutil
import socket
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

import msgspec
import pytest

from nightmarket.games.errors import BadInput
from nightmarket.net.admission.control import Peer
from nightmarket.net.host.storage.queries import SavedAnswer, SavedResult, WriteQueries
from nightmarket.net.host.storage.saved import SavedSeat, SavedTable, SavedTakeover
from nightmarket.net.host.storage.scoreboard import Participant, latest_evening, score_game, score_rows, score_table
from nightmarket.net.host.storage.scoreboard_access import read_evenings, read_scores, reset_request, reset_scoreboard
from nightmarket.net.host.storage.scoring import Finish
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.protocol.connection import Connection
from nightmarket.tui.client.host_client import HostClient
from tests.net.host.test_latecomers import finish, let_in, under_way


@pytest.fixture(autouse=True)
def quick_upkeep(monkeypatch):
    monkeypatch.setattr("nightmarket.net.host.server.UPKEEP_SECONDS", 0.02)


@pytest.fixture
def db():
    with closing(HostStore()) as store:
        yield WriteQueries(store.db)


def add_player(db, name, guest=False):
    return db.add_player(name, "human", guest, None, name.encode(), False)


def play(db, *players):
    """They finish in this order."""
    score_game(db.db, [Participant(player, "gone", Finish(place)) for place, player in enumerate(players, 1)], 12)


def saved_table(*players, barred=(), takeover=None):
    seats = [SavedSeat("seat", player, None, None, 0) for player in players]
    seats[0].takeovers = [takeover] if takeover else []
    return msgspec.msgpack.encode(SavedTable("pawnshop", 2, [], None, "easy", None, None, seats, None, barred, "deal"))


def shown(db, *keys):
    return [tuple(row[key] for key in ("name", *keys)) for row in score_rows(db, latest_evening(db).number)]


async def scoreboard(client, **keys):
    client.send("scoreboard", **keys)
    return await client.expect("scoreboard")


async def test_both_games_count_at_once_and_outlive_the_host(venue, tmp_path):
    await venue.open(path=tmp_path / "host.db")
    ann, bo, cy = await venue.three_seated()
    watcher = await venue.player("di")
    assert (await scoreboard(watcher, watch=True))["rows"] == []
    result, *_ = await asyncio.gather(ann.play_out(), bo.play_out(), cy.play_out())
    first = await scoreboard(ann)
    places = {client.welcome["name"]: place for client, place in zip((ann, bo, cy), result["places"], strict=True)}
    assert [places[row["name"]] for row in first["rows"]] == sorted(places.values())
    assert all(row["wins"] == (places[row["name"]] == 1) and row["games"] == 1 for row in first["rows"])
    assert await watcher.expect("scoreboard") == first

    await ann.create(game="pawnshop", players=2, bots=["random"])
    await ann.play_out()
    second = await scoreboard(ann)
    before, after = ({row["name"]: row for row in frame["rows"]}[ann.welcome["name"]] for frame in (first, second))
    assert (after["games"], after["scored"], after["points"]) == (2, 1, before["points"])
    assert (second["game_count"], second["player_count"]) == (2, 3)

    (killed := tmp_path / "killed").mkdir()  # the files as a kill would leave them
    for name in ("host.db", "host.db-wal"):
        shutil.copy(tmp_path / name, killed)
    await venue.open(path=killed / "host.db")
    assert await scoreboard(await venue.player("eve")) == second


async def test_a_leaver_is_last_and_a_reset_keeps_the_history(venue, tmp_path):
    await venue.open(path=(path := tmp_path / "host.db"))
    ann, bo, cy = await venue.three_seated()
    cy.send("leave", table=cy.start["table"])
    await asyncio.gather(ann.play_out(), bo.play_out())
    rows = (await scoreboard(ann, watch=True))["rows"]
    assert (rows[-1]["name"], rows[-1]["points"], rows[-1]["wins"]) == (cy.welcome["name"], 46.2, 0)

    await asyncio.to_thread(reset_scoreboard, path)
    fresh = await ann.expect("scoreboard")
    assert (fresh["rows"], fresh["evening"]) == ([], 2)
    assert read_scores(path, 1).rows == rows
    ann.send("history")
    assert (await ann.expect("history"))["played"] == 1


async def test_a_latecomer_in_a_leavers_seat_has_a_row_of_their_own(venue):
    table, ann, bo = await under_way(venue, "ann", "bo", bots=1)
    bo.send("leave", table=table)
    await bo.expect("left")
    cy, di = await venue.player("cy"), await venue.player("di")
    await let_in(table, ann, cy)
    assert (await let_in(table, ann, di))["seat"] == bo.start["seat"]
    await finish(ann, cy, di)
    rows = (await scoreboard(ann))["rows"]
    assert {row["name"]: row["scored"] for row in rows} == {"ann": 1, "bo": 1, "cy": 1, "di": 1}
    assert (rows[-1]["name"], rows[-1]["wins"]) == ("bo", 0)


def test_a_reset_that_no_host_takes_up_fails_and_leaves_no_request(tmp_path, monkeypatch):
    monkeypatch.setattr("nightmarket.net.host.storage.scoreboard_access.RESET_SECONDS", 0)
    with closing(HostStore(path := tmp_path / "host.db")), pytest.raises(BadInput, match="did not reset"):
        reset_scoreboard(path)
    assert not reset_request(path).exists()


@pytest.mark.parametrize(
    ("arrives", "lent", "counts"), [(0, 0, 1), (5, 0, 1), (6, 0, 0), (0, 5, 1), (0, 6, 0), (3, 3, 0)]
)
def test_a_place_counts_for_whoever_made_half_of_the_seats_moves(db, arrives, lent, counts):
    ann, bo = add_player(db, "ann"), add_player(db, "bo")
    db.save_table("1", saved_table(ann, bo, takeover=SavedTakeover("bot", None, arrives, 0)))
    for number in range(10):
        db.add_answer("1", number, SavedAnswer(0, "pass", number >= 10 - lent))
    score_table(db, "1", [SavedResult(ann, 0, 1, False), SavedResult(bo, 1, 2, False)], 12)
    assert shown(db, "games", "wins", "scored") == [("ann", 1, counts, counts), ("bo", 1, 0, counts)]


def test_removing_a_rival_does_not_put_them_last(db):
    ann, bo = add_player(db, "ann"), add_player(db, "bo")
    db.save_table("1", saved_table(ann, bo, barred=[bo]))
    score_table(db, "1", [SavedResult(ann, 0, 2, False), SavedResult(bo, 1, 1, True)], 12)
    assert shown(db, "rank") == [("bo", 1), ("ann", 2)]


def test_a_guest_who_has_gone_keeps_their_name_when_a_latecomer_has_the_seat(db):
    ann, bo, gone = add_player(db, "ann"), add_player(db, "bo"), 99
    db.save_table("1", saved_table(ann, bo, takeover=SavedTakeover("mei", gone, 0, 0)))
    results = [SavedResult(ann, 0, 1, False), SavedResult(bo, 1, 2, False), SavedResult(gone, 0, 1, True)]
    score_table(db, "1", results, 12)
    assert shown(db, "wins") == [("ann", 1), ("bo", 0), ("mei", 0)]


def test_a_row_follows_a_new_name_and_waits_for_a_guest(db):
    ann, guest = add_player(db, "ann"), add_player(db, "Guest 1", guest=True)
    play(db, guest, ann)
    before = latest_evening(db)
    db.rename_player(guest, "mei")
    assert latest_evening(db) != before
    db.delete_players([guest])
    assert shown(db, "games") == [("mei", 1), ("ann", 1)]
    play(db, again := add_player(db, "mei", guest=True), ann)
    db.delete_players([again])
    play(db, add_player(db, "mei"), ann)
    assert shown(db, "games", "guest") == [("mei", 2, True), ("mei", 1, False), ("ann", 3, False)]


@pytest.mark.parametrize(
    ("name", "is_random", "given"), [("Otter", False, "Otter"), ("Otter", True, "Otter 3"), ("", False, "Guest 2")]
)
async def test_a_guest_gets_the_name_of_an_earlier_guests_row_only_by_choosing_it(venue, name, is_random, given):
    db = WriteQueries(venue.host.store.db)
    play(db, *(gone := [add_player(db, each, guest=True) for each in ("Otter", "Otter 2", "Guest 1")]))
    db.delete_players(gone)
    ours, theirs = socket.socketpair()
    venue.host.serve(await Connection.over(ours), Peer("visitor", guest=True))
    with closing(await HostClient.open(partial(Connection.over, theirs), name, is_name_random=is_random)) as guest:
        assert guest.name == given


def test_next_week_begins_a_new_evening_with_its_first_game(db):
    ann, bo = add_player(db, "ann"), add_player(db, "bo")
    play(db, ann, bo)
    db.db.execute("UPDATE evenings SET ended = ended - 11 * 3600")
    play(db, ann, bo)
    db.db.execute("UPDATE evenings SET ended = ended - 13 * 3600")
    assert shown(db, "games") == [("ann", 2), ("bo", 2)] and latest_evening(db).is_over(12)
    play(db, bo, ann)
    assert shown(db, "games") == [("bo", 1), ("ann", 1)]
    assert [row["games"] for row in score_rows(db, 1)] == [2, 2]


async def test_a_crowd_gets_a_bounded_frame_from_an_index_read_once(venue):
    db = WriteQueries(venue.host.store.db)
    for number in range(300):
        play(db, add_player(db, f"a{number}"), add_player(db, f"b{number}"))
    client, statements = await venue.player("ann"), []
    db.db.set_trace_callback(statements.append)
    frames = [await scoreboard(client) for _ in range(3)]
    db.db.set_trace_callback(None)
    assert [(len(frame["rows"]), frame["player_count"]) for frame in frames] == [(100, 600)] * 3
    assert {row["rank"] for row in frames[0]["rows"]} == {1}
    [query] = [statement for statement in statements if "FROM scores" in statement]
    [(*_, plan)] = db.rows(f"EXPLAIN QUERY PLAN {query}")
    assert "scores_best_first" in plan


@pytest.mark.parametrize("release", ["759d457", "7e0d322"])
def test_a_database_from_before_the_scoreboard_has_an_empty_one(release, tmp_path):
    path = Path(shutil.copy(Path(__file__).parents[2] / "samples" / release / "host.db", tmp_path))
    assert read_scores(path).rows == [] and [each.games for each in read_evenings(path)] == [0]
    reset_scoreboard(path)
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("SELECT count(*) FROM games").fetchone()[0] > 0
    assert read_scores(path).rows == []
