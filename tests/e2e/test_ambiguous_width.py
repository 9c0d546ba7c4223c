"""The narrow look, in Chinese, in a terminal that draws East Asian Ambiguous characters two cells wide."""

import unicodedata
from pathlib import Path
from unittest.mock import patch

import pyte
import pytest

from tests.e2e.programs import NIGHTMARKET, SKIPPED

F2, DOWN, LEFT = "\x1bOQ", "\x1b[B", "\x1b[D"
RECORDS = Path(__file__).parents[1] / "records"
CHINESE = {"LANG": "zh_TW.UTF-8"}
usual_width = pyte.screens.wcwidth


def wide_width(character):
    width = usual_width(character)
    return 2 if width == 1 and unicodedata.east_asian_width(character) == "A" else width


def cells(output, width):
    screen = pyte.Screen(80, 24)
    with patch("pyte.screens.wcwidth", width):
        pyte.ByteStream(screen).feed(SKIPPED.sub(b"", output))
    return [[screen.buffer[y][x].data for x in range(80)] for y in range(24)]


def lines_up(player):
    return cells(player.output, wide_width) == cells(player.output, usual_width)


def visit(player, *steps):
    """Each step is some keys, and what they lead to."""
    for keys, shown in steps:
        player.type(keys)
        player.wait_for(shown)
        assert lines_up(player), player.text


@pytest.fixture
def narrow(terminal, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "settings.toml").write_text('symbols = "narrow"\n')
    return lambda *arguments: terminal([*NIGHTMARKET, *arguments], **CHINESE)


def test_the_menu_and_what_it_opens(narrow):
    visit(narrow(), ("", "無良商人"), (F2, "ASCII"), (F2, "開設牌局"), ("l", "嚮導"), ("\r", "教學 1/"))


@pytest.mark.parametrize("game", ["merchants", "pawnshop"])
def test_a_table(narrow, game):
    visit(narrow("play", game), ("", "q 離開"), ("?", "Esc"))


@pytest.mark.parametrize(
    ("name", "first", "later"), [("merchants-long", " 1/", " 8/"), ("pawnshop-5-seats-advanced", "第1/", "第2/")]
)
def test_a_replay(narrow, name, first, later):
    visit(narrow("replay", RECORDS / f"{name}.json"), ("", first), (DOWN * 7, later))


def test_a_visitor_chooses_it_and_names_and_chat_line_up(host_process, terminal):
    host = host_process("--bind", "127.0.0.1", "--no-announce")
    player = terminal(host.ssh_command("-o", "SetEnv=LANG=zh_TW.UTF-8"))
    friend = terminal([*NIGHTMARKET, "join", host.address, "--name", "“明”·é×…"])
    friend.wait_for("Play now")
    friend.type("/好——★…\r")
    player.wait_for("好——★…")
    assert not lines_up(player)
    player.type(F2)
    player.wait_for("ASCII")
    player.type(DOWN * 3 + LEFT)
    player.wait_for(r"\A[^╭╮╰╯│─]*\Z")
    visit(player, (F2, r'"明"∙ex⋯：好--\*⋯'), ("n", "開桌"), ("3\r", "--connect"))
