"""The layout of the host's database, and how an earlier one is brought up to date."""

from __future__ import annotations

import sqlite3

from nightmarket.games.files.database import DatabaseKind, Migration
from nightmarket.net.host.storage.daily_tries import add_secret
from nightmarket.net.host.storage.profiles import total_earlier_games
from nightmarket.net.host.storage.queries import WriteQueries

# All the CREATE statements must fit on the first page, since losing a page of them leaves nothing to salvage.
_VERSION_1 = """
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
"""
_VERSION_2 = """
-- Version 1 did not note which tokens were given over SSH. A player with no key is marked at their next SSH login.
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
_VERSION_3 = """
-- Names that an earlier rule told apart may share a key.
CREATE TABLE name_keys (
    key TEXT, player INTEGER REFERENCES players ON DELETE CASCADE, PRIMARY KEY (key, player)
) WITHOUT ROWID;
CREATE INDEX name_keys_by_player ON name_keys (player);
-- SQLite cannot drop a unique column.
ALTER TABLE players RENAME COLUMN skeleton TO unique_name;
UPDATE players SET unique_name = ' ' || id;
"""
_VERSION_4 = """
CREATE TABLE evenings (
    id INTEGER PRIMARY KEY, began REAL, ended REAL,
    games INTEGER NOT NULL DEFAULT 0, players INTEGER NOT NULL DEFAULT 0, changes INTEGER NOT NULL DEFAULT 0
);
-- A row outlasts its player, since a guest is deleted on leaving.
CREATE TABLE scores (
    id INTEGER PRIMARY KEY, evening INTEGER NOT NULL REFERENCES evenings, player INTEGER NOT NULL,
    name TEXT NOT NULL, guest INTEGER NOT NULL, games INTEGER NOT NULL DEFAULT 0, wins INTEGER NOT NULL DEFAULT 0,
    scored INTEGER NOT NULL DEFAULT 0, total REAL NOT NULL DEFAULT 0, points REAL NOT NULL DEFAULT 0,
    UNIQUE (player, evening)
);
CREATE INDEX scores_best_first ON scores (evening, points DESC, wins DESC, games);
CREATE INDEX scores_of_guests ON scores (evening, name) WHERE guest;
"""
FIRST_WITH_SCOREBOARD = 4
_LOBBY_HISTORY = """
CREATE TABLE lobby_chat (id INTEGER PRIMARY KEY, speaker INTEGER, name TEXT, text TEXT, at REAL);
CREATE TABLE public_results (id INTEGER PRIMARY KEY, result BLOB);  -- a PublicResult, as msgpack
"""
_RATINGS = """
CREATE TABLE ratings (
    player INTEGER REFERENCES players ON DELETE CASCADE, game TEXT, rating REAL NOT NULL, deviation REAL NOT NULL,
    games INTEGER NOT NULL, owed REAL NOT NULL, PRIMARY KEY (player, game)
) WITHOUT ROWID;
CREATE INDEX ratings_best_first ON ratings (game, rating DESC);
"""
_DAILY_TRIES = """
CREATE TABLE daily_tries (
    day TEXT, game TEXT, player INTEGER REFERENCES players ON DELETE CASCADE, "table" INTEGER NOT NULL, place INTEGER,
    turns INTEGER NOT NULL DEFAULT 0, lead INTEGER, late INTEGER NOT NULL DEFAULT 0, ended REAL,
    PRIMARY KEY (day, game, player)
) WITHOUT ROWID;
CREATE INDEX daily_tries_by_player ON daily_tries (player);
"""
_PROFILES = """
CREATE TABLE profiles (
    player INTEGER REFERENCES players ON DELETE CASCADE, game TEXT, updated REAL NOT NULL, totals BLOB NOT NULL,
    PRIMARY KEY (player, game)
);
CREATE TABLE rating_changes (
    player INTEGER REFERENCES players ON DELETE CASCADE, "table" INTEGER, game TEXT NOT NULL, ended REAL NOT NULL,
    rating INTEGER, change BLOB NOT NULL, PRIMARY KEY (player, "table")
) WITHOUT ROWID;
CREATE INDEX curves ON rating_changes (player, game, ended, rating) WHERE rating IS NOT NULL;
CREATE TABLE hints (
    "table" INTEGER REFERENCES tables ON DELETE CASCADE, player INTEGER, late INTEGER NOT NULL,
    PRIMARY KEY ("table", player)
) WITHOUT ROWID;
INSERT INTO facts SELECT 'last_unrated', seq FROM sqlite_sequence WHERE name = 'tables';
"""
_WAITING = """
-- A slow table's state is 'slow', in memory or not. `seat` is whose turn it is, and NULL until the game begins.
CREATE TABLE slow_tables (
    id INTEGER PRIMARY KEY REFERENCES tables ON DELETE CASCADE, code TEXT, seat INTEGER, deadline REAL NOT NULL
);
CREATE INDEX slow_due ON slow_tables (deadline);
CREATE INDEX slow_by_code ON slow_tables (code, seat);
CREATE TABLE endings (
    player INTEGER REFERENCES players ON DELETE CASCADE, game INTEGER, ending TEXT NOT NULL, told INTEGER NOT NULL,
    PRIMARY KEY (player, game)
) WITHOUT ROWID;
ALTER TABLE tables ADD COLUMN has_failed INTEGER NOT NULL DEFAULT 0;
"""
_SLOW_INVITATIONS = """
CREATE TABLE slow_invitations (
    player INTEGER REFERENCES players ON DELETE CASCADE, "table" INTEGER REFERENCES tables ON DELETE CASCADE,
    inviter INTEGER NOT NULL, PRIMARY KEY (player, "table")
) WITHOUT ROWID;
CREATE INDEX slow_invitations_by_table ON slow_invitations ("table");
"""
_AFTER_SALVAGE = """
-- A game goes on from its first lost answer.
DELETE FROM answers WHERE ("table", number) IN (
    SELECT "table", number FROM (
        SELECT "table", number, row_number() OVER (PARTITION BY "table" ORDER BY number) - 1 AS expected FROM answers
    ) WHERE number != expected
);
-- No id may be given twice. A saved table may name a lost player, so new players start far above any id so far.
CREATE TEMP TABLE last_ids AS
    SELECT name, seq FROM sqlite_sequence
    UNION SELECT 'tables', id FROM games
    UNION SELECT 'tables', "table" FROM daily_tries
    UNION SELECT 'players', CAST(strftime('%s', 'now') AS INTEGER);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence SELECT name, max(seq) FROM last_ids GROUP BY name;
"""


def _fill_name_keys(db: sqlite3.Connection) -> None:
    for player, name in db.execute("SELECT id, name FROM players").fetchall():
        WriteQueries(db).store_name(player, name)


def _fill_seats(db: sqlite3.Connection) -> None:
    writes = WriteQueries(db)
    for table, saved in writes.tables():
        writes.save_table(table, saved)


HOST_DATABASE = DatabaseKind(
    owner="host",
    application_id=0x4E4D4853,
    migrations=(
        Migration(_VERSION_1),
        Migration(_VERSION_2, then=_fill_seats),
        Migration(_VERSION_3, then=_fill_name_keys),
        Migration(_VERSION_4),
        Migration(_RATINGS),
        Migration(_DAILY_TRIES, then=add_secret),
        Migration(_LOBBY_HISTORY),
        Migration(_PROFILES, then=total_earlier_games),
        Migration(_WAITING),
        Migration(_SLOW_INVITATIONS),
    ),
    # On macOS, a plain sync leaves the data in the drive's cache. Other systems ignore `fullfsync`.
    pragmas="PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;",
    lock_suffix=".lock",
    if_in_use="another host is using it; stop that one, or give this one its own --data",
    if_not_ours="move it away, or give another --data",
    after_salvage=Migration(_AFTER_SALVAGE, then=_fill_name_keys),
    page_size=8192,
)
