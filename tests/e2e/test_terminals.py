"""What really reaches a terminal, here and through `ssh`."""

import os
import re
import signal
import sys
import termios
from pathlib import Path

import pytest

from tests.e2e.programs import NIGHTMARKET, WAIT, all_ended, family_of, play_until, stored_answers

F2, DOWN, RIGHT, LEFT = "\x1bOQ", "\x1b[B", "\x1b[C", "\x1b[D"
MOUSE_ON, MOUSE_OFF = b"\x1b[?1000h\x1b[?1003h", b"\x1b[?1000l\x1b[?1003l"
RECORD = Path(__file__).parents[1] / "records" / "merchants-long.json"
IGNORING_SIGHUP = ["sh", "-c", 'trap "" HUP; exec "$@"', "sh"]


def kinds_of_colour(output):
    kinds = set()
    for codes in re.findall(rb"\x1b\[([\d;]*)m", output):
        for code in re.findall(rb"[34]8;5;\d+|[34]8;2;\d+;\d+;\d+|\d+", codes):
            if b";" in code:
                kinds.add("256" if code[3:4] == b"5" else "true")
            elif int(code) >= 30:
                kinds.add("16")
    return kinds


def wait_for_bytes(player, wanted):
    while wanted not in player.output:
        assert player.read(40), player.text


def test_an_old_terminal_gets_no_colour_no_mouse_and_only_ascii(terminal, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "settings.toml").write_text("mouse = false\nwelcomed = true\n")
    player = terminal(NIGHTMARKET, TERM="vt100", LANG="en_US.ISO-8859-1", PYTHONIOENCODING="latin-1")
    player.wait_for("Host a match")
    os.write(player.pty, b"\xff\xe9")  # no UTF-8, and the key that follows still counts
    player.type(F2)
    player.wait_for("Colours")
    player.type("\x03")
    assert player.wait_for_exit() == 0
    assert player.output.isascii()
    assert not kinds_of_colour(player.output)
    assert b"\x1b[1;7m" in player.output
    assert not re.search(rb"\?100[03]h", player.output)


def test_a_visitor_has_their_own_terminals_look_and_changes_it_live(host_process, terminal):
    host = host_process("--no-announce")
    player = terminal(host.ssh_command("-o", "SetEnv=LANG=de_DE.ISO-8859-1"), TERM="xterm")
    player.wait_for("Welcome to Night Market")
    player.type(F2)
    player.wait_for("Colours")
    assert player.output.isascii()
    assert kinds_of_colour(player.output) == {"16"}
    assert MOUSE_ON in player.output
    player.type(DOWN * 2 + RIGHT)
    wait_for_bytes(player, b"38;2;")
    player.type(RIGHT)
    wait_for_bytes(player, b"38;5;")
    player.type(DOWN + RIGHT)
    player.wait_for("╭")
    player.output = b""
    player.type(DOWN + RIGHT)
    wait_for_bytes(player, MOUSE_OFF)
    player.type(LEFT)
    wait_for_bytes(player, MOUSE_ON)
    assert kinds_of_colour(player.output) <= {"256"}


@pytest.fixture
def opened(terminal, host_process):
    """The interface at one of its screens."""

    def open_at(screen, wrapper=()):
        arguments, shown = {
            "menu": lambda: ([], "Host a match"),
            "table": lambda: (["play", "merchants"], "q Leave"),
            "lobby": lambda: (["join", host_process("--bind", "127.0.0.1", "--no-announce").address], "Play now"),
            "replay": lambda: (["replay", RECORD], "Seen by"),
        }[screen]()
        player = terminal([*wrapper, *NIGHTMARKET, *arguments])
        player.wait_for(shown)
        return player

    return open_at


@pytest.mark.parametrize(("screen", "name"), [("menu", "SIGQUIT"), ("lobby", "SIGHUP"), ("replay", "SIGTERM")])
def test_a_signal_restores_the_terminal(opened, screen, name):
    player = opened(screen)
    player.process.send_signal(signal.Signals[name])
    assert player.wait_for_exit() == 128 + signal.Signals[name]
    assert player.is_restored()


@pytest.mark.parametrize("ending", ["SIGTERM", "closed"])
def test_a_solo_game_outlasts_its_interface(opened, tmp_path, ending):
    player = opened("table", IGNORING_SIGHUP)
    (database,) = (tmp_path / "data").rglob("*.db")
    play_until(lambda: len(stored_answers(database)) > 3, player)
    answers, family = stored_answers(database), family_of(player.process)
    if ending == "closed":
        player.hang_up()
        assert player.process.wait(WAIT) == 0
    else:
        player.process.terminate()
        assert player.wait_for_exit() == 128 + signal.SIGTERM
        assert player.is_restored()
    assert all_ended(family)
    assert stored_answers(database)[: len(answers)] == answers
    opened("menu").wait_for("Resume your game")


@pytest.mark.parametrize("screen", ["menu", "lobby", "replay"])
def test_with_sighup_ignored_the_interface_ends_only_with_its_terminal(opened, screen):
    player = opened(screen, IGNORING_SIGHUP)
    player.process.send_signal(signal.SIGHUP)
    player.type(F2)
    player.wait_for("Colours")
    player.hang_up()
    assert player.process.wait(WAIT) == 0


def test_a_signal_ends_an_interface_whose_terminal_takes_no_output(terminal):
    hurried = (
        "import runpy, nightmarket.tui.apps.launch as launch; launch.EXIT_SECONDS = 0.5; "
        "runpy.run_module('nightmarket', run_name='__main__')"
    )
    player = terminal([sys.executable, "-c", hurried])
    player.wait_for("Host a match")
    theirs = os.open(f"/proc/{player.process.pid}/fd/0", os.O_NOCTTY)
    termios.tcflow(theirs, termios.TCOOFF)
    os.close(theirs)
    player.process.terminate()
    assert player.process.wait(WAIT) == 128 + signal.SIGTERM


def test_a_visitor_whose_interface_is_ended_gets_their_terminal_back(host_process, terminal):
    host = host_process("--bind", "127.0.0.1", "--no-announce")
    player = terminal(host.ssh_command())
    player.wait_for("Play now")
    (interface,) = [each for each in family_of(host.process) if "fork_server" in " ".join(each.parent().cmdline())]
    interface.terminate()
    player.wait_for_exit()
    assert player.is_restored()


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


@pytest.fixture(params=["ssh", "join"])
def in_lobby(request, terminal, host_process):
    host = host_process("--bind", "127.0.0.1", "--no-announce")
    player = terminal(host.ssh_command() if request.param == "ssh" else [*NIGHTMARKET, "join", host.address])
    player.wait_for("Play now")
    player.friend = lambda: terminal([*NIGHTMARKET, "join", host.address, "--name", "bo"])
    return player


def test_a_paste_at_a_table_is_text_and_never_keys(in_lobby):
    player, friend = in_lobby, in_lobby.friend()
    player.type("n")
    player.wait_for("Open the table")
    player.type("3\r")
    friend.wait_for("1 open")
    friend.type("j")
    player.wait_for(r"\bbo\b")
    player.type("s")
    player.wait_for("Goal")
    player.type(pasted("quickly") + pasted("\x1b[31m" + "quickly " * 5000) + "/")
    player.wait_for("Say:")
    player.type(pasted("come\rquickly"))
    player.wait_for("Say: come quickly ")
    player.type("\x1b[200~, please")
    player.wait_for("Say: come quickly, please")
    player.type("\r")
    friend.wait_for("come quickly, please")


def test_a_paste_in_the_lobby_goes_only_into_a_field(in_lobby):
    player = in_lobby
    player.type(pasted("quickly") + "c")
    player.wait_for("Esc")
    player.type(pasted("\r\x1b[1mQQQ-777\x1b[0m\r"))
    player.wait_for(" QQQ-777 ")


@pytest.mark.parametrize("screen", ["menu", "replay"])
def test_a_paste_with_colour_codes_presses_nothing(opened, screen):
    player = opened(screen)
    player.type(pasted("\x1b[31m" + "q" * 40) + F2)
    player.wait_for("Colours")
    player.type("\x1b[B")
    player.wait_for("The market by night")


def test_an_input_method_caps_lock_and_the_consoles_f2(in_lobby):
    player = in_lobby
    player.type("/")
    player.wait_for("Say:")
    player.type("\x1b[57358;65u\x1b[32;;20170:22825:26202:19978:20358u\x1b[57441;2u!")
    player.wait_for("Say: 今天晚上來!")
    player.type("\x1b[[B")
    player.wait_for("Colours")
    assert not re.search(rb"\x1b\[>\d+u", player.output)
