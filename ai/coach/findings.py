"""What a review finds. It holds no words, which the interface makes in the player's language."""

from __future__ import annotations

from typing import Any

import msgspec


class Fact(msgspec.Struct, frozen=True):
    """Something true of a position or of its analysis. A game's `Explainer` lists its kinds."""

    kind: str
    values: dict[str, Any]


def fact(kind: str, /, **values: Any) -> Fact:
    return Fact(kind, values)


def percent(share: float) -> int:
    """It is 0 or 100 only for never and always."""
    return round(100 * share) if share in (0, 1) else min(99, max(1, round(100 * share)))


class Mistake(msgspec.Struct, frozen=True):
    seen: int  # how many events had happened
    view: dict[str, Any]
    played: list[str]
    better: list[str]
    chance: float  # of winning, after what was played
    cost: float  # how much higher it was after the better plan
    margin: float  # half the cost's 95% interval
    habit: str  # the same for every mistake of its kind
    reasons: list[Fact]
    came_off: Fact | None = None  # hindsight, which had no part in the judgement


class BadLuck(msgspec.Struct, frozen=True):
    """A sound decision that turned out badly."""

    seen: int
    view: dict[str, Any]
    played: list[str]
    outcome: Fact


class Luck(msgspec.Struct, frozen=True):
    draws: float | None = None  # what they added to the chance of winning, in all. Only a network can tell.
    dice: Fact | None = None
    worst: BadLuck | None = None


class Review(msgspec.Struct, frozen=True):
    mistakes: list[Mistake]  # the costliest first
    judged: int
    skipped: int  # decisions of a very long game
    by_champion: bool  # or else by the expert
    luck: Luck

    def worst_habit(self) -> list[Mistake]:
        """The mistakes of the kind that cost most in all."""
        kinds = [[each for each in self.mistakes if each.habit == mistake.habit] for mistake in self.mistakes]
        return max(kinds, key=lambda kind: sum(each.cost for each in kind), default=[])
