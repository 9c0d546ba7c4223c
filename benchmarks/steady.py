"""Games a second on one worker, beside another install's: `python -m benchmarks.steady BASELINE`.

BASELINE is a folder made by `pip install --no-deps --target`. The two installs run the same tournament files in turn,
and must write the same records. A time is that of the whole command, with its start and its standings.
A run of one deal is nearly all start, so taking it from a long run gives the pace of a whole night.
"""

from __future__ import annotations

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import monotonic
from typing import Any, NamedTuple

from nightmarket.games.compiled import ENGINE

SEATS = 4
LINEUPS = {"four steady": "steady", "a Python bot": "simple.py:Simple"}  # the first entrant, beside three `steady`
SIMPLE_BOT = """\
from nightmarket import Bot


class Simple(Bot):
    def decide(self, view, legal):
        return "pass" if "pass" in legal else self.rng.choice(legal)
"""


class Timing(NamedTuple):
    wall: float
    cpu: float
    """Of the runner, its worker and the bot's process together."""


def write_tournament(folder: Path, game: str, first_bot: str, deals: int) -> None:
    # Releases differ in how they deal when `fresh_deals` is not set.
    text = f'name = "bench"\ngame = "{game}"\nplayers = {SEATS}\ndeals = {deals}\nseed = 1\nfresh_deals = false\n'
    for number, bot in enumerate([first_bot] + ["steady"] * (SEATS - 1)):
        text += f'[[entrant]]\nname = "bot{number}"\nbot = "{bot}"\n'
    (folder / "bench.toml").write_text(text)
    (folder / "simple.py").write_text(SIMPLE_BOT)


def run_command(install: Path | None, folder: Path, *arguments: str) -> Timing:
    """`None` is the install that is running this benchmark."""
    environment = os.environ | ({} if install is None else {"PYTHONPATH": str(install)})
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # users' installs have their bytecode
    command = [sys.executable, "-P", "-m", "nightmarket", "tournament", *arguments]
    began, used = monotonic(), _children_cpu()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
    return Timing(monotonic() - began, _children_cpu() - used)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def play(install: Path | None, game: str, first_bot: str, deals: int) -> tuple[Timing, list[str]]:
    """The time that the tournament took, and every game's luck, moves and places."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_tournament(folder, game, first_bot, deals)
        timing = run_command(install, folder, "run", "bench.toml", "--db", "bench.db", "--workers", "1")
        run_command(install, folder, "export", "--db", "bench.db", "records")
        records: list[dict[str, Any]] = [json.loads(path.read_bytes()) for path in (folder / "records").glob("*.json")]
    if len(records) != deals * SEATS or any(record.get("forfeits") for record in records):
        raise SystemExit(f"{game}: {deals * SEATS:,} games should have been played, with no forfeit")
    compared = ("names", "chance", "moves", "places")
    return timing, sorted(json.dumps([record[key] for key in compared], sort_keys=True) for record in records)


def timings(baseline: Path, game: str, lineup: str, deals: int, repeats: int) -> list[Timing]:
    """The baseline's median, and this install's."""
    runs: tuple[list[Timing], list[Timing]] = [], []
    for _ in range(repeats):
        old, old_records = play(baseline, game, LINEUPS[lineup], deals)
        new, new_records = play(None, game, LINEUPS[lineup], deals)
        if old_records != new_records:
            raise SystemExit(f"{game}, {lineup}: the two installs played different games")
        runs[0].append(old)
        runs[1].append(new)
    return [Timing(*map(median, zip(*each, strict=True))) for each in runs]


def print_rates(label: str, games: int, old: Timing, new: Timing) -> None:
    cells = [
        f"{clock} {games / before:6,.1f} -> {games / after:7,.1f}  x{before / after:.2f}"
        for clock, before, after in zip(Timing._fields, old, new, strict=True)
    ]
    print(f"  {label:24} {'   '.join(cells)}", flush=True)


def compare(baseline: Path, game: str, lineup: str, deals: int, repeats: int) -> None:
    print(f"{game}, {lineup}")
    starts, wholes = (timings(baseline, game, lineup, count, repeats) for count in (1, deals))
    print_rates(f"a run of {SEATS} games", SEATS, *starts)
    print_rates(f"a run of {deals * SEATS:,}", deals * SEATS, *wholes)
    rests = [Timing(run.wall - start.wall, run.cpu - start.cpu) for run, start in zip(wholes, starts, strict=True)]
    print_rates("without the start", (deals - 1) * SEATS, *rests)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--game", choices=["merchants", "pawnshop"])
    parser.add_argument("--lineup", choices=list(LINEUPS))
    options = parser.parse_args()
    baseline, deals = options.baseline.resolve(), max(2, options.games // SEATS)
    if not (baseline / "nightmarket/__init__.py").is_file():
        parser.error(f"{baseline} holds no install of nightmarket")
    for install in (baseline, None):  # so that neither is timed while it writes its bytecode
        play(install, "merchants", LINEUPS["a Python bot"], 1)
    print(f"Games a second, baseline -> this install ({ENGINE}); median of {options.repeats}")
    for game in [options.game] if options.game else ["merchants", "pawnshop"]:
        for lineup in [options.lineup] if options.lineup else LINEUPS:
            compare(baseline, game, lineup, deals, options.repeats)
    print("The records are identical.")


if __name__ == "__main__":
    main()
