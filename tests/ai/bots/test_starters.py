"""The quick checks of `bot new --lang`. `make test-starters` compiles and plays each starter."""

import shutil

import pytest

from nightmarket.ai.bots.starters.languages import LANGUAGES, find_language
from nightmarket.ai.bots.starters.writing import write_starter_folder
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.bot_files import find_bot_files, is_code
from nightmarket.tournaments.config.file import read_tournament
from tests.tournaments.helpers import cli

JS = find_language(" JavaScript")


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.name)
@pytest.mark.parametrize("name", ["my bot", "steady", "v1.2", "."])
def test_the_tournament_names_the_folder_and_would_notice_an_edit(language, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path.relative_to(tmp_path) / name
    mine = read_tournament(write_starter_folder(folder, language, ["pawnshop"])).entrants[0]
    code = set(filter(is_code, find_bot_files(tmp_path, mine)))
    assert {tmp_path / name / language.strategy, *(tmp_path / name).glob("*.hpp")} <= code


def test_nothing_is_written_into_another_bot(tmp_path):
    (tmp_path / "bot.toml").write_text("mine")
    with pytest.raises(BadInput, match=r"bot\.toml exists"):
        write_starter_folder(tmp_path, JS, ["merchants"])
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_mistakes_are_explained(tmp_path):
    with pytest.raises(BadInput, match="choose from: python, js, java, cpp"):
        find_language("rust")
    for name in ("bot.js", "a:b"):
        with pytest.raises(BadInput, match="folder's name"):
            write_starter_folder(tmp_path / name, JS, ["merchants"])


def test_a_missing_tool_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    for words, status in ((["new", tmp_path / "b", "--lang", "js"], 0), (["check", tmp_path / "b"], 1)):
        done = cli("bot", *words)
        assert done.returncode == status and "not on PATH; install Node.js" in done.stdout, done


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed; `make test-starters` needs it")
def test_the_javascript_starter_passes_the_check(tmp_path):
    write_starter_folder(tmp_path / "b", JS, ["pawnshop"])
    done = cli("bot", "check", tmp_path / "b", "--game", "pawnshop", "--players", "2", "--move-ms", "20000")
    assert done.stdout.endswith("Passed.\n"), done
