"""The games that are not in a block yet, with a row for each game and each seat. Version 1 kept all games so."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

import msgspec

from nightmarket.games.files.database import version_of
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.storage.blocks import UNDECODABLE
from nightmarket.tournaments.storage.notes import unpack_notes
from nightmarket.tournaments.storage.results import GameResult, SeatResult, read_trouble, reason_json

KEY = ", ".join(GameKey._fields)
IS_GAME = " AND ".join(f"{column} = ?" for column in GameKey._fields)
SEAT_COLUMNS = ", ".join(SeatResult._fields)
DAMAGE = (sqlite3.DatabaseError, *UNDECODABLE)


class RecentGames:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        reason = "trouble_reason" if version_of(connection) >= 3 else "NULL"  # a reader does not migrate
        columns = SEAT_COLUMNS if version_of(connection) >= 5 else SEAT_COLUMNS.replace("notes", "NULL")
        self._select = f"SELECT {KEY}, {reason}, {columns} FROM seats"

    def count(self) -> int:
        try:
            # They are only ever deleted all together, and counting them would read them all.
            return int(self._db.execute("SELECT coalesce(max(rowid), 0) FROM games").fetchone()[0])
        except sqlite3.DatabaseError:
            return int(self._db.execute("SELECT count(*) FROM games").fetchone()[0])  # from the index

    def number_of(self, key: GameKey) -> int | None:
        row = self._db.execute(f"SELECT rowid FROM games WHERE {IS_GAME}", key).fetchone()
        return None if row is None else int(row[0])

    def key_of(self, number: int) -> GameKey | None:
        row = self._db.execute(f"SELECT {KEY} FROM games WHERE rowid = ?", (number,)).fetchone()
        return None if row is None else GameKey(*row)

    def last_key(self) -> GameKey | None:
        return next(self._keys(None, backwards=True), None)

    def record(self, key: GameKey) -> bytes | None:
        """None if its page is damaged."""
        with suppress(*DAMAGE):
            (record,) = self._db.execute(f"SELECT record FROM games WHERE {IS_GAME}", key).fetchone()
            return msgspec.convert(record, bytes)
        return None

    def seats(self, start: GameKey | None, backwards: bool) -> Iterator[tuple[GameKey, list[SeatResult]] | None]:
        """In the schedule's order, with None for each damaged game."""
        where, order = _from(start, backwards)
        rows_in_order = f"{self._select} {where} ORDER BY {order}, seat {'DESC' * backwards}"
        last = None
        with suppress(sqlite3.DatabaseError):
            for _, rows in groupby(self._db.execute(rows_in_order, start or ()), lambda row: row[:4]):
                game = _game(list(rows)[:: -1 if backwards else 1])
                last = last if game is None else game[0]
                yield game
            return
        # A query stops at a damaged page, so ask for each of the other games by its key.
        try:
            for key in self._keys(last or start, backwards):
                if key != last:
                    yield self._one(key)
        except DAMAGE:
            yield None

    def add(self, games: list[GameResult]) -> None:
        marks = ", ".join("?" * (len(GameKey._fields) + 2 + len(SeatResult._fields)))
        self._db.executemany("INSERT INTO games VALUES (?, ?, ?, ?, ?)", [(*game.key, game.record) for game in games])
        self._db.executemany(
            f"INSERT INTO seats ({KEY}, seat, {SEAT_COLUMNS}, trouble_reason) VALUES ({marks})",
            [
                (*game.key, seat, *result, reason_json(result.trouble))
                for game in games
                for seat, result in enumerate(game.seats)
            ],
        )

    def clear(self) -> None:
        self._db.execute("DELETE FROM games")
        self._db.execute("DELETE FROM seats")

    def _keys(self, start: GameKey | None, backwards: bool) -> Iterator[GameKey]:
        where, order = _from(start, backwards)
        rows = self._db.execute(f"SELECT {KEY} FROM games {where} ORDER BY {order}", start or ())
        return (GameKey(*row) for row in rows)

    def _one(self, key: GameKey) -> tuple[GameKey, list[SeatResult]] | None:
        with suppress(sqlite3.DatabaseError):
            return _game(self._db.execute(f"{self._select} WHERE {IS_GAME} ORDER BY seat", key).fetchall())
        return None


def _from(start: GameKey | None, backwards: bool) -> tuple[str, str]:
    where = "" if start is None else f"WHERE ({KEY}) {'<=' if backwards else '>='} (?, ?, ?, ?)"
    return where, ", ".join(f"{column} DESC" for column in GameKey._fields) if backwards else KEY


def _game(rows: list[Any]) -> tuple[GameKey, list[SeatResult]] | None:
    """SQLite has no checksums, so a damaged row may hold anything."""
    try:
        seats = msgspec.convert([row[5:] for row in rows], list[SeatResult], strict=False)
        for seat in seats:
            unpack_notes(seat.notes)
        return msgspec.convert(rows[0][:4], GameKey), [
            seat if seat.trouble is None else seat._replace(trouble=read_trouble(seat.trouble, row[4]))
            for seat, row in zip(seats, rows, strict=True)
        ]
    except UNDECODABLE:
        return None
