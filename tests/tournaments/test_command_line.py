import json
import os
import signal
import subprocess

import pytest

from nightmarket.games.records import replay
from tests.tournaments.helpers import COMMAND, EXAMPLES, cli, is_running, wait_until, write_bot, write_file


def test_the_example_runs_ranks_and_exports(tmp_path):
    run = cli("tournament", "run", EXAMPLES / "tournament.toml")
    database = tmp_path / "data" / "tournaments" / "example.db"
    assert run.returncode == 0 and str(database) in run.stderr, run.stderr
    assert "95% interval" in run.stdout and "any-language" in run.stdout

    again = cli("tournament", "run", EXAMPLES / "tournament.toml", "--json")
    assert again.stdout == cli("tournament", "results", "--db", database, "--json").stdout
    summary = json.loads(again.stdout)
    rows = summary.pop("standings")
    assert summary == {
        "name": "example",
        "complete": True,
        "games": 120,
        "scored_by": "wins",
        "notes": [],
        "left_out": [],
    }
    assert [row["rank"] for row in rows] == [1, 2, 3, 4] and rows[0]["name"] == "house"
    assert all(row["low"] < row["rating"] < row["high"] and row["forfeits"] == 0 for row in rows)
    assert sum(row["rating"] for row in rows) == pytest.approx(0, abs=0.01)
    assert all(row["win_low"] <= row["win_share"] == pytest.approx(row["wins"] / 120) for row in rows)
    assert all(row["win_share"] < row["win_high"] for row in rows)
    assert sum(row["wins"] for row in rows) == pytest.approx(120)

    assert cli("tournament", "export", "--db", database, tmp_path / "out").returncode == 0
    records = [json.loads(file.read_text()) for file in (tmp_path / "out").iterdir()]
    assert all(replay(record).state.places() == record["places"] for record in records)
    assert sum(record["places"][record["names"].index("house")] for record in records) / 120 == rows[0]["mean_place"]


def test_bad_input_has_status_2_and_no_traceback(tmp_path):
    (tmp_path / "mine.py").write_text("import no_such_module")
    run = cli("tournament", "run", write_file(tmp_path, mine='bot = "mine.py:Mine"'))
    assert (run.returncode, run.stdout) == (2, "") and "no_such_module" in run.stderr
    missing = cli("tournament", "results", "--db", tmp_path / "no.db")
    assert missing.returncode == 2 and "Traceback" not in missing.stderr and not (tmp_path / "no.db").exists()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_runner(tmp_path, how):
    body = "child = subprocess.Popen(['sleep', '600'])\n"
    body += "for pid in os.getpid(), os.getppid(), child.pid: open(f'{pid}.pid', 'w').close()\ntime.sleep(600)"
    path = write_file(tmp_path, "move_ms = 600000", **{"[/]": write_bot(tmp_path, body)})
    database = tmp_path / "cup.db"
    command = [*COMMAND, "tournament", "run", path, "--db", database, "--workers", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as runner:
        try:
            wait_until(lambda: len(list(tmp_path.glob("*.pid"))) == 3)
            pids = [int(file.stem) for file in tmp_path.glob("*.pid")]
            assert all(map(is_running, pids))
            during = cli("tournament", "results", "--db", database).stdout
            assert "0 of 150 games so far" in during and "[/]" in during
            os.killpg(runner.pid, how)
            errors = runner.communicate(timeout=30)[1]
        finally:
            runner.kill()
    wait_until(lambda: not any(map(is_running, pids)))
    if how == signal.SIGINT:
        assert runner.returncode == 130 and "same command" in errors and "Traceback" not in errors


def test_a_knockout_prints_its_bracket_and_a_misplaced_key_is_sent_upstairs(tmp_path):
    path = tmp_path / "cup.toml"
    entrants = "".join(f'[[entrant]]\nname = "{bot}"\nbot = "{bot}"\n' for bot in ("random", "steady"))
    path.write_text(f'game = "pawnshop"\nplayers = 2\nformat = "knockout"\ndeals = 2\n{entrants}')
    assert "Final: steady beat random." in cli("tournament", "run", path, "--workers", 1).stdout
    path.write_text(path.read_text() + "seed = 3\n")
    assert "move it above the first [[entrant]]" in cli("tournament", "run", path).stderr
