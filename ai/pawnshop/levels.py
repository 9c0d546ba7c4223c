"""Easy and normal Pawnshop players."""

from __future__ import annotations

from nightmarket.ai.bots.levels import RECKLESS, SUSPICIOUS, TemperamentBot
from nightmarket.ai.pawnshop.steady import Steady
from nightmarket.games.pawnshop.view import PawnshopView


class Normal(TemperamentBot, Steady):
    """Steady, bent by its temper: a suspicious one keeps coins by it, and a reckless one buys on a whim."""

    def decide(self, view: PawnshopView, legal: list[str]) -> str:
        move, coins = super().decide(view, legal), view["seats"][view["asked"][0]]["coins"]
        purchases = [choice for choice in legal if choice.startswith("buy")]
        if self.temper == SUSPICIOUS and "coins" in legal and coins < 2:
            return "coins"
        if self.temper == RECKLESS and move == "end" and purchases and self.rng.random() < 0.3:
            return purchases[0]
        return move


class Easy(Normal):
    """A beginner: it ignores quests, hoards coins, stops at one customer, and forgets its cards."""

    def decide(self, view: PawnshopView, legal: list[str]) -> str:
        move = super().decide(view, legal)
        if view["phase"] == "clue":
            return legal[0]
        if "coins" in legal and view["seats"][view["asked"][0]]["coins"] < 6:
            return "coins"
        has_served = None in view["customers"] and "end" in legal
        if (has_served and move.startswith("buy")) or (move.startswith("play") and self.rng.random() < 0.5):
            return legal[0]
        return move
