"""No tool runs a bot from others outside the sandbox, unless it is told to."""

import json

import pytest
from typer.testing import CliRunner

from nightmarket.cli.commands import app
from nightmarket.games.errors import BadInput
from tests.sandboxing import needs_sandbox
from tests.tournaments.helpers import play, write_file
from tests.tournaments.storage.test_bot_versions import write_tree

GAME = ["--game", "merchants", "--players", "3", "--move-ms", "30000"]
# Its moves depend on its rivals' names, and it leaves a mark wherever it may write.
MARKING = """
import contextlib, zlib
from nightmarket import Bot
with contextlib.suppress(OSError):
    open(__file__ + ".mark", "w").close()

class Mine(Bot):
    def __init__(self, aim: int = 0):
        self.aim = aim

    def start(self, info):
        self.aim += zlib.crc32(repr(info["names"]).encode())

    def decide(self, view, legal):
        return legal[self.aim % len(legal)]
"""
ON_A_FILE = {
    "check": ["bot", "check", "in/ann.py", *GAME, "--variant", "ko"],
    "compare": ["tournament", "compare", "in/ann.py", "random", *GAME, "--max-deals", "1", "--workers", "1"],
    "tune": ["tournament", "tune", "in/ann.py", *GAME, "--range", "aim=0,1", "--games", "20", "--workers", "1"],
}


def command(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).output


def marks(folder):
    found = sorted(folder.glob("in/*.mark"))
    for mark in found:
        mark.unlink()
    return [mark.name.partition(".")[0] for mark in found]


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_tree(tmp_path, {"in/ann.py": MARKING, "in/bob.py": MARKING})
    write_file(tmp_path, 'entrants = "in/*"\naliases = true\ndeals = 1\nmove_ms = 30000', dice='bot = "random"')
    return tmp_path


@needs_sandbox
def test_debug_keeps_the_sandbox_and_the_aliases(home):
    play(home / "cup.toml")
    debug = ["tournament", "debug", "1", "--db", "cup.db", "--entrant"]
    assert "moves are as recorded" in command(*debug, "ann")
    assert "departs" in command(*debug, "dice", "--bot", "in/ann.py")  # so the others play too
    assert not marks(home)
    assert "moves are as recorded" in command(*debug, "ann", "--no-sandbox")
    assert marks(home) == ["ann"]
    move = json.loads(command(*debug[:-1], "--move", "1", "--json"))
    assert move["start"]["names"] == ["Seat 1", "Seat 2", "Seat 3"] and move["entrant"] in ("ann", "bob", "dice")


@pytest.mark.parametrize(
    "words",
    [
        *([*words, "--sandbox"] for words in ON_A_FILE.values()),
        ["tournament", "run", "cup.toml"],
        ["tournament", "run", "cup.toml", "--dry-run"],
    ],
    ids=[*ON_A_FILE, "run", "dry run"],
)
def test_without_bubblewrap_nothing_is_run_or_stored(home, monkeypatch, words):
    monkeypatch.setenv("PATH", str(home))
    with pytest.raises(BadInput, match="must run in the sandbox"):
        command(*words)
    assert not marks(home) and not list(home.rglob("*.db"))
