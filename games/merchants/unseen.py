"""Dealing the cards of one deck that a seat has not seen to the places where it cannot see."""

from __future__ import annotations

from typing import Final

from nightmarket.games.base import NOBODY
from nightmarket.games.chance import QuickChance
from nightmarket.games.merchants.reshuffle import UNKNOWN, Reshuffle
from nightmarket.games.primitives.piles import count_of, insert_sorted, without

# After a reshuffle, a card is old if it was out of the pile then, and new if it was in it.
_NEITHER: Final = 0
_OLD: Final = 1
_NEW: Final = 2
_EITHER: Final = 3


def _age(can_be_old: bool, can_be_new: bool) -> int:
    if can_be_old:
        return _EITHER if can_be_new else _OLD
    return _NEW if can_be_new else _NEITHER


def _can_be_new(age: int) -> bool:
    return age in (_NEW, _EITHER)


class UnseenCards:
    def __init__(self, printed: list[int], seen: list[int], shuffle: Reshuffle | None, viewer: int) -> None:
        self._cards = without(printed, seen)
        self._shuffle = shuffle
        self._ages: list[int] = []  # what each card can be
        if shuffle is not None:
            new = without(shuffle.cards, [] if viewer == NOBODY else shuffle.drawn[viewer])
            old = without(printed, shuffle.cards + ([] if viewer == NOBODY else shuffle.held[viewer]))
            for position, card in enumerate(self._cards):
                copies_before, copies_after = (
                    count_of(self._cards[:position], card),
                    count_of(self._cards[position + 1 :], card),
                )
                self._ages.append(_age(copies_before < count_of(old, card), copies_after < count_of(new, card)))

    def deal(self, hands: list[list[int]], line: list[int], chance: QuickChance) -> list[int]:
        """Fill in every `UNKNOWN`, and return the deck."""
        shuffle = self._shuffle
        old: list[int] = []
        new: list[int] = []
        rest = self._cards.copy()
        hidden = [len(hand) if hand and hand[0] == UNKNOWN else 0 for hand in hands]
        if shuffle is not None:
            # A hand has at least as many old cards as it cannot have drawn, and new ones as it cannot have held.
            olds = [max(0, count - len(shuffle.drawn[seat])) for seat, count in enumerate(hidden)]
            news = [max(0, count - len(shuffle.held[seat])) for seat, count in enumerate(hidden)]
            deck_size = len(rest) - sum(hidden) - count_of(line, UNKNOWN)
            rest = self._split(
                old, sum(olds) + count_of(line[: shuffle.line], UNKNOWN), new, sum(news) + deck_size, chance
            )
        for slot in range(len(line)):
            if line[slot] == UNKNOWN:
                line[slot] = chance.take(old if shuffle is not None and slot < shuffle.line else rest)
        for seat, count in enumerate(hidden):
            if count:
                hand: list[int] = []
                for index in range(count):
                    is_old = shuffle is not None and index < olds[seat]
                    is_new = shuffle is not None and index >= count - news[seat]
                    insert_sorted(hand, chance.take(old if is_old else new if is_new else rest))
                hands[seat] = hand
        return rest if shuffle is None else new

    def _split(self, old: list[int], olds: int, new: list[int], news: int, chance: QuickChance) -> list[int]:
        """Choose that many cards that can be old and that many that can be new, and return the rest."""
        order = list(range(len(self._cards)))
        spare_new = len([age for age in self._ages if _can_be_new(age)]) - news
        left: list[int] = []
        while order:
            position = chance.take(order)
            age = self._ages[position]
            if len(old) < olds and (age == _OLD or (age == _EITHER and spare_new > 0)):
                old.append(self._cards[position])
                spare_new -= age == _EITHER
            else:
                left.append(position)
        rest: list[int] = []
        for position in left:
            (new if len(new) < news and _can_be_new(self._ages[position]) else rest).append(self._cards[position])
        return rest
