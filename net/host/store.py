"""The host's SQLite database: players, tables in play with every answer, and finished games."""

from __future__ import annotations

import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgpack
from filelock import FileLock, Timeout

from nightmarket.games.errors import BadInput
from nightmarket.net.client import reason
from nightmarket.net.frames import Frame, Refusal

APPLICATION_ID = 0x4E4D4853
SCHEMA_VERSION = 1
SCHEMA = f"""
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION};
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO facts VALUES ('id', lower(hex(randomblob(8))));
CREATE TABLE players (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, skeleton TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL, guest INTEGER NOT NULL, key TEXT UNIQUE, token_hash BLOB NOT NULL UNIQUE, seen REAL NOT NULL
);
CREATE TABLE mutes (
    player INTEGER REFERENCES players ON DELETE CASCADE, muted INTEGER REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (player, muted)
) WITHOUT ROWID;
CREATE TABLE settings (player INTEGER PRIMARY KEY REFERENCES players ON DELETE CASCADE, kept BLOB NOT NULL);  -- msgpack
CREATE TABLE tables (id INTEGER PRIMARY KEY AUTOINCREMENT, saved BLOB NOT NULL);  -- a SavedTable, as msgpack
CREATE TABLE answers (
    "table" INTEGER REFERENCES tables ON DELETE CASCADE, number INTEGER, seat INTEGER NOT NULL, move TEXT NOT NULL,
    stand_in INTEGER NOT NULL, PRIMARY KEY ("table", number)
) WITHOUT ROWID;
CREATE TABLE games (id INTEGER PRIMARY KEY, ended REAL NOT NULL, record BLOB NOT NULL);  -- msgpack, then zlib
CREATE TABLE results (
    player INTEGER REFERENCES players ON DELETE CASCADE, game INTEGER REFERENCES games,
    seat INTEGER NOT NULL, place INTEGER NOT NULL, left_early INTEGER NOT NULL, told INTEGER NOT NULL,
    PRIMARY KEY (player, game)
) WITHOUT ROWID;
COMMIT;
"""
UNUSED_NAME_SECONDS = 30 * 24 * 3600
_PLAYER = "SELECT id, name, kind, guest FROM players"


class StoreError(Refusal):
    def __init__(self, cause: Exception) -> None:
        super().__init__("storage", f"The host cannot save just now ({cause}); its disk may be full.")


class InUse(BadInput):
    """Another host has this database."""


class PlayerRow(NamedTuple):
    id: int
    name: str
    kind: str
    guest: bool


class Answer(NamedTuple):
    seat: int
    move: str
    is_stand_in: bool  # given for a player, by a bot or the clock


class Result(NamedTuple):
    player: int
    seat: int
    place: int
    left_early: bool


class Store:
    """Writes go inside `transaction`. With no path it is in memory."""

    def __init__(self, path: Path | None = None) -> None:
        with ExitStack() as undo:
            try:
                if path is not None:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    undo.enter_context(FileLock(f"{path}.lock", timeout=0, thread_local=False))
                    path.touch(0o600)  # it holds the seeds of games in play
                self.db = sqlite3.connect(path or ":memory:", isolation_level=None, timeout=0.05)
                undo.callback(self.db.close)
                self._prepare(path)
            except Timeout:
                raise InUse(
                    f"{path}: another host is using it; stop that one, or give this one its own --data"
                ) from None
            except (OSError, sqlite3.Error) as error:
                raise BadInput(f"{path}: cannot use it as the host's database: {reason(error)}") from None
            self._undo = undo.pop_all()

    def _prepare(self, path: Path | None) -> None:
        if self._one("SELECT 1 FROM sqlite_master") is None:
            self.db.execute("PRAGMA journal_mode = WAL")
            self.db.executescript(SCHEMA)
        if self._one("PRAGMA application_id")[0] != APPLICATION_ID:
            raise BadInput(f"{path}: this database is not a host's")
        if (version := self._one("PRAGMA user_version")[0]) > SCHEMA_VERSION:
            raise BadInput(
                f"{path}: it has version {version}, and this Night Market reads {SCHEMA_VERSION}; upgrade it"
            )
        # A killed host loses nothing. A power cut may lose the last moves, but cannot tear the database.
        self.db.execute("PRAGMA synchronous = NORMAL")
        self.db.execute("PRAGMA foreign_keys = ON")
        self.id: str = self._one("SELECT value FROM facts WHERE name = 'id'")[0]

    def close(self) -> None:
        self._undo.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            self.db.execute("BEGIN IMMEDIATE")
            yield
            self.db.execute("COMMIT")
        except sqlite3.OperationalError as error:
            raise StoreError(error) from None
        finally:
            if self.db.in_transaction:
                self.db.rollback()

    def _one(self, query: str, *values: object) -> Any:
        return self.db.execute(query, values).fetchone()

    def find_player(self, column: str, value: object) -> PlayerRow | None:
        assert column in ("id", "key", "token_hash", "skeleton")
        row = self._one(f"{_PLAYER} WHERE {column} = ?", value)
        return None if row is None else PlayerRow(*row)

    def add_player(self, name: str, skeleton: str, kind: str, guest: bool, key: str | None, token_hash: bytes) -> int:
        values = (name, skeleton, kind, guest, key, token_hash, time.time())
        return self.db.execute("INSERT INTO players VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values).lastrowid or 0

    def see_player(self, player: int, kind: str, token_hash: bytes) -> None:
        values = (kind, token_hash, time.time(), player)
        self.db.execute("UPDATE players SET kind = ?, token_hash = ?, seen = ? WHERE id = ?", values)

    def rename_player(self, player: int, name: str, skeleton: str) -> None:
        self.db.execute("UPDATE players SET name = ?, skeleton = ? WHERE id = ?", (name, skeleton, player))

    def delete_player(self, player: int) -> None:
        self.db.execute("DELETE FROM players WHERE id = ?", (player,))

    def passing_players(self) -> list[int]:
        """Guests, and those who have been away for long and never finished a game."""
        query = "SELECT id FROM players WHERE guest OR (seen < ? AND id NOT IN (SELECT player FROM results))"
        return [row[0] for row in self.db.execute(query, (time.time() - UNUSED_NAME_SECONDS,))]

    def mutes(self, player: int) -> dict[int, str]:
        return dict(
            self.db.execute("SELECT id, name FROM mutes JOIN players ON id = muted WHERE player = ?", (player,))
        )

    def set_mute(self, player: int, muted: int, on: bool) -> None:
        query = (
            "INSERT OR IGNORE INTO mutes VALUES (?, ?)" if on else "DELETE FROM mutes WHERE player = ? AND muted = ?"
        )
        self.db.execute(query, (player, muted))

    def settings(self, player: int) -> Frame:
        row = self._one("SELECT kept FROM settings WHERE player = ?", player)
        return {} if row is None else dict(msgpack.unpackb(row[0]))

    def keep_settings(self, player: int, settings: Frame) -> None:
        self.db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (player, msgpack.packb(settings)))

    def last_table(self) -> int:
        return int((self._one("SELECT seq FROM sqlite_sequence WHERE name = 'tables'") or [0])[0])

    def tables(self) -> list[tuple[str, bytes]]:
        return self.db.execute("SELECT CAST(id AS TEXT), saved FROM tables ORDER BY id").fetchall()

    def save_table(self, table: str, saved: bytes) -> None:
        query = "INSERT INTO tables VALUES (?, ?) ON CONFLICT DO UPDATE SET saved = excluded.saved"
        self.db.execute(query, (int(table), saved))

    def delete_table(self, table: str) -> None:
        self.db.execute("DELETE FROM tables WHERE id = ?", (int(table),))

    def add_answer(self, table: str, number: int, answer: Answer) -> None:
        self.db.execute("INSERT INTO answers VALUES (?, ?, ?, ?, ?)", (int(table), number, *answer))

    def answers(self, table: str) -> list[Answer]:
        query = 'SELECT seat, move, stand_in FROM answers WHERE "table" = ? ORDER BY number'
        return list(map(Answer._make, self.db.execute(query, (int(table),))))

    def add_game(self, table: str, record: Frame, results: list[Result]) -> None:
        self.db.execute(
            "INSERT INTO games VALUES (?, ?, ?)", (table, time.time(), zlib.compress(msgpack.packb(record)))
        )
        rows = [(table, r.seat, r.place, r.left_early, r.left_early, r.player) for r in results]
        self.db.executemany("INSERT INTO results SELECT id, ?, ?, ?, ?, ? FROM players WHERE id = ?", rows)

    def mark_told(self, table: str, player: int) -> None:
        self.db.execute("UPDATE results SET told = 1 WHERE player = ? AND game = ?", (player, table))

    def untold_games(self, player: int, since: float) -> list[str]:
        query = "SELECT game FROM results JOIN games ON id = game WHERE player = ? AND NOT told AND ended > ?"
        return [str(row[0]) for row in self.db.execute(query, (player, since))]

    def own_game(self, player: int, table: str) -> tuple[int, Frame] | None:
        """The player's seat in a finished game, and its record."""
        query = "SELECT seat, record FROM results JOIN games ON id = game WHERE player = ? AND game = ?"
        row = self._one(query, player, table)
        return None if row is None else (row[0], _unpacked(row[1]))

    def history(self, player: int, most: int) -> Frame:
        totals = (
            "SELECT count(*), count(CASE WHEN place = 1 AND NOT left_early THEN 1 END) FROM results WHERE player = ?"
        )
        played, wins = self._one(totals, player)
        latest = """SELECT game, ended, seat, place, left_early, record FROM results JOIN games ON id = game
                    WHERE player = ? ORDER BY game DESC LIMIT ?"""
        games = []
        for table, ended, seat, place, left_early, packed in self.db.execute(latest, (player, most)):
            record = _unpacked(packed)
            facts = {"table": str(table), "ended": ended, "seat": seat, "place": place, "left": bool(left_early)}
            games.append(facts | {key: record[key] for key in ("game", "variants", "names", "places")})
        return {"played": played, "wins": wins, "games": games}


def _unpacked(packed: bytes) -> Frame:
    record: Frame = msgpack.unpackb(zlib.decompress(packed))
    return record
