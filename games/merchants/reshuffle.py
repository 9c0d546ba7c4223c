"""What the table knows once a discard pile, which everyone has seen, has become the deck."""

from __future__ import annotations

from typing import Any, Final

UNKNOWN: Final = -1  # in a sampled state, a card that a rival held or drew


class Reshuffle:
    def __init__(self, cards: list[int], held: list[list[int]], drawn: list[list[int]], line: int) -> None:
        self.cards = cards.copy()  # the pile
        self.held = [hand.copy() for hand in held]  # each seat's cards at that moment
        self.drawn = [hand.copy() for hand in drawn]  # and what each has drawn since
        self.line = line  # how many of the line's cards were laid before it

    def __reduce__(self) -> tuple[Any, ...]:
        return Reshuffle, (self.cards, self.held, self.drawn, self.line)

    def copy(self) -> Reshuffle:
        return Reshuffle(self.cards, self.held, self.drawn, self.line)
