"""Each player's one try at a daily deal, and the secret from which the deals come."""

from __future__ import annotations

import secrets
import sqlite3
import time
from typing import NamedTuple

from nightmarket.net.host.storage.queries import ReadQueries, WriteQueries

# A try without a place has been given up, unless its table can still go on.
_TRIES = """SELECT player, name, kind = 'bot', guest, CAST("table" AS TEXT), place, turns, lead, late,
                   place IS NULL AND coalesce(state, 'unfinished') != 'unfinished'
            FROM daily_tries JOIN players ON players.id = player LEFT JOIN tables ON tables.id = "table"
            WHERE day = ? AND game = ?"""


class DailyTry(NamedTuple):
    player: int
    name: str
    is_bot: bool
    is_guest: bool
    table: str
    place: int | None
    turns: int
    lead: int | None  # over the best rival, in a game that has a score
    is_late: bool  # finished after its day
    is_under_way: bool


def add_secret(db: sqlite3.Connection) -> None:
    db.execute("INSERT OR IGNORE INTO facts VALUES ('daily_secret', ?)", (secrets.token_bytes(32).hex(),))


def daily_secret(db: ReadQueries) -> str | None:
    return next((str(row[0]) for row in db.rows("SELECT value FROM facts WHERE name = 'daily_secret'")), None)


def begin_try(db: WriteQueries, day: str, game: str, player: int, table: str) -> None:
    query = 'INSERT INTO daily_tries (day, game, "table", player) SELECT ?, ?, ?, id FROM players WHERE id = ?'
    db.db.execute(query, (day, game, table, player))


def pass_try(db: WriteQueries, table: str, earlier: int, player: int) -> None:
    """A guest who regains a seat is a new player."""
    query = 'UPDATE OR REPLACE daily_tries SET player = ? WHERE player = ? AND "table" = ?'
    db.db.execute(query, (player, earlier, table))


def finish_try(db: WriteQueries, day: str, table: str, place: int, turns: int, lead: int | None, is_late: bool) -> None:
    query = 'UPDATE daily_tries SET place = ?, turns = ?, lead = ?, late = ?, ended = ? WHERE day = ? AND "table" = ?'
    db.db.execute(query, (place, turns, lead, is_late, time.time(), day, table))


def has_tried(db: ReadQueries, day: str, game: str, player: int) -> bool:
    return bool(db.rows("SELECT 1 FROM daily_tries WHERE day = ? AND game = ? AND player = ?", day, game, player))


def tries_at(db: ReadQueries, day: str, game: str) -> list[DailyTry]:
    """The first to finish first."""
    return list(map(DailyTry._make, db.rows(f'{_TRIES} ORDER BY ended, "table"', day, game)))


def days_finished(db: ReadQueries, player: int) -> list[str]:
    query = "SELECT DISTINCT day FROM daily_tries WHERE player = ? AND place IS NOT NULL"
    return [row[0] for row in db.rows(query, player)]
