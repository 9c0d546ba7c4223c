"""Opening, locking and migrating a SQLite database. The host's and the tournaments' all go through here."""

from __future__ import annotations

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock, Timeout

from nightmarket.games.errors import BadInput
from nightmarket.games.files.private import hide_database_from_others, hide_from_others, make_private_database
from nightmarket.games.files.salvage import copy_readable_rows

LOWEST_SQLITE = (3, 25, 0)
_LEFT_ALONE = ". It is left as it is: move it away, or restore a backup"


@dataclass(frozen=True)
class Migration:
    """One version's changes: SQL statements, then any that need Python. Neither may commit."""

    sql: str
    then: Callable[[sqlite3.Connection], None] | None = None


@dataclass(frozen=True)
class DatabaseKind:
    owner: str
    """Whose it is, as messages say: "host" or "tournament"."""
    application_id: int
    migrations: tuple[Migration, ...]
    """The first makes version 1, and so on. A new database takes them all, so a released one is never edited."""
    pragmas: str
    """Set on the connection that writes."""
    lock_suffix: str
    if_in_use: str
    """What to tell someone who finds it locked."""
    if_not_ours: str
    """What to do about a database of another kind."""
    after_salvage: Migration = Migration("")
    """Makes the rows left of a damaged database agree with one another."""
    page_size: int = 4096
    """The least. A database with smaller pages is rewritten."""


class DatabaseInUse(BadInput):
    """Another writer holds the lock."""


@contextmanager
def write_database(
    path: Path | None, kind: DatabaseKind, on_salvage: Callable[[Path], None] | None = None, **options: Any
) -> Iterator[sqlite3.Connection]:
    """The only writer's connection to a private database of the latest version. With no path it is in memory.

    `options` go to `sqlite3.connect`. A fault of the file, also later in the block, becomes `BadInput`.
    With `on_salvage`, a damaged database is rebuilt from what can be read. It is told where the damaged one is kept.
    """
    with ExitStack() as stack:
        if path is not None:
            stack.callback(_lock(path, kind).release)
            if on_salvage is not None and (kept := _salvage_if_damaged(path, kind)):
                on_salvage(kept)
        yield stack.enter_context(share_database(path, kind, **options))


@contextmanager
def share_database(path: Path | None, kind: DatabaseKind, **options: Any) -> Iterator[sqlite3.Connection]:
    """A connection for short changes beside the lock's holder. Only one at a time may create or migrate the file."""
    with _connect(path, kind, options) as db:
        version = _checked_version(db, path, kind)
        if db.execute("PRAGMA page_size").fetchone()[0] < kind.page_size:
            db.executescript(f"PRAGMA journal_mode = DELETE; PRAGMA page_size = {kind.page_size}; VACUUM;")
        db.executescript(f"PRAGMA journal_mode = WAL; {kind.pragmas}")
        if version < len(kind.migrations):
            _migrate(db, kind, version)
        yield db


@contextmanager
def read_database(path: Path, kind: DatabaseKind, **options: Any) -> Iterator[sqlite3.Connection]:
    """A connection that cannot write, and takes no lock. An older version stays as it is: see `version_of`."""
    with _connect(path, kind, options) as db:
        # Not SQLite's `mode=ro`, which leaves its log files behind.
        db.execute("PRAGMA query_only = ON")
        if _checked_version(db, path, kind):
            with suppress(OSError):  # on a disk that is only for reading
                hide_database_from_others(path)
        yield db


def is_damaged(db: sqlite3.Connection) -> bool:
    """Reads the whole file."""
    try:
        return bool(db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok")
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return True


def is_damage(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def lenient_text(stored: bytes) -> str:
    """A `text_factory` with which one damaged letter does not fail a query."""
    return stored.decode(errors="replace")


def version_of(db: sqlite3.Connection) -> int:
    """How many migrations it has had."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _lock(path: Path, kind: DatabaseKind) -> FileLock:
    """Creates the database too. The lock is a file of its own, since one on the database would disturb SQLite's."""
    try:
        make_private_database(path)
        file = Path(f"{path.resolve()}{kind.lock_suffix}")
        hide_from_others(file)
        lock = FileLock(file, mode=0o600, thread_local=False)
        lock.acquire(blocking=False)
    except Timeout:
        raise DatabaseInUse(f"{path}: {kind.if_in_use}") from None
    except OSError as error:
        raise BadInput(f"{path}: cannot write there: {error.strerror}") from None
    return lock


@contextmanager
def _connect(path: Path | None, kind: DatabaseKind, options: dict[str, Any]) -> Iterator[sqlite3.Connection]:
    if sqlite3.sqlite_version_info < LOWEST_SQLITE:
        lowest = ".".join(map(str, LOWEST_SQLITE))
        raise BadInput(f"this Python has SQLite {sqlite3.sqlite_version}, and Night Market needs {lowest} or later")
    address = ":memory:" if path is None else f"{path.absolute().as_uri()}?mode=rw"
    try:
        with closing(sqlite3.connect(address, uri=True, **options)) as db:
            yield db
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise  # our fault, not the user's
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # SQLite's message may quote damaged text
        advice = _LEFT_ALONE * (is_damage(error) or isinstance(error, UnicodeDecodeError))
        raise BadInput(f"{path}: cannot use it as a {kind.owner}'s database: {error}{advice}") from None


def _salvage_if_damaged(path: Path, kind: DatabaseKind) -> Path | None:
    """Until its last step, which is a rename, the damaged database stays in place."""
    path = path.resolve()
    kept = path.with_name(f"{path.name}.damaged-{datetime.now():%Y-%m-%d-%H%M%S-%f}")
    try:
        with ExitStack() as stack:
            with _connect(path, kind, {}) as damaged:
                if not is_damaged(damaged):
                    _check_columns(damaged, path, kind)
                    return None
                damaged.execute("PRAGMA writable_schema = ON")  # which lets SQLite open a file that was cut short
                damaged.text_factory = lenient_text
                version = _checked_version(damaged, path, kind)
                drafts = Path(stack.enter_context(TemporaryDirectory(".part", ".nightmarket-", path.parent)))
                make_private_database(drafts / "fresh")
                with closing(sqlite3.connect(drafts / "fresh")) as fresh:
                    fresh.execute(f"PRAGMA page_size = {kind.page_size}")
                    _migrate(fresh, replace(kind, migrations=kind.migrations[:version]), 0)
                    copy_readable_rows(damaged, fresh)
                    fresh.commit()
                    _migrate(fresh, kind, version)
                    with fresh:
                        _apply(fresh, kind.after_salvage)
            if os.path.exists(f"{path}-wal"):  # SQLite would apply it to the new file
                raise BadInput(f"{path} is damaged, and another program has it open; close that, and try again")
            shutil.copy(path, drafts / "kept")
            (drafts / "kept").rename(kept)
            (drafts / "fresh").replace(path)
    except OSError as error:
        raise BadInput(f"{path} is damaged, and cannot be rebuilt: {error.strerror}") from None
    return kept


def _check_columns(db: sqlite3.Connection, path: Path, kind: DatabaseKind) -> None:
    """A damaged letter in the name of a table or a column passes SQLite's own check."""
    query = "SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table'"
    with closing(sqlite3.connect(":memory:")) as model:
        _migrate(model, replace(kind, migrations=kind.migrations[: _checked_version(db, path, kind)]), 0)
        if missing := set(model.execute(query)) - set(db.execute(query)):
            raise BadInput(f"{path} is damaged, and has no column {'.'.join(min(missing))}{_LEFT_ALONE}")


def _checked_version(db: sqlite3.Connection, path: Path | None, kind: DatabaseKind) -> int:
    """0 for an empty database. Refuses one of another kind, or of a later release."""
    if db.execute("SELECT 1 FROM sqlite_master").fetchone() is None:
        return 0
    if db.execute("PRAGMA application_id").fetchone()[0] != kind.application_id:
        raise BadInput(f"{path}: this database is not a {kind.owner}'s; {kind.if_not_ours}")
    if (version := version_of(db)) > (latest := len(kind.migrations)):
        raise BadInput(f"{path}: it has version {version}, and this Night Market reads {latest}; upgrade it")
    return version


def _migrate(db: sqlite3.Connection, kind: DatabaseKind, version: int) -> None:
    """One transaction for all, so that after a failure or a crash the earlier release can still open the file."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        for migration in kind.migrations[version:]:
            _apply(db, migration)
        db.execute(f"PRAGMA application_id = {kind.application_id}")
        db.execute(f"PRAGMA user_version = {len(kind.migrations)}")


def _apply(db: sqlite3.Connection, migration: Migration) -> None:
    for statement in _statements(migration.sql):
        db.execute(statement)
    if migration.then is not None:
        migration.then(db)


def _statements(script: str) -> Iterator[str]:
    """`executescript` would commit first."""
    statement = ""
    for piece in script.split(";"):
        statement += f"{piece};"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement
