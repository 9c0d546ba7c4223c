"""A stored tournament's ranking."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from nightmarket.tournaments.ratings import Games, rate
from nightmarket.tournaments.schedule import make_schedule
from nightmarket.tournaments.store import Store, Totals, Trouble, open_to_read

DEALS_AT_ONCE = 500


class Standing(NamedTuple):
    rank: int
    name: str
    games: int
    wins: float
    mean_place: float | None
    rating: float
    low: float
    high: float
    forfeits: int
    late: int
    illegal: int
    above_next: float | None = None
    """The chance that it is stronger than the next entrant; None for the last."""
    tied_with_next: bool = False
    """The games cannot tell it from the next entrant."""
    withdrawn: bool = False


class Standings(NamedTuple):
    name: str
    complete: bool
    games: int
    planned: int | None
    """None where the clock decides."""
    standings: list[Standing]
    troubles: dict[str, Trouble]
    """One example for each entrant that had any."""
    notes: tuple[str, ...] = ()
    by_bracket: bool = False
    """Ranks follow a knockout's bracket, not the ratings."""

    def as_json(self) -> dict[str, Any]:
        rows = [standing._asdict() for standing in self.standings]
        return {"name": self.name, "complete": self.complete, "games": self.games, "standings": rows}


def read_standings(database: Path) -> Standings:
    with open_to_read(database) as store:
        tournament = store.tournament()
        names = [entrant.name for entrant in tournament.entrants]
        totals = dict.fromkeys(range(len(names)), Totals()) | store.totals()
        # The fill bot's number, -1, picks the extra last player.
        ratings = rate(len(names) + 1, len(names), lambda: _games(store, tournament.players))
        best_first = sorted(
            range(len(names)), key=lambda n: (-round(float(ratings.rating[n]), 6), -totals[n].wins, names[n])
        )
        rows = [
            _standing(rank, names[n], totals[n], float(ratings.rating[n]), float(ratings.margin[n]))
            for rank, n in enumerate(best_first, 1)
        ]
        troubled = [n for n, total in totals.items() if total.forfeits or total.late or total.illegal]
        troubles = {tournament.entrant(n).name: trouble for n in troubled if (trouble := store.first_trouble(n))}
        games, planned = store.count(), make_schedule(tournament).total_games()
        return Standings(tournament.name, games >= planned, games, planned, rows, troubles)


def _standing(rank: int, name: str, totals: Totals, rating: float, margin: float) -> Standing:
    rating, low, high = (round(value, 3) + 0.0 for value in (rating, rating - margin, rating + margin))  # never -0.0
    wins = round(totals.wins, 9)  # thirds add up differently in another order
    faults = (totals.forfeits, totals.late, totals.illegal)
    return Standing(rank, name, totals.games, wins, totals.mean_place, rating, low, high, *faults)


def _games(store: Store, seats: int) -> Iterator[Games]:
    deals = (list(rows) for _, rows in groupby(store.placings(), itemgetter(0, 1, 2)))
    while chunk := list(islice(deals, DEALS_AT_ONCE)):
        table = np.array([row[3:] for deal in chunk for row in deal], dtype=np.int64).reshape(-1, seats, 2)
        numbers = np.repeat(np.arange(len(chunk)), [len(deal) // seats for deal in chunk])
        yield Games(table[:, :, 0], table[:, :, 1], numbers)
