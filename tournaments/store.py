"""A tournament's SQLite database. A game is stored whole or not at all, and never twice."""

from __future__ import annotations

import fcntl
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from nightmarket.games.errors import BadInput, quoted
from nightmarket.tournaments.definition import Tournament
from nightmarket.tournaments.results import GameKey, GameResult, SeatResult

APPLICATION_ID = 0x4E4D5452
SCHEMA_VERSION = 1
KEY = "round, deal, lineup, rotation"
IS_GAME = "round = ? AND deal = ? AND lineup = ? AND rotation = ?"
SCHEMA = f"""
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION};
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE games (
    round INTEGER, deal INTEGER, lineup INTEGER, rotation INTEGER,
    record BLOB NOT NULL,  -- msgpack, then zlib
    PRIMARY KEY ({KEY})
);
CREATE TABLE seats (
    round INTEGER, deal INTEGER, lineup INTEGER, rotation INTEGER, seat INTEGER,
    entrant INTEGER NOT NULL,  -- its position in the file from 0, or -1 for the fill bot
    place INTEGER NOT NULL, win REAL NOT NULL,
    decisions INTEGER NOT NULL, seconds REAL NOT NULL, slowest REAL NOT NULL,
    late INTEGER NOT NULL, illegal INTEGER NOT NULL, forfeit INTEGER NOT NULL, trouble TEXT, output TEXT,
    figures BLOB NOT NULL,  -- msgpack
    PRIMARY KEY ({KEY}, seat)
) WITHOUT ROWID;
COMMIT;
"""
SEAT_COLUMNS = ", ".join(SeatResult._fields)


class Totals(NamedTuple):
    games: int = 0
    wins: float = 0.0
    mean_place: float | None = None
    forfeits: int = 0
    late: int = 0
    illegal: int = 0


class Trouble(NamedTuple):
    game: GameKey
    what: str
    output: str | None


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def fact(self, name: str) -> str | None:
        row = self._db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return None if row is None else str(row[0])

    def set_facts(self, **facts: str) -> None:
        with self._db:
            self._db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", facts.items())

    def tournament(self) -> Tournament:
        return msgspec.json.decode(self.fact("tournament") or "", type=Tournament)

    def secret(self) -> str:
        return self.fact("secret") or ""

    def count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM games").fetchone()[0])

    def has(self, key: GameKey) -> bool:
        return self._db.execute(f"SELECT 1 FROM games WHERE {IS_GAME}", key).fetchone() is not None

    def add(self, games: list[GameResult]) -> None:
        marks = ", ".join("?" * (len(GameKey._fields) + 1 + len(SeatResult._fields)))
        with self._db:
            self._db.executemany("INSERT INTO games VALUES (?, ?, ?, ?, ?)", [(*g.key, g.record) for g in games])
            self._db.executemany(
                f"INSERT INTO seats ({KEY}, seat, {SEAT_COLUMNS}) VALUES ({marks})",
                [(*game.key, seat, *result) for game in games for seat, result in enumerate(game.seats)],
            )

    def games(self) -> Iterator[GameResult]:
        for *key, record in self._db.execute(f"SELECT {KEY}, record FROM games ORDER BY {KEY}"):
            rows = self._db.execute(f"SELECT {SEAT_COLUMNS} FROM seats WHERE {IS_GAME} ORDER BY seat", key)
            yield GameResult(GameKey(*key), tuple(SeatResult(*row) for row in rows), record)

    def placings(self) -> Iterable[tuple[int, int, int, int, int]]:
        """Round, deal, line-up, entrant and place for every seat, game by game."""
        return self._db.execute(f"SELECT round, deal, lineup, entrant, place FROM seats ORDER BY {KEY}, seat")

    def totals(self) -> dict[int, Totals]:
        sums = "count(*), sum(win), avg(place), sum(forfeit), sum(late), sum(illegal)"
        rows = self._db.execute(f"SELECT entrant, {sums} FROM seats GROUP BY entrant")
        return {entrant: Totals(*totals) for entrant, *totals in rows}

    def first_trouble(self, entrant: int) -> Trouble | None:
        """The entrant's first forfeit or, if it has none, its first fault."""
        query = f"SELECT {KEY}, trouble, output FROM seats WHERE entrant = ? AND trouble IS NOT NULL"
        row = self._db.execute(f"{query} ORDER BY forfeit DESC, {KEY} LIMIT 1", (entrant,)).fetchone()
        return None if row is None else Trouble(GameKey(*row[:4]), *row[4:])


@contextmanager
def open_to_read(path: Path) -> Iterator[Store]:
    """The database as it stands now, unchanged by a run that goes on writing to it."""
    if not path.is_file():
        raise BadInput(f"{path}: there is no such database; `nightmarket tournament run` says where it keeps one")
    with _connect(path, "rw") as connection:
        connection.execute("BEGIN")
        store = Store(connection)
        if _is_blank(connection, path) or store.fact("tournament") is None:
            raise BadInput(f"{path}: holds no tournament yet")
        yield store


@contextmanager
def open_to_run(path: Path, tournament: Tournament) -> Iterator[Store]:
    """Create the database, or take up one that holds this same tournament."""
    with _only_runner(path), _connect(path, "rwc") as connection:
        if _is_blank(connection, path):
            connection.execute("PRAGMA journal_mode = WAL")
            connection.executescript(SCHEMA)
        # A power cut may then lose the last games, which are played again, but cannot tear one.
        connection.execute("PRAGMA synchronous = NORMAL")
        store = Store(connection)
        kept = replace(tournament, entrants=tuple(replace(entrant, key=None) for entrant in tournament.entrants))
        if store.count() and (differences := _differences(store.tournament(), kept)):
            raise BadInput(
                f"{path} holds a different tournament: {'; '.join(differences)}. "
                "To start afresh, give another --db or delete that one."
            )
        store.set_facts(tournament=msgspec.json.encode(kept).decode(), secret=store.secret() or secrets.token_hex(16))
        yield store


def _differences(stored: Tournament, given: Tournament) -> list[str]:
    # None of these changes a game that was played.
    stored = replace(stored, folder=given.folder, port=given.port, deals=max(stored.deals, given.deals))
    there, here = asdict(stored), asdict(given)
    there["entrants"], here["entrants"] = len(stored.entrants), len(given.entrants)
    for number, (old, new) in enumerate(zip(stored.entrants, given.entrants, strict=False), 1):
        there |= {f"entrant {number}'s {key}": value for key, value in asdict(old).items()}
        here |= {f"entrant {number}'s {key}": value for key, value in asdict(new).items()}
    changed = [key for key in here if here[key] != there[key]]
    return [
        "pack: its cards have changed"
        if key == "pack"
        else f"{key}: {quoted(there[key], 80)} there, {quoted(here[key], 80)} in the file"
        for key in changed
    ]


@contextmanager
def _connect(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode={mode}", uri=True)) as connection:
            yield connection
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise  # our fault, not the user's
    except sqlite3.DatabaseError as error:
        raise BadInput(f"{path}: cannot use it as a tournament database: {error}") from None


def _is_blank(connection: sqlite3.Connection, path: Path) -> bool:
    """Raises `BadInput` unless the database is blank or one that this release reads."""
    if connection.execute("SELECT 1 FROM sqlite_master").fetchone() is None:
        return True
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise BadInput(f"{path}: this database is not a tournament's; give another --db")
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > SCHEMA_VERSION:
        raise BadInput(f"{path}: it has version {version}, and this Night Market reads {SCHEMA_VERSION}; upgrade it")
    return False


@contextmanager
def _only_runner(path: Path) -> Iterator[None]:
    """The lock is on a file of its own, since other locks on the database would disturb SQLite's."""
    lock = Path(f"{path.resolve()}-lock")
    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        file = lock.open("w")
    except OSError as error:
        raise BadInput(f"{path}: cannot write there: {error.strerror}") from None
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadInput(f"{path}: another run is using it; `nightmarket tournament results` shows it") from None
        try:
            yield
        finally:
            lock.unlink(missing_ok=True)
