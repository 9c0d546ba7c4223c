"""The interface in a real terminal, beside a one-line Textual app: starting, answering a key, and doing nothing.

python -m benchmarks.interface
"""

from __future__ import annotations

import argparse
import os
import select
import subprocess
import sys
import termios
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import psutil

from benchmarks.serving import percentiles

BARE = [sys.executable, "-c", "from benchmarks.bare_app import run; run()"]
NIGHTMARKET = [str(Path(sys.executable).with_name("nightmarket"))]
RECORD = Path(__file__).parents[1] / "tests" / "records" / "merchants-long.json"
RIGHT, DOWN = b"\x1b[C", b"\x1b[B"
SIZES = [(80, 24), (140, 45)]


class Terminal:
    def __init__(self, pty: int, process: psutil.Process) -> None:
        self._pty = pty
        self._process = process

    def read(self, quiet: float) -> Iterator[bytes]:
        while select.select([self._pty], [], [], quiet)[0]:
            yield os.read(self._pty, 1 << 20)

    def wait_for(self, words: bytes) -> None:
        drawn = b""
        for chunk in self.read(20):
            if words in (drawn := drawn + chunk):
                return
        raise SystemExit(f"{words!r} was never drawn")

    def settle(self) -> None:
        for _chunk in self.read(1.5):
            pass

    def key_wait(self, key: bytes) -> float:
        """Until the last byte of the redraw. A key that draws nothing counts as a second."""
        began = ended = perf_counter()
        os.write(self._pty, key)
        for _chunk in self.read(0.2):
            ended = perf_counter()
        return ended - began or 1.0

    def idle(self, seconds: float) -> str:
        family = [self._process, *self._process.children(recursive=True)]

        def used() -> float:
            return sum(sum(process.cpu_times()[:2]) for process in family)

        before = used()
        sleep(seconds)
        return f"{1000 * (used() - before):.0f} ms of CPU and {sum(map(len, self.read(0)))} bytes in {seconds:g} s"


@contextmanager
def terminal(command: list[str], size: tuple[int, int] = SIZES[0]) -> Iterator[Terminal]:
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, size[::-1])
    with TemporaryDirectory() as data:
        Path(data, "settings.toml").write_text("welcomed = true\n")  # as a returning player has
        settings = {"TERM": "xterm-256color", "LANG": "C.UTF-8", "NIGHTMARKET_DATA": data, "NIGHTMARKET_PACE": "0"}
        process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=settings)
        try:
            yield Terminal(ours, psutil.Process(process.pid))
        finally:
            process.kill()
            process.wait()
            os.close(ours)
            os.close(theirs)


def start_time(command: list[str], last_words: bytes) -> float:
    began = perf_counter()
    with terminal(command) as screen:
        screen.wait_for(last_words)
        return perf_counter() - began


def compare_starts(runs: int) -> None:
    # The first pair writes the bytecode that an install would have.
    pairs = [(start_time(BARE, b"pressed"), start_time(NIGHTMARKET, b"Quit")) for _ in range(runs + 1)][1:]
    bare, menu = (median(times) for times in zip(*pairs, strict=True))
    print(f"Start: one-line app {1000 * bare:.0f} ms, menu {1000 * menu:.0f} ms, {menu / bare:.2f} times as long")


def compare_keys(keys: int, idle_seconds: float) -> None:
    screens = [
        ("one-line app", BARE, b"pressed", RIGHT),
        ("menu", NIGHTMARKET, b"Quit", DOWN),
        ("Merchants", [*NIGHTMARKET, "play", "merchants", "--players", "6"], b"Enter", RIGHT),
        ("Pawnshop", [*NIGHTMARKET, "play", "pawnshop", "--players", "5"], b"Your turn", RIGHT),
        ("replay", [*NIGHTMARKET, "replay", str(RECORD)], b"Seen by", RIGHT),
    ]
    for size in SIZES:
        print("At {}x{}".format(*size))
        for title, command, words, key in screens:
            with terminal(command, size) as screen:
                screen.wait_for(words)
                screen.settle()
                waits = [screen.key_wait(key) for _ in range(keys)]
                print(f"  {title}: a key {percentiles(waits)}; idle, {screen.idle(idle_seconds)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=25)
    parser.add_argument("--keys", type=int, default=40, help="for each screen; 0 measures only the start")
    parser.add_argument("--idle", type=float, default=10, help="seconds for each screen")
    options = parser.parse_args()
    compare_starts(options.starts)
    if options.keys:
        compare_keys(options.keys, options.idle)


if __name__ == "__main__":
    main()
