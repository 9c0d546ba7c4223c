"""A database's entrants and their versions. Ids never change, and a stored seat holds its version's."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Sequence
from typing import NamedTuple

from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.names import look_alike, typed_form
from nightmarket.tournaments.config.definition import Entrant

_SELECT = """
SELECT v.id, e.id, e.name, v.number, v.bot, v.added, e.anchor > 0, e.current IS v.id, v.set_aside, v.digest, v.origin
FROM versions AS v JOIN entrants AS e ON e.id = v.entrant
"""


class Version(NamedTuple):
    id: int
    entrant: int
    name: str
    number: int
    """From 1, among its entrant's."""
    bot: str
    added: float
    is_anchor: bool
    is_current: bool
    set_aside: str | None
    """Why it has stopped playing, in words that are safe to make public."""
    digest: str = ""
    """Changes with its files, or with the release's version of a built-in bot."""
    origin: str = ""
    """The path that the organiser copied it from, or the built-in bot. Empty if a member sent it."""

    @property
    def title(self) -> str:
        return self.name if self.is_anchor and self.number == 1 else f"{self.name} v{self.number}"

    def as_entrant(self) -> Entrant:
        """A member's code is sandboxed whatever the league's file says."""
        return Entrant(self.title, bot=self.bot, sandbox=None if self.origin else True)


class Roster:
    """It commits nothing, so that a caller can make several changes as one."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def size(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(id) + 1, 0) FROM versions").fetchone()[0])

    def versions(self) -> list[Version]:
        return self._read("ORDER BY v.id")

    def current(self) -> list[Version]:
        """One for each entrant that is not removed. Anchors come first, in their file's order."""
        return self._read("WHERE v.id = e.current ORDER BY e.anchor = 0, e.anchor, e.id")

    def playing(self) -> list[Version]:
        return [version for version in self.current() if version.set_aside is None]

    def versions_of(self, name: str) -> list[Version]:
        """However the name is typed. Oldest first, and none for a stranger."""
        return self._read("WHERE e.id = ? ORDER BY v.id", self._entrant_id(name))

    def refuse_look_alike(self, name: str) -> None:
        if self._entrant_id(name) is None:
            for (other,) in self._db.execute("SELECT name FROM entrants").fetchall():
                if look_alike(name, other):
                    raise BadInput(
                        f"{quoted(name)} looks like {quoted(other)}, who has entered already; choose another"
                    )

    def add_version(self, name: str, bot: str, digest: str = "", origin: str = "") -> Version:
        """It becomes the entrant's current one. A new name is a new entrant."""
        self.refuse_look_alike(name)
        if (entrant := self._entrant_id(name)) is None:
            entrant = self._db.execute("INSERT INTO entrants (name) VALUES (?)", (name,)).lastrowid
        values = self.size(), entrant, len(self.versions_of(name)) + 1, bot, time.time(), digest, origin
        self._db.execute("INSERT INTO versions VALUES (?, ?, ?, ?, ?, NULL, ?, ?)", values)
        self._db.execute("UPDATE entrants SET current = ? WHERE id = ?", values[:2])
        return self.versions_of(name)[-1]

    def make_current(self, version: Version) -> None:
        """It plays again, even if it was set aside or its entrant removed."""
        self._db.execute("UPDATE versions SET set_aside = NULL WHERE id = ?", (version.id,))
        self._db.execute("UPDATE entrants SET current = ? WHERE id = ?", (version.id, version.entrant))

    def remove(self, entrant: int) -> None:
        self._db.execute("UPDATE entrants SET current = NULL WHERE id = ?", (entrant,))

    def rename(self, entrant: int, name: str) -> None:
        self._db.execute("UPDATE entrants SET name = ? WHERE id = ?", (name, entrant))

    def set_aside(self, version: int, why: str) -> None:
        self._db.execute("UPDATE versions SET set_aside = ? WHERE id = ?", (why, version))

    def set_anchor(self, entrant: int, position: int) -> None:
        """`position` is its place among the anchors, from 1."""
        self._db.execute("UPDATE entrants SET anchor = ? WHERE id = ?", (position, entrant))

    def set_fixed_field(self, entrants: Sequence[tuple[str, str | None]]) -> None:
        """A plain tournament's names and bots. Each has one version, whose id is its position in the file."""
        self._db.execute("DELETE FROM entrants")
        self._db.execute("DELETE FROM versions")
        for number, (name, bot) in enumerate(entrants):
            self._db.execute("INSERT INTO entrants VALUES (?, ?, 0, ?)", (number, name, number))
            self._db.execute("INSERT INTO versions VALUES (?, ?, 1, ?, 0, NULL, '', '')", (number, number, bot or ""))

    def _entrant_id(self, name: str) -> int | None:
        typed, rows = typed_form(name), self._db.execute("SELECT id, name FROM entrants").fetchall()
        return next((int(entrant) for entrant, stored in rows if typed_form(stored) == typed), None)

    def _read(self, clauses: str, *values: object) -> list[Version]:
        rows = self._db.execute(_SELECT + clauses, values).fetchall()
        return [Version._make((*row[:6], bool(row[6]), bool(row[7]), *row[8:])) for row in rows]
