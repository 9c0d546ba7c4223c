import asyncio
import os
import pty
import re
import signal
import socket
import subprocess
import sys
import termios
from contextlib import suppress
from pathlib import Path

import pyte
import pytest

from nightmarket.net.admission.control import Peer
from nightmarket.net.protocol.connection import Connection
from tests.net.clients import until
from tests.tui.games.test_general import WITH_PARTS

RESTORED = b"\x1b[?1049l"


class Visit:
    """A visitor's process on a pty of its own."""

    def __init__(self, sock, folder, term, colorterm, environment):
        self.master, self.slave = pty.openpty()
        termios.tcsetwinsize(self.slave, (24, 80))
        self.modes = termios.tcgetattr(self.slave)
        self.output, self.screen = b"", pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self.screen)
        self.process = subprocess.Popen(
            [sys.executable, Path(__file__).with_name("forked_visit.py"), str(sock.fileno()), term, colorterm],
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.slave),
            pass_fds=[sock.fileno()],
            cwd=folder,
            env=os.environ | {"HOME": str(folder), "NIGHTMARKET_PACE": "0"} | environment,
            start_new_session=True,
        )
        asyncio.get_running_loop().add_reader(self.master, self._read)

    def _read(self):
        data = os.read(self.master, 65536)
        self.output += data
        self._stream.feed(data)

    def type(self, keys):
        os.write(self.master, keys)

    def shows(self, text):
        return any(text in row for row in self.screen.display)

    async def last_words(self):
        await until(lambda: self.process.poll() is not None and self.output.endswith(b".\r\n"))
        assert termios.tcgetattr(self.slave) == self.modes
        return self.output.rpartition(RESTORED)[2].decode()

    def close_terminal(self):
        if self.master is not None:
            asyncio.get_running_loop().remove_reader(self.master)
            os.close(self.master)
            os.close(self.slave)
            self.master = None


@pytest.fixture
async def visit(venue, tmp_path):
    visits = []

    async def begin(term="xterm-256color", colorterm="", shows="q Quit", **environment):
        ours, theirs = socket.socketpair()
        venue.host.serve(await Connection.over(ours), Peer("visitor", guest=True))
        with theirs:
            visits.append(Visit(theirs, tmp_path, term, colorterm, environment))
        await until(lambda: visits[-1].shows(shows))
        return visits[-1]

    yield begin
    for each in visits:
        each.close_terminal()
        if each.process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(each.process.pid, signal.SIGKILL)
        each.process.wait(10)


async def test_a_visitor_has_the_lobby_and_nothing_else(visit, tmp_path):
    guest = await visit()
    await until(lambda: guest.shows("You are a guest"))
    assert not guest.shows("Menu")
    guest.type(b"\x10\x1a\x1b[27u?")  # the command palette's key, suspend and Esc do nothing, so ? opens the help
    await until(lambda: guest.shows("Quit, from anywhere"))
    guest.type(b"\x03")
    assert "Thanks for visiting" in await guest.last_words()
    assert list(tmp_path.iterdir()) == []


async def test_a_code_leads_straight_to_its_table_and_a_wrong_one_says_so(visit, venue):
    owner = await venue.player("bo")
    owner.send("create", game="merchants", players=3, private=True)
    code = (await owner.expect("joined"))["code"]
    await visit(TABLE=code.lower(), shows="bo can fill the free seats")
    lost = await visit(TABLE="WRONG2", shows="There is no table")
    assert lost.shows("Play now")


async def test_a_visit_needs_no_module_that_was_not_preloaded(visit, venue, tmp_path):
    guest = await visit(LIST_IMPORTS="1")
    guest.type(b"n\r")
    await until(lambda: guest.shows("Waiting for"))
    guest.type(b"s")
    await until(lambda: not guest.shows("Fill with bots") and guest.shows("q Leave"))
    guest.type(b"\x11")
    await guest.last_words()
    assert (tmp_path / "imports").read_text().split() == []


@pytest.mark.parametrize(
    ("term", "colorterm", "depths"),
    [("xterm", "", set()), ("xterm-256color", "", {b"38;5;"}), ("xterm", "truecolor", {b"38;2;"})],
)
async def test_colour_depth_is_the_visitors_and_not_the_parents(visit, term, colorterm, depths):
    guest = await visit(term, colorterm, TERM="dumb", TEXTUAL_COLOR_SYSTEM="truecolor", COLUMNS="20", LINES="5")
    assert {depth for depth in (b"38;5;", b"38;2;") if depth in guest.output} == depths


async def test_garbage_and_in_band_resizes_are_ignored(visit):
    guest = await visit()

    def answered(key, wanted):
        guest.type(key)  # a key that arrives with garbage is dropped with it, so it is pressed until it counts
        return wanted()

    for garbage in (b"\xff\xfe", b"\x1b[99999999999u", b"\x1b[48;0;0;0;0t\x1b[<0;5;5M", b"\x1b[48;900;900;0;0t"):
        guest.type(garbage)
        await until(lambda: answered(b"n", lambda: guest.shows("Open the table")))
        guest.type(b"\x1b[27u")
        await until(lambda: guest.shows("Play now") and not guest.shows("Open the table"))
    assert "q Quit" in guest.screen.display[23]


async def test_a_crash_is_one_polite_line_and_a_log_entry(visit, tmp_path):
    guest = await visit(FAIL_ON_PLAY="1")
    guest.type(b"p")
    words = await guest.last_words()
    assert "Sorry, something went wrong" in words
    assert words.count("\n") == 1
    assert not any(leak in guest.output for leak in (b"Traceback", b"RuntimeError", b"a local variable"))
    assert "RuntimeError" in (tmp_path / "log").read_text()


async def test_the_visit_ends_when_the_host_goes(visit, venue):
    guest = await visit()
    await venue.host.close()
    assert "The host has stopped" in await guest.last_words()


async def test_the_visit_ends_when_its_terminal_closes(visit):
    guest = await visit()
    guest.close_terminal()
    await until(lambda: guest.process.poll() is not None)
    assert guest.process.returncode == 0


@pytest.fixture
def broken_board(install_plugin):
    install_plugin("own", WITH_PARTS.format(parts='board="own_game.ui:Board"'), {"ui.py": "raise SystemExit(1)"})


async def test_a_plug_in_whose_board_exits_on_import_costs_visitors_only_that_board(broken_board, visit):
    guest = await visit(shows="More games")
    guest.type(b"3")
    await until(lambda: guest.shows("Only you see") and guest.shows("SystemExit"))


async def test_an_invitation_rings_and_lends_the_title_until_the_visitor_leaves(visit, venue):
    visitor = await visit()
    (invitee,) = venue.host.players.present.values()
    bo = await venue.player("bo", kind="human")
    bo.send("invite", table=await bo.create(), name=invitee.name)
    await until(lambda: visitor.shows("bo invites you to") and b"\x07" in visitor.output)
    visitor.type(b"\x03")
    await visitor.last_words()
    titles = re.findall(rb"\x1b\[2[23];2t|\x1b\]2;.*?\x1b\\", visitor.output)
    assert b"".join(titles) == b"\x1b[22;2t\x1b]2;bo invites you - Night Market\x1b\\\x1b]2;\x1b\\\x1b[23;2t"


async def test_a_guest_sees_the_seats_code_in_the_waiting_room(visit, venue):
    guest = await visit()
    await until(lambda: guest.shows("You are a guest"))
    guest.type(b"n\r")
    await until(lambda: guest.shows("press c and type"))
