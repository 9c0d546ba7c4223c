import numpy as np
import pytest

from nightmarket.ai.champion.guided_search import SearchSizes, best_plan
from nightmarket.ai.champion.lookahead import LikelyPlan
from nightmarket.ai.search.plan_search import Budget

SIZES = SearchSizes(widest=8, screening_deals=0, finalists=3, unlikely=4.0, playouts=10, lookaheads=5)


class GivenFigures:
    """A decision whose plans are numbered. Each has a log-chance, and a worth by playouts and by the look-ahead."""

    def __init__(self, *plans):
        self.plans, self.problem = plans, Playouts(plans)
        self.positions = 0

    def likely_plans(self, width, is_hurried):
        return [LikelyPlan([number], plan[0]) for number, plan in enumerate(self.plans)]

    def play_out(self, plans, deals, to_own_turn, is_hurried):
        return [number for _ in deals for (number,) in plans]

    def judge(self, games):
        self.positions += len(games)
        return np.array([self.plans[number][2] for number in games])


class Playouts:
    def __init__(self, plans):
        self.plans, self.played = plans, 0

    def deal(self, seed):
        return []

    def play_out(self, state, plan):
        self.played += 1
        return self.plans[plan[0]][1]


@pytest.mark.parametrize(
    ("rival", "best"),
    [
        ((-1, 0.3, 0.3), 0),  # the policy settles a tie
        ((-1, 0.35, 0.3), 1),
        ((-1, 0.3, 0.35), 1),
        ((-1, 0.31, 0.25), 0),
        ((-5, 0.9, 0.9), 0),  # too unlikely to be tried
    ],
)
def test_the_policy_the_playouts_and_the_look_ahead_each_count(rival, best):
    assert best_plan(GivenFigures((0, 0.3, 0.3), rival), SIZES, Budget(500, 0.0), 500, 0) == [best]


@pytest.mark.parametrize(
    ("rival", "least", "most"), [((-5, 0, 0), 0, 0), ((-1, 0, 0), 30, 30), ((0, 0.3, 0.3), 150, 200)]
)
def test_it_stops_when_one_plan_is_left_or_the_budget_is_spent(rival, least, most):
    figures = GivenFigures((0, 0.3, 0.3), rival)
    best_plan(figures, SIZES, Budget(200, 0.0), 200, 0)
    assert least <= figures.positions + figures.problem.played <= most
