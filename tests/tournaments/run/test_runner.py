import sqlite3
from contextlib import closing
from threading import Event

import pytest

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.stats.standings import read_standings
from nightmarket.tournaments.storage.results import unpack_record
from nightmarket.tournaments.storage.store import open_to_run
from tests.tournaments.helpers import SHORT_LEAD, outcomes, play, stored, write_bot, write_file

HOUSE = 'bot = "steady"'


def test_results_depend_on_neither_workers_nor_interruptions(tmp_path, monkeypatch):
    path = write_file(tmp_path, "deals = 12")
    whole = play(path, tmp_path / "whole.db")
    monkeypatch.setattr("nightmarket.tournaments.run.dispatch.AHEAD_FOR_EACH_WORKER", SHORT_LEAD)
    stop = Event()
    play(path, workers=2, stop=stop, on_progress=lambda progress: progress.played and stop.set())
    assert not read_standings(tmp_path / "cup.db").complete
    assert play(path, workers=2) == whole
    assert outcomes(tmp_path / "cup.db") == outcomes(tmp_path / "whole.db")
    assert list(whole) == ["house", "dice"] and whole["house"].games == 36
    assert whole["house"].rating == -whole["dice"].rating


def test_a_bot_plays_the_same_games_in_a_process_as_built_in(tmp_path):
    play(write_file(tmp_path, "deals = 2", a=HOUSE, b='bot = "random"'), tmp_path / "inside.db")
    served = 'command = ["{python}", "-m", "nightmarket.ai.stdio", "%s"]'
    play(write_file(tmp_path, "deals = 2\nmove_ms = 30000", a=served % "steady", b=served % "random"))
    assert outcomes(tmp_path / "cup.db") == outcomes(tmp_path / "inside.db")


def test_a_database_takes_more_deals_but_no_other_change(tmp_path):
    play(write_file(tmp_path, "deals = 1"))
    assert play(write_file(tmp_path, "deals = 2"))["house"].games == 6
    with pytest.raises(
        BadInput, match=r"deals: 2 there, 1 in the file \(it can only be raised\); seed: 1 there, 5 in the file"
    ):
        play(write_file(tmp_path, "deals = 1\nseed = 5"))
    with pytest.raises(BadInput, match="entrant 2's bot"):
        play(write_file(tmp_path, "deals = 2", house=HOUSE, dice=HOUSE))
    assert len(stored(tmp_path / "cup.db")) == 6


def test_other_files_and_a_second_runner_are_refused(tmp_path):
    path = write_file(tmp_path)
    with pytest.raises(BadInput, match="not a database"):
        play(path, path)
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE notes (text)")
    with pytest.raises(BadInput, match="not a tournament's"):
        play(path, tmp_path / "other.db")
    with open_to_run(tmp_path / "cup.db", read_tournament(path)), pytest.raises(BadInput, match="another run"):
        play(path)
    with closing(sqlite3.connect(tmp_path / "cup.db")) as newer:
        newer.execute("PRAGMA user_version = 99")
    with pytest.raises(BadInput, match="upgrade"):
        read_standings(tmp_path / "cup.db")


@pytest.mark.parametrize(
    ("body", "illegal", "forfeits", "words"),
    [
        ("print('x' * 100_000)\nif self.asked <= 2: return 'nonsense'", 6, 0, "'nonsense' is not legal"),
        ("return 'nonsense'", 9, 3, "3 faults"),
        ("if self.asked == 2: raise ValueError('oops')", 0, 3, "ValueError: oops"),
        ("os._exit(7)", 0, 3, "exited with status 7"),
    ],
)
def test_faults_are_counted_and_the_game_goes_on(tmp_path, body, illegal, forfeits, words):
    rows = play(write_file(tmp_path, "deals = 1\nmove_ms = 30000", house=HOUSE, mine=write_bot(tmp_path, body)))
    assert (rows["mine"].games, rows["mine"].illegal, rows["mine"].forfeits) == (3, illegal, forfeits)
    assert rows["house"].forfeits == 0
    if forfeits:
        assert (rows["mine"].mean_place, rows["mine"].wins) == (3, 0)
    assert all(sum(seat.win for seat in game.seats) == 1 for game in stored(tmp_path / "cup.db"))
    trouble = read_standings(tmp_path / "cup.db").troubles["mine"]
    assert words in f"{trouble.what} {trouble.output}" and len(trouble.output or "") <= 4096


def test_a_bot_that_hangs_forfeits_and_is_restarted(tmp_path):
    mine = write_bot(tmp_path, "open(f'{os.getpid()}.pid', 'w').close()\ntime.sleep(600)")
    rows = play(write_file(tmp_path, "deals = 1\nmove_ms = 150\nbank_ms = 150", house=HOUSE, mine=mine))
    assert (rows["mine"].late, rows["mine"].forfeits) == (9, 3)
    assert len(list(tmp_path.glob("*.pid"))) == 3


def test_a_file_bot_can_fill_several_seats(tmp_path):
    write_bot(tmp_path, "pass")
    play(write_file(tmp_path, 'deals = 1\nmove_ms = 30000\nfill = "mine.py:Mine"', house=HOUSE))
    for game in stored(tmp_path / "cup.db"):
        assert all(seat.decisions and seat.trouble is None for seat in game.seats)
        assert unpack_record(game.record)["players"] == 3


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('command = ["./missing"]', "No such file"),
        ('command = ["sh", "-c", "echo broken >&2; exit 3"]', "status 3.*\nbroken"),
        ('command = ["echo", "Hello there"]', "Hello there.*not a frame"),
    ],
)
def test_an_entrant_that_cannot_start_stops_the_run(tmp_path, line, words):
    with pytest.raises(BadInput, match=f"'mine' cannot start.*{words}"):
        play(write_file(tmp_path, house=HOUSE, mine=line))
    assert stored(tmp_path / "cup.db") == []
    assert play(write_file(tmp_path))["house"].games == 3
