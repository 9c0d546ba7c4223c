"""Opening, locking and migrating a database."""

import os
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from nightmarket.games.errors import BadInput
from nightmarket.games.files.database import (
    DatabaseInUse,
    DatabaseKind,
    Migration,
    read_database,
    version_of,
    write_database,
)

CARDS = Migration("CREATE TABLE cards (name TEXT);  -- one; or more\nINSERT INTO cards VALUES ('a;b');\n-- the end")
PRICES = Migration("ALTER TABLE cards ADD COLUMN price INTEGER; UPDATE cards SET price = 3")


def kind(*migrations, application_id=7):
    return DatabaseKind("shop", application_id, migrations, "PRAGMA foreign_keys = ON;", ".lock", "in use", "move it")


def contents(path):
    with closing(sqlite3.connect(path)) as db:
        return version_of(db), list(db.iterdump())


@pytest.fixture
def path(tmp_path):
    """A database of version 1."""
    with write_database(tmp_path / "a b?#%.db", kind(CARDS)):
        return tmp_path / "a b?#%.db"


def test_a_migrated_database_is_the_same_as_a_new_one_and_no_step_runs_twice(path, tmp_path):
    double = Migration("", then=lambda db: db.execute("UPDATE cards SET price = 2 * price"))
    for each in (path, path, tmp_path / "new.db", None):
        with write_database(each, kind(CARDS, PRICES, double)) as db:
            assert (version_of(db), db.execute("SELECT * FROM cards").fetchall()) == (3, [("a;b", 6)])
            assert db.execute("PRAGMA foreign_keys").fetchone() == (1,)
    assert contents(path) == contents(tmp_path / "new.db")


@pytest.mark.parametrize("options", [{}, {"isolation_level": None}])
@pytest.mark.parametrize(
    ("broken", "error"),
    [
        (Migration("DROP TABLE cards; SELECT * FROM nowhere"), BadInput),
        (Migration("DROP TABLE cards; SELECT 'never closed"), BadInput),
        (Migration("DROP TABLE cards", then=lambda db: 1 / 0), ZeroDivisionError),
    ],
)
def test_a_migration_that_fails_half_way_loses_nothing(path, broken, error, options):
    before = contents(path)
    with pytest.raises(error), write_database(path, kind(CARDS, PRICES, broken), **options):
        pass
    assert contents(path) == before
    with write_database(path, kind(CARDS, PRICES)) as db:
        assert db.execute("SELECT * FROM cards").fetchall() == [("a;b", 3)]


def die_while_migrating(path):
    with write_database(Path(path), kind(CARDS, PRICES, Migration("DROP TABLE cards", then=lambda db: os._exit(9)))):
        pass


def test_a_process_that_dies_while_migrating_loses_nothing(path):
    before = contents(path)
    script = f"from {__name__} import die_while_migrating as run; run({str(path)!r})"
    assert subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[3]).returncode == 9
    assert contents(path) == before


@pytest.mark.parametrize("opened", [read_database, write_database])
def test_a_later_version_and_other_files_are_refused_and_left_alone(path, tmp_path, opened):
    with write_database(path, kind(CARDS, PRICES)), closing(sqlite3.connect(tmp_path / "plain.db")) as plain:
        plain.execute("CREATE TABLE theirs (x)")
    (tmp_path / "notes.txt").write_text("not a database " * 20)
    for file, wanted, words in [
        (path, kind(CARDS), "it has version 2, and this Night Market reads 1; upgrade it"),
        (path, kind(CARDS, PRICES, application_id=8), "this database is not a shop's; move it"),
        (tmp_path / "plain.db", kind(CARDS), "this database is not a shop's; move it"),
        (
            tmp_path / "notes.txt",
            kind(CARDS),
            "cannot use it as a shop's database: file is not a database. "
            "It is left as it is: move it away, or restore a backup",
        ),
    ]:
        before = file.read_bytes()
        with pytest.raises(BadInput) as refusal, opened(file, wanted):
            pass
        assert str(refusal.value) == f"{file}: {words}" and file.read_bytes() == before


def test_there_is_one_writer_by_any_name_and_any_number_of_readers(path, tmp_path):
    (tmp_path / "link.db").symlink_to(path)
    with write_database(path, kind(CARDS)):
        for name in (path, tmp_path / "link.db"):
            with pytest.raises(DatabaseInUse, match="in use"), write_database(name, kind(CARDS)):
                pass
            with read_database(name, kind(CARDS)) as db:
                assert db.execute("SELECT * FROM cards").fetchall() == [("a;b",)]
    with write_database(tmp_path / "link.db", kind(CARDS)) as db:
        assert version_of(db) == 1


def test_a_reader_neither_writes_nor_migrates_nor_creates(path, tmp_path):
    before = contents(path), set(tmp_path.iterdir())
    with pytest.raises(BadInput, match="readonly"), read_database(path, kind(CARDS, PRICES)) as db:
        assert version_of(db) == 1
        db.execute("DELETE FROM cards")
    with pytest.raises(BadInput, match="unable to open"), read_database(tmp_path / "none.db", kind(CARDS)):
        pass
    assert (contents(path), set(tmp_path.iterdir())) == before


def test_every_file_is_private_before_anything_is_stored_in_it(tmp_path):
    rights = {}

    def look(db):
        rights.update({file.name: stat.S_IMODE(file.stat().st_mode) & 0o077 for file in tmp_path.glob("new/**/*")})

    umask = os.umask(0)
    try:
        with write_database(tmp_path / "new/place/a.db", kind(Migration("", then=look), CARDS)):
            pass
    finally:
        os.umask(umask)
    assert rights == dict.fromkeys(["place", "a.db", "a.db-wal", "a.db-shm", "a.db.lock"], 0)


def test_a_place_that_cannot_be_written_is_named(path):
    with pytest.raises(BadInput, match="cannot write there"), write_database(path / "a.db", kind(CARDS)):
        pass
