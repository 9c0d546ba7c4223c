"""A damaged database is named and kept, and the host goes on with what can be read."""

import asyncio
import shutil
import sqlite3
from contextlib import closing

import pytest

from nightmarket.games.errors import BadInput
from nightmarket.games.files import database
from nightmarket.net.host.storage.schema import HOST_DATABASE
from nightmarket.net.host.storage.store import HostStore
from tests.net.host.test_storage import SAMPLE

PAGE = HOST_DATABASE.page_size


def run(path, sql, *values):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(sql, values).fetchall()


def spoil(path, *pages):
    with path.open("r+b") as file:
        size = int.from_bytes(file.read(18)[16:])  # an earlier release's pages are smaller
        for page in pages:
            file.seek((page - 1) * size)
            file.write(b"\xff" * size)


def root_page(path, table):
    return run(path, "SELECT rootpage FROM sqlite_master WHERE name = ?", table)[0][0]


def page_with(path, text):
    return path.read_bytes().rindex(text.encode()) // PAGE + 1


async def play_one_and_begin_another(venue, path):
    await venue.open(path=path)
    clients = await venue.three_seated()
    await asyncio.gather(*(client.play_out() for client in clients))
    clients[0].send("settings", settings={"language": "en"})
    table = await clients[0].create()
    for client in clients[1:]:
        await client.join(table)
    for client in clients:
        await client.expect("start")
        client.close()
    await venue.host.close()
    return clients


async def test_whichever_page_is_damaged_the_host_starts_and_serves(venue, path, tmp_path, caplog):
    first = next(each for each in await play_one_and_begin_another(venue, path) if each.welcome["name"] == "ann")
    for page in range(2, path.stat().st_size // PAGE + 1):
        (folder := tmp_path / str(page)).mkdir()
        spoil(copy := shutil.copy(path, folder / "host.db"), page)
        damaged = copy.read_bytes()
        await venue.open(path=copy)
        (kept,) = folder.glob("host.db.damaged-*")
        assert kept.read_bytes() == damaged and str(kept) in caplog.text
        assert not (kept.stat().st_mode | copy.stat().st_mode) & 0o077
        back = await venue.player("ann", token=first.welcome["token"], any_name=True, max_tables=2)
        back.send("history")
        await back.expect("history")
        newcomer = await venue.player("newcomer")
        assert int(await newcomer.create()) > 1
        assert venue.host.store.players_called("newcomer")[0].id > 3 and venue.host.store.players_called("ann")
        back.close()
        newcomer.close()
        await venue.host.close()
        assert run(copy, "PRAGMA integrity_check") == [("ok",)]
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []


async def test_a_game_in_play_outlasts_damage_to_past_games(venue, path):
    clients = await play_one_and_begin_another(venue, path)
    spoil(path, root_page(path, "games"))
    await venue.open(path=path)
    back = [await venue.again(client) for client in clients]
    result, *_ = await asyncio.gather(*(client.play_out() for client in back))
    assert result["table"] == "2"


def fill(path, sql, count):
    HostStore(path).close()
    run(path, f"WITH RECURSIVE n(i) AS (VALUES (0) UNION SELECT i + 1 FROM n WHERE i < {count - 1}) {sql} FROM n")


def test_only_the_rows_on_damaged_pages_are_lost(path):
    fill(path, "INSERT INTO games SELECT i + 1, 0, printf('<%d>%500s', i + 1, '')", 1000)
    spoil(path, page_with(path, "<300>"), page_with(path, "<700>"))
    content = path.read_bytes()
    left = [number for number in range(1, 1001) if f"<{number}>".encode() in content]
    HostStore(path).close()
    assert 960 < len(left) < 1000 and [row[0] for row in run(path, "SELECT id FROM games")] == left


def test_a_file_that_was_cut_short_keeps_its_earlier_rows(path):
    fill(path, "INSERT INTO games SELECT i + 1, 0, zeroblob(500)", 1000)
    path.write_bytes(path.read_bytes()[: -3 * PAGE])
    HostStore(path).close()
    assert 940 < run(path, "SELECT count(*) FROM games")[0][0] < 1000


def test_a_game_keeps_no_answer_after_a_lost_one(path):
    fill(path, "INSERT INTO answers SELECT i / 1000 + 1, i % 1000, 0, printf('<%d>', i), 0", 2000)
    run(path, "INSERT INTO tables (id, saved) VALUES (1, x'00'), (2, x'00')")
    spoil(path, page_with(path, "<500>"))
    with closing(HostStore(path)) as store:
        kept = [answer.move for answer in store.answers("1")]
        assert 0 < len(kept) < 500 and kept == [f"<{number}>" for number in range(len(kept))]
        assert store.count_answers("2") == 1000


@pytest.mark.parametrize("why", ["first page", "full disk"])
def test_what_cannot_be_rebuilt_is_named_and_left_alone(path, monkeypatch, why):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    HostStore(path).close()
    spoil(path, 1 if why == "first page" else 4)
    monkeypatch.setattr(database.shutil, "copy", refuse)
    before = path.read_bytes()
    with pytest.raises(BadInput, match=r"host\.db.*(restore a backup|No space)"):
        HostStore(path)
    assert path.read_bytes() == before and {file.name for file in path.parent.iterdir()} <= {"host.db", "host.db.lock"}


async def test_damaged_values_are_named_and_left_out(venue, path, caplog):
    first, *_ = await play_one_and_begin_another(venue, path)
    run(path, "UPDATE games SET record = x'00'")
    run(path, "UPDATE tables SET saved = x'c1'")
    run(path, "UPDATE settings SET kept = x'c1'")
    run(path, "UPDATE players SET name = CAST(x'61ff' AS TEXT)")
    await venue.open(path=path)
    back = await venue.again(first, tables=["1"])
    assert (back.welcome["name"], back.welcome["settings"]) == ("a\ufffd", {})
    back.send("history")
    history = await back.expect("history")
    assert (history["played"], history["games"]) == (1, [])
    assert (await back.refused("record", table="1"))["code"] == "no_table"
    assert caplog.text.count(f"{path} is damaged") == 3 and "the record of game 1" in caplog.text
    assert "without table 2" in caplog.text and 'File "' not in caplog.text
    assert run(path, "SELECT record FROM games") == [(b"\0",)]


async def test_damage_under_a_running_host_is_refused_in_words(venue, path, caplog):
    first, *_ = await play_one_and_begin_another(venue, path)
    spoil_later = [root_page(path, "games"), root_page(path, "settings")]
    await venue.open(path=path)
    back = await venue.again(first)
    await back.catch_up()
    await venue.host.store.catch_up()
    spoil(path, *spoil_later)
    for db in (venue.host.store.db, venue.host.store.writer.db):
        db.execute("PRAGMA shrink_memory")
    assert "damaged" in (await back.refused("history"))["message"]
    assert (await back.refused("settings", settings={}))["code"] == "storage"
    assert caplog.text.count(f"{path} is damaged") == 1 and "Traceback" not in caplog.text


def test_a_damaged_database_of_an_earlier_release_is_rebuilt_and_brought_up_to_date(path):
    shutil.copy(SAMPLE / "host.db", path)
    names = run(path, "SELECT name FROM players ORDER BY id")
    spoil(path, root_page(path, "mutes"))
    with closing(HostStore(path)) as store:
        assert store.damaged_copy and store.open_tables()
        assert [(store.players_called(name)[0].name,) for (name,) in names] == names != []


def test_an_earlier_releases_schema_ends_up_on_the_first_page(path):
    HostStore(shutil.copy(SAMPLE / "host.db", path)).close()
    statements = run(path, "SELECT sql FROM sqlite_master WHERE sql NOT NULL")
    assert all(sql.encode() in path.read_bytes()[:PAGE] for (sql,) in statements)


def test_a_damaged_letter_in_a_columns_name_is_found_at_the_start(path):
    HostStore(path).close()
    path.write_bytes(path.read_bytes().replace(b"told INTEGER", b"tolf INTEGER"))
    with pytest.raises(BadInput, match=r"host\.db is damaged, and has no column \w+\.told"):
        HostStore(path)
