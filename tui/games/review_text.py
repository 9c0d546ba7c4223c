"""A review's facts and habits, in words. A game with an `Explainer` has a subclass that knows its kinds."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

from nightmarket.ai.coach.findings import Fact
from nightmarket.tui.games.board import Board
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.i18n.prose import money

_FACTS = {
    "rose": N_("By your next move your chance had risen from {before}% to {after}%."),
    "fell": N_("What followed took your chance from {before}% to {after}%."),
}
_MONEY = {"bribe", "cash", "coins", "cost", "fine", "gain", "goal", "owed", "pay", "price"}


class ReviewText:
    facts: ClassVar[Mapping[str, str]] = {}
    habits: ClassVar[Mapping[str, str]] = {}

    def __init__(self, board: Board) -> None:
        self.board = board

    def sentence(self, fact: Fact) -> str:
        """Empty for a kind that it does not know."""
        text = self.facts.get(fact.kind) or _FACTS.get(fact.kind)
        values = {name: self.value(name.removeprefix("other_"), value) for name, value in fact.values.items()}
        return _(text).format_map(values) if text else ""

    def value(self, name: str, value: Any) -> str:
        """A value's name says how it is written."""
        return money(value) if name in _MONEY else self.board.who(value) if name == "rival" else str(value)

    def habit(self, habit: str) -> str:
        """Its name, and what to do about it. Empty for one that it does not know."""
        return _(self.habits[habit]) if habit in self.habits else ""
