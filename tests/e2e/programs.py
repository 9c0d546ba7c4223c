"""The real commands, in real terminals that tests can read and type into."""

import json
import os
import re
import select
import sqlite3
import subprocess
import sys
import termios
import time
from contextlib import closing

import psutil
import pyte

from tests.tui.table_keys import is_game_over, next_key

NIGHTMARKET = [sys.executable, "-m", "nightmarket"]
WAIT = 40

# pyte would print the end of the keyboard protocol's sequences, spend most of its time on colours, and fail on a
# sequence that a killed host cut short, which the first letter of ssh's complaint then ends.
SKIPPED = re.compile(rb"\x1b\[([<>]\d*u|\d*m|\d*;[\d;]*[^\d;H])")
UNFINISHED = re.compile(rb"(\x1b(\[[<>\d;]*)?)?\Z")


def nightmarket(*arguments, **options):
    command = [*NIGHTMARKET, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, stdin=subprocess.DEVNULL, **options)


class Terminal:
    def __init__(self, command, size=(80, 24), **environment):
        self.screen = pyte.Screen(*size)
        self.output = self._held = b""
        self._rows = {}
        self._stream = pyte.ByteStream(self.screen)
        self.pty, theirs = os.openpty()
        termios.tcsetwinsize(theirs, size[::-1])
        self.modes_before = termios.tcgetattr(self.pty)
        env = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        env |= {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | environment
        login = "import os, sys; os.login_tty(0); os.execvp(sys.argv[1], sys.argv[1:])"
        self.process = subprocess.Popen([sys.executable, "-S", "-c", login, *map(str, command)], stdin=theirs, env=env)
        os.close(theirs)

    @property
    def text(self):
        screen = self.screen
        while screen.dirty:
            y = screen.dirty.pop()
            self._rows[y] = "".join(screen.buffer[y][x].data for x in range(screen.columns))
        return "\n".join(self._rows[y] for y in range(screen.lines))

    def type(self, keys):
        os.write(self.pty, keys.encode())

    def read(self, seconds):
        """Take in what is drawn within `seconds`. False if nothing was."""
        drawn = False
        while select.select([self.pty], [], [], 0.01 if drawn else seconds)[0]:
            try:
                data = os.read(self.pty, 65536)
            except OSError:
                break
            self.output += data
            data = self._held + data
            end = UNFINISHED.search(data, max(0, data.rfind(b"\x1b"))).start()
            self._held = data[end:]
            self._stream.feed(SKIPPED.sub(b"", data[:end]))
            drawn = True
        return drawn

    def wait_for(self, pattern):
        deadline = time.monotonic() + WAIT
        while not (found := re.search(pattern, self.text)):
            assert time.monotonic() < deadline, f"no {pattern!r} on:\n{self.text}"
            self.read(1)
        return found

    def wait_for_exit(self):
        deadline = time.monotonic() + WAIT
        while self.read(0.1) or self.process.poll() is None:
            assert time.monotonic() < deadline, f"still running:\n{self.text}"
        self.read(0)  # it may have written its last words, and ended, since the last read
        return self.process.returncode

    def hang_up(self):
        """As when its window is closed."""
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), self.pty)

    def is_restored(self):
        def is_off(mode, on=b"h", off=b"l"):
            return self.output.rfind(mode + off) >= self.output.rfind(mode + on)

        modes_off = all(is_off(mode) for mode in (b"\x1b[?1049", b"\x1b[?1000", b"\x1b[?1003", b"\x1b[?2004"))
        return modes_off and is_off(b"\x1b[?25", b"l", b"h") and termios.tcgetattr(self.pty) == self.modes_before

    def close(self):
        self.process.kill()
        self.process.wait(WAIT)
        os.close(self.pty)


def play_to_the_end(*terminals):
    play_until(lambda: all(is_game_over(terminal.text) for terminal in terminals), *terminals)


def play_until(is_done, *terminals):
    """Play at each terminal from what its screen says."""
    deadline = time.monotonic() + 150
    # A key pressed twice could go past the results, so each waits for its own redraw, while the others play on.
    next_press = dict.fromkeys(terminals, 0)
    while not is_done():
        assert time.monotonic() < deadline, "\n\n".join(terminal.text for terminal in terminals)
        for terminal in terminals:
            assert terminal.process.poll() is None, terminal.text
            may_press = terminal.read(0) or time.monotonic() > next_press[terminal]
            if may_press and (key := next_key(terminal.text)):
                terminal.type({"enter": "\r", "space": " ", "right": "\x1b[C"}.get(key, key))
                next_press[terminal] = time.monotonic() + 3
        select.select([terminal.pty for terminal in terminals], [], [], 0.1)


def stored_answers(database):
    """The moves of the games under way, as a host has saved them."""
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as db:
        return db.execute('SELECT seat, move FROM answers ORDER BY "table", number').fetchall()


def saved_record(data):
    (path,) = (data / "records").iterdir()
    return json.loads(path.read_text())


class HostProcess:
    def __init__(self, *options):
        self.process = subprocess.Popen(
            [*NIGHTMARKET, "host", "--port", "0", "--ssh-port", "0", *map(str, options)],
            stdout=subprocess.PIPE,
            text=True,
        )
        self.printed = ""
        while "Ctrl-C" not in self.printed:
            line = self.process.stdout.readline()
            assert line, f"the host ended after printing: {self.printed}"
            self.printed += line
        self.address = re.search(r"nightmarket join (127\S+)", self.printed)[1]
        self.port = int(self.address.rpartition(":")[2])
        ssh = re.search(r"ssh -p (\d+)", self.printed)
        self.ssh_port = ssh and int(ssh[1])

    def ssh_command(self, *options, login="play"):
        """The stock client, kept away from the user's own settings, keys and known hosts."""
        settings = ["StrictHostKeyChecking=no", "UserKnownHostsFile=/dev/null", "LogLevel=ERROR", "IdentityAgent=none"]
        flags = [part for setting in settings for part in ("-o", setting)]
        keys = [] if "-i" in options else ["-o", "PubkeyAuthentication=no"]
        return ["ssh", "-F", "/dev/null", *flags, *keys, *options, "-p", str(self.ssh_port), f"{login}@127.0.0.1"]

    def close(self):
        self.process.kill()
        self.process.wait(WAIT)
        self.process.stdout.close()


def all_ended(processes):
    def is_running(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + WAIT
    while (running := list(filter(is_running, processes))) and time.monotonic() < deadline:
        psutil.wait_procs(running, timeout=0.1)
    return not running


def family_of(process):
    return psutil.Process(process.pid).children(recursive=True)
