import numpy as np
import pytest

from nightmarket.tournaments.ratings import ELO, Games, rate


def rated(places, deals=None, ranked=None):
    places = np.array(places)
    count, players = places.shape
    games = Games(np.tile(np.arange(players), (count, 1)), places, np.arange(count) if deals is None else deals)
    return rate(players, ranked or players, lambda: [games])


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


@pytest.mark.parametrize("deals", [15, 100])
def test_intervals_cover_known_strengths(deals):
    rng = np.random.default_rng(deals)
    truth = np.array([150, 30, -60, -120])
    covered = []
    for _ in range(500):
        showing = truth / ELO + rng.gumbel(size=(deals * 4, 4))
        ratings = rated((-showing).argsort(axis=1).argsort(axis=1) + 1, np.arange(deals).repeat(4))
        covered.extend(abs(ratings.rating - truth) <= ratings.margin)
    assert 0.93 <= np.mean(covered) <= 0.97
