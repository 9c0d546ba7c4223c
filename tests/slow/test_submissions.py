"""Bots from others in plain tournaments and their tools."""

import json

import pytest

from tests.sandboxing import needs_sandbox
from tests.tournaments.config.test_gathering import BOT
from tests.tournaments.helpers import cli, play, stored, write_file
from tests.tournaments.run.test_broken_entrants import SKIP
from tests.tournaments.storage.test_bot_versions import write_tree
from tests.tournaments.tools.test_sandboxed_tools import MARKING, ON_A_FILE, command, marks


@needs_sandbox
@pytest.mark.parametrize("name", ON_A_FILE)
def test_the_option_keeps_a_bot_from_writing(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    write_tree(tmp_path, {"in/ann.py": MARKING})
    assert "FAIL" not in command(*ON_A_FILE[name], "--sandbox")
    assert not marks(tmp_path)
    command(*ON_A_FILE[name])
    assert marks(tmp_path) == ["ann"]


@needs_sandbox
def test_a_rival_that_was_left_out_stays_hidden(tmp_path):
    prying = f"import os, sys\nprint(os.path.exists('in/bob.py'), 'bob.py', file=sys.stderr)\n{BOT}"
    write_tree(tmp_path, {"in/ann.py": prying, "in/bob.py": "def decide("})
    play(write_file(tmp_path, 'entrants = "in/*"\nskip_broken = true\ndeals = 1\nmove_ms = 30000'))
    assert [seat.output for seat in stored(tmp_path / "cup.db")[0].seats if seat.output] == ["False bob.py"]


def test_a_dry_run_reports_them(tmp_path):
    write_tree(tmp_path, {"in/manifest/bot.toml": "SECRET = 1", "in/marks.csv": ""})
    done = cli("tournament", "run", write_file(tmp_path, f"{SKIP}deals = 1"), "--dry-run", "--json", "--data", tmp_path)
    found = json.loads(done.stdout)
    assert (found["games"], found["left_out"]) == (3, ["manifest"])
    assert "manifest was left out" in done.stderr and "SECRET" in done.stderr and "in/marks.csv" in done.stderr
