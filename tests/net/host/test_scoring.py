"""The scoreboard's measure is fair."""

import random
from collections import Counter
from itertools import product
from statistics import mean, pstdev

import pytest

from nightmarket.net.host.storage.scoring import Finish, game_scores, points

SCORES = {people: game_scores([Finish(place + 1) for place in range(people)]) for people in range(2, 7)}


def night(rng, people, games, tries=1):
    """A player with more `tries` is stronger: each game is the best of so many."""
    return points(sum(max(rng.choices(SCORES[people], k=tries)) for _ in range(games)), games)


def winners(players, nights=4000):
    rng, won = random.Random(13), Counter()
    for _ in range(nights):
        won[max(players, key=lambda player: (night(rng, *player), rng.random()))] += 1
    return {player: won[player] / nights for player in players}


@pytest.mark.parametrize("people", SCORES)
def test_scores_have_one_mean_and_spread_at_every_size_of_table(people):
    assert (mean(SCORES[people]), pstdev(SCORES[people])) == pytest.approx((50, 25))


def test_an_average_player_expects_the_same_points_anywhere():
    rng = random.Random(13)
    for people, games in product((2, 4, 6), (1, 3, 8)):
        assert mean(night(rng, people, games) for _ in range(2000)) == pytest.approx(50, abs=0.5)


def test_equal_players_win_the_night_about_equally_often():
    shares = winners(list(product((2, 4, 6), (2, 4, 6))))
    assert all(0.08 < share < 0.14 for share in shares.values()), shares  # a ninth is 0.11


def test_one_lucky_game_seldom_beats_a_good_night():
    lucky, good = (6, 1), (4, 4, 2)
    shares = winners([lucky, good, (4, 4), (3, 4), (5, 4)])
    assert shares[lucky] < 0.04 and shares[good] > 0.5, shares
    first, second, *_ = SCORES[4]
    assert points(first, 1) == 54.2 and points(2 * first + second, 3) == 63.0
    assert points(SCORES[6][0], 1) < points(first + 2 * second, 3)


def test_a_latecomer_who_wins_the_last_game_seldom_wins_the_night():
    rng, nights = random.Random(13), 0
    for _ in range(2000):
        games = [rng.sample(SCORES[4], 4) for _ in range(3)] + [rng.sample(SCORES[5][1:], 4)]
        nights += points(SCORES[5][0], 1) >= max(points(sum(own), 4) for own in zip(*games, strict=True))
    assert nights / 2000 < 0.4, nights


def test_any_ties_leavers_and_stand_ins_leave_the_average_at_50():
    rng = random.Random(13)
    for _ in range(500):
        finishes = [Finish(rng.randint(1, 4), rng.random() < 0.2, rng.random() < 0.8) for _ in range(rng.randint(1, 6))]
        scores = [score for score in game_scores(finishes) if score is not None]
        assert sum(scores) == pytest.approx(50 * len(scores))


def test_who_counts_and_how():
    assert game_scores([Finish(1)]) == [None]
    assert game_scores([Finish(2), Finish(5)]) == [75, 25]  # bots took the other places
    assert game_scores([Finish(1, walked_out=True, played_most=False), Finish(3)]) == [25, 75]
    assert game_scores([Finish(1, played_most=False), Finish(2), Finish(3)]) == [None, 75, 25]
    assert game_scores([Finish(1), Finish(1), Finish(3)])[0] == pytest.approx(mean(SCORES[3][:2]))
