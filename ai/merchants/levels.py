"""Easy and normal Merchants players."""

from __future__ import annotations

from typing import Any

from nightmarket.ai.bots.levels import RECKLESS, SUSPICIOUS, TRUSTING, TemperamentBot
from nightmarket.ai.merchants.odds import bluff_chance, finish_set
from nightmarket.ai.merchants.rules_of_thumb import lay
from nightmarket.ai.merchants.skills import plays_skill
from nightmarket.ai.merchants.steady import Steady
from nightmarket.games.merchants import moves
from nightmarket.games.merchants.state_data import SUPPLY, MerchantsStateData
from nightmarket.games.primitives.actions import action

BLUFFS = {TRUSTING: 0.05, SUSPICIOUS: 0.15, RECKLESS: 0.55}
CHALLENGES = {TRUSTING: 0.06, SUSPICIOUS: 0.4, RECKLESS: 0.2}


class Normal(TemperamentBot, Steady):
    """Steady, bent by its temper."""

    def start(self, info: dict[str, Any]) -> None:
        super().start(info)
        self.bluff = BLUFFS[self.temper]

    def answer_batch(self, state: MerchantsStateData, seat: int, actions: list[int]) -> int:
        answer = super().answer_batch(state, seat, actions)
        if self.temper == TRUSTING and answer == moves.CHALLENGE and self.rng.random() < 0.5:
            return moves.PASS
        if self.temper == SUSPICIOUS and answer == moves.PASS and self.rng.random() < bluff_chance(state, seat) / 2:
            return moves.CHALLENGE
        return answer


class Easy(Normal):
    """In a lapse it grabs any sale, challenges on a hunch, hands the turn away, and forgets its skills."""

    lapses = 0.45
    """The share of its batches and answers that are a beginner's. This sets its strength."""
    _is_careless = False

    def choose_action(self, state: MerchantsStateData, seat: int, actions: list[int]) -> int:
        if not (state.phase == SUPPLY and state.has_laid):  # a lapse lasts for a whole batch
            self._is_careless = self.rng.random() < self.lapses
        remembered = [move for move in actions if not (self._is_careless and plays_skill(move))]
        return super().choose_action(state, seat, remembered)

    def supply(self, state: MerchantsStateData, seat: int, actions: list[int]) -> int:
        if not self._is_careless:
            return super().supply(state, seat, actions)
        length, size = len(state.letters), len(state.recipe())
        gap = size - length % size
        if state.has_laid and gap == size:
            return moves.STOP
        if gap <= len(state.hands[seat]):
            first_card, _ = finish_set(state, seat, length, gap)
            return lay(first_card, actions, self.rng)
        return super().supply(state, seat, actions)

    def answer_batch(self, state: MerchantsStateData, seat: int, actions: list[int]) -> int:
        if not self._is_careless:
            return super().answer_batch(state, seat, actions)
        return moves.CHALLENGE if self.rng.random() < CHALLENGES[self.temper] else moves.PASS

    def name_supplier(self, state: MerchantsStateData, seat: int, actions: list[int]) -> int:
        """It picks on whoever it has just faced."""
        if not self._is_careless:
            return super().name_supplier(state, seat, actions)
        faced = action(moves.NAME, state.supplier)
        return faced if faced in actions else actions[0]
