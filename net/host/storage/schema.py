"""The layout of the host's database, and how an earlier one is brought up to date."""

from __future__ import annotations

import sqlite3
from pathlib import Path

from nightmarket.games.errors import BadInput
from nightmarket.net.host.storage.queries import Writes

APPLICATION_ID = 0x4E4D4853
SCHEMA_VERSION = 2
# A new database takes every step too, so that it is the same as one that was upgraded.
_VERSION_1 = f"""
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 1;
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
_TO_VERSION_2 = """
BEGIN;
PRAGMA user_version = 2;
-- Version 1 did not note how a token was given. With no key to tell, its next use over SSH does.
ALTER TABLE players ADD COLUMN ssh_only INTEGER NOT NULL DEFAULT 0;
UPDATE players SET ssh_only = 1 WHERE key IS NOT NULL OR guest;
-- 'open' is in the host's memory, 'suspended' waits for its players, and 'unfinished' is only history.
ALTER TABLE tables ADD COLUMN state TEXT NOT NULL DEFAULT 'open';
ALTER TABLE tables ADD COLUMN stopped REAL;
ALTER TABLE tables ADD COLUMN answers_when_stopped INTEGER;
CREATE INDEX tables_by_state ON tables (state, stopped);
CREATE TABLE seats (  -- of games that have started and have no result
    player INTEGER REFERENCES players ON DELETE CASCADE, "table" INTEGER REFERENCES tables ON DELETE CASCADE,
    seat INTEGER NOT NULL, left_early INTEGER NOT NULL, PRIMARY KEY (player, "table")
) WITHOUT ROWID;
CREATE INDEX seats_by_table ON seats ("table");
"""


def prepare(db: sqlite3.Connection, path: Path | None) -> None:
    """Set up the connection that writes, and create or upgrade the database. An upgrade is one transaction."""
    # On macOS, a plain sync leaves the data in the drive's cache. Other systems ignore `fullfsync`.
    db.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;")
    is_new = db.execute("SELECT 1 FROM sqlite_master").fetchone() is None
    if not is_new and _pragma(db, "application_id") != APPLICATION_ID:
        raise BadInput(f"{path}: this database is not a host's")
    if (version := _pragma(db, "user_version")) > SCHEMA_VERSION:
        raise BadInput(f"{path}: it has version {version}, and this Night Market reads {SCHEMA_VERSION}; upgrade it")
    db.execute("PRAGMA journal_mode = WAL")
    if is_new:
        db.executescript(_VERSION_1)
    if version < 2:
        db.executescript(_TO_VERSION_2)
        writes = Writes(db)
        for table, saved in writes.tables():
            writes.save_table(table, saved)  # fills `seats`
        db.execute("COMMIT")


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])
