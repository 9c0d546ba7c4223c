"""How often the built-in bots win, with seats rotated. Seeded, so every machine gives the same figures."""

from __future__ import annotations

import argparse
from dataclasses import dataclass
from random import Random
from statistics import fmean, stdev

from nightmarket import MerchantsView
from nightmarket.ai.bot import BotDriver, BotFactory
from nightmarket.ai.merchants.steady import Steady
from nightmarket.ai.registry import load_bot
from nightmarket.games.catalogue import Setup, make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from nightmarket.net.game_frames import SeatFeed


class AlwaysChallenges(Steady):
    """Steady, but it challenges every batch, and names itself whenever it may."""

    def decide(self, view: MerchantsView, legal: list[str]) -> str:
        for move in ("challenge", f"name {self.seat}"):
            if move in legal:
                return move
        return super().decide(view, legal)


@dataclass
class Strength:
    wins: float
    margin: float  # half of the 95% interval


def play(setup: Setup, factories: list[BotFactory], seed: str) -> Match:
    match = Match(setup, SeededChance(seed))
    feeds = [SeatFeed(match, "1", seat) for seat in range(setup.players)]
    names = [str(seat) for seat in range(setup.players)]
    seeds = Random(seed)
    drivers = [
        BotDriver(factory, feed.start(names, seeds.getrandbits(32)))
        for factory, feed in zip(factories, feeds, strict=True)
    ]
    while not match.state.is_over():
        seat = match.state.actor
        match.play(seat, drivers[seat].answer(feeds[seat].ask(len(match.moves), None)))
    return match


def measure(setup: Setup, player: BotFactory, rival: BotFactory, games: int, seed: int = 1) -> Strength:
    """One `player` among rivals. It plays each deal from every seat, so the interval is taken over deals."""
    by_deal = []
    for deal in range(games // setup.players):
        shares = []
        for seat in range(setup.players):
            factories = [player if other == seat else rival for other in range(setup.players)]
            places = play(setup, factories, f"{seed}/{deal}").state.places()
            shares.append(1 / places.count(1) if places[seat] == 1 else 0)
        by_deal.append(fmean(shares))
    return Strength(fmean(by_deal), 1.96 * stdev(by_deal) / len(by_deal) ** 0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="for each row")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    steady, random = load_bot("steady"), load_bot("random")
    merchants = make_setup("merchants", 4)
    rows: list[tuple[str, Setup, BotFactory, BotFactory]] = [
        ("steady against random", merchants, steady, random),
        ("always challenging against steady", merchants, lambda game: AlwaysChallenges(), steady),
        ("steady against random", make_setup("pawnshop", 2), steady, random),
        ("steady against random, advanced", make_setup("pawnshop", 2, ["advanced"]), steady, random),
    ]
    print(f"{options.games:,} games a row")
    for title, setup, player, rival in rows:
        strength = measure(setup, player, rival, options.games, options.seed)
        print(f"{setup.game.name:<10}{setup.players} seats  {title:<36}{strength.wins:6.1%} ± {strength.margin:.1%}")


if __name__ == "__main__":
    main()
