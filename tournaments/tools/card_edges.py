"""Whether a card goes with winning more than the other cards of its kind do.

Winners use more cards, so the plain win rate of a card's users flatters every card that is rare or comes late. Here
each use is compared with the uses of any card of its kind by seats that stood as well just before.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from math import sqrt
from statistics import fmean
from typing import NamedTuple

MOST_EARLIER_USES = 4  # more count as this many, so that every standing has enough uses to compare

Standing = tuple[int, ...]


class CardEdge(NamedTuple):
    games: int  # in which it was used
    wins: float  # the share of its uses that were by a winner
    expected: float  # the same for any card of its kind, used from the same standings
    error: float  # the standard error of the difference

    @property
    def edge(self) -> float:
        return self.wins - self.expected


class _Use(NamedTuple):
    game: int
    standing: Standing
    win: float


@dataclass
class CardUses:
    cards: dict[str, list[str]]  # by what using one means
    games: int = 0
    _uses: dict[tuple[str, str], list[_Use]] = field(default_factory=lambda: defaultdict(list))

    def add_game(self, used: list[tuple[str, str, int]], wins: list[float]) -> None:
        """`used` is as `Game.cards_used` gives it, in the order of play."""
        counts = {kind: [0] * len(wins) for kind in self.cards}
        for kind, card, seat in used:
            if card in self.cards[kind]:
                leads = [_lead(by_seat, seat) for by_seat in counts.values()]
                standing = (min(counts[kind][seat], MOST_EARLIER_USES), *leads)
                self._uses[kind, card].append(_Use(self.games, standing, wins[seat]))
                counts[kind][seat] += 1
        self.games += 1

    def unused(self) -> list[tuple[str, str]]:
        return [(kind, card) for kind, cards in self.cards.items() for card in cards if (kind, card) not in self._uses]

    def edges(self, kind: str) -> dict[str, CardEdge]:
        """Of the cards that were used, the best first."""
        uses = {card: self._uses[kind, card] for card in self.cards[kind] if (kind, card) in self._uses}
        wins: dict[Standing, list[float]] = defaultdict(list)
        for own in uses.values():
            for use in own:
                wins[use.standing].append(use.win)
        expected = {standing: fmean(results) for standing, results in wins.items()}
        edges = {card: _edge(own, expected) for card, own in uses.items()}
        return dict(sorted(edges.items(), key=lambda item: -item[1].edge))


def _lead(counts: list[int], seat: int) -> int:
    """1 if the seat has used more than any other, 0 if as many as the best of them, and else -1."""
    best = max(counts[:seat] + counts[seat + 1 :])
    return (counts[seat] > best) - (counts[seat] < best)


def _edge(uses: list[_Use], expected: dict[Standing, float]) -> CardEdge:
    wins, usual = fmean(use.win for use in uses), fmean(expected[use.standing] for use in uses)
    # The uses in one game share its result, so the error comes from whole games.
    by_game: dict[int, float] = defaultdict(float)
    for use in uses:
        by_game[use.game] += use.win - expected[use.standing] - (wins - usual)
    measured = sum(surplus**2 for surplus in by_game.values())
    # A few games that all went one way have no spread, and yet prove little.
    least = sum(expected[use.standing] * (1 - expected[use.standing]) for use in uses)
    return CardEdge(len(by_game), wins, usual, sqrt(max(measured, least)) / len(uses))
