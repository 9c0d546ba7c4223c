"""The layout of a tournament's database, and how an earlier one is brought up to date."""

from nightmarket.games.files.database import DatabaseKind, Migration
from nightmarket.tournaments.config.definition import APPLICATION_ID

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

TOURNAMENT_DATABASE = DatabaseKind(
    owner="tournament",
    application_id=APPLICATION_ID,
    migrations=tuple(map(Migration, (_VERSION_1, _VERSION_2, _VERSION_3, _VERSION_4, _VERSION_5))),
    # A power cut may then lose the last games, which are played again, but cannot tear one.
    pragmas="PRAGMA synchronous = NORMAL;",
    lock_suffix="-lock",
    if_in_use="another run is using it; `nightmarket tournament results` shows it",
    if_not_ours="give another --db",
)
