"""Each starter, with its real tools. Nothing here is skipped: a missing tool is a failure."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from benchmarks.strength import measure
from nightmarket.ai.bots.registry import find_bot_folder, load_bot
from nightmarket.ai.bots.starters.languages import LANGUAGES, PYTHON
from nightmarket.ai.programs.build import Build
from nightmarket.games.catalogue import make_setup
from nightmarket.net.protocol.framing import FRAMINGS
from nightmarket.tournaments.storage.notes import read_notes
from nightmarket.tournaments.storage.store import open_to_read
from tests.docs.manual import tokens
from tests.installing import ROOT, copy_source, run
from tests.tournaments.helpers import COMMAND, cli, write_file

pytestmark = pytest.mark.timeout(600)
PROGRAMS = [language for language in LANGUAGES if language is not PYTHON]
AWKWARD = '夜市 🀄 é "a" \\ \n\t\x01 \\u0041'
# Each takes the place of the note "exploring", prints as a beginner would, and notes the ask's `echo`.
ECHOES = {
    "js": '(console.log("夜"), arguments[0].echo)',
    "java": 'System.out.printf("夜") == null ? "" : ask.get("echo").text()',
    "cpp": '(std::cout << "夜", std::printf("市"), ask["echo"].text())',
}


def each(languages):
    return pytest.mark.parametrize("language", languages, ids=lambda language: language.name)


@pytest.fixture
def folder(language, tmp_path):
    run(*COMMAND, "bot", "new", tmp_path / "夜市 bot", "--lang", language.name)
    return tmp_path / "夜市 bot"


def edit(file, old, new):
    source = file.read_text("utf-8")
    assert old in source
    file.write_text(source.replace(old, new), "utf-8")


@each(LANGUAGES)
def test_it_passes_the_check_in_every_game_and_beats_random(liars_dice, folder):
    files = sorted(folder.iterdir())
    printed = run(*COMMAND, "bot", "check", folder, "--move-ms", "20000")
    assert all(f"ok    {game}: the same seeds" in printed for game in ("merchants", "pawnshop", liars_dice))
    for game in ("merchants", "pawnshop"):
        strength = measure(make_setup(game, 3), load_bot(str(folder)), load_bot("random"), 90)
        assert strength.wins - strength.margin > 1 / 3
    assert [file for file in sorted(folder.iterdir()) if file.name != "__pycache__"] == files


@each(LANGUAGES)
def test_a_tournament_gives_it_a_setting_keeps_its_notes_and_refuses_an_edit(language, folder, tmp_path):
    entrants = {"plain": f'bot = "{folder.name}"', "wild": f'bot = "{folder.name}:explore=1"'}
    words = ["tournament", "run", write_file(tmp_path, "deals = 2\nmove_ms = 20000", **entrants)]
    words += ["--db", tmp_path / "cup.db", "--workers", "2", "--json"]
    rows = json.loads(run(*COMMAND, *words))["standings"]
    assert [(row["games"], row["forfeits"], row["illegal"]) for row in rows] == [(6, 0, 0)] * 2
    notes = {}
    with open_to_read(tmp_path / "cup.db") as store:
        for game in store.games():
            for seat, result in enumerate(game.seats):
                notes.setdefault(result.entrant, set()).update(note.text for note in read_notes(result, seat)[0])
    assert notes[1] == {"exploring"} and notes[0] and "exploring" not in notes[0]
    run(*COMMAND, *words)
    edit(folder / language.strategy, "exploring", "wandering")
    assert f"{language.strategy}, a file of plain, has changed" in cli(*words).stderr


@each(PROGRAMS)
def test_an_edit_is_played_and_text_survives_the_c_locale(language, folder, monkeypatch):
    folder = folder.rename(folder.with_name("bot"))
    home = find_bot_folder(str(folder))
    Build(folder, home.build).ready(home.command)
    edit(folder / language.strategy, '"exploring"', ECHOES[language.name])
    monkeypatch.setenv("LC_ALL", "C")
    which = {"table": AWKWARD, "ask": 2**31 - 1}
    frames = [
        {"type": "start", "seed": 2**31 - 1, "settings": {"explore": 1, "other": [{}, [], None, True, -1e-7]}},
        {"type": "something new"},
        {"type": "ask", **which, "game": "other", "view": {}, "legal": [AWKWARD], "echo": AWKWARD},
        {"type": "ping", "id": AWKWARD},
        {"type": "done"},
    ]
    command, lines = Build(folder, home.build).ready(home.command), b"".join(map(FRAMINGS["json"].encode, frames))
    done = subprocess.run(command, input=lines, capture_output=True, cwd=folder, timeout=120, check=True)
    _, move, pong = map(json.loads, done.stdout.splitlines())
    assert move == {"type": "move", **which, "move": AWKWARD, "note": AWKWARD}
    assert pong == {"type": "pong", "id": AWKWARD}
    assert "夜" in done.stderr.decode()


@each(PROGRAMS)
def test_a_syntax_error_is_shown_with_its_line(language, folder, tmp_path):
    file = folder / language.strategy
    line = file.read_text("utf-8").partition('"exploring"')[0].count("\n") + 1
    edit(file, '"exploring"', '"exploring" oops')
    for words, status in ((["bot", "check", folder], 1), (["tournament", "run", f"{folder}.toml"], 2)):
        done = cli(*words)
        assert done.returncode == status and f"{language.strategy}:{line}" in done.stdout + done.stderr, done


def test_the_wheel_has_every_starter(tmp_path, monkeypatch):
    monkeypatch.setenv("NIGHTMARKET_COMPILE", "0")
    (tmp_path / "source").mkdir()
    source = copy_source(tmp_path / "source")
    shutil.rmtree(source / ".git")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
    wanted = {f"nightmarket/{name}" for name in run("git", "ls-files", "ai/bots/starters", cwd=ROOT).splitlines()}
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert "nightmarket/ai/bots/starters/cpp/json.hpp" in wanted and wanted <= set(wheel.namelist())


def test_the_guide_runs_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = {token.info: token.content for token in tokens("docs/bots/other-languages.md") if token.type == "fence"}
    for line in blocks.pop("sh").splitlines():
        run(*COMMAND, *line.split()[1:])
        Path("js_bot.toml").write_text(Path("js_bot.toml").read_text().replace("deals = 50", "deals = 1"))
    assert blocks.pop("toml") in (ROOT / "ai/bots/starters/cpp/bot.toml").read_text()
    Path("plain").mkdir()
    Path("plain/bot.py").write_text(blocks.pop("python"))
    Path("plain/bot.toml").write_text('command = ["{python}", "-I", "-S", "bot.py"]\nframes = "json"')
    run(*COMMAND, "bot", "check", "plain", "--game", "merchants")
    assert not blocks
