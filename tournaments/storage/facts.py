"""The `facts` table, of named values, which every run's database has."""

from __future__ import annotations

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from nightmarket.games.errors import BadInput

Value = TypeVar("Value")


class FactStore(ABC):
    _db: sqlite3.Connection
    path: Path

    @abstractmethod
    def count(self) -> int:
        """How many games are stored."""

    def decode(self, stored: str, kind: type[Value]) -> Value:
        """Some of the database's JSON."""
        try:
            return msgspec.json.decode(stored, type=kind)
        except (msgspec.MsgspecError, TypeError):
            raise self.too_damaged() from None

    def too_damaged(self) -> BadInput:
        return BadInput(f"{self.path}: this database is damaged, and is kept as it is. A new run needs another --db")

    def rows(self, query: str, *values: object) -> Iterator[Any]:
        """The rows of a query that only reads."""
        return self._db.execute(query, values)

    def fact(self, name: str) -> str | None:
        row = self._db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return None if row is None else str(row[0])

    def set_facts(self, **facts: str) -> None:
        with self._db:
            self._db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", facts.items())

    def secret(self) -> str:
        return self.fact("secret") or ""


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()
