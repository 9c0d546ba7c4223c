import numpy as np
import pytest

from benchmarks.ratings import DESIGNS, Design, coverage, share_coverage, simulate
from nightmarket.tournaments.stats.ratings import GameArrays, rate, too_close_to_call


def rated(places, deals=None, ranked=None, score="places"):
    places = np.array(places)
    count, players = places.shape
    games = GameArrays(np.tile(np.arange(players), (count, 1)), places, np.arange(count) if deals is None else deals)
    return rate(players, ranked or players, lambda: [games], score)


def test_ten_to_one_is_400_points():
    ratings = rated([[1, 2]] * 1000 + [[2, 1]] * 100)
    assert ratings.rating == pytest.approx([200, -200], abs=0.5)


def test_the_mean_leaves_out_the_fill_and_ties_count_half():
    ratings = rated([[2, 2, 1]] * 10, ranked=2)
    assert ratings.rating[:2] == pytest.approx([0, 0], abs=1e-6)
    assert ratings.rating[2] > 400 and ratings.margin[0] > 20


def test_unbeaten_barely_played_and_unplayed_entrants_get_sensible_numbers():
    unbeaten = rated([[1, 2, 3], [1, 3, 2]] * 100)
    assert 100 < unbeaten.margin[0] < unbeaten.rating[0] < 1200
    once = rated([[1, 2, 3]])
    assert 0 < once.rating[0] < once.margin[0] < 1500
    never = rate(3, 3, list)
    assert not never.rating.any() and 900 < never.margin[0] < 1500


def test_copies_of_a_game_in_one_deal_are_not_new_evidence():
    places = np.random.default_rng(1).permuted(np.tile([1, 2, 3], (200, 1)), axis=1)
    copied = rated(places.repeat(4, axis=0), np.arange(200).repeat(4))
    assert copied.margin == pytest.approx(rated(places).margin, rel=0.02)


@pytest.mark.parametrize("score", ["wins", "places"])
@pytest.mark.parametrize("name", DESIGNS)
def test_intervals_cover_known_strengths(name, score):
    covered, equals_marked = coverage(DESIGNS[name], 300, score)
    assert 0.93 <= covered <= 0.97 and 0.92 <= equals_marked < 1


@pytest.mark.parametrize("name", list(DESIGNS)[:4])
def test_intervals_cover_known_shares_of_wins(name):
    assert 0.93 <= share_coverage(DESIGNS[name], 300) <= 0.98


def test_by_wins_400_points_is_ten_times_the_wins_and_second_place_is_worth_nothing():
    ratings = rated([[1, 2, 3]] * 1000 + [[3, 2, 1]] * 100 + [[2, 1, 3]] * 100, score="wins")
    assert ratings.rating - ratings.rating[2] == pytest.approx([400, 0, 0], abs=1)


def test_a_clean_sweep_is_told_apart_and_one_win_or_a_dead_heat_is_not():
    sweep = rated([[1, 2]] * 16, np.arange(8).repeat(2))
    assert sweep.chance_stronger(0, 1) > 0.99 and sweep.chance_stronger(1, 0) < 0.01
    assert too_close_to_call(rated([[1, 2]]).chance_stronger(0, 1))
    assert rated([[1, 1]] * 50).chance_stronger(0, 1) == pytest.approx(0.5)


def test_an_entrant_with_no_games_leaves_the_others_as_they_were():
    games = simulate(Design((100, 0, -100), [(0, 1, 2)], 30, 0, 0), np.random.default_rng(1))
    without, with_it = rate(3, 3, lambda: [games]), rate(4, 4, lambda: [games])
    assert with_it.rating == pytest.approx([*without.rating, 0])
    assert with_it.margin[:3] == pytest.approx(without.margin)
    assert too_close_to_call(with_it.chance_stronger(0, 3))


def test_groups_that_never_met_are_not_told_apart():
    games = simulate(Design((300, 0, 100, 0), [(0, 1), (2, 3)], 200, 0, 0), np.random.default_rng(1))
    ratings = rate(4, 4, lambda: [games])
    assert not too_close_to_call(ratings.chance_stronger(0, 1))
    assert too_close_to_call(ratings.chance_stronger(0, 2)) and too_close_to_call(ratings.chance_stronger(0, 3))


def test_a_gauntlet_allows_for_who_met_whom():
    # The field meets only the two strong challengers, so its best loses most games though it is above the mean.
    truth = (300, 200, 100, -250, -350)
    lineups = [(challenger, other) for challenger in (0, 1) for other in (2, 3, 4)]
    games = simulate(Design(truth, lineups, 500, 0.3, 0.1), np.random.default_rng(1))
    assert (games.places[games.players == 2] == 1).mean() < 0.35
    assert rate(5, 5, lambda: [games]).rating == pytest.approx(truth, abs=30)
