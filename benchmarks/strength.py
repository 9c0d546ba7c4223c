"""How often our bots win, each deal played from every seat: `python -m benchmarks.strength TABLE`.

All the tables are seeded. Those in which a bot thinks by the clock also depend on the machine.
"""

from __future__ import annotations

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from math import ceil
from pathlib import Path
from statistics import fmean, stdev

from nightmarket import MerchantsView
from nightmarket.ai.bots.bot import BotFactory
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.ai.merchants.odds import next_letter
from nightmarket.ai.merchants.rules_of_thumb import is_placing
from nightmarket.ai.merchants.steady import Steady
from nightmarket.games.catalogue import Setup, make_setup
from nightmarket.games.compiled import ENGINE
from nightmarket.games.merchants import moves
from nightmarket.games.merchants.pack import NO_LETTER, letter_of
from nightmarket.games.merchants.state_data import MerchantsStateData
from nightmarket.games.primitives.actions import first_of, second_of


class AlwaysChallenges(Steady):
    """Steady, but it challenges every batch, and names itself whenever it may."""

    def decide(self, view: MerchantsView, legal: list[str]) -> str:
        for move in ("challenge", f"name {self.seat}"):
            if move in legal:
                return move
        return super().decide(view, legal)


class NeverChallenges(Steady):
    def answer_batch(self, state: MerchantsStateData, seat: int, actions: list[int]) -> int:
        return moves.PASS


class AlwaysBluffs(Steady):
    """Steady, but every batch has a fake in it, if its hand allows one."""

    def supply(self, state: MerchantsStateData, seat: int, actions: list[int]) -> int:
        letter = next_letter(state)
        lies = [
            move
            for move in filter(is_placing, actions)
            if letter_of(first_of(move)) != (second_of(move) if letter == NO_LETTER else letter)
        ]
        return self.rng.choice(lies) if lies and not state.has_laid else super().supply(state, seat, actions)


FIXED_STRATEGIES = {
    "always challenging": AlwaysChallenges,
    "never challenging": NeverChallenges,
    "always bluffing": AlwaysBluffs,
}
EXPERT, CHAMPION = "expert:ms=50", "champion:ms=10"
OTHER_TABLES = [
    *(("merchants", seats) for seats in (3, 5, 6)),
    *((f"merchants {variant}", 4) for variant in ("ko", "guarantor")),
    *(("pawnshop", seats) for seats in (3, 5)),
    ("pawnshop advanced", 4),
]
SEARCH_EXAMPLE = "examples/search_bot.py"
ROOT = Path(__file__).parents[1]
# Each row is a game with any variants, its seats, the player, and the bot in all the other seats.
TABLES = {
    "steady": [
        ("merchants", 4, "steady", "random"),
        ("merchants", 4, "always challenging", "steady"),
        ("pawnshop", 2, "steady", "random"),
    ],
    "expert": [
        ("merchants", 4, EXPERT, "steady"),
        ("merchants", 4, EXPERT, "always challenging"),
        ("merchants", 4, EXPERT, "never challenging"),
        ("pawnshop", 2, EXPERT, "steady"),
        ("pawnshop", 4, EXPERT, "steady"),
    ],
    "champion": [
        ("merchants", 4, CHAMPION, EXPERT),
        ("merchants", 4, CHAMPION, "steady"),
        ("merchants", 4, EXPERT, CHAMPION),
        ("pawnshop", 2, CHAMPION, EXPERT),
        ("pawnshop", 4, CHAMPION, EXPERT),
    ],
    "champion-elsewhere": [(game, seats, CHAMPION, "expert:ms=12") for game, seats in OTHER_TABLES],
    "champion-unseen": [("merchants", 4, CHAMPION, rival) for rival in FIXED_STRATEGIES],
    "search": [
        ("merchants", 4, SEARCH_EXAMPLE, "steady"),
        ("pawnshop", 2, SEARCH_EXAMPLE, "steady"),
        ("pawnshop", 4, SEARCH_EXAMPLE, "steady"),
    ],
    "exploits": [("merchants", 4, "always challenging", EXPERT), ("merchants", 4, "always bluffing", EXPERT)],
    "curve": [(game, 4, f"expert:ms={ms}", "steady") for game in ("merchants", "pawnshop") for ms in (1, 3, 12)],
}


def factory(name: str) -> BotFactory:
    return (lambda game: FIXED_STRATEGIES[name]()) if name in FIXED_STRATEGIES else load_bot(name, ROOT)


@dataclass
class Strength:
    wins: float
    margin: float  # half of the 95% interval


def share_of_deal(setup: Setup, player: BotFactory, rival: BotFactory, seed: str) -> float:
    """The wins of one `player` among rivals, over one deal from every seat."""
    shares = []
    for seat in range(setup.players):
        places = play(
            setup, [player if other == seat else rival for other in range(setup.players)], seed
        ).state.places()
        shares.append(1 / places.count(1) if places[seat] == 1 else 0)
    return fmean(shares)


def summarise(by_deal: list[float]) -> Strength:
    return Strength(fmean(by_deal), 1.96 * stdev(by_deal) / len(by_deal) ** 0.5)


def measure(setup: Setup, player: BotFactory, rival: BotFactory, games: int, seed: int = 1) -> Strength:
    return summarise([share_of_deal(setup, player, rival, f"{seed}/{deal}") for deal in range(games // setup.players)])


def _job(row: tuple[str, int, str, str], seed: str) -> float:
    rules, players, player, rival = row
    game, *variants = rules.split()
    return share_of_deal(make_setup(game, players, variants), factory(player), factory(rival), seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("--games", type=int, default=400, help="for each row")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--game", help="only this game's rows")
    options = parser.parse_args()
    print(f"{options.games:,} games a row; the engine is {ENGINE}")
    with ProcessPoolExecutor(options.workers) as pool:
        for row in (row for row in TABLES[options.table] if options.game in (None, row[0].split()[0])):
            game, players, player, rival = row
            seeds = [f"{options.seed}/{deal}" for deal in range(ceil(options.games / players))]
            strength = summarise(list(pool.map(partial(_job, row), seeds)))
            title = f"{game}, {players} seats: {player} against {rival}"
            print(f"{title:<68}{strength.wins:6.1%} ± {strength.margin:.1%}", flush=True)


if __name__ == "__main__":
    main()
