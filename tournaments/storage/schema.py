"""The layout of a tournament's database, and how an earlier one is brought up to date."""

import json
import sqlite3
from contextlib import suppress

from nightmarket.games.files.database import DatabaseKind, Migration
from nightmarket.tournaments.config.definition import APPLICATION_ID
from nightmarket.tournaments.storage.roster import Roster

_VERSION_1 = """
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE rounds (round INTEGER PRIMARY KEY, content TEXT NOT NULL);  -- a Swiss's or knockout's, in JSON
CREATE TABLE games (
    round INTEGER, deal INTEGER, lineup INTEGER, rotation INTEGER,
    record BLOB NOT NULL,  -- msgpack, then zlib
    PRIMARY KEY (round, deal, lineup, rotation)
);
CREATE TABLE seats (
    round INTEGER, deal INTEGER, lineup INTEGER, rotation INTEGER, seat INTEGER,
    entrant INTEGER NOT NULL,  -- its position in the file from 0, or -1 for the fill bot
    place INTEGER NOT NULL, win REAL NOT NULL,
    decisions INTEGER NOT NULL, seconds REAL NOT NULL, slowest REAL NOT NULL,
    late INTEGER NOT NULL, illegal INTEGER NOT NULL, forfeit INTEGER NOT NULL, trouble TEXT, output TEXT,
    figures BLOB NOT NULL,  -- msgpack
    PRIMARY KEY (round, deal, lineup, rotation, seat)
) WITHOUT ROWID;
"""
# Version 2 has the same tables, but other defaults for a tournament's keys. One under way keeps the old ones.
_VERSION_2 = "INSERT INTO facts SELECT 'begun_in_version', '1' FROM facts WHERE name = 'tournament'"
VERSION_1_DEFAULTS = {"seed": 1, "fresh_deals": False, "score": "places"}
# `trouble` as a reason and parameters, in JSON. Games from before have only the English.
_VERSION_3 = "ALTER TABLE seats ADD COLUMN trouble_reason TEXT"
# From here on, `games` and `seats` hold only the latest games.
_VERSION_4 = """
CREATE TABLE blocks (
    number INTEGER PRIMARY KEY,  -- from 1
    games_before INTEGER NOT NULL, size INTEGER NOT NULL,
    round INTEGER NOT NULL, deal INTEGER NOT NULL, lineup INTEGER NOT NULL, rotation INTEGER NOT NULL,  -- its last game
    outcomes BLOB NOT NULL, details BLOB NOT NULL, records BLOB NOT NULL  -- see blocks.py
);
CREATE INDEX block_list ON blocks (number, games_before, size, round, deal, lineup, rotation);
"""
_VERSION_5 = """
ALTER TABLE seats ADD COLUMN notes BLOB;  -- see notes.py
ALTER TABLE blocks ADD COLUMN notes BLOB NOT NULL DEFAULT x'';
"""
# A seat's `entrant` is now a version's id, and `rounds` also holds a league's tables. The store fills the totals.
_VERSION_6 = """
CREATE TABLE entrants (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL,
    anchor INTEGER NOT NULL DEFAULT 0,  -- its place among a league's anchors, from 1
    current INTEGER  -- a version's id, or NULL once it is removed
);
CREATE TABLE versions (
    id INTEGER PRIMARY KEY, entrant INTEGER NOT NULL, number INTEGER NOT NULL, bot TEXT NOT NULL, added REAL NOT NULL,
    set_aside TEXT, digest TEXT NOT NULL, origin TEXT NOT NULL  -- see roster.py
);
CREATE TABLE snapshots (time REAL PRIMARY KEY, content BLOB NOT NULL);  -- a league's past standings
CREATE TABLE totals (version INTEGER PRIMARY KEY, content BLOB NOT NULL);  -- see running_totals.py
CREATE TABLE pair_totals (
    one INTEGER, other INTEGER,  -- versions' ids, the higher first
    above INTEGER NOT NULL, level INTEGER NOT NULL, below INTEGER NOT NULL, wins REAL NOT NULL, losses REAL NOT NULL,
    PRIMARY KEY (one, other)
) WITHOUT ROWID;
"""


def _list_entrants(db: sqlite3.Connection) -> None:
    for (stored,) in db.execute("SELECT value FROM facts WHERE name = 'tournament'").fetchall():
        with suppress(ValueError, LookupError, TypeError):  # damaged, which the run goes on to say
            Roster(db).set_fixed_field([(each["name"], each["bot"]) for each in json.loads(stored)["entrants"]])


TOURNAMENT_DATABASE = DatabaseKind(
    owner="tournament",
    application_id=APPLICATION_ID,
    migrations=(
        *map(Migration, (_VERSION_1, _VERSION_2, _VERSION_3, _VERSION_4, _VERSION_5)),
        Migration(_VERSION_6, _list_entrants),
    ),
    # A power cut may then lose the last games, which are played again, but cannot tear one.
    pragmas="PRAGMA synchronous = NORMAL;",
    lock_suffix="-lock",
    if_in_use="another run is using it; `nightmarket tournament results` shows it",
    if_not_ours="give another --db",
)
