"""A row of five slots, with the face-up deck that fills it and its discard pile."""

from __future__ import annotations

from typing import Any, Final

from nightmarket.games.base import State
from nightmarket.games.chance import Stream
from nightmarket.games.primitives.native import i64
from nightmarket.games.primitives.pickling import reduced

SLOTS: Final = 5
EMPTY: Final = -1


class Row:
    def __init__(self, stream: Stream, names: tuple[str, ...], deck: list[int]) -> None:
        self.stream = stream
        self.names = names
        self.slots = [EMPTY] * SLOTS  # the rulebook's slot 1 first
        self.top = EMPTY
        self.deck = deck  # the cards under the top
        self.pile: list[int] = []

    def name_of(self, card: int) -> str | None:
        return None if card == EMPTY else self.names[card]

    def take(self, slot: i64) -> int:
        card = self.slots[slot]
        self.slots[slot] = EMPTY
        return card

    def discard_first(self) -> int:
        card = self.take(0)
        if card != EMPTY:
            self.pile.append(card)
        return card

    def discard_all(self) -> None:
        for slot in range(SLOTS):
            if self.slots[slot] != EMPTY:
                self.pile.append(self.take(slot))

    def take_top(self, state: State) -> int:
        """`EMPTY` if the deck and the discard pile both are."""
        if self.top == EMPTY:
            if not self.deck:
                self._reshuffle(state)
            self._uncover(state)
        card = self.top
        self._uncover(state)
        return card

    def fill(self, state: State) -> None:
        filled: i64 = 0
        for card in self.slots:
            if card != EMPTY:
                self.slots[filled] = card
                filled += 1
        for slot in range(filled, SLOTS):
            if self.top == EMPTY:
                self.slots[slot] = EMPTY
                if not self.deck:
                    self._reshuffle(state)
                if not self.deck:
                    continue
                self._uncover(state)
            self.slots[slot] = self.top
            self._uncover(state)

    def _uncover(self, state: State) -> None:
        self.top = state.draw(self.stream, self.deck, self.names) if self.deck else EMPTY

    def _reshuffle(self, state: State) -> None:
        self.deck, self.pile = self.pile, self.deck
        if self.deck and state.log is not None:
            state.log.add({"kind": "reshuffle", "deck": self.stream[1]})

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced(self, (self.stream, self.names, self.deck))

    def copy(self) -> Row:
        clone = Row(self.stream, self.names, self.deck.copy())
        clone.slots = self.slots.copy()
        clone.top = self.top
        clone.pile = self.pile.copy()
        return clone
