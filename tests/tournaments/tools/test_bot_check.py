import shlex
import sys
from functools import partial

import pytest

from nightmarket.games.catalogue import make_setup
from nightmarket.tournaments.config.definition import Entrant
from nightmarket.tournaments.tools import bot_check
from tests.tournaments.helpers import EXAMPLES, cli, write_bot

SOCKET_BOT = (EXAMPLES / "socket_bot.py").read_text()
NESTS = """import os, sys, msgpack
from nightmarket.net.protocol.frames import decode, encode, with_header
os.write(1, encode({"type": "hello", "protocol": 1}))
while (ask := decode(sys.stdin.buffer.read(int.from_bytes(sys.stdin.buffer.read(4)))))["type"] != "ask":
    pass
body = msgpack.packb({"type": "move", "table": ask["table"], "ask": ask["ask"], "KEY": "@@@"})
os.write(1, with_header(body.replace(b"\\xa3@@@", b"\\x91" * 1020 + b"\\x01")))
sys.stdin.buffer.read()
"""
DECIDE = "    for quiet in"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(bot_check, "GRACE_SECONDS", 0.5)


def failure(move_ms=10_000, **entrant):
    said = []
    assert (
        bot_check.check_bot(
            Entrant("bot", **entrant), [bot_check.setups_to_check(make_setup("merchants"))], move_ms, said.append
        )
        == []
    )
    assert "Fix: " in said[-1]
    return said[-1]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("def (", ["cannot be loaded.\n", "mine.py, line 9: SyntaxError"]),
        ("import json; json.loads('')", ["crashed at", "mine.py, line 9.", "JSONDecodeError", '"hand": [']),
        ("self.sample(view).apply('fold')", ["crashed at", "mine.py, line 9.", "IllegalMove: 'fold'"]),
        ("self.builtin('stedy')", ["crashed at", "mine.py, line 9.", "no built-in bot 'stedy'"]),
        ("Mine().rng", ["mine.py, line 9.", "Use it in `start` or later"]),
        ("sys.exit(3)", ["exited with status 3"]),
        ("return 'fold'", ["'fold' is not legal", 'legal = ["']),
        ("return", ["without `return`"]),
        ("import random; return random.choice(legal)", ["Not repeatable", "self.rng"]),
        ("if len(view['seats']) == 6 and 'ko' in view['variants']: 1 / 0", ["6 seats, guarantor, ko", "ZeroDivision"]),
    ],
)
def test_a_file_bots_failure_is_explained(body, words, tmp_path):
    write_bot(tmp_path, body)
    said = failure(bot="mine.py:Mine")
    assert all(word in said for word in words), said


@pytest.mark.parametrize(("seconds", "words"), [(0.02, "Too slow"), (60, "No move came")])
def test_slow_and_stuck_bots_are_told_apart(seconds, words, tmp_path, monkeypatch):
    monkeypatch.setattr(bot_check, "GRACE_SECONDS", 10 if seconds < 1 else 0.1)
    write_bot(tmp_path, f"time.sleep({seconds})")
    assert words in failure(10, bot="mine.py:Mine")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("", "before it said hello"),
        ("print('Starting up')", "'Starting up"),
        (SOCKET_BOT.replace(DECIDE, "    print('thinking', flush=True)\n" + DECIDE), "Standard output is for frames"),
        (SOCKET_BOT.replace('"ask": frame["ask"]', '"ask": 0'), "copy `table` and `ask`"),
    ],
    ids=["silent", "banner", "prints", "wrong ask"],
)
def test_a_commands_failure_is_explained(source, words, tmp_path):
    (tmp_path / "bot.py").write_text(source)
    assert words in failure(command=("{python}", "bot.py", "--stdio"))


@pytest.mark.parametrize(("key", "words"), [("move", "'<list>' is not legal"), ("table", "copy `table` and `ask`")])
def test_a_deeply_nested_value_is_explained(key, words, tmp_path):
    (tmp_path / "bot.py").write_text(NESTS.replace("KEY", key))
    assert words in failure(command=("{python}", "bot.py"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_a_bot_that_uses_too_much_memory_is_told_so(tmp_path, monkeypatch):
    monkeypatch.setattr(bot_check, "Tournament", partial(bot_check.Tournament, memory_mb=60))
    write_bot(tmp_path, "held = b'x' * (80 << 20); time.sleep(20)")
    said = failure(bot="mine.py:Mine")
    assert "over 60 MB" in said and "Fix: Use less memory" in said


def test_the_status_says_whether_it_passed(tmp_path):
    command = shlex.join([sys.executable, str(EXAMPLES / "socket_bot.py"), "--stdio"])
    assert cli("bot", "check", "--command", command, "--game", "merchants").returncode == 0
    write_bot(tmp_path, "print(view['hand'])")
    done = cli("bot", "check", "mine.py:Mine")
    assert done.returncode == 1 and "add --game merchants" in done.stdout
    assert cli("bot", "check", "stedy").returncode == 2
    assert "add .py to that name" in cli("bot", "check", "mine").stderr


def test_options_narrow_the_tables_and_every_seat_is_tried():
    def tables(setup, **options):
        return [(each.players, each.variants) for each in bot_check.setups_to_check(setup, **options)]

    chosen = make_setup("merchants", 5, ["ko"])
    assert tables(chosen, every_size=False, every_variant=False) == [(5, ("ko",))] * 5
    assert {players for players, _ in tables(make_setup("merchants", 3), every_size=False)} == {3}
    assert {variants for _, variants in tables(chosen, every_variant=False)} == {("ko",)}


def test_a_number_of_seats_that_no_game_has_is_refused():
    run = cli("bot", "check", "random", "--players", 99)
    assert run.returncode == 2 and "players, not 99" in run.stderr


def test_a_compiled_modules_line_is_not_the_authors():
    output = 'File "/home/ann/nightmarket/mine.py", line 15\nFile "build/tree/nightmarket/games/position.py", line 63'
    assert bot_check._own_line(output) == "/home/ann/nightmarket/mine.py, line 15"
