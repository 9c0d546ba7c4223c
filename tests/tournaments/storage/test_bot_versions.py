import json
import os
import signal
import subprocess

import pytest

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.bot_files import find_bot_files
from nightmarket.tournaments.config.definition import Entrant
from tests.tournaments.helpers import COMMAND, cli, play, stored, wait_until, write_bot, write_file


def write_tree(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


@pytest.mark.parametrize(
    ("entry", "own", "others"),
    [
        (
            {"bot": "mine.py:Mine"},
            {
                "mine.py": "\ufeffimport os, near\r\ndef late():\r\n    from kit.deep import pick\r\n",
                "near.py": "import importlib, mine\nimportlib.import_module('named')",
                "named.py": "not Python (",
                "kit/deep.py": "from . import sibling",
                "kit/sibling.py": "",
            },
            {"rival.py": "", "kit/unused.py": "", "bot.toml": "[[entrant]]"},
        ),
        (
            {"command": ("{python}", "-m", "team.bot", "--weights=w.bin")},
            {"team/__init__.py": "", "team/bot.py": "from team.util import pick", "team/util.py": "", "w.bin": ""},
            {"team/other.py": ""},
        ),
        (
            {"bot": "mine.py"},
            {
                "mine.py": "import paths, tactics",
                "paths.py": "import sys, pathlib\nsys.path.insert(0, str(pathlib.Path(__file__).parent / 'helpers'))",
                "helpers/tactics.py": "import odds",
                "helpers/odds.py": "",
            },
            {"helpers/unused.py": "", "other/tactics.py": ""},
        ),
        (
            {"command": ("node", "bot.js")},
            {"bot.js": "const u = require('./util'); import x from './lib/x.mjs'", "util.js": "", "lib/x.mjs": ""},
            {"other.js": ""},
        ),
        (
            {"command": ("./team/bot",)},
            {"team/bot": "", "team/bot.toml": "", "team/data/book.txt": ""},
            {"team/.git/x": "", "team/__pycache__/x.pyc": "", "team/cup.toml": "[[entrant]]", "rival.py": ""},
        ),
    ],
)
def test_a_bots_files(tmp_path, entry, own, others):
    write_tree(tmp_path, own | others)
    assert find_bot_files(tmp_path, Entrant("mine", **entry)) == {tmp_path / name for name in own}


def importing_bot(folder, settings="deals = 1"):
    write_tree(folder, {"near.py": "import far", "far.py": ""})
    return write_file(folder, f"{settings}\nmove_ms = 30000", mine=write_bot(folder, "import near"))


@pytest.mark.parametrize("edited", ["mine.py", "far.py"])
def test_a_named_database_refuses_an_edited_bot_until_the_edit_is_undone(tmp_path, edited):
    play(importing_bot(tmp_path))
    path, before = importing_bot(tmp_path, "deals = 2"), (tmp_path / edited).read_text()
    (tmp_path / edited).write_text(f"{before}\nimport extra")
    (tmp_path / "extra.py").touch()
    with pytest.raises(BadInput, match=f"{edited}, a file of mine, has changed"):
        play(path)
    assert len(stored(tmp_path / "cup.db")) == 3
    (tmp_path / edited).write_text(before)
    assert play(path)["mine"].games == 6


def test_the_default_database_starts_a_new_run_and_keeps_the_old(tmp_path):
    assert cli("tournament", "run", importing_bot(tmp_path, "deals = 2"), "--workers", 1).returncode == 0
    path = importing_bot(tmp_path)
    (tmp_path / "far.py").write_text("# better")
    run = cli("tournament", "run", path, "--workers", 1)
    assert run.returncode == 0 and "far.py, a file of mine, has changed, so this is a new run" in run.stderr
    assert json.loads(cli("tournament", "results", path, "--json").stdout)["games"] == 3
    assert "Nothing is left" in cli("tournament", "run", path).stderr
    kept = {database.name: len(stored(database)) for database in tmp_path.glob("data/tournaments/*.db")}
    assert kept == {"cup.db": 6, "cup.2.db": 3}


def test_an_edit_during_a_run_stops_it_before_another_game_is_stored(tmp_path):
    stored_at_edit = []

    def edit(progress):
        if progress.played and not stored_at_edit:
            stored_at_edit.append(progress.played)
            (tmp_path / "far.py").write_text("# better")

    with pytest.raises(BadInput, match=r"far\.py, a file of mine, has changed, so the run has stopped"):
        play(importing_bot(tmp_path, "deals = 100000"), on_progress=edit)
    assert [len(stored(tmp_path / "cup.db"))] == stored_at_edit


@pytest.mark.parametrize("is_killed", [False, True])
def test_what_a_bot_writes_as_it_plays_is_no_edit_but_its_other_data_is(tmp_path, is_killed):
    write_tree(tmp_path, {"bot.toml": 'bot = "mine.py:Mine"', "memory.txt": "", "weights.txt": "1"})
    hang = "\nif 'HANG' in os.environ and len(open('memory.txt').read()) > 400: open('hung', 'w'), time.sleep(600)"
    mine = write_bot(tmp_path, "open('memory.txt', 'a').write('.'), open(f'{os.getpid()}.log', 'w')" + hang)
    home = tmp_path / "contest"
    home.mkdir()
    mine = mine.replace("mine.py", "../mine.py")
    (tmp_path / "mine.py").write_text(f"import os\nos.chdir({str(tmp_path)!r})\n" + (tmp_path / "mine.py").read_text())
    path, database = write_file(home, "deals = 30\nmove_ms = 600000", mine=mine), home / "cup.db"
    if is_killed:
        command = [*COMMAND, "tournament", "run", path, "--db", database, "--workers", "1"]
        with subprocess.Popen(command, env=os.environ | {"HANG": ""}) as runner:
            try:
                wait_until(lambda: (tmp_path / "hung").exists() and stored(database), 60)
            finally:
                runner.send_signal(signal.SIGKILL)
    else:
        play(path)
    assert play(path)["mine"].games == 90
    (tmp_path / "memory.txt").write_text("")
    play(path)
    (tmp_path / "weights.txt").write_text("2")
    with pytest.raises(BadInput, match=r"weights\.txt"):
        play(path)


def test_a_file_that_an_older_release_overlooked_is_no_edit(tmp_path, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr("nightmarket.tournaments.config.bot_files._imported", lambda *_: ())
        play(importing_bot(tmp_path))
    path = tmp_path / "cup.toml"
    path.write_text(path.read_text().replace("deals = 1", "deals = 2"))
    assert play(path)["mine"].games == 6


def building_bot(folder, settings):
    """A folder that builds a different program whenever it starts, and writes a module as it plays."""
    (folder / "team").mkdir(exist_ok=True)
    write_bot(folder / "team", "open('learnt.py', 'a').write('#')")
    build = "echo $$ > built.so; exec $0 -m nightmarket.ai.stdio mine.py"
    files = {"bot.toml": f'command = ["sh", "-c", "{build}", "{{python}}"]', "bot.cpp": "", "weights.txt": "1"}
    write_tree(folder / "team", files | {"built.so": "stale"})
    return write_file(folder, f"{settings}\nmove_ms = 60000", mine='bot = "team"')


def test_what_a_folder_builds_or_writes_is_no_edit_but_a_lost_file_is(tmp_path):
    path = building_bot(tmp_path, "deals = 1")
    play(path)
    path.write_text(path.read_text().replace("deals = 1", "deals = 2"))
    assert play(path)["mine"].games == 6
    (tmp_path / "team/weights.txt").unlink()
    with pytest.raises(BadInput, match=r"team/weights\.txt, a file of mine"):
        play(path)


def test_an_edit_to_a_compiled_languages_source_stops_the_run(tmp_path):
    def edit(progress):
        if progress.played:
            (tmp_path / "team/bot.cpp").write_text("// better")

    with pytest.raises(BadInput, match=r"bot\.cpp, a file of mine, has changed, so the run has stopped"):
        play(building_bot(tmp_path, "deals = 100000"), on_progress=edit)


def test_a_file_that_a_setting_names_is_the_bots(tmp_path):
    write_tree(tmp_path, {"mine.py": "", "net.npz": ""})
    found = find_bot_files(tmp_path, Entrant("mine", bot="mine.py:weights=net.npz,depth=2,folder=."))
    assert {file.name for file in found} == {"mine.py", "net.npz"}
