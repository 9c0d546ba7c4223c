"""Unordered piles of cards, and the counts by name that views show them as."""

from typing import TypeVar

from nightmarket.games.primitives.native import i64

Item = TypeVar("Item")  # compiled, an item of any type is moved without being unboxed


def to_counts(pile: list[int], names: tuple[str, ...]) -> dict[str, int]:
    counts = [0] * len(names)
    for card in pile:
        counts[card] += 1
    return {names[card]: count for card, count in enumerate(counts) if count}


def from_counts(counts: dict[str, int], names: tuple[str, ...]) -> list[int]:
    return [card for card, name in enumerate(names) for _ in range(counts.get(name, 0))]


def without(deck: list[int], gone: list[int]) -> list[int]:
    """The deck less the cards that have gone. Raises `ValueError` if it did not have them all."""
    owed: dict[int, int] = {}
    for card in gone:
        owed[card] = owed.get(card, 0) + 1
    left: list[int] = []
    for card in deck:
        if owed.get(card, 0):
            owed[card] -= 1
        else:
            left.append(card)
    if len(left) + len(gone) != len(deck):
        raise ValueError("these cards are not all from this deck")
    return left


def take_at(cards: list[Item], position: i64) -> Item:
    """Remove a card from a pile whose order does not matter: the last card takes its place."""
    card, last = cards[position], cards.pop()
    if position < len(cards):
        cards[position] = last
    return card


# Compiled, these loops are quicker than the list methods that do the same.


def index_of(cards: list[int], card: i64) -> int:
    """The card's first position, or -1."""
    for position in range(len(cards)):
        if cards[position] == card:
            return position
    return -1


def count_of(cards: list[int], card: i64) -> int:
    count: i64 = 0
    for other in cards:
        if other == card:
            count += 1
    return count


def count_one(counts: list[int], card: i64) -> None:
    counts[card] = counts[card] + 1


def insert_sorted(cards: list[int], card: i64) -> None:
    position: i64 = len(cards)
    cards.append(card)
    while position > 0 and (before := cards[position - 1]) > card:
        cards[position] = before
        position -= 1
    cards[position] = card


def remove_card(cards: list[int], card: i64) -> None:
    """Remove a card that is there, keeping the order of the rest."""
    _close_up(cards, index_of(cards, card))


def _close_up(items: list[Item], gap: i64) -> None:
    while gap + 1 < len(items):
        items[gap] = items[gap + 1]
        gap += 1
    items.pop()


def truncate(items: list[Item], size: i64) -> None:
    while len(items) > size:
        items.pop()
