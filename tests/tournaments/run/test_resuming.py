import json
import signal
import subprocess
import sys

import pytest

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.storage.store import open_to_read
from tests.tournaments.helpers import EXAMPLES, SHORT_LEAD, cli, outcomes, play, write_file

FIELD = {f"e{n}": 'bot = "random"' for n in range(5)}
# The command line, which is killed with games stored, games in play and games to come, however fast the machine.
DOOMED = f"""
import signal
from nightmarket.cli import main
from nightmarket.tournaments.run import dispatch, result_writer as rw
dispatch.AHEAD_FOR_EACH_WORKER, store = {SHORT_LEAD}, rw.ResultWriter.store_games
rw.ResultWriter.store_games = lambda self, *args: store(self, *args) if self.played < 10 else signal.raise_signal(9)
main()
"""


def progress(database):
    with open_to_read(database) as store:
        return store.progress()


@pytest.mark.parametrize(("format", "deals"), [("round-robin", 1), ("gauntlet", 2), ("swiss", 3), ("knockout", 5)])
def test_a_killed_run_goes_on_to_the_same_results(tmp_path, format, deals):
    path, database = (
        write_file(tmp_path, f'format = "{format}"\ndeals = {deals}\nfill = "random"', **FIELD),
        tmp_path / "cup.db",
    )
    command = [sys.executable, "-P", "-c", DOOMED, "tournament", "run", path, "--db", database, "--workers", "2"]
    assert subprocess.run(command, timeout=120).returncode == -signal.SIGKILL
    played, total, complete = progress(database)
    assert 0 < played < total and not complete
    play(path)
    play(path, tmp_path / "whole.db")
    assert outcomes(database) == outcomes(tmp_path / "whole.db")
    assert progress(database) == (total, total, True)


def test_a_dry_run_stores_nothing_and_results_are_found_by_file_or_as_the_latest(tmp_path):
    path, data = write_file(tmp_path, "deals = 2", a=FIELD["e0"], b=FIELD["e1"]), ("--data", tmp_path / "data")
    found = json.loads(cli("tournament", "run", path, "--dry-run", "--json", *data).stdout)
    assert found["games"] == 6 and found["seconds"] > 0 and found["sampled"] >= 3
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [path]
    assert "holds no tournament yet" in cli("tournament", "results", *data).stderr
    play(path, tmp_path / "data/tournaments/cup.db")
    play(write_file(tmp_path, "deals = 1"), tmp_path / "data/tournaments/later.db")
    assert "Wrote 6 records" in cli("tournament", "export", path, tmp_path / "out", *data).stdout
    assert json.loads(cli("tournament", "results", "--json", *data).stdout)["games"] == 3


def test_the_formats_keys_are_checked_together(tmp_path):
    settings = 'format = "Knockout"\nhours = 1\nadvance = 3\nrounds = 2\nchallengers = ["hose"]\nbank_ms = -1'
    with pytest.raises(BadInput) as refusal:
        read_tournament(write_file(tmp_path, settings))
    for words in ("hours: a knockout", "advance: must be less", "rounds: only", "did you mean house", "bank_ms"):
        assert words in str(refusal.value)
    with pytest.raises(BadInput, match="place of deals"):
        read_tournament(write_file(tmp_path, "hours = 1\ndeals = 2"))
    field = FIELD | {"e1": 'bot = "random"\nchallenger = true'}
    tournament = read_tournament(write_file(tmp_path, 'format = "gauntlet"\nchallengers = ["E3 "]', **field))
    assert (tournament.challengers, tournament.bank_ms) == (("e1", "e3"), 5000)


@pytest.mark.parametrize("format", ["gauntlet", "swiss", "knockout"])
def test_the_examples_are_sound(format):
    assert read_tournament(EXAMPLES / f"{format}.toml").format == format
