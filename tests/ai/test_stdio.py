"""Bots as child processes that speak frames."""

import subprocess
import sys
from pathlib import Path

import pytest

from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.net.protocol.frames import HEADER_BYTES, body_length, decode, encode
from nightmarket.net.protocol.game_frames import SeatFeed

EXAMPLES = Path(__file__).parents[2] / "examples"
SERVER = ["-P", "-m", "nightmarket.ai.stdio"]
DONE = {"type": "done", "tournament": "t"}


def run(arguments, frames):
    """The exit status, the frames sent and the standard error of a bot that is given `frames`."""
    data = b"".join(map(encode, frames))
    ended = subprocess.run([sys.executable, *arguments], input=data, capture_output=True, timeout=60)
    sent, rest = [], ended.stdout
    while rest:
        end = HEADER_BYTES + body_length(rest[:HEADER_BYTES])
        sent.append(decode(rest[HEADER_BYTES:end]))
        rest = rest[end:]
    return ended.returncode, sent, ended.stderr.decode()


def game(table="1"):
    feed = SeatFeed(Match(make_setup("merchants"), SeededChance(1)), table, 0)
    return [feed.start(list("abcd"), 5), feed.ask(7, 250), feed.result([1, 2, 3, 4])]


def write_bot(path, body):
    path.write_text(
        f"from nightmarket import Bot\nclass Mine(Bot):\n    def decide(self, view, legal):\n        {body}"
    )
    return [*SERVER, f"{path}:Mine"]


@pytest.mark.parametrize(
    "arguments",
    [[*SERVER, "steady"], [*SERVER, f"{EXAMPLES}/my_bot.py:Trusting"], [f"{EXAMPLES}/socket_bot.py", "--stdio"]],
    ids=["built-in", "file", "socket_bot"],
)
def test_a_bot_says_hello_plays_game_after_game_and_stops_at_done(arguments):
    frames = [{"type": "welcome"}, {"type": "unheard_of"}, *game("1"), *game("2"), DONE, *game("3")]
    status, (hello, first, second), errors = run(arguments, frames)
    assert (status, errors, hello["type"], hello["protocol"]) == (0, "", "hello", 1)
    assert first["move"] in game()[1]["legal"]
    assert second == {"type": "move", "table": "2", "ask": 7, "move": first["move"]}


@pytest.mark.parametrize("name", ["ai.py", "net.py", "random.py"])
def test_a_file_of_any_name_imports_its_neighbours_and_prints_freely(name, tmp_path):
    (tmp_path / "games.py").write_text("import os\nprint('loading')\ndef say(): os.write(1, b'raw')")
    arguments = write_bot(tmp_path / name, "print(self.ms); games.say(); return legal[-1]\nimport games")
    status, (_, move), errors = run(arguments, game())
    assert (status, move["move"], errors) == (0, game()[1]["legal"][-1], "loading\n250\nraw")


@pytest.mark.parametrize(
    ("body", "words"),
    [("view['nope']", "KeyError: 'nope'"), ("self.sample(view).apply('nope')", "IllegalMove: 'nope'")],
)
def test_an_exception_ends_the_process_with_a_traceback_that_starts_in_the_bot(body, words, tmp_path):
    status, sent, errors = run(write_bot(tmp_path / "mine.py", body), game())
    assert (status, len(sent)) == (1, 1)
    assert 'mine.py", line 4' in errors.splitlines()[1] and words in errors


def test_an_answer_that_is_no_string_still_makes_a_frame(tmp_path):
    assert run(write_bot(tmp_path / "mine.py", "return {1}"), game())[1][1]["move"] == "{1}"


def test_a_bot_that_does_not_load_never_says_hello(tmp_path):
    status, sent, errors = run(write_bot(tmp_path / "mine.py", "return ("), [])
    assert (status, sent) == (2, [])
    assert "mine.py, line 4" in errors and "Traceback" not in errors
