"""What the report counts, in one pass over the games. Its memory depends only on the number of entrants."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import groupby, permutations
from operator import attrgetter
from typing import NamedTuple

import msgpack

from nightmarket.games.base import Rate
from nightmarket.tournaments.report.seating import Seating
from nightmarket.tournaments.results import GameKey
from nightmarket.tournaments.store import KEY, Store, Trouble

EXAMPLES = 3


class _Seat(NamedTuple):
    round: int
    deal: int
    lineup: int
    rotation: int
    seat: int
    entrant: int
    place: int
    win: float
    decisions: int
    seconds: float
    slowest: float
    late: int
    illegal: int
    forfeit: int
    trouble: str | None
    output: str | None
    figures: bytes


@dataclass(slots=True)
class Duel:
    """How often one entrant finished above, level with and below another at the same table."""

    above: int = 0
    level: int = 0
    below: int = 0

    @property
    def score(self) -> float:
        return (self.above + self.level / 2) / (self.above + self.level + self.below)


@dataclass(slots=True)
class Conduct:
    """How one entrant played."""

    decisions: int = 0
    seconds: float = 0.0
    slowest: float = 0.0
    late: int = 0
    illegal: int = 0
    forfeits: int = 0
    finished: int = 0
    """Its games without a forfeit. Only these give `figures`, since a stand-in ends the others."""
    figures: Counter[str] = field(default_factory=Counter)
    examples: dict[str, Trouble] = field(default_factory=dict)
    """Its first few different forfeits or, while it has none, faults."""

    def rate(self, rate: Rate) -> tuple[int, int]:
        whole = sum(self.figures[name] for name in rate.denominator) if rate.denominator else self.finished
        return self.figures[rate.numerator], whole

    def add(self, seat: _Seat) -> None:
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
            self.finished += 1
            self.figures.update(msgpack.unpackb(seat.figures))
        if seat.trouble and len(self.examples) < EXAMPLES and (seat.forfeit or not self.forfeits):
            self.examples.setdefault(seat.trouble, Trouble(GameKey(*seat[:4]), seat.trouble, seat.output))


class Tally:
    def __init__(self, store: Store, players: int) -> None:
        self.conduct: defaultdict[int, Conduct] = defaultdict(Conduct)
        self.duels: defaultdict[tuple[int, int], Duel] = defaultdict(Duel)
        self.seating = Seating(players)
        rows = store.rows(f"SELECT {', '.join(_Seat._fields)} FROM seats ORDER BY {KEY}, seat")
        for _, deal in groupby(map(_Seat._make, rows), attrgetter("round", "deal", "lineup")):
            games = [list(seats) for _, seats in groupby(deal, attrgetter("rotation"))]
            self.seating.add_deal([[seat.win for seat in game] for game in games])
            for game in games:
                self._add_game(game)

    def _add_game(self, seats: list[_Seat]) -> None:
        for seat in seats:
            self.conduct[seat.entrant].add(seat)
        for one, other in permutations(seats, 2):
            duel = self.duels[one.entrant, other.entrant]
            if one.place < other.place:
                duel.above += 1
            elif one.place > other.place:
                duel.below += 1
            else:
                duel.level += 1
