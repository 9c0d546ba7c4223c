"""Each player's rating and running totals in each game. A profile reads these, and never the games themselves."""

from __future__ import annotations

import sqlite3
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

import msgspec

from nightmarket.net.host.storage.queries import ReadQueries
from nightmarket.net.protocol.rating_frames import RatingChange, RivalKind

MOST_RIVALS = 200


class Standing(NamedTuple):
    """The defaults are a newcomer's."""

    rating: float = 1000.0
    deviation: float = 150.0
    games: int = 0  # rated ones
    owed: float = 0.0  # for losses with a hint, to come out of later gains


class Rival(msgspec.Struct, frozen=True, array_like=True):
    kind: RivalKind
    name: str = ""  # empty for a player, whose name may change
    player: int = 0


class Meetings(msgspec.Struct, array_like=True):
    """How often a player finished ahead of a rival, behind, and level."""

    rival: Rival
    ahead: int = 0
    behind: int = 0
    tied: int = 0

    @property
    def count(self) -> int:
        return self.ahead + self.behind + self.tied


class Totals(msgspec.Struct):
    """Databases keep this, so a new field needs a default."""

    played: int = 0
    wins: int = 0
    abandoned: int = 0  # games that everybody left, which have no result
    rivals: list[Meetings] = []  # the most often met first
    figures: dict[str, int] = {}
    figure_games: int = 0

    def meet(self, place: float, rivals: Iterable[tuple[Rival, float]]) -> None:
        self._add_meetings(Meetings(rival, +(place < at), +(place > at), +(place == at)) for rival, at in rivals)

    def count_figures(self, figures: Mapping[str, int], games: int = 1) -> None:
        self.figures = self.figures | {name: self.figures.get(name, 0) + count for name, count in figures.items()}
        self.figure_games += games

    def add(self, other: Totals) -> None:
        self.played += other.played
        self.wins += other.wins
        self.abandoned += other.abandoned
        self._add_meetings(other.rivals)
        self.count_figures(other.figures, other.figure_games)

    def _add_meetings(self, more: Iterable[Meetings]) -> None:
        known, met = {each.rival: each for each in self.rivals}, Counter[Rival]()
        for each in more:
            sums = known.setdefault(each.rival, Meetings(each.rival))
            sums.ahead, sums.behind, sums.tied = (
                sums.ahead + each.ahead,
                sums.behind + each.behind,
                sums.tied + each.tied,
            )
            met[each.rival] += 1
        # Those just met are kept, or a full list could never take a new rival.
        kept = sorted(known.values(), key=lambda each: (each.rival not in met, -each.count))[:MOST_RIVALS]
        self.rivals = sorted(kept, key=lambda each: -each.count)


def standing_of(reads: ReadQueries, player: int, game: str) -> Standing:
    rows = reads.rows("SELECT rating, deviation, games, owed FROM ratings WHERE player = ? AND game = ?", player, game)
    return Standing(*rows[0]) if rows else Standing()


def totals_of(reads: ReadQueries, player: int, game: str) -> Totals:
    for (packed,) in reads.rows("SELECT totals FROM profiles WHERE player = ? AND game = ?", player, game):
        with suppress(msgspec.MsgspecError, ValueError, TypeError):  # damaged totals start again
            return msgspec.msgpack.decode(packed, type=Totals)
    return Totals()


def latest_game(reads: ReadQueries, player: int) -> str | None:
    rows = reads.rows("SELECT game FROM profiles WHERE player = ? ORDER BY updated DESC LIMIT 1", player)
    return str(rows[0][0]) if rows else None


def curve_of(reads: ReadQueries, player: int, game: str, most: int) -> list[tuple[float, int]]:
    """When each of the latest rated games ended, and the rating after it. The earliest is first."""
    query = """SELECT ended, rating FROM rating_changes WHERE player = ? AND game = ? AND rating IS NOT NULL
               ORDER BY ended DESC LIMIT ?"""
    return reads.rows(query, player, game, most)[::-1]


def change_of(reads: ReadQueries, player: int, table: str) -> RatingChange | None:
    for (packed,) in reads.rows('SELECT change FROM rating_changes WHERE player = ? AND "table" = ?', player, table):
        with suppress(msgspec.MsgspecError, ValueError, TypeError):
            return msgspec.msgpack.decode(packed, type=RatingChange)
    return None


def hints_at(reads: ReadQueries, table: str) -> dict[int, bool]:
    """Who took a hint, and whether their first came late in the game."""
    return {
        player: bool(late) for player, late in reads.rows('SELECT player, late FROM hints WHERE "table" = ?', table)
    }


def began_before_ratings(reads: ReadQueries, table: str) -> bool:
    return any(int(table) <= int(last) for (last,) in reads.rows("SELECT value FROM facts WHERE name = 'last_unrated'"))


def note_hint(db: sqlite3.Connection, table: str, player: int, is_late: bool) -> None:
    db.execute("INSERT OR IGNORE INTO hints SELECT id, ?, ? FROM tables WHERE id = ?", (player, is_late, table))


def save_totals(db: sqlite3.Connection, player: int, game: str, totals: Totals, when: float) -> None:
    values = (player, game, when, msgspec.msgpack.encode(totals))
    db.execute("INSERT OR REPLACE INTO profiles VALUES (?, ?, ?, ?)", values)


def save_change(
    db: sqlite3.Connection, player: int, game: str, table: str, standing: Standing, change: RatingChange
) -> None:
    db.execute("INSERT OR REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?)", (player, game, *standing))
    rating = None if change["unrated"] else change["after"]
    values = (player, table, game, time.time(), rating, msgspec.msgpack.encode(change))
    db.execute("INSERT OR REPLACE INTO rating_changes VALUES (?, ?, ?, ?, ?, ?)", values)


class RecordHeader(msgspec.Struct):
    game: str
    places: list[int]
    date: str = ""


def read_header(packed: bytes) -> RecordHeader | None:
    """Of a stored game, unless it is damaged."""
    try:
        return msgspec.msgpack.decode(zlib.decompress(packed), type=RecordHeader)
    except (zlib.error, msgspec.MsgspecError, ValueError, TypeError):
        return None


def total_earlier_games(db: sqlite3.Connection) -> None:
    """Count the games of releases that had no profiles. Those did not keep which bot had a seat."""
    totals: defaultdict[tuple[int, str], Totals] = defaultdict(Totals)
    updated: dict[tuple[int, str], float] = {}
    query = """SELECT game, player, seat, left_early, ended, record FROM results JOIN games ON id = game
               WHERE player IN (SELECT id FROM players) ORDER BY game"""
    for _table, group in groupby(db.execute(query), key=lambda row: row[0]):
        rows = list(group)
        if (header := read_header(rows[0][5])) is None or any(row[2] >= len(header.places) for row in rows):
            continue
        places, last = header.places, len(header.places) + 1
        field = [(Rival("player", player=row[1]), last if row[3] else places[row[2]]) for row in rows]
        others = [(Rival("unknown"), place) for seat, place in enumerate(places) if all(r[2] != seat for r in rows)]
        for own, place in field:
            each = totals[own.player, header.game]
            each.played, each.wins = each.played + 1, each.wins + (place == 1)
            each.meet(place, [*(rival for rival in field if rival[0] != own), *others])
            updated[own.player, header.game] = rows[0][4]
    for (player, game), each in totals.items():
        save_totals(db, player, game, each, updated[player, game])
