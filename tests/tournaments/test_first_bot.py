import re
import shlex
import subprocess
import sys

import pytest

from benchmarks.strength import measure
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.starters.writing import write_starter
from nightmarket.games.catalogue import installed_games, make_setup
from nightmarket.games.errors import BadInput
from tests.tournaments.helpers import EXAMPLES, cli, play, write_file

ROOT = EXAMPLES.parent


def test_the_guide_runs_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = {}
    for kind, code in re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/bots/first-bot.md").read_text(), re.DOTALL):
        if kind == "python":
            (tmp_path / "doubter.py").write_text(code)
        elif kind == "toml":
            file = tmp_path / "my_bot.toml"
            file.write_text(file.read_text().replace("deals = 50", "deals = 1") + code)
        else:
            for _, *words in map(shlex.split, code.splitlines()):
                done = cli(*words, *(["--max-deals", "2"] if "compare" in words else []))
                assert done.returncode == 0, done.stdout + done.stderr
                printed[words[1]] = done.stdout
    assert all(name in printed["run"] for name in ("doubter", "mine", "steady", "random"))
    assert "doubter" in next(tmp_path.glob("*.html")).read_text()


@pytest.mark.parametrize("game", installed_games())
def test_the_starter_beats_random(game, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    write_starter(tmp_path / "first.py", list(installed_games()))
    strength = measure(make_setup(game, 3), load_bot("first.py:MyBot", tmp_path), load_bot("random"), 90)
    assert strength.wins - strength.margin > 1 / 3


def test_nothing_is_overwritten(tmp_path):
    for name in ("a.py", "b.toml"):
        (tmp_path / name).write_text("mine")
    with pytest.raises(BadInput, match="exists"):
        write_starter(tmp_path / "a.py", ["merchants"])
    assert write_starter(tmp_path / "b.py", ["merchants"]) is None
    assert (tmp_path / "a.py").read_text() == (tmp_path / "b.toml").read_text() == "mine"


def test_mypy_passes_the_starter_and_catches_a_wrong_key(tmp_path):
    write_starter(tmp_path / "right.py", list(installed_games()))
    source = (tmp_path / "right.py").read_text()
    (tmp_path / "wrong.py").write_text(source.replace('["recipe"]', '["recipie"]').replace('["held"]', '["hold"]'))
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", tmp_path / "right.py", tmp_path / "wrong.py"]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=150).stdout
    assert 'has no key "recipie"' in said and 'has no key "hold"' in said
    assert "right.py" not in said


def test_a_bots_file_may_have_any_name_and_import_its_neighbours(tmp_path):
    names = ["a/ai.py", "b/ai.py", "c/net.py", "d/random.py", "e/colorsys.py", "夜 市/我的 bot.py"]
    for name in names:
        file = tmp_path / name
        file.parent.mkdir()
        (file.parent / "games.py").write_text(f"HOME = {name!r}", encoding="utf-8")
        file.write_text(
            "import colorsys, random, games\nfrom nightmarket import Bot\n"
            f"assert games.HOME == {name!r} and random.Random and colorsys.rgb_to_hsv\n"
            "class Mine(Bot):\n    def decide(self, view, legal):\n"
            "        open(__file__ + '.played', 'w').close()\n        return self.rng.choice(legal)\n",
            encoding="utf-8",
        )
    entrants = {f"bot{number}": f'bot = "{name}:Mine"' for number, name in enumerate(names)}
    rows = play(write_file(tmp_path, 'format = "swiss"\nrounds = 1\ndeals = 1\nmove_ms = 20000', **entrants))
    assert [(row.games, row.forfeits, row.illegal) for row in rows.values()] == [(3, 0, 0)] * 6
    assert all((tmp_path / f"{name}.played").exists() for name in names)
