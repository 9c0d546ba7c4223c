"""Sums over a database's games, kept as they are stored, so that a reader need not read the games."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations
from operator import itemgetter
from typing import NamedTuple

import msgspec

from nightmarket.games.base import Rate
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.storage.blocks import UNDECODABLE
from nightmarket.tournaments.storage.results import SeatResult

_ADD_PAIR = """
INSERT INTO pair_totals VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (one, other) DO UPDATE SET
above = above + excluded.above, level = level + excluded.level, below = below + excluded.below,
wins = wins + excluded.wins, losses = losses + excluded.losses
"""
_read_figures = msgspec.msgpack.Decoder(dict[str, int | float]).decode


class FigureSums(msgspec.Struct):
    """Over the games that have just these figures. An earlier release counted fewer things."""

    games: int
    sums: dict[str, int | float]


class VersionTotals(msgspec.Struct):
    """The fill bot counts a game for each seat that it has."""

    games: int = 0
    wins: float = 0.0
    wins_squared: float = 0.0
    """Less than `wins` where first places were shared."""
    places: int = 0
    forfeits: int = 0
    late: int = 0
    illegal: int = 0
    decisions: int = 0
    seconds: float = 0.0
    slowest: float = 0.0
    figures: list[FigureSums] = []
    """Of its games without a forfeit, since a stand-in ends the others."""
    first_trouble: GameKey | None = None
    """Its first forfeit or, if it has none, its first fault."""
    last_trouble: GameKey | None = None
    last_game: GameKey | None = None

    @property
    def mean_place(self) -> float | None:
        return self.places / self.games if self.games else None

    def rate(self, rate: Rate) -> tuple[float, float]:
        """The part and the whole, over the games that counted it."""
        counted = [each for each in self.figures if rate.numerator in each.sums]
        part = sum(each.sums[rate.numerator] for each in counted)
        if rate.denominator:
            return part, sum(each.sums.get(name, 0) for each in counted for name in rate.denominator)
        return part, sum(each.games for each in counted)

    def lacks(self, rate: Rate) -> bool:
        """Whether any of its games did not count it."""
        return any(rate.numerator not in each.sums for each in self.figures)

    def add(self, keys: Sequence[GameKey], seats: Sequence[SeatResult]) -> None:
        """Its seat in each of those games. Summing by column keeps this quick."""
        _, places, wins, decisions, seconds, slowest, late, illegal, forfeits, *_ = zip(*seats, strict=True)
        if any(forfeits) or any(late) or any(illegal):
            self._note_troubles(keys, seats)
        self.games += len(seats)
        self.wins += sum(wins)
        self.wins_squared += sum([win * win for win in wins])
        self.places += sum(places)
        self.forfeits += sum(forfeits)
        self.late += sum(late)
        self.illegal += sum(illegal)
        self.decisions += sum(decisions)
        self.seconds += sum(seconds)
        self.slowest = max(self.slowest, *slowest)
        self.last_game = max(self.last_game or keys[0], *keys)
        self._add_figures([seat.figures for seat in seats if not seat.forfeit])

    def _note_troubles(self, keys: Sequence[GameKey], seats: Sequence[SeatResult]) -> None:
        """A postponed game is stored after later ones, so go by the keys."""
        found = [(not s.forfeit, key) for key, s in zip(keys, seats, strict=True) if s.forfeit or s.late or s.illegal]
        self.last_trouble = max(self.last_trouble or found[0][1], *(key for _, key in found))
        if self.first_trouble is not None:
            found.append((not self.forfeits, self.first_trouble))
        self.first_trouble = min(found)[1]

    def _add_figures(self, packed: list[bytes]) -> None:
        by_names = defaultdict(list)
        for each in packed:
            try:
                figures = _read_figures(each)
            except UNDECODABLE:  # the game still counts
                continue
            by_names[tuple(figures)].append(figures.values())
        for names, rows in by_names.items():
            if (kept := next((each for each in self.figures if tuple(each.sums) == names), None)) is None:
                self.figures.append(kept := FigureSums(0, dict.fromkeys(names, 0)))
            kept.games += len(rows)
            for name, column in zip(names, zip(*rows, strict=True), strict=True):
                kept.sums[name] += sum(column)


class PairTotals(NamedTuple):
    """Over the games in which two versions shared a table."""

    one: int
    other: int
    above: int
    """How often `one` finished above `other`."""
    level: int
    below: int
    wins: float
    """`one`'s shares of first place."""
    losses: float
    """`other`'s shares of first place."""


PairRow = tuple[int, int, int, int, int, float, float]
"""The fields of `PairTotals`."""


class RunningTotals:
    """It commits nothing, so that games and their totals are stored as one."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def by_version(self, among: Collection[int] | None = None) -> dict[int, VersionTotals]:
        where = "" if among is None else f"WHERE version IN ({_listed(among)})"
        rows = self._db.execute(f"SELECT version, content FROM totals {where}").fetchall()
        return {version: msgspec.msgpack.decode(content, type=VersionTotals) for version, content in rows}

    def pairs(self, among: Collection[int] | None = None) -> Iterator[PairRow]:
        # The + has SQLite scan each version's rows, which is quicker than seeking every pair.
        where = "" if among is None else "WHERE one IN ({0}) AND +other IN ({0})".format(_listed(among))
        return self._db.execute(f"SELECT {', '.join(PairTotals._fields)} FROM pair_totals {where}")

    def add(self, games: Iterable[tuple[GameKey, Sequence[SeatResult]]]) -> None:
        keys: defaultdict[int, list[GameKey]] = defaultdict(list)
        results: defaultdict[int, list[SeatResult]] = defaultdict(list)
        tables: defaultdict[tuple[tuple[int, int, float], ...], int] = defaultdict(int)
        outcome = itemgetter(0, 1, 2)
        for key, seats in games:
            tables[tuple(sorted(map(outcome, seats), reverse=True))] += 1
            for seat in seats:
                keys[seat.entrant].append(key)
                results[seat.entrant].append(seat)
        totals = self.by_version(keys)
        for version, own in results.items():
            totals.setdefault(version, VersionTotals()).add(keys[version], own)
        rows = [(version, msgspec.msgpack.encode(own)) for version, own in totals.items()]
        self._db.executemany("INSERT OR REPLACE INTO totals VALUES (?, ?)", rows)
        self._db.executemany(_ADD_PAIR, _pair_rows(tables))

    def clear(self) -> None:
        self._db.execute("DELETE FROM totals")
        self._db.execute("DELETE FROM pair_totals")


def _pair_rows(tables: dict[tuple[tuple[int, int, float], ...], int]) -> list[tuple[float, ...]]:
    """From how often each table ended in each way."""
    pairs: defaultdict[tuple[int, int], list[float]] = defaultdict(lambda: [0] * 5)
    for seats, games in tables.items():
        for (one, place, win), (other, other_place, other_win) in combinations(seats, 2):
            if one != other:
                sums = pairs[one, other]
                sums[(place >= other_place) + (place > other_place)] += games
                sums[3] += win * games
                sums[4] += other_win * games
    return [(*pair, *sums) for pair, sums in pairs.items()]


def _listed(versions: Collection[int]) -> str:
    """Written out, since older SQLite takes only 999 parameters."""
    return ", ".join(f"{version:d}" for version in versions)
