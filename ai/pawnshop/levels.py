"""Pawnshop's levels. In a lapse they go for the best customer in sight, and miss what a longer turn would bring."""

from __future__ import annotations

from typing import cast

from nightmarket.ai.bots.levels import RECKLESS, SUSPICIOUS
from nightmarket.ai.champion.levels import LapsingChampion
from nightmarket.ai.pawnshop.steady import Steady
from nightmarket.ai.search.expert import Weighed
from nightmarket.games.pawnshop.state_data import PawnshopStateData
from nightmarket.games.pawnshop.view import PawnshopView

WHIMS = 0.3  # of a reckless player's turns that could end with one more purchase
RESERVE = 4  # coins


class PawnshopLevel(LapsingChampion):
    """Its temper shows in what it buys for later, at the end of a turn."""

    rules_of_thumb = Steady

    def weigh(self, view: PawnshopView) -> list[Weighed]:
        moves, chance = super().weigh(view)[0]
        if moves[-1] == "end" and self.temper == SUSPICIOUS:
            moves = self._keeping_a_reserve(view, moves)
        if moves[-1] == "end" and self.temper == RECKLESS and self.rng.random() < WHIMS:
            moves = self._with_a_whim(view, moves)
        return [(moves, chance)]

    def _keeping_a_reserve(self, view: PawnshopView, moves: list[str]) -> list[str]:
        while len(moves) > 2 and moves[-2].startswith("buy"):
            before, after = (self._after(view, moves[:cut]).shops[view["asked"][0]].coins for cut in (-2, -1))
            if after >= min(before, RESERVE):
                break
            moves = [*moves[:-2], "end"]
        return moves

    def _with_a_whim(self, view: PawnshopView, moves: list[str]) -> list[str]:
        state = self._after(view, moves[:-1])
        purchases = [move for move in state.legal(state.actor) if move.startswith("buy")]
        return [*moves[:-1], *purchases[:1], "end"]

    def _after(self, view: PawnshopView, moves: list[str]) -> PawnshopStateData:
        state = self._planner.problem(view).deal(0)
        for move in moves:
            state.apply(state.actor, move)
        return cast(PawnshopStateData, state)


class Hard(PawnshopLevel):
    lapses = 0.18
    positions = 400
    playouts = 200


class Normal(PawnshopLevel):
    """It does not search, and so is quick enough for a host's threads."""

    lapses = 0.27
    playouts = 40


class Easy(Normal):
    lapses = 0.65
