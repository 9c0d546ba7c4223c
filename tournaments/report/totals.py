"""What the report counts, in one pass over the games. Its memory depends only on the number of entrants."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import groupby, permutations

import msgpack
import numpy as np

from nightmarket.games.base import Rate
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.report.entrant_games import EntrantGames
from nightmarket.tournaments.stats.win_shares import WinShares
from nightmarket.tournaments.storage.results import SeatResult
from nightmarket.tournaments.storage.store import TournamentStore, Trouble

EXAMPLES = 3


@dataclass(slots=True)
class HeadToHead:
    """How often one entrant finished above, level with and below another at the same table."""

    above: int = 0
    level: int = 0
    below: int = 0

    @property
    def score(self) -> float:
        return (self.above + self.level / 2) / (self.above + self.level + self.below)


@dataclass(slots=True)
class PlayTotals:
    """How one entrant played."""

    decisions: int = 0
    seconds: float = 0.0
    slowest: float = 0.0
    late: int = 0
    illegal: int = 0
    forfeits: int = 0
    finished: Counter[tuple[str, ...]] = field(default_factory=Counter)
    """Its games without a forfeit, since a stand-in ends the others, by the names of the figures that each has."""
    figures: defaultdict[tuple[str, ...], Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """Their sums, by the same names. An earlier release counted fewer things."""
    examples: dict[str, Trouble] = field(default_factory=dict)
    """Its first few different forfeits or, while it has none, faults."""

    def rate(self, rate: Rate) -> tuple[int, int]:
        """Over the games that counted it."""
        counted = {names: sums for names, sums in self.figures.items() if rate.numerator in names}
        part = sum(sums[rate.numerator] for sums in counted.values())
        if rate.denominator:
            return part, sum(sums[name] for sums in counted.values() for name in rate.denominator)
        return part, sum(self.finished[names] for names in counted)

    def lacks(self, rate: Rate) -> bool:
        """Whether any of its games did not count it."""
        return any(rate.numerator not in names for names in self.finished)

    def add(self, game: GameKey, seat: SeatResult) -> None:
        self.decisions += seat.decisions
        self.seconds += seat.seconds
        self.slowest = max(self.slowest, seat.slowest)
        self.late += seat.late
        self.illegal += seat.illegal
        if seat.forfeit:
            if not self.forfeits:
                self.examples.clear()
            self.forfeits += 1
        else:
            figures = msgpack.unpackb(seat.figures)
            names = tuple(figures)
            self.finished[names] += 1
            self.figures[names].update(figures)
        if seat.trouble and len(self.examples) < EXAMPLES and (seat.forfeit or not self.forfeits):
            self.examples.setdefault(seat.trouble, Trouble(game, seat.trouble, seat.output))


class ReportTotals:
    def __init__(self, store: TournamentStore, players: int) -> None:
        self.play: defaultdict[int, PlayTotals] = defaultdict(PlayTotals)
        self.head_to_head: defaultdict[tuple[int, int], HeadToHead] = defaultdict(HeadToHead)
        self.seat_shares = WinShares(players)
        self.entrant_games = EntrantGames(len(store.tournament().entrants))
        for _, deal in groupby(store.seats_by_game(), lambda game: (game[0].round, game[0].deal, game[0].lineup)):
            games = dict(deal)
            wins = np.array([[seat.win for seat in seats] for seats in games.values()]).sum(axis=0, keepdims=True)
            self.seat_shares.add_deals(wins, np.full_like(wins, len(games)))
            for game, seats in games.items():
                self._add_game(game, seats)

    def _add_game(self, game: GameKey, seats: list[SeatResult]) -> None:
        self.entrant_games.add(game, seats)
        for seat in seats:
            self.play[seat.entrant].add(game, seat)
        for one, other in permutations(seats, 2):
            pair_results = self.head_to_head[one.entrant, other.entrant]
            if one.place < other.place:
                pair_results.above += 1
            elif one.place > other.place:
                pair_results.below += 1
            else:
                pair_results.level += 1
