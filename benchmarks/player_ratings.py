"""Where a lone player's rating goes, by whom they play and how: `python -m benchmarks.player_ratings`.

The ratings move by the host's own code. The places are drawn, with the odds that the bots' measured ratings give, so
no game is played. It is seeded.
"""

from __future__ import annotations

import argparse
from math import inf, log
from random import Random
from statistics import quantiles
from typing import Literal, NamedTuple

from nightmarket.games.catalogue import find_game, installed_games
from nightmarket.net.host.ratings.model import Opponent, after_game, after_late_hint
from nightmarket.net.host.ratings.strengths import strengths_of
from nightmarket.net.host.storage.profiles import Standing

ELO = 400 / log(10)
CHECKED_AFTER = (10, 30, 100, 300)


class Habit(NamedTuple):
    strength: float
    bot: str | None = None  # with none, the lowest level that the player has not passed
    when_losing: Literal["plays on", "takes a hint", "escapes free"] = "plays on"
    has_ceiling: bool = True


def career(game: str, habit: Habit, games: int, rng: Random) -> list[float]:
    """The rating after each game, at the game's usual table."""
    levels, rivals = strengths_of(game).levels(), find_game(game).default_players - 1
    standing, curve, ladder = Standing(), [], list(levels.values())
    for _ in range(games):
        next_up = next((level for level in ladder if level >= standing.rating), ladder[-1])
        bot = levels[habit.bot] if habit.bot else next_up
        # With Gumbel noise, any two finish in order with Elo's odds.
        scores = [each - ELO * log(rng.expovariate(1)) for each in (habit.strength, *[bot] * rivals)]
        own, *others = (1 + sum(other > score for other in scores) for score in scores)
        opponents = [Opponent(bot, place) for place in others]
        played = after_game(standing, own, opponents, ladder if habit.has_ceiling else []).standing
        if played.rating - played.owed >= standing.rating - standing.owed or habit.when_losing == "plays on":
            standing = played
        elif habit.when_losing == "takes a hint":
            standing = after_late_hint(standing, own, opponents)
        curve.append(standing.rating)
    return curve


def habits(levels: dict[str, int]) -> dict[str, Habit]:
    first, second, *_, top = levels
    return {
        **{f"as strong as {name}, climbs": Habit(rating) for name, rating in levels.items()},
        f"as strong as {top}, plays {first}": Habit(levels[top], first),
        f"always beats {first}": Habit(inf, first),
        "the same, were there no ceiling": Habit(inf, first, has_ceiling=False),
        f"as strong as {second}, hints when losing": Habit(levels[second], when_losing="takes a hint"),
        "the same, were nothing owed": Habit(levels[second], when_losing="escapes free"),
    }


def report(game: str, players: int, seed: int) -> None:
    levels = strengths_of(game).levels()
    print(f"{game}: " + ", ".join(f"{name} {rating}" for name, rating in levels.items()))
    print(f"{'median rating (10% to 90%) after':<42}" + "".join(f"{f'{count} games':>20}" for count in CHECKED_AFTER))
    for title, habit in habits(levels).items():
        curves = [career(game, habit, CHECKED_AFTER[-1], Random(f"{seed}/{each}")) for each in range(players)]
        tenths = [quantiles([curve[count - 1] for curve in curves], n=10) for count in CHECKED_AFTER]
        print(f"{title:<42}" + "".join(f"{f'{each[4]:.0f} ({each[0]:.0f}-{each[8]:.0f})':>20}" for each in tenths))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=40, help="for each row")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for game in installed_games():
        if strengths_of(game).ladder:
            report(game, options.players, options.seed)


if __name__ == "__main__":
    main()
