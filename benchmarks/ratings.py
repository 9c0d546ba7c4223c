"""Are the ratings and the sequential test honest, what do repeated deals save, and how do the standings scale?"""

from __future__ import annotations

import argparse
import subprocess
import sys
from contextlib import closing
from itertools import combinations, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_ndtr

from nightmarket.tournaments.config.definition import Entrant, Score, Tournament
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.formats.schedule import Meeting, fixtures
from nightmarket.tournaments.run.referee import Job, Referee
from nightmarket.tournaments.stats.ratings import ELO, Floats, GameArrays, Integers, rate, too_close_to_call
from nightmarket.tournaments.stats.sprt import Sprt
from nightmarket.tournaments.stats.win_shares import WinShares
from nightmarket.tournaments.storage.results import GameResult, SeatResult
from nightmarket.tournaments.storage.store import open_to_run


class Design(NamedTuple):
    """Entrants 1 and 2 are equally strong in each."""

    truth: tuple[int, ...]
    lineups: list[tuple[int, ...]]
    deals: int
    seat_luck: float
    """The share of a showing's variance that the deal gives to a seat, whoever sits there."""
    style_luck: float
    """The share that the deal gives to an entrant, wherever it sits."""


FIVE = (150, 20, 20, -60, -130)
FOURS = list(combinations(range(5), 4))
GAUNTLET = [(challenger, *field) for challenger in (0, 1) for field in combinations(range(2, 6), 2)]
DESIGNS = {
    "round robin, 4 seats, 30 deals that favour seats": Design(FIVE, FOURS, 30, 0.5, 0),
    "round robin, 4 seats, 30 deals that favour entrants": Design(FIVE, FOURS, 30, 0.1, 0.4),
    "round robin, 2 seats, 20 deals": Design(FIVE, list(combinations(range(5), 2)), 20, 0.3, 0.1),
    "gauntlet, 2 against 4, 3 seats, 10 deals": Design((*FIVE, 0), GAUNTLET, 10, 0.3, 0.1),
    "round robin, 4 seats, 3 deals": Design(FIVE, FOURS, 3, 0.3, 0.1),
    "one table of 4, 5 deals": Design((100, 0, 0, -100), [(0, 1, 2, 3)], 5, 0.3, 0.1),
}


def gumbel(normal: Floats) -> Floats:
    """With Gumbel noise on each showing, the odds of finishing above another, and of winning, are what Elo says."""
    return -np.log(-log_ndtr(normal))


def simulate(design: Design, rng: np.random.Generator) -> GameArrays:
    lineups = rng.permuted(np.tile(design.lineups, (design.deals, 1)), axis=1)
    deals, seats = lineups.shape
    turns = (np.arange(seats)[:, None] + np.arange(seats)) % seats
    luck = (
        design.seat_luck**0.5 * rng.normal(size=(deals, 1, seats))
        + design.style_luck**0.5 * rng.normal(size=(deals, seats))[:, turns]
        + (1 - design.seat_luck - design.style_luck) ** 0.5 * rng.normal(size=(deals, seats, seats))
    )
    players = lineups[:, turns].reshape(-1, seats)
    showing = np.array(design.truth)[players] / ELO + gumbel(luck).reshape(-1, seats)
    return GameArrays(players, (-showing).argsort(axis=1).argsort(axis=1) + 1, np.arange(deals).repeat(seats))


def coverage(design: Design, runs: int, score: Score) -> tuple[float, float]:
    """How often an interval holds the truth, and how often the two equal entrants are marked as too close to call."""
    rng, entrants = np.random.default_rng(1), len(design.truth)
    covered = tied = 0.0
    for _ in range(runs):
        ratings = rate(entrants, entrants, [simulate(design, rng)].copy, score)
        covered += np.mean(abs(ratings.rating - design.truth) <= ratings.margin)
        tied += too_close_to_call(ratings.chance_stronger(1, 2))
    return covered / runs, tied / runs


def share_coverage(design: Design, runs: int) -> float:
    """How often the interval of a share of wins holds the truth."""
    rng, entrants = np.random.default_rng(1), len(design.truth)
    lineups = np.array(design.lineups)
    odds = np.exp(np.array(design.truth)[lineups] / ELO)
    chances = odds / odds.sum(axis=1, keepdims=True)
    truth = np.bincount(lineups.ravel(), chances.ravel()) / np.bincount(lineups.ravel())
    covered = 0
    for _ in range(runs):
        games, shares = simulate(design, rng), WinShares(entrants)
        shares.add_deals(games.sum_by_deal(games.wins(), entrants), games.sum_by_deal(1.0, entrants))
        covered += sum(shares.share(n).low <= truth[n] <= shares.share(n).high for n in range(entrants))
    return covered / runs / entrants


OUTCOMES = np.array(list(product((0, 0.5, 1), repeat=2)))
"""The new and the old bot's mean points in a deal: row 3 × the new one's games + the old one's."""


def deal_outcomes(
    elo: float, alike: float, field_wins: float, shape: tuple[int, int], rng: np.random.Generator
) -> Integers:
    """On a share `alike` of deals the bots make the same moves, and so come out level.

    By places, or at two seats, one of the two always scores, so `field_wins` is 0.
    """
    chance = 0.5 + (expit(elo / ELO) - 0.5) / (1 - alike)
    decided = rng.binomial(2, 1 - field_wins, shape)
    new = rng.binomial(decided, chance)
    return np.where(rng.random(shape) < alike, 4 * (rng.random(shape) >= field_wins), 3 * new + decided - new)


def sequential(
    test: Sprt, elo: float, alike: float, field_wins: float, runs: int, cap: int = 10_000
) -> tuple[float, float, float]:
    """The shares of tests that say yes and that reach the cap, and their mean length in deals."""
    rng = np.random.default_rng(1)
    possible = np.flatnonzero(OUTCOMES.sum(axis=1) <= 1)
    counts, llr, going = np.zeros((runs, len(possible)), dtype=np.int64), np.zeros(runs), np.arange(runs)
    while len(going) and counts[going[0]].sum() < cap:
        drawn = deal_outcomes(elo, alike, field_wins, (len(going), 50), rng)
        running = counts[going, None] + (drawn[..., None] == possible).cumsum(axis=1)
        ratios = test.llr(OUTCOMES[possible], running)
        stops = (ratios <= test.lower) | (ratios >= test.upper)
        stops[:, -1] = True
        first = np.arange(len(going)), stops.argmax(axis=1)
        counts[going], llr[going] = running[first], ratios[first]
        going = np.flatnonzero((test.lower < llr) & (llr < test.upper))
    return float(np.mean(llr >= test.upper)), len(going) / runs, counts.sum() / runs


TABLES = {
    "merchants": [("steady", "steady:bluff=0", "steady:bluff=0.3", "steady:bluff=0.6"), ("steady", "random") * 2],
    "pawnshop": [("steady",) * 4, ("steady", "random") * 2],
}


def table(game: str, bots: tuple[str, ...], fresh: bool = False) -> Tournament:
    entrants = tuple(Entrant(str(number), bot) for number, bot in enumerate(bots))
    return Tournament(name="benchmark", game=game, players=len(bots), entrants=entrants, seed=1, fresh_deals=fresh)


def play(tournament: Tournament, deals: int) -> Integers:
    """Each deal's games, as the entrant and place in each seat."""
    meetings = (Meeting(0, deal, 0, tuple(range(tournament.players))) for deal in range(deals))
    with closing(Referee()) as referee:
        played = (referee.play(Job(tournament, tuple(fixtures(tournament, meeting, "")))) for meeting in meetings)
        return np.array([[[(seat.entrant, seat.place) for seat in game.seats] for game in deal] for deal in played])


def variance(played: Integers) -> float:
    """The ratings' mean variance, to which the games needed for a given interval are proportional."""
    deals, seats = played.shape[:2]
    games = GameArrays(*played.reshape(-1, seats, 2).transpose(2, 0, 1), np.arange(deals).repeat(seats))
    return float(np.diag(rate(seats, seats, lambda: [games]).covariance).mean())


def saving(game: str, bots: tuple[str, ...], deals: int) -> Floats:
    """The share of games that repeated deals save, and its 95% bootstrap interval."""
    repeated, fresh = (play(table(game, bots, fresh), deals) for fresh in (False, True))
    rng = np.random.default_rng(1)
    again = [variance(rng.choice(repeated, deals)) / variance(rng.choice(fresh, deals)) for _ in range(200)]
    return 1 - np.array([variance(repeated) / variance(fresh), *np.quantile(again, [0.975, 0.025])])


def write_database(path: Path, entrants: int, games: int) -> None:
    rng = np.random.default_rng(1)
    truth = tuple(rng.normal(0, 150, entrants).astype(int))
    lineups = [tuple(rng.choice(entrants, 4, replace=False)) for _ in range(games // 4)]
    played = simulate(Design(truth, lineups, 1, 0.3, 0.1), rng)
    named = tuple(Entrant(f"bot {number}", "random") for number in range(entrants))
    tournament = Tournament(name="benchmark", game="merchants", players=4, entrants=named, deals=games)
    results = [
        GameResult(
            GameKey(0, number // 4, 0, number % 4),
            tuple(
                SeatResult(who, place, float(place == 1), 0, 0, 0, 0, 0, False, None, None, b"")
                for who, place in zip(players, places, strict=True)
            ),
            b"",
        )
        for number, (players, places) in enumerate(zip(played.players.tolist(), played.places.tolist(), strict=True))
    ]
    with open_to_run(path, tournament) as store:
        store.add(results)


READER = """
import pathlib, sys, time, timeit
from nightmarket.tournaments.stats.standings import read_standings
times = timeit.repeat(lambda: read_standings(pathlib.Path(sys.argv[1])), timer=time.process_time, number=1, repeat=3)
peak = int(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
print(f"{min(times):.3f} s of CPU, {peak / 1024:.0f} MB at the peak")
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ["coverage", "sequential", "saving", "scale"]
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--runs", type=int, default=2000, help="simulations of each design")
    parser.add_argument("--deals", type=int, default=300, help="real deals at each table")
    options = parser.parse_args()
    chosen = [options.only] if options.only else parts
    if "coverage" in chosen:
        for name, design in DESIGNS.items():
            for score in ("wins", "places"):
                covered, tied = coverage(design, options.runs, score)
                print(f"{name}, by {score}: {covered:.1%} covered, equals marked {tied:.1%}", flush=True)
            print(f"{name}, shares of wins: {share_coverage(design, options.runs):.1%} covered", flush=True)
    if "sequential" in chosen:
        for field_wins, alike, elo in product((0.5, 0), (0, 0.5, 0.9), (0, 20)):
            yes, capped, deals = sequential(Sprt(), elo, alike, field_wins, options.runs)
            case = f"{elo:+} Elo, {alike:.0%} alike, the field wins {field_wins:.0%}"
            print(f"{case}: {yes:.2%} yes, {capped:.2%} capped, {deals:.0f} deals", flush=True)
    if "saving" in chosen:
        for game, tables in TABLES.items():
            for bots in tables:
                saved, low, high = saving(game, bots, options.deals)
                print(f"{game}, {' '.join(bots)}: {saved:.0%} saved ({low:.0%} to {high:.0%})", flush=True)
    if "scale" in chosen:
        for entrants in (8, 200):
            for games in (10_000, 100_000):
                with TemporaryDirectory() as folder:
                    write_database(Path(folder, "scale.db"), entrants, games)
                    print(f"{entrants} entrants, {games:,} games: ", end="", flush=True)
                    subprocess.run([sys.executable, "-P", "-c", READER, Path(folder, "scale.db")], check=True)


if __name__ == "__main__":
    main()
