"""The letters that a hand has shown itself to be without: by a fake laid alone, or by a batch that stopped short."""

from __future__ import annotations


class MissingLetters:
    def __init__(self, letters: int) -> None:
        self.size = 0
        self.without = [0.0] * letters  # for each letter, about how many of the cards are known not to be it

    def lay(self) -> None:
        self.size = max(0, self.size - 1)
        self.without = [count * self.size / (self.size + 1) for count in self.without]

    def show(self, letter: int) -> None:
        self.without[letter] = float(self.size)


def chance_of_none(share: float, cards: float) -> float:
    """The chance that so many cards hold none of a letter that is this share of the deck, kept off 0 and 1."""
    return min(0.97, max(0.03, float((1 - share) ** cards)))
