"""Processes, peak memory and games a second, as the number of Python entrants grows.

It uses only the command line, so `PYTHONPATH=OTHER_CHECKOUT` measures that checkout.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from time import monotonic

import psutil

BOT = """\
from nightmarket import Bot


class Dice(Bot):
    def decide(self, view, legal):
        return self.rng.choice(legal)
"""
LOOK_SECONDS = 0.5


def write_tournament(folder: Path, entrants: int, games: int) -> Path:
    """One Swiss round at three seats, in which each deal needs every entrant's process."""
    (folder / "dice.py").write_text(BOT)
    deals = max(1, games // (entrants // 3 * 3))
    settings = f'game = "merchants"\nplayers = 3\nformat = "swiss"\nrounds = 1\ndeals = {deals}\nseed = 1\n'
    sections = "".join(f'[[entrant]]\nname = "dice {n}"\nbot = "dice.py:Dice"\n' for n in range(entrants))
    (folder / "cup.toml").write_text(settings + sections)
    return folder / "cup.toml"


def private_bytes(processes: list[psutil.Process]) -> int:
    """Without the libraries that they share, where the system tells those apart."""
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            memory = process.memory_info()
            total += memory.rss - getattr(memory, "shared", 0)
    return total


def measure(entrants: int, games: int, workers: int) -> None:
    with tempfile.TemporaryDirectory() as name, tempfile.TemporaryFile("w+") as results:
        file = write_tournament(Path(name), entrants, games)
        command = [sys.executable, "-P", "-m", "nightmarket", "tournament", "run", str(file), "--json"]
        command += ["--db", str(file.with_suffix(".db")), "--workers", str(workers)]
        most_processes = most_bytes = 0
        began = monotonic()
        with file.with_suffix(".log").open("w") as log, subprocess.Popen(command, stdout=results, stderr=log) as run:
            runner = psutil.Process(run.pid)
            while run.returncode is None:
                processes = [runner, *runner.children(recursive=True)]
                most_processes = max(most_processes, len(processes))
                most_bytes = max(most_bytes, private_bytes(processes))
                with suppress(subprocess.TimeoutExpired):
                    run.wait(LOOK_SECONDS)
        seconds = monotonic() - began
        assert run.returncode == 0, file.with_suffix(".log").read_text()
        results.seek(0)
        standings = json.load(results)
    assert not any(row["forfeits"] for row in standings["standings"])
    played = standings["games"]
    print(f"{entrants:8}{played:7}{most_processes:11}{most_bytes / 2**20:10,.0f}{seconds:9.1f}{played / seconds:9.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("entrants", type=int, nargs="*", default=[3, 12, 120], help="default: 3, 12 and 120")
    parser.add_argument("--games", type=int, default=120, help="in each tournament")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    print(f"{options.workers} workers. The time includes starting every bot.")
    print("entrants  games  processes  peak MiB  seconds  games/s")
    for entrants in options.entrants:
        measure(entrants, options.games, options.workers)


if __name__ == "__main__":
    main()
