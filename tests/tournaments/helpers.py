import subprocess
import sys
import textwrap
import time
from pathlib import Path

from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.entrants.channel import exchange
from nightmarket.tournaments.run.runner import run_tournament
from nightmarket.tournaments.stats.standings import read_standings
from nightmarket.tournaments.storage.store import open_to_read

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMAND = [sys.executable, "-P", "-m", "nightmarket"]
# For a run that is to be cut short. Results are stored in order, so with the usual lead one worker could play every
# other game while the first game's worker is still starting.
SHORT_LEAD = 4


def write_file(folder, settings="deals = 1", seed=1, **entrants):
    """A three-seat tournament. Each keyword is an entrant's name and its line in the file."""
    settings += f"\nseed = {seed}" if seed is not None and "seed" not in settings else ""
    entrants = entrants or {"house": 'bot = "steady"', "dice": 'bot = "random"'}
    sections = "".join(f'[[entrant]]\nname = "{name}"\n{line}\n' for name, line in entrants.items())
    path = folder / "cup.toml"
    path.write_text(f'game = "merchants"\nplayers = 3\n{settings}\n{sections}')
    return path


def write_bot(folder, body):
    """A file bot whose `decide` runs `body` and then plays the first legal move. `self.asked` counts from 1."""
    (folder / "mine.py").write_text(
        "import os, subprocess, sys, time\nfrom nightmarket import Bot\n\n"
        "class Mine(Bot):\n    asked = 0\n\n    def decide(self, view, legal):\n        self.asked += 1\n"
        f"{textwrap.indent(body, ' ' * 8)}\n        return legal[0]\n"
    )
    return 'bot = "mine.py:Mine"'


def play(path, database=None, workers=1, **options):
    database = database or path.with_suffix(".db")
    run_tournament(read_tournament(path), database, workers=workers, bind="127.0.0.1", **options)
    return {row.name: row for row in read_standings(database).standings}


def stored(database):
    with open_to_read(database) as store:
        return list(store.games())


def outcomes(database):
    return [(game.key, game.record, [(s.entrant, s.place) for s in game.seats]) for game in stored(database)]


def cli(*arguments):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=120)


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)


def receive(channel, seconds=30):
    deadline = time.monotonic() + seconds
    while (frame := channel.take()) is None:
        if channel.ended:
            raise EOFError
        assert time.monotonic() < deadline, "timed out"
        exchange([channel], deadline - time.monotonic())
    return frame


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")
