"""What really reaches a terminal, here and through `ssh`."""

import os
import re

from tests.e2e.programs import NIGHTMARKET

F2, DOWN, RIGHT, LEFT = "\x1bOQ", "\x1b[B", "\x1b[C", "\x1b[D"
MOUSE_ON, MOUSE_OFF = b"\x1b[?1000h\x1b[?1003h", b"\x1b[?1000l\x1b[?1003l"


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
