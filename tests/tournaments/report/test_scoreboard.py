"""Exporting a host's scoreboard, and `nightmarket scoreboard`."""

import csv
import sys
from contextlib import closing

import pytest

from nightmarket.cli import main
from nightmarket.net.host.storage.queries import WriteQueries
from nightmarket.net.host.storage.store import HostStore
from tests.net.host.test_scoreboard import add_player, play

NAMES = ["<script>x</script>", "=1+1", '美, "mei"']


def add_game(database, *names):
    with closing(HostStore(database)) as store:
        db = WriteQueries(store.writer.db)
        play(db, *(add_player(db, name) for name in names))


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("NIGHTMARKET_DATA", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        monkeypatch.setattr(sys, "argv", ["nightmarket", "scoreboard", *words])
        with pytest.raises(SystemExit) as stop:
            main()
        said = "".join(capsys.readouterr())
        assert stop.value.code == status, said
        return said

    return run


def test_names_stay_text(command, tmp_path):
    add_game(tmp_path / "host.db", *NAMES)
    said = command("export", "out")
    [page], [sheet] = tmp_path.glob("out/*.html"), tmp_path.glob("out/*.csv")
    assert str(page) in said and str(sheet) in said
    html = page.read_text(encoding="utf-8")
    assert "<script" not in html and "&lt;script&gt;x&lt;/script&gt;</bdi></b> won the night" in html
    rows = csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines())
    assert [(row["name"], row["games"], row["wins"], row["points"]) for row in rows] == [
        (NAMES[0], "1", "1", "53.8"),
        ("'=1+1", "1", "0", "50.0"),
        (NAMES[2], "1", "0", "46.2"),
    ]


def test_a_reset_asks_and_no_evening_is_lost_or_overwritten(command, tmp_path):
    add_game(database := tmp_path / "match" / "host.db", "ann", "bo")
    assert command("export", "out") == command("export", "out")
    first = {path: path.read_bytes() for path in tmp_path.glob("out/*")}
    assert "--yes" in command("reset", status=2) and "ann" in command()
    command("reset", "--yes")
    assert "no game has finished" in command() and "nothing to export" in command("export", status=2)
    add_game(database, "cy", "di")
    assert ".2.html" in command("export", "out")
    assert first == {path: path.read_bytes() for path in first}
    assert "53.1     1      1  ann" in command("show", "--evening", "1")
    assert command("list").count("1 game, 2 players") == 2


def test_mistakes_are_named(command, tmp_path):
    assert "no host.db" in command(status=2)
    add_game(tmp_path / "host.db", "ann", "bo")
    assert "no evening 7" in command("export", "--evening", "7", status=2)
    assert "cannot write there" in command("export", "host.db", status=2)
