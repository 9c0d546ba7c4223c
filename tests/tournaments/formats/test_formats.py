"""The formats and withdrawals, on a pool that makes up its results and finishes jobs out of order."""

from collections import Counter
from concurrent.futures import Future
from itertools import combinations
from random import Random
from threading import Event, Timer

import pytest

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.definition import FILL, Entrant, Tournament
from nightmarket.tournaments.run.runner import run_tournament
from nightmarket.tournaments.storage.results import GameResult, SeatResult, pack_record
from nightmarket.tournaments.storage.rounds import final_order, read_bracket
from nightmarket.tournaments.storage.store import open_to_read
from tests.tournaments.helpers import stored

FORMATS = ["round-robin", "gauntlet", "swiss", "knockout"]


class Scripted:
    """The seat with the lowest `weakness` wins."""

    def __init__(self, weakness=lambda game, n: n % 1000, forfeits=lambda game, n: False, size=1):
        self.weakness, self.forfeits, self.size = weakness, forfeits, size
        self.rng = Random(size)

    def submit(self, job):
        future, results = Future(), [self.play(game) for game in job.fixtures]
        if self.size == 1:
            future.set_result(results)
        else:
            Timer(self.rng.random() / 200, future.set_result, [results]).start()
        return future

    def play(self, game):
        marks = [(self.forfeits(game, n), self.weakness(game, n)) for n in game.seats]
        places = [1 + sum(other < mark for other in marks) for mark in marks]
        seats = (
            SeatResult(n, place, (place == 1) / places.count(1), 1, 0, 0, 0, 0, mark[0], None, None, b"")
            for n, place, mark in zip(game.seats, places, marks, strict=True)
        )
        return GameResult(game.key, tuple(seats), pack_record({}))


def luck(game, n):
    return Random(f"{game.table}{n}").random()


@pytest.fixture
def run(tmp_path):
    def run(format, entrants, players, pool=None, name="t", stop_at=None, **settings):
        field = tuple(Entrant(f"e{n}", bot="random") for n in range(entrants))
        game = "pawnshop" if players == 2 else "merchants"
        settings = {"deals": 1, "seed": 1} | settings
        tournament = Tournament(name="t", game=game, players=players, entrants=field, format=format, **settings)
        database, stop = tmp_path / f"{name}.db", Event()
        watch = None if stop_at is None else lambda progress: progress.played >= stop_at and stop.set()
        finished = run_tournament(tournament, database, pool=pool or Scripted(), stop=stop, on_progress=watch)
        with open_to_read(database) as store:
            played, total, complete = store.progress()
            assert complete == finished == (played == total)
            assert complete or stop_at
            run.order, run.withdrawn, run.notes = final_order(store), store.withdrawn(), store.notes()
            run.bracket = read_bracket(store)
        return stored(database)

    return run


def lineup(game):
    return tuple(sorted(seat.entrant for seat in game.seats))


def meetings(bracket):
    return Counter(pair for r in bracket for table in r.tables for pair in combinations(sorted(table.entrants), 2))


def test_challengers_meet_the_same_field_and_never_each_other(run):
    games = run("gauntlet", 5, 3, challengers=("e1", "e4"))
    assert Counter(map(lineup, games)) == {
        tuple(sorted((challenger, *pair))): 3 for challenger in (1, 4) for pair in combinations((0, 2, 3), 2)
    }


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("entrants", [1, 2, 7])
def test_everyone_plays_in_a_field_of_any_size(run, format, entrants):
    assert {n for game in run(format, entrants, 4) for n in lineup(game)} - {FILL} == set(range(entrants))


@pytest.mark.parametrize(("entrants", "players", "rounds"), [(8, 2, 4), (13, 2, 6), (16, 4, 2), (200, 3, 8)])
def test_a_swiss_has_no_repeats_while_it_can_avoid_them(run, entrants, players, rounds):
    run("swiss", entrants, players, Scripted(luck), rounds=rounds)
    assert len(run.bracket) == rounds
    assert set(meetings(run.bracket).values()) == {1}
    for played in run.bracket:
        assert sorted([*played.byes, *(n for table in played.tables for n in table.entrants)]) == [*range(entrants)]


def test_a_swiss_seats_winners_together_and_spreads_byes_and_repeats(run):
    run("swiss", 9, 2, name="pairs")
    assert run.bracket[0].byes == (8,) and run.bracket[1].byes == (7,)
    assert [table.entrants for table in run.bracket[1].tables[:2]] == [(0, 1), (2, 3)]
    run("swiss", 11, 4, rounds=11)
    assert Counter(n for played in run.bracket for n in played.byes) == dict.fromkeys(range(11), 3)
    assert max(meetings(run.bracket).values()) <= 4  # the mean is 2.4


def test_a_knockout_is_seeded_and_an_upset_takes_the_favourites_path(run):
    run("knockout", 7, 2, Scripted(lambda game, n: -1 if n == 6 else n), deals=3)
    assert [([table.entrants for table in played.tables], played.byes) for played in run.bracket] == [
        ([(6, 1), (2, 5), (3, 4)], (0,)),
        ([(0, 3), (6, 2)], ()),
        ([(6, 0)], ()),
    ]
    assert run.order == [6, 0, 2, 3, 1, 4, 5]
    assert run.bracket[2].tables[0].scores == (1, 0) and run.bracket[2].tables[0].games == 6


@pytest.mark.parametrize(("players", "advance"), [(2, 1), (3, 2), (4, 1), (4, 2), (4, 3), (5, 2)])
@pytest.mark.parametrize("entrants", [5, 13, 200])
def test_a_knockout_loses_nobody_and_needs_the_fill_only_at_first(run, entrants, players, advance):
    games = run("knockout", entrants, players, advance=advance)
    assert run.order[0] == 0 and sorted(run.order) == [*range(entrants)]
    assert all(FILL not in lineup(game) for game in games if game.key.round)
    for played, following in zip(run.bracket, run.bracket[1:], strict=False):
        assert all(len(table.through) == advance < len(table.entrants) for table in played.tables)
        through = {*played.byes, *(n for table in played.tables for n in table.through)}
        assert through == {*following.byes, *(n for table in following.tables for n in table.entrants)}


def test_ties_go_to_wins_and_at_last_to_the_seed(run):
    run("knockout", 2, 2, Scripted(lambda game, n: 0), name="level")
    assert (run.order, run.bracket[0].tables[0].tie_break) == ([0, 1], "seed")
    level = Scripted(lambda game, n: [(1, 2, 0), (0, 1, 2), (1, 2, 0)][game.key.deal][n])
    run("knockout", 3, 3, level, deals=3, score="places")
    assert (run.order, run.bracket[0].tables[0].tie_break) == ([2, 0, 1], "wins")
    run("knockout", 3, 3, Scripted(lambda game, n: [(0, 1, 2), (2, 0, 1)][game.key.deal][n]), name="wins", deals=2)
    assert (run.order, run.bracket[0].tables[0].tie_break) == ([1, 0, 2], "places")


@pytest.mark.parametrize(("score", "best"), [(None, 0), ("places", 1)])
@pytest.mark.parametrize("format", ["swiss", "knockout"])
def test_a_table_goes_to_the_most_wins_unless_places_are_asked_for(run, format, score, best):
    # Entrant 0 wins four games in eight and is last in the others. Entrant 1 wins two, and is second in the rest.
    orders = [(0, 1, 2)] * 4 + [(2, 0, 1), (2, 1, 0)] * 2
    run(format, 3, 3, Scripted(lambda game, n: orders[game.key.deal][n]), deals=8, score=score)
    table = run.bracket[0].tables[0]
    assert (table.entrants[0], table.scores[0]) == (best, 0.5 if best == 0 else 0.625)


@pytest.mark.parametrize("format", FORMATS)
def test_withdrawals_depend_on_neither_workers_nor_interruptions(run, format):
    def pool(size):
        return Scripted(luck, lambda game, n: n in (0, 4) and game.key.deal > n // 4, size)

    whole = run(format, 6, 3, pool(1), name="whole", deals=8)
    assert set(run.withdrawn) == {0, 4} and "e0 was withdrawn after 10 forfeits" in " ".join(run.notes)
    for number, last in run.withdrawn.items():
        own = [(game.key, seat.forfeit) for game in whole for seat in game.seats if seat.entrant == number]
        assert own[-1][0] == last and [forfeit for _, forfeit in own[-11:]] == [False] + [True] * 10
    assert any(FILL in lineup(game) for game in whole)
    bracket = run.bracket
    for size, share in ((5, 0.1), (2, 0.3), (3, 0.6)):
        run(format, 6, 3, pool(size), stop_at=share * len(whole), deals=8)
    assert run(format, 6, 3, pool(4), deals=8) == whole
    assert run.bracket == bracket


def test_nine_forfeits_running_withdraw_nobody(run):
    run("round-robin", 3, 3, Scripted(forfeits=lambda game, n: n == 0 and game.key.deal % 4 < 3), deals=12)
    assert run.withdrawn == {}


@pytest.mark.parametrize("format", FORMATS[:3])
def test_hours_count_across_resumes_and_end_on_a_whole_round(run, format, monkeypatch):
    class Slow(Scripted):
        def play(self, game):
            clock[0] += 60
            return super().play(game)._replace(seconds=60)

    clock = [0]
    for module in ("dispatch", "play_clock"):
        monkeypatch.setattr(f"nightmarket.tournaments.run.{module}.monotonic", lambda: clock[0])
    monkeypatch.setattr("nightmarket.tournaments.run.play_clock.SUSPENDED_SECONDS", 1000)
    monkeypatch.setattr("nightmarket.tournaments.run.dispatch.MAX_BATCH", 1)
    run(format, 6, 3, Slow(), stop_at=100, hours=2.5)
    clock[0] += 10**6  # time between runs does not count
    games = run(format, 6, 3, Slow(), hours=2.5)
    a_round = {"round-robin": 60, "gauntlet": 30, "swiss": 6}[format]
    assert len(games) % a_round == 0 and 144 <= len(games) < 150 + a_round
    assert all(played.finished for played in run.bracket or ())
    assert run(format, 6, 3, Slow(), hours=2.5) == games
    longer = run(format, 6, 3, Slow(), hours=5)
    assert len(longer) > 280 and longer[: len(games)] == games


@pytest.mark.parametrize("format", FORMATS)
def test_only_fixed_line_ups_take_more_deals(run, format):
    run(format, 5, 3, Scripted(luck))
    if format in ("swiss", "knockout"):
        with pytest.raises(BadInput, match=f"deals: 1 there, 2 in the file .a {format} draws each round"):
            run(format, 5, 3, deals=2)
    else:
        assert run(format, 5, 3, Scripted(luck), deals=2) == run(format, 5, 3, Scripted(luck), "whole", deals=2)
