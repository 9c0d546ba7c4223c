"""Reading a `BOT`: its settings, its folder, and a command behind the `Bot` interface."""

import gc
import sys
from pathlib import Path

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightmarket.ai.bots.bot import BotDriver
from nightmarket.ai.bots.bot_spec import BotSpec, parse_bot
from nightmarket.ai.bots.registry import find_bot_folder, load_bot
from nightmarket.games.errors import BadInput

TYPED = """\
from enum import Enum
from pathlib import Path
from typing import Literal, Optional
from nightmarket import Bot

Mood = Enum("Mood", "CALM WILD")

class Helper(Bot):
    def __init__(self, inherited: int = 0):
        self.inherited = inherited

class Mine(Helper):
    def __init__(self, n: int = 1, x: float = 1, on: bool = True, word: str = "", most: Optional[int] = 3,
                 style: Literal["bold", 2] = "bold", mood: Mood = Mood.CALM, file: Path | None = None,
                 plain=0.5, free=None, unknown: "OnlyForTypeCheckers" = 1, **rest):
        super().__init__(**rest)
        vars(self).update(locals())

    def decide(self, view, legal):
        return legal[0]
"""
START = {"game": "merchants", "seat": 0, "seed": 1, "table": "t"}
ASK = {"view": {}, "legal": ["pass"], "events": []}
ECHO = """\
import json, os, sys
print('{"type": "hello", "protocol": 1}', flush=True)
for frame in map(json.loads, sys.stdin):
    if frame["type"] == "ask":
        print(json.dumps(frame | {"type": "move", "move": str(os.getpid()), "note": "why"}), flush=True)
"""


@pytest.fixture(autouse=True)
def own_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        ("steady:bluff=0.5", BotSpec("steady", "", {"bluff": "0.5"})),
        (
            " a:b/my bot.PY : Mine : x = 1 , y=c:/d=e.py, ",
            BotSpec("a:b/my bot.PY", "Mine", {"x": "1", "y": "c:/d=e.py"}),
        ),
        ("bot.py:x=1", BotSpec("bot.py", "", {"x": "1"})),
        (r"C:\bots\bot.py:Mine", BotSpec(r"C:\bots\bot.py", "Mine")),
        ("runs/lr=3/team:net=a.py", BotSpec("runs/lr=3/team", "", {"net": "a.py"})),
    ],
)
def test_a_bot_is_read_and_written_back(text, spec):
    assert parse_bot(text) == spec == parse_bot(str(spec))


@given(st.text("ab.py:/=, ", max_size=16), st.floats(allow_nan=False) | st.integers() | st.booleans())
def test_a_setting_can_be_added_to_any_bot(text, value):
    try:
        spec = parse_bot(f"b{text}")
    except BadInput:
        return
    assert parse_bot(str(spec.with_settings({"a": value}))).settings == {**spec.settings, "a": str(value).lower()}


@pytest.mark.parametrize("header", ["", "from __future__ import annotations\n"])
def test_settings_are_converted_by_their_annotations(header, tmp_path):
    (tmp_path / "typed.py").write_text(header + TYPED)
    written = "N=2,x=3,on=False,word=007,most=None,style=2,mood=wild,file=a/b,plain=1,free=1.5,unknown=4,inherited=5"
    bot = load_bot(f"typed.py:{written}", tmp_path)("merchants")
    values = [getattr(bot, entry.partition("=")[0].lower()) for entry in written.split(",")]
    wanted = [2, 3.0, False, "007", None, 2, type(bot.mood).WILD, Path("a/b"), 1.0, 1.5, 4, 5]
    assert list(map(repr, values)) == list(map(repr, wanted))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("n=1.5", r"n must be a whole number, not '1.5'; its settings are: n \(a whole number\), x"),
        ("x=nan", "x must be a number"),
        ("on=maybe", "true or false"),
        ("most=many", "a whole number or none"),
        ("style=shy", "bold or 2"),
        ("n=1,N=2", "twice"),
        ("x=0,5", "'5' is not a setting"),
        ("greed=1", "no setting 'greed'; its settings are: n"),
    ],
)
def test_a_wrong_setting_lists_the_right_ones(settings, message, tmp_path):
    (tmp_path / "typed.py").write_text(TYPED)
    with pytest.raises(BadInput, match=message):
        load_bot(f"typed.py:Mine:{settings}", tmp_path)


def test_a_commands_settings_keep_numbers_as_numbers(tmp_path):
    (tmp_path / "bot.toml").write_bytes(' Command = ["x"]\r\n\r\nframes = "JSON"\r\nformat = 1'.encode("utf-8-sig"))
    home = find_bot_folder(f"{tmp_path}:a=2,b=-.5,c=1e-3,d=true,e=007,f=nan,g=")
    assert repr(list(home.settings.values())) == "[2, -0.5, 0.001, True, '007', 'nan', '']"
    assert (home.command, home.frames) == (("x",), "json")


def test_a_folders_python_bot_may_read_its_settings_from_start(tmp_path):
    (tmp_path / "bot.toml").write_text('bot = "reader.py:a=1,b=1"')
    (tmp_path / "reader.py").write_text(
        "from nightmarket import Bot\nclass Reader(Bot):\n    def decide(self, view, legal): pass\n"
        "    def start(self, info): self.info = info"
    )
    assert BotDriver(load_bot(f"{tmp_path}:b=2"), START).bot.info["settings"] == {"a": 1, "b": 2}


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        (None, "has no bot.toml"),
        ("", "needs exactly one of"),
        ('comand = ["x"]', "did you mean command"),
        ('command = "node bot.js"', "must list a program"),
        ('bot = "gone.py"', "there is no file 'gone.py'"),
        ('bot = "."', "must be a Python file"),
        ('command = ["x"]\nformat = 2', "upgrade"),
        ("[[entrant]]", "a tournament's file"),
        ('command = ["./gone"]', "cannot run './gone'"),
        ('command = ["false"]', "exited with status 1"),
        ('command = ["echo", "hello there"]', "sent 'hello there.*not a frame"),
    ],
)
def test_a_wrong_folder_says_why(manifest, message, tmp_path):
    if manifest is not None:
        (tmp_path / "bot.toml").write_text(manifest)
    with pytest.raises(BadInput, match=message):
        load_bot(str(tmp_path))


def test_a_command_has_a_process_for_each_game_in_play_and_leaves_none(tmp_path):
    (tmp_path / "echo.py").write_text(ECHO)
    (tmp_path / "bot.toml").write_text('command = ["{python}", "-S", "echo.py"]\nframes = "json"')
    factory = load_bot(str(tmp_path))
    drivers = [BotDriver(factory, START) for _ in range(2)]
    processes = [driver.answer(ASK) for driver in drivers]
    assert len(set(processes)) == 2 and drivers[0].take_notes() == ["why"]
    drivers[0].finish({"events": []})
    assert BotDriver(factory, START).answer(ASK) == processes[0]
    del factory, drivers
    gc.collect()
    assert not any(psutil.pid_exists(int(process)) for process in processes)
