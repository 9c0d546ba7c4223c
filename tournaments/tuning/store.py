"""A tuning run's SQLite database: its batches, each game's share of a win, and the bots' faults."""

from __future__ import annotations

import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from nightmarket.ai.bots.bot_spec import parse_bot
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.database import DatabaseKind, Migration, read_database, version_of, write_database
from nightmarket.tournaments.config.definition import TUNING_APPLICATION_ID, file_stem
from nightmarket.tournaments.formats.schedule import derive
from nightmarket.tournaments.storage.bot_versions import find_edit
from nightmarket.tournaments.storage.default_database import ChosenDatabase, create_database, numbered_databases
from nightmarket.tournaments.storage.facts import FactStore, as_json
from nightmarket.tournaments.tuning.definition import Tuning
from nightmarket.tournaments.tuning.plan import Batch, Budget

_VERSION_1 = """
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE batches (number INTEGER PRIMARY KEY, content TEXT NOT NULL);  -- from 0, and a `Batch` in JSON
CREATE TABLE games (
    batch INTEGER, number INTEGER,  -- from 0, deal after deal, and within a deal by candidate
    win REAL NOT NULL,
    PRIMARY KEY (batch, number)
) WITHOUT ROWID;
CREATE TABLE faults (
    bot TEXT, is_field INTEGER,  -- the bot with its settings
    forfeits INTEGER NOT NULL, late INTEGER NOT NULL, illegal INTEGER NOT NULL,
    trouble TEXT NOT NULL, output TEXT,  -- its first forfeit or, if it has none, its first fault
    PRIMARY KEY (bot, is_field)
);
"""
_ADD_FAULTS = """
INSERT INTO faults VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (bot, is_field) DO UPDATE SET
    forfeits = forfeits + excluded.forfeits, late = late + excluded.late, illegal = illegal + excluded.illegal,
    trouble = CASE WHEN excluded.forfeits > forfeits THEN excluded.trouble ELSE trouble END,
    output = CASE WHEN excluded.forfeits > forfeits THEN excluded.output ELSE output END
"""

TUNING_DATABASE = DatabaseKind(
    owner="tuning run",
    application_id=TUNING_APPLICATION_ID,
    migrations=(Migration(_VERSION_1),),
    pragmas="PRAGMA synchronous = NORMAL;",
    lock_suffix="-lock",
    if_in_use="another run is using it; wait for that one, or give another --db",
    if_not_ours="give another --db",
)


class Faults(NamedTuple):
    bot: str
    is_field: bool
    forfeits: int
    late: int
    illegal: int
    trouble: str
    output: str | None


class TuningStore(FactStore):
    def __init__(self, db: sqlite3.Connection, path: Path) -> None:
        self._db = db
        self.path = path

    def count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM games").fetchone()[0])

    def budget(self) -> Budget:
        return self.decode(self.fact("budget") or "{}", Budget)

    def batches(self) -> list[Batch]:
        return [self.decode(content, Batch) for (content,) in self.rows("SELECT content FROM batches ORDER BY number")]

    def begin_batch(self, number: int, batch: Batch) -> list[float]:
        """Returns the wins of its games that are stored already."""
        with self._db:
            self._db.execute("INSERT OR IGNORE INTO batches VALUES (?, ?)", (number, as_json(batch)))
        rows = list(self.rows("SELECT number, win FROM games WHERE batch = ? ORDER BY number", number))
        if len(rows) > batch.games or any(row[0] != index for index, row in enumerate(rows)):
            raise self.too_damaged()
        return [win for _, win in rows]

    def add_games(self, batch: int, first: int, wins: Sequence[float], faults: Sequence[Faults]) -> None:
        with self._db:
            rows = ((batch, number, win) for number, win in enumerate(wins, first))
            self._db.executemany("INSERT INTO games VALUES (?, ?, ?)", rows)
            self._db.executemany(_ADD_FAULTS, faults)

    def faults(self) -> list[Faults]:
        """Those with the most forfeits first."""
        rows = self.rows("SELECT * FROM faults ORDER BY forfeits DESC, bot")
        return [Faults(bot, bool(is_field), *rest) for bot, is_field, *rest in rows]

    def obstacle(self, tuning: Tuning, games: int) -> str | None:
        """Why this run cannot go on as that one."""
        if not self.count():
            return None
        stored, given = self.decode(self.fact("tuning") or "", Tuning).options(), tuning.options()
        for name, was in stored.items():
            if was != given[name]:
                values = f" ({quoted(was, 200)} there, {quoted(given[name], 200)} now)"
                return f"{name} has changed" + values * (name != "--pack")
        if edit := find_edit(self, tuning.tournament):
            return str(edit) if edit.is_builtin else f"{edit.file} has changed"
        if self.budget().changed_to(games, self.batches()) is None:
            return f"--games is too few for what was begun with --games {self.budget().games}"
        return None


@contextmanager
def open_to_tune(path: Path, tuning: Tuning, games: int) -> Iterator[TuningStore]:
    with write_database(path, TUNING_DATABASE) as db:
        store = TuningStore(db, path)
        if obstacle := store.obstacle(tuning, games):
            raise BadInput(
                f"the run in {path} cannot go on: {obstacle}. Undo that, or start a new run: give another --db, or none"
            )
        if not store.count():  # whatever was planned here has had no game
            with db:
                db.execute("DELETE FROM batches")
                db.execute("DELETE FROM facts")
            store.set_facts(tuning=as_json(tuning), secret=secrets.token_hex(16))
        store.set_facts(budget=as_json(store.budget().changed_to(games, store.batches())))
        yield store


def choose_tuning_database(folder: Path, tuning: Tuning, games: int) -> ChosenDatabase:
    """The latest run of this command from this folder or, if that cannot go on, a new and empty database."""
    stem = file_stem(Path(parse_bot(tuning.bot).name).stem)[:40].strip("-") or "bot"
    name = f"{stem}-{derive(tuning.tournament.folder, as_json(tuning.options()))[:8]}"
    if not (runs := numbered_databases(folder, name)):
        return ChosenDatabase(create_database(folder, name))
    latest = runs[max(runs)]
    try:
        with read_database(latest, TUNING_DATABASE) as db:
            obstacle = TuningStore(db, latest).obstacle(tuning, games) if version_of(db) else None
    except BadInput as error:
        return ChosenDatabase(create_database(folder, name), f"Skipped {error}")
    if obstacle is None:
        return ChosenDatabase(latest)
    news = f"{obstacle}, so this is a new run. The last one is kept in {latest}"
    return ChosenDatabase(create_database(folder, name), news)
