"""What the sandbox costs: decisions a second and time to start, for each starter bot, with it and without.

The starters hardly think, so this is the worst case. Rounds alternate between the two, and the median is reported.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import closing
from statistics import median
from time import perf_counter

from nightmarket.tournaments.config.definition import Entrant, Tournament
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.formats.schedule import Fixture
from nightmarket.tournaments.run.referee import Job, Referee

LANGUAGES = ("python", "js", "java", "cpp")
SEATS = (0, 1, 2, 3)


def job(folder: str, language: str, game: str, games: int, sandbox: bool) -> Job:
    """The bot holds every seat, so that no built-in bot's time hides the cost."""
    entrants = tuple(Entrant(f"bot{seat}", bot=language) for seat in SEATS)
    tournament = Tournament(name="bench", game=game, players=4, entrants=entrants, folder=folder, sandbox=sandbox)
    key = GameKey(*[0] * len(GameKey._fields))
    return Job(tournament, tuple(Fixture(key, SEATS, f"t{n}", f"deal{n}", SEATS) for n in range(games)))


def seconds_to_start(referee: Referee, tournament: Tournament) -> float:
    referee.check_starts(tournament, 0)  # builds it
    began = perf_counter()
    for number in SEATS[1:]:
        referee.check_starts(tournament, number)
    return (perf_counter() - began) / len(SEATS[1:])


def decisions_a_second(referee: Referee, work: Job) -> float:
    began = perf_counter()
    seats = [seat for game in referee.play(work) for seat in game.seats]
    seconds = perf_counter() - began
    if trouble := next((seat.trouble for seat in seats if seat.trouble), None):
        sys.exit(f"a bot had trouble: {trouble}")
    return sum(seat.decisions for seat in seats) / seconds


def measure(folder: str, language: str, game: str, games: int, rounds: int) -> str:
    with closing(Referee()) as free, closing(Referee()) as confined:
        sides = [
            (free, job(folder, language, game, games, False)),
            (confined, job(folder, language, game, games, True)),
        ]
        starts = [seconds_to_start(referee, work.tournament) * 1000 for referee, work in sides]
        # The first round warms up the runtimes that compile as they go.
        rates = [[decisions_a_second(*side) for side in sides] for _ in range(rounds + 1)][1:]
    without, within = map(median, zip(*rates, strict=True))
    kept = median(second / first for first, second in rates)
    return f"{language:8}{without:>10,.0f}{within:>11,.0f}{kept:>7.0%}{starts[0]:>12.0f} ms{starts[1]:>8.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="merchants")
    parser.add_argument("--games", type=int, default=20, help="in each round")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--lang", choices=LANGUAGES, action="append")
    options = parser.parse_args()
    print(f"{'':8}{'without':>10}{'sandboxed':>11}{'kept':>7}{'start without':>15}{'sandboxed':>11}")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = os.path.join(folder, "cache")
        for language in options.lang or LANGUAGES:
            new = ["-m", "nightmarket", "bot", "new", language, "--lang", language, "--game", options.game]
            subprocess.run([sys.executable, *new], cwd=folder, check=True, stdout=subprocess.DEVNULL)
            print(measure(folder, language, options.game, options.games, options.rounds), flush=True)


if __name__ == "__main__":
    main()
