"""The move strings written so far, so that listing and finding moves builds no string and hashes no number."""

from typing import Final

from nightmarket.games.primitives.native import i64
from nightmarket.games.primitives.piles import index_of

SLOTS: Final = 2039  # a prime, several times the number of actions that a pack has


class KnownMove:
    def __init__(self, action: i64, text: str) -> None:
        self.action = action
        self.text = text


class MoveTable:
    """An action has one slot, and is written again if another has taken it."""

    def __init__(self) -> None:
        self._slots = [KnownMove(-1, "")] * SLOTS
        self._actions: dict[str, int] = {}

    def text_of(self, action: i64) -> str | None:
        known = self._slots[action % SLOTS]
        return known.text if known.action == action else None

    def add(self, action: i64, text: str) -> str:
        self._slots[action % SLOTS] = KnownMove(action, text)
        self._actions[text] = action
        return text

    def find(self, actions: list[int], text: str) -> int:
        """The move's position among these actions. -1 if it is not there, or has not been added."""
        action = self._actions.get(text)
        return -1 if action is None else index_of(actions, action)
