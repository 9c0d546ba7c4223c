"""The search for a game that brings none: each legal move, then random play, on deals sampled from the seat's view."""

from __future__ import annotations

from random import Random
from typing import Any

from nightmarket.ai.search.plan_search import Budget, Plan, Planner, SearchProblem
from nightmarket.games.base import PASS, RulesState, State, View
from nightmarket.games.catalogue import Setup

MOST_PLAYOUT_MOVES = 5000


class GeneralPlanner(Planner):
    def __init__(self, setup: Setup) -> None:
        self._setup = setup

    def problem(self, view: Any) -> SearchProblem:
        return GeneralProblem(self._setup, view)

    def ends_plan(self, move: str, events: list[dict[str, Any]]) -> bool:
        return True


class GeneralProblem(SearchProblem):
    def __init__(self, setup: Setup, view: View) -> None:
        self._setup = setup
        self._view = view
        self._seat: int = view["seat"]

    def plans(self, budget: Budget) -> list[Plan]:
        actions = self.deal(0).actions()
        Random(repr(self._view)).shuffle(
            actions
        )  # or ties would always go to the first move, which may never end a game
        return [Plan([action]) for action in actions]

    def deal(self, seed: int) -> State:
        state = self._setup.sample(self._view, Random(seed))
        while state.actor != self._seat:  # an answer in a window counts only if those before it pass
            state.apply(state.actor, PASS)
        return state

    def play_out(self, state: State, actions: list[int]) -> float:
        assert isinstance(state, RulesState)
        rng = Random(state.chance.roll("playout moves", 1 << 30))  # the same for every plan on one deal
        for action in actions:
            state.step(action)
        for _ in range(MOST_PLAYOUT_MOVES):
            if state.is_over():
                places = state.places()
                return (places[self._seat] == 1) / places.count(1)
            if (chances := state.rules.win_chances()) is not None:
                return float(chances[self._seat])
            state.play(rng.choice(state.rules.legal_moves(state.actor)))
        return 1 / state.players
