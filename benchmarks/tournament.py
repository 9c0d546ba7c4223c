"""What the tournament runner costs: `workers`, `command`, `disk`, `start`, or a long `night` with two kills.

`disk` and `start` use only the command line, so PYTHONPATH can point them at another checkout.
"""

from __future__ import annotations

import argparse
import json
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from math import comb
from pathlib import Path
from random import Random
from time import monotonic, sleep

import psutil
from msgspec.structs import replace

from nightmarket.ai.bots.random_bot import RandomBot
from nightmarket.games.catalogue import house_pack_text
from nightmarket.games.chance import SeededChance
from nightmarket.games.errors import BadInput
from nightmarket.games.merchants.rules.arrange import unbeaten_faults
from nightmarket.tournaments.config.definition import Entrant, Tournament
from nightmarket.tournaments.formats.schedule import Meeting, fixtures
from nightmarket.tournaments.run.runner import Progress, run_tournament
from nightmarket.tournaments.stats.standings import read_standings
from nightmarket.tournaments.storage.store import open_to_read

NIGHTMARKET = [sys.executable, "-P", "-m", "nightmarket", "tournament"]
NIGHT_ENTRANTS = 20
FAULTY = """\
from nightmarket import Bot


class Faulty(Bot):
    def start(self, info):
        self.luck = self.rng.random()

    def decide(self, view, legal):
        if self.luck < 0.002:
            raise RuntimeError("a rare crash")
        if self.luck < 0.02 and self.rng.random() < 0.1:
            return "fold"
        return self.rng.choice(legal)
"""


def random_bots(game: str, games: int, first: Entrant | None = None) -> Tournament:
    entrants = [Entrant(f"random{number}", bot="random") for number in range(4)]
    entrants[0] = first or entrants[0]
    return Tournament(name="bench", game=game, players=4, deals=max(1, games // 4), seed=1, entrants=tuple(entrants))


def bare_loop(tournament: Tournament) -> tuple[float, int]:
    """Games a second, and decisions, with the same deals and bots: views and `decide`, but no events or records."""
    setup = tournament.setup()
    meetings = (Meeting(0, deal, 0, (0, 1, 2, 3)) for deal in range(tournament.deals))
    games = [game for meeting in meetings for game in fixtures(tournament, meeting, "")]
    decisions = 0
    unbeaten_faults.cache_clear()  # workers start with nothing cached either
    began = monotonic()
    for game in games:
        state = setup.start(SeededChance(game.deal_seed))
        bots = [RandomBot() for _ in game.seats]
        for bot, seed in zip(bots, game.bot_seeds, strict=True):
            bot.rng = Random(seed)
        while asked := state.asked():
            decisions += len(asked)
            for seat, move in [(seat, bots[seat].decide(state.view(seat), state.legal(seat))) for seat in asked]:
                state.apply(seat, move)
                if move != "pass":
                    break
    return len(games) / (monotonic() - began), decisions


def timed_run(tournament: Tournament, workers: int) -> tuple[float, float, list[int]]:
    """Games a second from the first stored game on, the seconds until then, and each entrant's decisions."""
    marks: dict[int, float] = {}

    def note(progress: Progress) -> None:
        if progress.played:
            marks.setdefault(progress.played, monotonic())

    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder, "bench.db")
        began = monotonic()
        run_tournament(tournament, database, workers=workers, bind="127.0.0.1", on_progress=note)
        decisions = [0] * len(tournament.entrants)
        with open_to_read(database) as store:
            for seat in (seat for game in store.games() for seat in game.seats):
                assert seat.trouble is None, seat.trouble
                decisions[seat.entrant] += seat.decisions
    first, last = min(marks), max(marks)
    return (last - first) / (marks[last] - marks[first]), marks[first] - began, decisions


def compare_workers(game: str, games: int) -> None:
    tournament = random_bots(game, games)
    rows = []
    for _ in range(5):
        bare, decisions = bare_loop(tournament)
        (one, start, played), (two, _, _) = timed_run(tournament, 1), timed_run(tournament, 2)
        assert sum(played) == decisions, "the bare loop must play the same games"
        rows.append((bare, one, two, start))
    bare, one, two, start = map(max, zip(*rows, strict=True))
    print(f"{game}, 4 seats, {games:,} games, best of 5, interleaved; start-up, left out, {start:.2f} s")
    print(f"bare loop    {bare:8,.0f} games/s")
    print(f"one worker   {one:8,.0f} games/s  {one / bare:.0%} of the bare loop")
    print(f"two workers  {two:8,.0f} games/s  {two / one:.2f} times one")


def compare_command(game: str, games: int) -> None:
    print(f"{game}, {games:,} games, one worker. One entrant's decisions a second of the run, beside three built in:")
    command = Entrant("command", command=("{python}", "-P", "-m", "nightmarket.ai.stdio", "random"))
    for title, entrant in (("built in", None), ("command", command)):
        tournament = random_bots(game, games, entrant)
        rate, _, decisions = timed_run(tournament, 1)
        print(f"{title:<10}{rate * decisions[0] / (4 * tournament.deals):8,.0f}")
    alone = tuple(replace(command, name=f"command{number}") for number in range(4))
    rate, _, decisions = timed_run(replace(tournament, entrants=alone), 1)
    print(f"four commands, all their decisions {rate * sum(decisions) / (4 * tournament.deals):,.0f}")


def stored(database: Path) -> int:
    with suppress(BadInput), open_to_read(database) as store:
        return store.count()
    return 0


def run_until(file: Path, database: Path, kill_at: int | None, marks: list[int]) -> None:
    """Run by the command line, and print the runner's own memory as it passes each mark."""
    command = [*NIGHTMARKET, "run", str(file), "--db", str(database), "--workers", "2"]
    with file.with_suffix(".log").open("a") as log, subprocess.Popen(command, stdout=log, stderr=log) as runner:
        try:
            while runner.poll() is None:
                played = stored(database)
                while marks and played >= marks[0]:
                    memory = psutil.Process(runner.pid).memory_info().rss / 2**20
                    print(f"runner's memory at {marks.pop(0):,} games: {memory:.1f} MiB", flush=True)
                if kill_at is not None and played >= kill_at:
                    print(f"kill -9 at {played:,} games", flush=True)
                    return
                sleep(0.1)
        finally:
            runner.kill()
    assert kill_at is None and runner.returncode == 0, file.with_suffix(".log").read_text()


def time_results(database: Path) -> tuple[float, float]:
    read_standings(database)  # once untimed, for the imports
    began = monotonic()
    read_standings(database)
    rated = monotonic()
    subprocess.run([*NIGHTMARKET, "report", "--db", database], cwd=database.parent, check=True, capture_output=True)
    times = rated - began, monotonic() - rated
    print(f"at {stored(database):,} games: ratings {times[0]:.2f} s, the report command {times[1]:.2f} s", flush=True)
    return times


def night(games: int, folder: Path) -> None:
    """Merchants with two-card products, any of which wins. The faulty entrant sits in 15% of the games."""
    a_deal = 3 * comb(NIGHT_ENTRANTS, 3)
    deals = -(-games // a_deal)
    total = deals * a_deal
    bots = ["faulty.py:Faulty"] + ["random"] * (NIGHT_ENTRANTS - 2) + ["steady"]
    entrants = "".join(f'[[entrant]]\nname = "{bot[:6]}{n}"\nbot = "{bot}"\n' for n, bot in enumerate(bots))
    file, database, early = folder / "night.toml", folder / "night.db", folder / "early.db"
    file.write_text(f'game = "merchants"\nplayers = 3\npack = "short.toml"\ndeals = {deals}\n{entrants}')
    pack = re.sub(r"price = \d+", "price = 99", house_pack_text("merchants"))
    (folder / "short.toml").write_text(re.sub(r'recipe = "[^"]+"', 'recipe = "??"', pack), encoding="utf-8")
    (folder / "faulty.py").write_text(FAULTY)
    # The last stretch is the longest, so that a leak has time to show.
    marks = [total * percent // 100 for percent in (9, 30, 60, 99)]
    began = monotonic()
    run_until(file, database, total // 10, marks)
    with closing(sqlite3.connect(database)) as source, closing(sqlite3.connect(early)) as copy:
        source.backup(copy)
    run_until(file, database, total // 5, marks)
    run_until(file, database, None, marks)
    print(f"{total:,} games in {monotonic() - began:.0f} s")
    before, after = time_results(early), time_results(database)
    growth = stored(database) / stored(early)
    print(f"{growth:.1f} times the games: ratings {after[0] / before[0]:.1f} times, report {after[1] / before[1]:.1f}")
    result = json.loads(subprocess.check_output([*NIGHTMARKET, "results", "--db", database, "--json"]))
    assert result["complete"] and result["games"] == total and len(result["standings"]) == NIGHT_ENTRANTS
    faulty = next(row for row in result["standings"] if row["name"] == "faulty0")
    print(f"complete; faulty: {faulty['games']:,} games, {faulty['illegal']} illegal, {faulty['forfeits']} forfeits")
    print("reports:", ", ".join(f"{page.name} ({page.stat().st_size:,} bytes)" for page in folder.glob("*.html")))


def write_field(file: Path, game: str, bots: list[str], settings: str) -> Path:
    entrants = "".join(f'[[entrant]]\nname = "e{n}"\nbot = "{bot}"\n' for n, bot in enumerate(bots))
    file.write_text(f'game = "{game}"\nplayers = 4\nseed = 1\n{settings}\n{entrants}')
    return file


def timed_command(*arguments: object, limit: float | None = None) -> tuple[float, str]:
    """The seconds that it took, and what it said. It is killed after `limit`."""
    began = monotonic()
    try:
        done = subprocess.run([*NIGHTMARKET, *map(str, arguments)], capture_output=True, text=True, timeout=limit)
    except subprocess.TimeoutExpired:
        return monotonic() - began, "still going, so it was killed"
    return monotonic() - began, (done.stdout or done.stderr).strip()


def compare_disk(game: str, games: int, folder: Path) -> None:
    print(f"{game}, 4 seats, two steady and two random bots, two workers")
    for size in (games, 10 * games):
        file = write_field(folder / f"{size}.toml", game, ["steady", "random"] * 2, f"deals = {size // 4}")
        database = file.with_suffix(".db")
        seconds, said = timed_command("run", file, "--db", database, "--workers", 2, "--json")
        played, taken = json.loads(said)["games"], database.stat().st_size
        reading, _ = timed_command("results", "--db", database)
        times = f"run {seconds:.1f} s, results {reading:.1f} s"
        print(f"{played:7,} games {taken:12,} bytes {taken / played:6,.0f} a game; {times}", flush=True)
    file = write_field(folder / "long.toml", game, ["steady", "random"] * 2, "deals = 250_000")
    if (needed := json.loads(timed_command("run", file, "--dry-run", "--json")[1]).get("disk_bytes")) is not None:
        print(f"--dry-run expects {needed / 10**6:,.0f} bytes a game, for a million games")


def compare_starts(game: str, folder: Path) -> None:
    def show(title: str, entrants: int, settings: str, *options: object) -> None:
        file = write_field(folder / "field.toml", game, ["random"] * entrants, settings)
        seconds, said = timed_command("run", file, "--db", folder / f"{title}.db", "--workers", 2, *options, limit=12)
        print(f"{title:<36}{seconds:5.1f} s  {said.splitlines()[0][:120]}", flush=True)

    show("a whole run of 4 games", 4, "deals = 1")
    for entrants in (20, 200):
        show(f"round robin of {entrants}, --dry-run", entrants, "", "--dry-run")
    show("round robin of 200, run", 200, "")
    for hours in (8, 80, 800, 8000):
        show(f"Swiss of 4, {hours} hours, --dry-run", 4, f'format = "swiss"\nhours = {hours}', "--dry-run")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["workers", "command", "disk", "start", "night"])
    parser.add_argument(
        "--games", type=int, help="default: 120 for workers, 100 for command, 400 for disk, 100,000 for night"
    )
    parser.add_argument("--game", default="merchants", help="for all but night")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder for the night's database and report")
    options = parser.parse_args()
    if options.part == "workers":
        compare_workers(options.game, options.games or 120)
    elif options.part == "command":
        compare_command(options.game, options.games or 100)
    elif options.part in ("disk", "start"):
        with tempfile.TemporaryDirectory() as folder:
            if options.part == "disk":
                compare_disk(options.game, options.games or 400, Path(folder))
            else:
                compare_starts(options.game, Path(folder))
    elif options.keep:
        options.keep.mkdir(parents=True)
        night(options.games or 100_000, options.keep.absolute())
    else:
        with tempfile.TemporaryDirectory() as folder:
            night(options.games or 100_000, Path(folder))


if __name__ == "__main__":
    main()
