"""How often each level beats the one below, head to head: `python -m benchmarks.levels`.

The two have half of the seats each, and every deal is played again with their seats exchanged. It is seeded.
"""

from __future__ import annotations

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import fmean

from benchmarks.strength import summarise
from nightmarket.ai.bots.bot import BotFactory
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.bots.selfplay import play
from nightmarket.games.catalogue import Setup, make_setup
from nightmarket.games.compiled import ENGINE
from nightmarket.games.packs.pack_file import load_pack

LEVELS = ["easy", "normal", "hard", "master"]
SEATS = {"merchants": 4, "pawnshop": 2}


def share_head_to_head(setup: Setup, player: BotFactory, rival: BotFactory, seed: str) -> float:
    """The share of the wins that the player's seats take, in the two games of a deal."""
    seats = range(setup.players)
    half, shares = set(Random(seed).sample(seats, setup.players // 2)), []
    for own in (half, set(seats) - half):
        places = play(setup, [player if seat in own else rival for seat in seats], seed).state.places()
        shares.append(sum(places[seat] == 1 for seat in own) / places.count(1))
    return fmean(shares)


@cache
def _setup(game: str, players: int, pack: Path | None) -> Setup:
    return make_setup(game, players, pack=None if pack is None else load_pack(pack).content)


def _job(table: tuple[str, int, Path | None], player: str, rival: str, seed: str) -> float:
    return share_head_to_head(_setup(*table), load_bot(player), load_bot(rival), seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", nargs="*", default=LEVELS, help="the weakest first")
    parser.add_argument("--games", type=int, default=400, help="for each row")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--game", choices=SEATS, help="only this game's rows")
    parser.add_argument("--players", type=int)
    parser.add_argument("--pack", type=Path, help="with --game")
    options = parser.parse_args()
    print(f"{options.games:,} games a row; the engine is {ENGINE}")
    seeds = [f"{options.seed}/{deal}" for deal in range(options.games // 2)]
    with ProcessPoolExecutor(options.workers) as pool:
        for game in [options.game] if options.game else SEATS:
            players = options.players or SEATS[game]
            for rival, player in pairwise(options.bots):
                job = partial(_job, (game, players, options.pack), player, rival)
                strength = summarise(list(pool.map(job, seeds, chunksize=4)))
                title = f"{game}, {players} seats: {player} against {rival}"
                print(f"{title:<46}{strength.wins:6.1%} ± {strength.margin:.1%}", flush=True)


if __name__ == "__main__":
    main()
