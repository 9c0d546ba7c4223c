import subprocess
import sys
from importlib.metadata import version

import pytest

import nightmarket
from nightmarket.ai.bots.registry import BUILTINS, is_builtin, load_bot
from nightmarket.games.catalogue import installed_games
from nightmarket.games.errors import BadInput

FIRST = "from nightmarket import Bot\nclass First(Bot):\n    def decide(self, view, legal):\n        return legal[0]\n"


@pytest.fixture(autouse=True)
def own_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())


@pytest.mark.parametrize("name", BUILTINS)
@pytest.mark.parametrize("game", installed_games())
def test_every_builtin_makes_a_new_bot_for_every_game(name, game):
    factory = load_bot(name)
    assert isinstance(factory(game), nightmarket.Bot)
    assert factory(game) is not factory(game)


def test_settings_reach_the_bot_however_they_are_typed():
    assert load_bot(" Steady: Bluff = 0.5, ")("merchants").bluff == 0.5
    assert is_builtin("steady:bluff=0.5") and not is_builtin("steady.py:Steady")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("stedy", "no bot 'stedy'; choose from random, steady"),
        ("", "no bot ''"),
        ("random:x=1", "it takes none"),
        ("steady:x=1", "choose from: bluff"),
        ("steady:bluff", "'bluff' is not a setting; write key=value"),
        ("steady:bluff=nan", "from 0 to 1"),
        ("steady:bluff=0,bluff=1", "twice"),
        ("missing.py:Bot", "missing.py: cannot read it"),
    ],
)
def test_a_wrong_spec_says_what_to_write(spec, message, tmp_path):
    with pytest.raises(BadInput, match=message):
        load_bot(spec, tmp_path)


@pytest.mark.parametrize(
    ("source", "spec", "message"),
    [
        (FIRST + "class Other(First): pass", "mine.py", "name the class too; write mine.py:First or mine.py:Other"),
        (FIRST, "mine.py:first", "no class 'first'; write mine.py:First"),
        ("class First: pass", "mine.py:First", "extends nightmarket.Bot"),
        (FIRST.replace("decide", "choose"), "mine.py:First", "needs a decide"),
        (FIRST + "    def __init__(self, depth): pass\n", "mine.py:First", "missing.*depth.*give it as a setting"),
        (FIRST + "def (", "mine.py:First", "mine.py, line 5: SyntaxError"),
        ("import json\njson.loads('')", "mine.py:First", "mine.py, line 2: JSONDecodeError"),
        ("\nimport broken_helper", "mine.py:First", "broken_helper.py, line 3: ZeroDivisionError"),
        ("raise SystemExit(0)", "mine.py:First", "mine.py, line 1: SystemExit"),
    ],
)
def test_a_mistake_in_a_file_is_placed(source, spec, message, tmp_path):
    (tmp_path / "mine.py").write_text(source)
    (tmp_path / "broken_helper.py").write_text("\n\n1 / 0")
    with pytest.raises(BadInput, match=message):
        load_bot(spec, tmp_path)


def test_two_files_of_one_name_stay_apart_and_may_be_saved_on_windows(tmp_path):
    for folder, index in (("a b", "0"), ("c", "-1")):
        (tmp_path / folder).mkdir()
        source = FIRST.replace("[0]", f"[{index}]").replace("\n", "\r\n")
        (tmp_path / folder / "bot.py").write_bytes(source.encode("utf-8-sig"))
    factories = [load_bot(f"{folder}/bot.py:First", tmp_path) for folder in ("a b", "c")]
    assert [factory("merchants").decide({}, ["x", "y"]) for factory in factories] == ["x", "y"]


def test_the_package_exports_its_api_and_imports_nothing_else():
    assert nightmarket.__version__ == version("nightmarket")
    assert all(getattr(nightmarket, name) for name in nightmarket.__all__)
    script = "import sys, nightmarket; print([name for name in sys.modules if name.startswith('nightmarket.')])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=60) == "[]\n"
