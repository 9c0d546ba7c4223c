"""Easy and normal Merchants players."""

from __future__ import annotations

from typing import Any

from nightmarket.ai.bots.levels import RECKLESS, SUSPICIOUS, TRUSTING, TemperamentBot
from nightmarket.ai.merchants.odds import bluff_chance, finish_set
from nightmarket.ai.merchants.steady import Steady
from nightmarket.games.merchants.view import MerchantsView

BLUFFS = {TRUSTING: 0.05, SUSPICIOUS: 0.15, RECKLESS: 0.55}
CHALLENGES = {TRUSTING: 0.06, SUSPICIOUS: 0.4, RECKLESS: 0.2}


class Normal(TemperamentBot, Steady):
    """Steady, bent by its temper."""

    def start(self, info: dict[str, Any]) -> None:
        super().start(info)
        self.bluff = BLUFFS[self.temper]

    def answer_batch(self, view: MerchantsView, legal: list[str]) -> str:
        answer = super().answer_batch(view, legal)
        if self.temper == TRUSTING and answer == "challenge" and self.rng.random() < 0.5:
            return "pass"
        if self.temper == SUSPICIOUS and answer == "pass" and self.rng.random() < bluff_chance(view, self.printed) / 2:
            return "challenge"
        return answer


class Easy(Normal):
    """A beginner: it grabs any sale, challenges on a hunch, hands the turn away, and forgets its skills."""

    def decide(self, view: MerchantsView, legal: list[str]) -> str:
        remembered = [move for move in legal if not move.startswith("skill")] if self.rng.random() < 0.7 else legal
        return super().decide(view, remembered)

    def supply(self, view: MerchantsView, legal: list[str]) -> str:
        line, recipe = view["line"], view["product"]["recipe"]
        gap = len(recipe) - len(line) % len(recipe)
        if view["has_laid"] and gap == len(recipe):
            return "stop"
        if gap <= len(view["hand"]):
            return self._lay(finish_set(recipe, line, view["hand"], gap)[0][0], legal)
        return super().supply(view, legal)

    def answer_batch(self, view: MerchantsView, legal: list[str]) -> str:
        return "challenge" if self.rng.random() < CHALLENGES[self.temper] else "pass"

    def name_supplier(self, view: MerchantsView, legal: list[str]) -> str:
        """It picks on whoever it has just faced."""
        faced = f"name {view['supplier']}"
        return faced if faced in legal else legal[0]
