"""Measure the built-in bots' ratings and the champion's figures: `python -m benchmarks.bot_ratings`.

Pairs of bots meet head to head, as in `benchmarks.levels`. A rating comes from how often a bot finished ahead of
another, which is also what moves a player's. It is seeded. `--write` stores each game's `strengths.toml`.
"""

from __future__ import annotations

import argparse
import time
from collections import Counter
from itertools import pairwise, product
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import numpy as np
import tomli_w

from benchmarks.levels import LEVELS, SEATS
from benchmarks.strength import summarise
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.games.catalogue import Setup, find_plugin, make_setup
from nightmarket.games.compiled import ENGINE
from nightmarket.tournaments.stats.fit import ELO, Pairs

FIRST_LEVEL_RATING = 1000
# At a host these two think by the clock, so they are measured at an effort that is the same on any machine.
MEASURED_AS = {"expert": "expert:iterations=200", "champion": "master"}
BOTS = ["random", "steady", "expert", *LEVELS]
# Each with its multiple of `--games`. Bots that search are slow.
MEETINGS = [
    *((*pair, share) for pair, share in zip(pairwise(LEVELS), (4.0, 2.0, 1.0), strict=True)),
    ("random", "easy", 4.0),
    ("steady", "normal", 4.0),
    ("expert", "normal", 0.5),
]
FIGURE_GAMES = 0.5


class Measurement:
    def __init__(self) -> None:
        self.ahead = np.zeros((len(BOTS), len(BOTS)))
        self.figures: Counter[str] = Counter()

    def play(self, setup: Setup, bots: list[str], seed: str) -> tuple[list[int], list[dict[str, int]]]:
        match = play(setup, [load_bot(MEASURED_AS.get(bot, bot)) for bot in bots], seed)
        places = match.state.places()
        for (one, place), (other, other_place) in product(zip(bots, places, strict=True), repeat=2):
            if one != other:
                self.ahead[BOTS.index(one), BOTS.index(other)] += (place < other_place) + (place == other_place) / 2
        return places, match.figures()

    def share_of_wins(self, setup: Setup, player: str, rival: str, seed: str) -> float:
        seats = range(setup.players)
        half, shares = set(Random(seed).sample(seats, setup.players // 2)), []
        for own in (half, set(seats) - half):
            places, _ = self.play(setup, [player if seat in own else rival for seat in seats], seed)
            shares.append(sum(places[seat] == 1 for seat in own) / places.count(1))
        return fmean(shares)

    def count_figures(self, setup: Setup, number: int, seed: str) -> None:
        """The champion among `normal` bots, where most people play."""
        own = number % setup.players
        _, figures = self.play(setup, ["master" if seat == own else "normal" for seat in range(setup.players)], seed)
        self.figures.update(figures[own])

    def ratings(self) -> dict[str, int]:
        strengths = dict(zip(BOTS, Pairs.of(self.ahead).fit() * ELO, strict=True))
        strengths["champion"] = strengths["master"]
        return {bot: round(FIRST_LEVEL_RATING + each - strengths[LEVELS[0]]) for bot, each in strengths.items()}


def measure(game: str, games: int, seed: int) -> dict[str, Any]:
    measurement, setup = Measurement(), make_setup(game, SEATS[game])
    for rival, player, share in MEETINGS:
        began, deals = time.process_time(), max(2, int(games * share) // 2)
        wins = summarise([measurement.share_of_wins(setup, player, rival, f"{seed}/{deal}") for deal in range(deals)])
        title = f"{game}, {setup.players} seats: {player} against {rival}"
        cost = f"{2 * deals} games, {time.process_time() - began:.0f} s"
        print(f"{title:<46}{wins.wins:6.1%} ± {wins.margin:.1%}  ({cost})", flush=True)
    counted = max(1, int(games * FIGURE_GAMES))
    for number in range(counted):
        measurement.count_figures(make_setup(game), number, f"{seed}/figures/{number}")
    return {
        "format": 1,
        "ladder": LEVELS,
        "champion_games": counted,
        "ratings": measurement.ratings(),
        "bot_versions": dict(find_plugin(game).bot_versions),
        "champion_figures": dict(measurement.figures),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=240, help="for the top two levels")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--game", choices=SEATS, help="only this game")
    parser.add_argument("--write", type=Path, metavar="FOLDER", help="write FOLDER/GAME/strengths.toml; `ai` for ours")
    options = parser.parse_args()
    print(f"The engine is {ENGINE}")
    for game in [options.game] if options.game else SEATS:
        measured = measure(game, options.games, options.seed)
        print(f"{game}: " + ", ".join(f"{bot} {rating}" for bot, rating in measured["ratings"].items()), flush=True)
        if options.write:
            command = f"python -m benchmarks.bot_ratings --game {game} --games {options.games} --seed {options.seed}"
            (options.write / game).mkdir(parents=True, exist_ok=True)
            (options.write / game / "strengths.toml").write_text(f"# From `{command}`.\n{tomli_w.dumps(measured)}")


if __name__ == "__main__":
    main()
