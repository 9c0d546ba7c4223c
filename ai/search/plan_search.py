"""Trying plans on the same sampled deals, and dropping each as it falls behind."""

from __future__ import annotations

from math import sqrt
from time import perf_counter
from typing import Any, Final

from nightmarket.games.base import State
from nightmarket.games.primitives.native import mypyc_attr

FIRST_CUT: Final = 12  # deals
CLEAR_GAP: Final = 2.2  # standard errors


class Budget:
    """A number of playouts, which makes a search repeatable, or a time, or whichever ends first."""

    def __init__(self, playouts: int, seconds: float) -> None:
        self._playouts = playouts
        self._seconds = seconds
        self._began = perf_counter()
        self.played = 0

    def used(self) -> float:
        """From 0 to 1."""
        by_count = self.played / self._playouts if self._playouts else 0.0
        return max(by_count, (perf_counter() - self._began) / self._seconds) if self._seconds else by_count


class Plan:
    """Some actions in a row, such as a whole batch or turn, and what they were worth on each deal."""

    def __init__(self, actions: list[int]) -> None:
        self.actions = actions
        self.values: list[float] = []
        self.total = 0.0

    def mean(self) -> float:
        return self.total / len(self.values) if self.values else 0.0

    def is_surely_behind(self, leader: Plan) -> bool:
        gap, squares = leader.mean() - self.mean(), 0.0
        for deal in range(len(self.values)):
            off = leader.values[deal] - self.values[deal] - gap
            squares += off * off
        return gap >= CLEAR_GAP * sqrt(squares) / len(self.values)


@mypyc_attr(allow_interpreted_subclasses=True)
class SearchProblem:
    """One decision of one seat."""

    def plans(self, budget: Budget) -> list[Plan]:
        """The choices worth trying, the likeliest first."""
        raise NotImplementedError

    def deal(self, seed: int) -> State:
        raise NotImplementedError

    def play_out(self, state: State, actions: list[int]) -> float:
        """Play the actions and then rules of thumb, and judge the seat's chance of winning."""
        raise NotImplementedError

    def is_whole_plan(self, action: int, state: State) -> bool:
        """Whether a plan ends with this action, which has led to this state. What follows may depend on the deal."""
        return True

    def can_follow(self, first: list[int], second: list[int]) -> bool:
        """Whether the second plan is still open, in every deal, after the first."""
        return False


@mypyc_attr(allow_interpreted_subclasses=True)
class Planner:
    """One seat's search through one game."""

    def observe(self, events: list[dict[str, Any]]) -> None:
        pass

    def problem(self, view: Any) -> SearchProblem:
        raise NotImplementedError

    def ends_plan(self, move: str, events: list[dict[str, Any]]) -> bool:
        """Whether this move, with the events that it caused, is where one of its plans would end."""
        raise NotImplementedError


def rank_plans(problem: SearchProblem, plans: list[Plan], budget: Budget, seed: int) -> list[Plan]:
    """The plans, best first. With no time for even one deal, they stay in the order given."""
    running = plans.copy()
    dropped: list[Plan] = []
    deals, next_cut = 0, FIRST_CUT
    while len(running) > 1:
        state = problem.deal(seed + deals)
        values: list[float] = []
        for plan in running:
            if budget.used() >= 1:
                return _ranked(running) + dropped
            values.append(problem.play_out(state.copy(), plan.actions))
            budget.played += 1
        for index, plan in enumerate(running):
            plan.values.append(values[index])
            plan.total += values[index]
        deals += 1
        if deals == next_cut:
            next_cut += next_cut // 3
            ranked = _ranked(running)
            # The field also narrows evenly, so that the last of the budget goes to the best two or three.
            room = max(2, int(len(plans) ** (1.15 - budget.used()) + 0.5))
            running = ranked[:1] + [plan for plan in ranked[1:room] if not plan.is_surely_behind(ranked[0])]
            dropped = [plan for plan in ranked if plan not in running] + dropped
    return running + dropped


def _ranked(plans: list[Plan]) -> list[Plan]:
    return sorted(plans, key=lambda plan: -plan.mean())
