"""Where the cards of a sale lie, once its faults are shared out. The game keeps only each set's count."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from nightmarket.games.merchants.view import SlotView

_Kind = tuple[bool, bool]  # of the card in a slot: whether it is a fake, and whether it is tainted
_KINDS = [(False, False), (False, True), (True, False), (True, True)]


def arranged(line: list[SlotView], faults: Sequence[int]) -> list[SlotView]:
    """The line in an order that gives each set its faults. With no faults chosen, it is as it was laid."""
    cards = tuple(slot["card"] or "" for slot in line)
    if not (faults and line and all(cards)) or len(line) % len(faults):
        return line
    sources = _sources(cards, tuple(slot["letter"] for slot in line), tuple(faults))
    return [{**line[source], "letter": slot["letter"]} for source, slot in zip(sources, line, strict=True)]


@lru_cache(maxsize=64)
def _sources(cards: tuple[str, ...], letters: tuple[str, ...], faults: tuple[int, ...]) -> Sequence[int]:
    """For each slot, the slot that its card comes from."""
    kinds = _kinds(cards, letters, faults)
    if kinds is None:
        return range(len(cards))

    def suits(source: int, slot: int) -> bool:
        return _kind(cards[source], letters[slot]) == kinds[slot]

    sources: dict[int, int] = {}
    # True cards go first, since any card that is left will do as a fake. None can match by luck: the game offers
    # no list of faults that could be bettered.
    for is_fake in (False, True):
        slots = [slot for slot, kind in enumerate(kinds) if kind[0] == is_fake]
        sources |= {slot: slot for slot in slots if suits(slot, slot) and slot not in sources.values()}
        for slot in slots:
            if slot not in sources:
                free = [source for source in range(len(cards)) if source not in sources.values()]
                sources[slot] = next((source for source in free if suits(source, slot)), free[0])
    return [sources[slot] for slot in range(len(cards))]


def _kind(card: str, letter: str) -> _Kind:
    return card.upper() != letter, card.islower()


def _kinds(cards: tuple[str, ...], letters: tuple[str, ...], faults: tuple[int, ...]) -> list[_Kind] | None:
    """A kind of card for each slot. Each slot tries its own first, so that few cards move."""
    size, unused, dead_ends = len(cards) // len(faults), Counter(cards), set[tuple[int, ...]]()
    wanted = [Counter(letters[slot:]) for slot in range(len(cards))]

    def fill(slot: int, owed: int, fakes: int, tainted: int) -> list[_Kind] | None:
        """From `slot` on, with `owed` faults still to put in its set, and so many fakes and tainted cards in all."""
        if min(owed, fakes, tainted) < 0 or owed > 2 * (-slot % size):
            return None
        if slot == len(cards):
            return []
        state = (slot, owed, fakes, *unused.values())
        lacking = (count - unused[letter] - unused[letter.lower()] for letter, count in wanted[slot].items())
        if state in dead_ends or sum(count for count in lacking if count > 0) > fakes:
            return None
        owed += 0 if slot % size else faults[slot // size]
        for is_fake, is_tainted in dict.fromkeys([_kind(cards[slot], letters[slot]), *_KINDS]):
            card = letters[slot].lower() if is_tainted else letters[slot]
            if not (is_fake or unused[card]):
                continue
            if not is_fake:
                unused[card] -= 1
            rest = fill(slot + 1, owed - is_fake - is_tainted, fakes - is_fake, tainted - is_tainted)
            if not is_fake:
                unused[card] += 1
            if rest is not None:
                return [(is_fake, is_tainted), *rest]
        dead_ends.add(state)
        return None

    tainted = sum(map(str.islower, cards))
    return fill(0, 0, sum(faults) - tainted, tainted)
