import random
from collections import Counter

import numpy as np
import pytest

from benchmarks.league_model import model_league
from benchmarks.league_pairing import CHOSEN_GAMES, learning_curves, season
from nightmarket.tournaments.league.pairing import Pairing


def seats_taken(rounds):
    return Counter(version for tables in rounds for table in tables for version in table)


@pytest.mark.parametrize("seats", [2, 4, 6])
@pytest.mark.parametrize("entrants", [0, 1, 2, 4, 5, 7, 40])
def test_any_field_gets_sound_tables(seats, entrants):
    with model_league(seats=seats) as league:
        ids = {league.enter(f"bot-{n}", anchor=n + 1 if n < 16 else 0).id for n in range(entrants)}
        anchors = {version.id for version in league.store.roster.playing() if version.is_anchor}
        if not ids:
            assert Pairing(league.tournament).draw(league.store, [], random.Random(1)) == []
            return
        for tables in league.run(150):
            assert all(len(set(table)) == len(table) == min(seats, entrants) for table in tables)
            assert anchors <= seats_taken([tables]).keys() <= ids


def test_new_versions_get_most_seats_and_old_ones_none():
    with model_league() as league:
        names = league.enter_field(16)
        league.run(2500)
        pairing, rng = Pairing(league.tournament), random.Random(1)
        league.play(pairing.draw(league.store, league.store.roster.playing(), rng))
        old, new = league.store.roster.versions_of(names[0])[0], league.enter(names[0])
        tables = pairing.draw(league.store, league.store.roster.playing(), rng)
        assert all(new.id in table and old.id not in table for table in tables)
        assert len(set(tables)) > 1


def test_neighbours_in_doubt_play_most_and_nobody_starves():
    with model_league() as league:
        league.enter("steady", 0, anchor=1)
        for number, elo in enumerate([-900, -500, -350, -200, 100, 105, 110, 250, 400, 550, 1200]):
            league.enter(f"bot-{number}", elo)
        league.run(2000)
        rounds = league.run(4000)
        taken = seats_taken(rounds)
        assert min(taken[level] for level in (5, 6, 7)) > max(taken[settled] for settled in (2, 3, 9, 10))
        assert all(len(seats_taken(rounds[start : start + 12])) == 12 for start in range(len(rounds) - 12))


def test_bots_that_never_win_do_not_take_the_games():
    with model_league() as league:
        league.enter_field(14)
        hopeless = [league.enter(name, -2000).id for name in ("lost", "loster")]
        league.run(1000)
        taken = seats_taken(league.run(1500))
        assert max(taken[version] for version in hopeless) < 1.5 * taken.total() / 16


def test_nobody_starves_when_every_run_is_one_round():
    with model_league() as league:
        league.enter_field(12)
        league.run(2000)
        for number in range(4):
            league.enter(f"late-{number}")
        assert len(seats_taken(league.run(1)[0] for _ in range(16))) == 16


def test_newcomers_are_placed_better_with_half_of_uniform_pairings_games():
    curves = [learning_curves(seed, ["wins"], before=3000) for seed in range(6)]
    uniform, chosen = (np.mean(each, axis=0) for each in zip(*curves, strict=True))
    assert chosen[CHOSEN_GAMES.index(340)] < uniform[0]


def test_intervals_hold_the_truth_and_the_scale_holds_as_the_field_improves():
    seasons = [season(seed, weeks=3, games=500, gain=150) for seed in range(8)]
    assert 0.92 < np.mean([week.covered for weeks in seasons for week in weeks]) < 0.99
    # Ratings about the field's mean would sink by 75 in this time.
    moved = [np.mean([*last.unchanged.values()]) - np.mean([*first.unchanged.values()]) for first, _, last in seasons]
    assert abs(np.mean(moved)) < 30
