"""Unordered piles of cards, and the counts by name that views show them as."""


def counted(pile: list[int], names: tuple[str, ...]) -> dict[str, int]:
    counts = [0] * len(names)
    for card in pile:
        counts[card] += 1
    return {names[card]: count for card, count in enumerate(counts) if count}


def spread(counts: dict[str, int], names: tuple[str, ...]) -> list[int]:
    return [card for card, name in enumerate(names) for _ in range(counts.get(name, 0))]


def without(deck: list[int], gone: list[int]) -> list[int]:
    left = deck.copy()
    for card in gone:
        left.remove(card)
    return left
