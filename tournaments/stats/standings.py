"""A stored tournament's ranking."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri

from nightmarket.games.messages import Message
from nightmarket.tournaments.config.definition import LeftOut, Score
from nightmarket.tournaments.formats.bracket import Round
from nightmarket.tournaments.reasons import RunReason
from nightmarket.tournaments.stats.ratings import CONFIDENCE, GameArrays, Ratings, rate_by_each, too_close_to_call
from nightmarket.tournaments.stats.win_shares import Estimate, WinShares
from nightmarket.tournaments.storage.rounds import bracket_if_sound, final_order
from nightmarket.tournaments.storage.store import Totals, TournamentStore, Trouble, open_to_read

GAMES_AT_ONCE = 2000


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
    win_share: float | None = None
    """This and the ends of its 95% interval are None before the entrant's first game."""
    win_low: float | None = None
    win_high: float | None = None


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
    bracket: tuple[str, ...] = ()
    """A finished knockout's tables, in words."""
    scored_by: Score = "wins"
    left_out: tuple[LeftOut, ...] = ()

    def as_json(self) -> dict[str, Any]:
        rows = [standing._asdict() for standing in self.standings]
        summary = {"name": self.name, "complete": self.complete, "games": self.games, "scored_by": self.scored_by}
        left_out = [each.entrant.name for each in self.left_out]
        return summary | {"standings": rows, "notes": list(self.notes), "left_out": left_out}


def read_standings(database: Path) -> Standings:
    with open_to_read(database) as store:
        tournament = store.tournament()
        names = [entrant.name for entrant in tournament.entrants]
        totals = dict.fromkeys(range(len(names)), Totals()) | store.totals()
        by_score, shares = _measure(store, len(names), tournament.players)
        ratings = by_score[tournament.scored_by]
        bracket = final_order(store)
        best_first = bracket or sorted(
            range(len(names)), key=lambda n: (-round(float(ratings.rating[n]), 6), -totals[n].wins, names[n])
        )
        withdrawn = store.withdrawn()
        rows = [
            _standing(rank, names[n], totals[n], ratings, n, below)._replace(
                withdrawn=n in withdrawn, **_win_columns(shares.share(n))
            )
            for rank, (n, below) in enumerate(zip_longest(best_first, best_first[1:]), 1)
        ]
        examples = store.first_troubles(totals)
        troubles = {tournament.entrant(n).name: examples[n] for n in totals if n in examples}
        games, planned, complete = store.progress()
        notes = (*store.notes(), *_disagreement(by_score, names, tournament.scored_by))
        told = _bracket_lines(bracket_if_sound(store) or [], names) if bracket else ()
        standings = Standings(
            tournament.name, complete, games, planned, rows, troubles, notes, left_out=tournament.left_out or ()
        )
        return standings._replace(by_bracket=bracket is not None, bracket=told, scored_by=tournament.scored_by)


def _measure(store: TournamentStore, entrants: int, seats: int) -> tuple[dict[Score, Ratings], WinShares]:
    players = entrants + 1  # the fill bot is the last
    shares = WinShares(players)

    def read_and_count() -> Iterator[GameArrays]:
        for games in _games(store, seats, players):
            shares.add_deals(games.sum_by_deal(games.wins(), players), games.sum_by_deal(1.0, players))
            yield games

    readings = iter([read_and_count(), _games(store, seats, players)])
    return rate_by_each(["wins", "places"], players, entrants, lambda: next(readings)), shares


def _win_columns(share: Estimate | None) -> dict[str, Any]:
    return dict(zip(("win_share", "win_low", "win_high"), (round(end, 9) for end in share or ()), strict=False))


def _disagreement(by_score: dict[Score, Ratings], names: list[str], scored_by: Score) -> list[str]:
    """A note on the clearest pair that the two measures put in opposite orders, if the games leave no doubt of it."""
    count = len(names)
    doubtless = np.minimum(by_score["wins"].leads(), -by_score["places"].leads())[:count, :count]
    winner, placer = (int(number) for number in np.unravel_index(doubtless.argmax(), doubtless.shape))
    is_clear = doubtless[winner, placer] > ndtri(CONFIDENCE)
    return [disagreement(names[winner], names[placer], scored_by)] if is_clear else []


def disagreement(winner: str, placer: str, scored_by: Score) -> Message:
    reason = RunReason.DISAGREEMENT_BY_WINS if scored_by == "wins" else RunReason.DISAGREEMENT_BY_PLACES
    return reason(winner=winner, placer=placer)


def _standing(rank: int, name: str, totals: Totals, ratings: Ratings, number: int, below: int | None) -> Standing:
    rating, margin = float(ratings.rating[number]), float(ratings.margin[number])
    rating, low, high = (round(value, 3) + 0.0 for value in (rating, rating - margin, rating + margin))  # never -0.0
    wins = round(totals.wins, 9)  # thirds add up differently in another order
    faults = (totals.forfeits, totals.late, totals.illegal)
    chance = None if below is None else round(ratings.chance_stronger(number, below), 4)
    tied = chance is not None and too_close_to_call(chance)
    return Standing(rank, name, totals.games, wins, totals.mean_place, rating, low, high, *faults, chance, tied)


def _games(store: TournamentStore, seats: int, players: int) -> Iterator[GameArrays]:
    """Rows go straight into arrays: a list of them keeps the garbage collector busy, and more so as a run grows."""
    rows = iter(store.placings())
    held = np.empty((0, seats, 5), dtype=np.int64)
    while True:
        read = np.fromiter(chain.from_iterable(islice(rows, GAMES_AT_ONCE * seats)), np.int64).reshape(-1, seats, 5)
        games = np.concatenate([held, read])
        if not len(games):
            return
        deals = np.append(0, np.diff(games[:, 0, :3], axis=0).any(axis=1).cumsum())
        whole = (deals < deals[-1]) | (not len(read))  # the last deal may go on in the next rows
        if whole.any():
            yield GameArrays(games[whole, :, 3] % players, games[whole, :, 4], deals[whole])
        held = games[~whole]


def _bracket_lines(rounds: list[Round], names: list[str]) -> tuple[str, ...]:
    lines = []
    for drawn in rounds:
        title = "Final" if drawn is rounds[-1] else f"Round {drawn.number + 1}"
        for table in drawn.tables:
            through = ", ".join(names[entrant] for entrant in table.through)
            beaten = ", ".join(names[entrant] for entrant in table.entrants if entrant not in table.through)
            lines.append(f"{title}: {through} beat {beaten or 'the fill bots'}.")
        if drawn.byes:
            lines.append(f"{title}: a bye for {', '.join(names[entrant] for entrant in drawn.byes)}.")
    return tuple(lines)
