"""A backup is private, whole or absent, and restores to a working host."""

import asyncio
import os
import resource
import sqlite3
import threading
from contextlib import closing

import pytest

from nightmarket.games.errors import BadInput
from nightmarket.games.records import replay
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.host.storage import backup
from nightmarket.net.host.storage.backup import back_up
from nightmarket.net.host.storage.schema import HOST_DATABASE
from nightmarket.net.host.storage.store import HostStore
from tests.e2e.programs import WAIT, nightmarket


@pytest.fixture
def data(tmp_path):
    HostStore(tmp_path / "data/host.db").close()
    (tmp_path / "data/host.toml").write_text('motd = "Friday"')
    (tmp_path / "data/ssh_host_ed25519_key").write_text("a key")
    return tmp_path / "data"


async def test_a_copy_made_in_mid_game_restores_to_a_host_that_finishes_it(venue, data, tmp_path):
    await venue.open(path=data / "host.db")
    first, *others = await venue.three_seated()
    ask = await first.expect("ask")
    first.answer(ask, ask["legal"][0])
    await first.catch_up()
    copy, host_id = tmp_path / "backups/monday", venue.host.store.id
    done = await asyncio.to_thread(nightmarket, "backup", copy, umask=0)
    assert done.returncode == 0, done.stderr
    await venue.host.close()

    assert {path.name for path in copy.iterdir()} == {"host.db", "host.toml", "ssh_host_ed25519_key"}
    assert [path for path in (copy, *copy.iterdir()) if path.stat().st_mode & 0o077] == []
    assert (copy / "ssh_host_ed25519_key").read_text() == "a key"
    with closing(sqlite3.connect(copy / "host.db")) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    await venue.open(path=copy / "host.db", settings=HostSettings.load(copy / "host.toml"))
    back = [await venue.again(client) for client in (first, *others)]
    assert (venue.host.store.id, back[0].welcome["motd"]) == (host_id, "Friday")
    result, *_ = await asyncio.gather(*(client.play_out() for client in back))
    assert result["record"]["moves"][0] == f"0 {ask['legal'][0]}"
    assert replay(result["record"]).state.is_over()


def test_it_finishes_while_the_host_never_stops_writing(data, tmp_path):
    writing, stop = threading.Event(), threading.Event()

    def write():
        with closing(sqlite3.connect(data / "host.db")) as db:
            db.execute("PRAGMA synchronous = OFF")
            db.execute("INSERT INTO games VALUES (1, 0, zeroblob(8000000))")
            db.execute("INSERT INTO facts VALUES ('a', 0), ('b', 0)")
            while not stop.is_set():
                with db:
                    db.execute("UPDATE facts SET value = value + 1 WHERE name IN ('a', 'b')")
                writing.set()

    writer = threading.Thread(target=write)
    writer.start()
    try:
        assert writing.wait(WAIT)
        back_up(data, tmp_path / "copy")
    finally:
        stop.set()
        writer.join()
    with closing(sqlite3.connect(tmp_path / "copy/host.db")) as db:
        a, b = db.execute("SELECT value FROM facts WHERE name IN ('a', 'b')")
    assert a == b != ("0",)


def test_nothing_is_readable_or_in_place_before_all_is(data, tmp_path, monkeypatch):
    def look(db):
        files = list((tmp_path / "to").rglob("*"))
        assert "host.db" in [file.name for file in files] and not (tmp_path / "to/copy").exists()
        assert [file for file in files if file.stat().st_mode & 0o077] == []
        raise KeyboardInterrupt

    monkeypatch.setattr(backup, "is_damaged", look)
    with pytest.raises(KeyboardInterrupt):
        back_up(data, tmp_path / "to/copy")
    assert os.listdir(tmp_path / "to") == []


def test_an_empty_folder_is_filled_and_nothing_is_replaced(data, tmp_path):
    (copy := tmp_path / "copy").mkdir(0o755)
    assert sorted(back_up(data, copy)) == sorted(os.listdir(copy))
    assert not copy.stat().st_mode & 0o077
    (tmp_path / "link").symlink_to("nowhere")
    for taken in (copy, data, data / "host.toml", tmp_path / "link"):
        with pytest.raises(BadInput, match="replaces nothing"):
            back_up(data, taken)


def test_a_full_disk_leaves_no_copy(data, tmp_path):
    done = nightmarket(
        "backup", tmp_path / "copy", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))
    )
    assert (done.returncode, "disk may be full" in done.stderr) == (2, True), done.stderr
    assert os.listdir(tmp_path) == ["data"]


def test_a_damaged_or_missing_database_gives_no_copy(data, tmp_path):
    with (data / "host.db").open("r+b") as file:
        file.seek(3 * HOST_DATABASE.page_size)
        file.write(b"\xff" * HOST_DATABASE.page_size)
    with pytest.raises(BadInput, match=r"host\.db is damaged"):
        back_up(data, tmp_path / "copy")
    with pytest.raises(BadInput, match="--data"):
        back_up(tmp_path, tmp_path / "copy")
    assert os.listdir(tmp_path) == ["data"]
