"""With 200 entrants, 2,000 versions and a million games: how long do the standings and a draw take, in what memory?"""

from __future__ import annotations

import argparse
import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import psutil

from benchmarks.league_model import ModelLeague, UniformPairing, model_league
from nightmarket.games.files.database import write_database
from nightmarket.tournaments.league.pairing import Pairing
from nightmarket.tournaments.storage.running_totals import RunningTotals
from nightmarket.tournaments.storage.schema import TOURNAMENT_DATABASE

DATABASE = "leagues/autumn/league.db"


def build(league: ModelLeague, entrants: int, versions: int, games: int) -> None:
    """Opponents are drawn by chance, which makes as many pairs meet as can: the worst case for the totals."""
    names, rng, store = league.enter_field(entrants), random.Random(1), league.store
    uniform = UniformPairing(league.tournament)
    while store.count() < games:
        league.play(uniform.draw(store, store.roster.playing(), rng))
        while store.roster.size() < entrants + (versions - entrants) * min(store.count() / games, 1):
            league.enter(rng.choice(names))


def time_results(data: Path) -> tuple[float, list[float]]:
    """The whole command's seconds, and its ratings."""
    (file := data.parent / "autumn.toml").write_text('game = "merchants"\nplayers = 4\n')
    command = [sys.executable, "-P", "-m", "nightmarket", "league", "results", str(file), "--json"]
    start = perf_counter()
    done = subprocess.run(command, env=os.environ | {"NIGHTMARKET_DATA": str(data)}, capture_output=True, check=True)
    return perf_counter() - start, [row["rating"] for row in json.loads(done.stdout)["standings"]]


def print_results(data: Path, without_totals: Path) -> None:
    times, ratings = zip(*(time_results(data) for _ in range(3)), strict=True)
    print(f"league results: {median(times):.2f} s", flush=True)
    shutil.copytree(data, without_totals)
    with closing(sqlite3.connect(without_totals / DATABASE)) as db, db:
        db.execute("DELETE FROM facts WHERE name = 'totalled'")
    seconds, recounted = time_results(without_totals)
    apart = max(abs(one - other) for one, other in zip(ratings[0], recounted, strict=True))
    print(f"baseline, reading every game: {seconds:.1f} s; the ratings differ by at most {apart:.3f}", flush=True)


def print_publish(data: Path) -> None:
    """After `time_results`, which writes the league's file."""
    file, site = data.parent / "autumn.toml", data.parent / "site"
    command = [sys.executable, "-P", "-m", "nightmarket", "league", "publish", str(file), str(site)]
    start = perf_counter()
    subprocess.run(command, env=os.environ | {"NIGHTMARKET_DATA": str(data)}, capture_output=True, check=True)
    seconds, sizes = perf_counter() - start, [path.stat().st_size for path in site.rglob("*.*")]
    print(f"league publish: {seconds:.1f} s for {len(sizes):,} files of {sum(sizes) / 2**20:.0f} MB", flush=True)


def print_run(league: ModelLeague, games: int) -> None:
    """What a runner does besides playing: it draws and stores."""
    store, pairing, rng = league.store, Pairing(league.tournament), random.Random(1)
    playing, start, seconds, memory = store.roster.playing(), store.count(), [], []
    while store.count() < start + games:
        began = perf_counter()
        tables = pairing.draw(store, playing, rng)
        seconds.append(perf_counter() - began)
        league.play(tables)
        memory.append(psutil.Process().memory_info().rss / 2**20)
    each = (store.count() - start) / len(seconds)
    print(f"a draw: {median(seconds) * 1000:.0f} ms for {each:.0f} games; {seconds[0]:.2f} s after the field changes")
    quarters = ", ".join(f"{memory[len(memory) * quarter // 4 - 1]:.0f}" for quarter in (1, 2, 3, 4))
    print(f"memory after each quarter of {games:,} more games: {quarters} MB", flush=True)


def print_upkeep(league: ModelLeague) -> None:
    """Of games that are stored a few hundred at a time."""
    games = [(game.key, game.seats) for game, _ in zip(league.store.games(), range(10_000), strict=False)]
    with write_database(None, TOURNAMENT_DATABASE) as db:
        began = perf_counter()
        for start in range(0, len(games), 250):
            RunningTotals(db).add(games[start : start + 250])
        print(f"keeping the totals: {(perf_counter() - began) / len(games) * 1e6:.0f} µs a game", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=200)
    parser.add_argument("--versions", type=int, default=2000)
    parser.add_argument("--games", type=int, default=1_000_000)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        data = Path(folder, "data")
        with model_league(path=data / DATABASE) as league:
            began = perf_counter()
            build(league, options.entrants, options.versions, options.games)
            (pairs,) = next(league.store.rows("SELECT count(*) FROM pair_totals"))
            built = f"{league.store.count():,} games of {league.store.roster.size():,} versions, {pairs:,} pairs"
            print(f"stored {built} in {perf_counter() - began:.0f} s", flush=True)
            print_results(data, Path(folder, "baseline"))
            print_publish(data)
            print_upkeep(league)
            print_run(league, options.games // 10)


if __name__ == "__main__":
    main()
