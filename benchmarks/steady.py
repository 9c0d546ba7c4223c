"""Games a second on one worker, beside another install's: `python -m benchmarks.steady BASELINE`.

BASELINE is a folder made by `pip install --no-deps --target`. The two installs run the same tournament files in turn,
and must write the same records. The times are those of the whole command, with its start and its standings.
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


def compare(baseline: Path, game: str, lineup: str, deals: int, repeats: int) -> None:
    before, after = [], []
    for _ in range(repeats):
        old, old_records = play(baseline, game, LINEUPS[lineup], deals)
        new, new_records = play(None, game, LINEUPS[lineup], deals)
        if old_records != new_records:
            raise SystemExit(f"{game}, {lineup}: the two installs played different games")
        before.append(old)
        after.append(new)
    cells = []
    for clock in Timing._fields:
        old_rate, new_rate = (deals * SEATS / median(getattr(run, clock) for run in runs) for runs in (before, after))
        cells.append(f"{clock} {old_rate:6,.1f} -> {new_rate:7,.1f}  x{new_rate / old_rate:.2f}")
    print(f"{game:10} {lineup:13} {'   '.join(cells)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--game", choices=["merchants", "pawnshop"])
    parser.add_argument("--lineup", choices=list(LINEUPS))
    options = parser.parse_args()
    baseline, deals = options.baseline.resolve(), max(1, options.games // SEATS)
    if not (baseline / "nightmarket/__init__.py").is_file():
        parser.error(f"{baseline} holds no install of nightmarket")
    for install in (baseline, None):  # so that neither is timed while it writes its bytecode
        play(install, "merchants", LINEUPS["a Python bot"], 1)
    print(f"Games a second, baseline -> this install ({ENGINE}); {deals * SEATS:,} games, median of {options.repeats}")
    for game in [options.game] if options.game else ["merchants", "pawnshop"]:
        for lineup in [options.lineup] if options.lineup else LINEUPS:
            compare(baseline, game, lineup, deals, options.repeats)
    print("The records are identical.")


if __name__ == "__main__":
    main()
