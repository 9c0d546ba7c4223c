"""The rest of a plan of several moves, kept between one decision and the next."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any


class KeptPlan:
    def __init__(self) -> None:
        self._moves: list[str] = []

    def observe(self, events: Iterable[dict[str, Any]]) -> None:
        if any(event["kind"] == "turn" for event in events):  # a default move may have cut the plan short
            self._moves.clear()

    def next_move(self, legal: list[str]) -> str | None:
        """The planned move or the only one. None if it is time to think, and then to `begin` a new plan."""
        if self._moves and self._moves[0] in legal:
            return self._moves.pop(0)
        self._moves.clear()
        return legal[0] if len(legal) == 1 else None

    def begin(self, moves: list[str]) -> str:
        """Keep a new plan, and return its first move."""
        first, *self._moves = moves
        return first
