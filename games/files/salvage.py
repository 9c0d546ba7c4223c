"""Reading the rows that a damaged SQLite database still has. SQLite's own `.recover` is not in its library."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Any

Row = tuple[Any, ...]
BEFORE_ALL = (-1,)  # no id is negative, and text sorts after numbers
LARGEST_KEY = 2**63 - 1


def copy_readable_rows(damaged: sqlite3.Connection, fresh: sqlite3.Connection) -> None:
    """Both have the same tables, each with a primary key. A row that refers to a lost one is left out."""
    fresh.execute("PRAGMA foreign_keys = ON")
    listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rowid"
    for (table,) in fresh.execute(listing).fetchall():
        key = fresh.execute("SELECT cid, name FROM pragma_table_info(?) WHERE pk ORDER BY pk", (table,)).fetchall()
        for row in _Table(damaged, table, dict(key)).readable_rows():
            with suppress(sqlite3.IntegrityError):
                fresh.execute(f'INSERT OR REPLACE INTO "{table}" VALUES ({_marks(row)})', row)
    with suppress(sqlite3.DatabaseError):
        for table, last in damaged.execute("SELECT name, CAST(seq AS INTEGER) FROM sqlite_sequence").fetchall():
            fresh.execute("DELETE FROM sqlite_sequence WHERE name = ? AND seq <= ?", (table, last))
            query = "INSERT INTO sqlite_sequence SELECT ?, ? WHERE ? NOT IN (SELECT name FROM sqlite_sequence)"
            fresh.execute(query, (table, last, table))


class _Table:
    """Read one row a query, since a longer query loses the last row before a damaged page."""

    def __init__(self, db: sqlite3.Connection, name: str, key_columns: dict[int, str]) -> None:
        self._db, self._name, self._key_columns = db, name, key_columns

    def readable_rows(self) -> Iterator[Row]:
        """In order up to a damaged page. Ever longer jumps then pass it, and what they overshot is read backwards."""
        last: Row = BEFORE_ALL
        for row in self._walk(last):
            last = self._key(row)
            yield row
        jump = 1
        while isinstance(last[0], int) and last[0] + jump <= LARGEST_KEY:
            landing, jump = (last[0] + jump - 1,), jump * 2
            if after := next(self._walk(landing), None):
                yield from self._back_to(last, self._key(after))
                for row in self._walk(landing):
                    last, jump = self._key(row), 1
                    yield row
        yield from self._back_to(last, (LARGEST_KEY,))

    def _back_to(self, low: Row, high: Row) -> Iterator[Row]:
        with suppress(TypeError):
            yield from takewhile(lambda row: self._key(row) > low, self._walk(high, backwards=True))

    def _walk(self, key: Row, backwards: bool = False) -> Iterator[Row]:
        """The rows beyond a key, or beyond the start of one, as far as they can be read and are in order."""
        columns = [f'"{name}"' for name in self._key_columns.values()]
        order = ", ".join(column + " DESC" * backwards for column in columns)
        with suppress(sqlite3.DatabaseError, TypeError):
            while True:
                beyond = f"({', '.join(columns[: len(key)])}) {'<' if backwards else '>'} ({_marks(key)})"
                query = f'SELECT * FROM "{self._name}" WHERE {beyond} ORDER BY {order} LIMIT 1'
                if (row := self._db.execute(query, key).fetchone()) is None:
                    return
                before, key = key, self._key(row)
                if before != BEFORE_ALL and not (key < before if backwards else key[: len(before)] > before):
                    return
                yield row

    def _key(self, row: Row) -> Row:
        return tuple(row[position] for position in self._key_columns)


def _marks(values: Row) -> str:
    return ", ".join("?" * len(values))
