"""How many games does a league's pairing save, are its intervals honest, and does its scale hold from week to week?"""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from benchmarks.league_model import ModelLeague, UniformPairing, model_league
from nightmarket.tournaments.config.definition import Score
from nightmarket.tournaments.league.pairing import Pairing
from nightmarket.tournaments.league.standings import league_standings
from nightmarket.tournaments.stats.fit import Floats
from nightmarket.tournaments.stats.pair_ratings import read_pairs

ENTRANTS, NEWCOMERS = 30, 5
GAMES_BEFORE = 12_000
UNIFORM_GAMES = (750, 1500, 3000)
CHOSEN_GAMES = (100, 150, 225, 340, 500, 750, 1100, 1650)


def misplaced(league: ModelLeague, newcomers: list[int]) -> float:
    """How many entrants a newcomer is on the wrong side of, on average."""
    playing = [version.id for version in league.store.roster.playing()]
    fitted = read_pairs(league.store, league.tournament.scored_by).fit()
    truth = np.array([league.truth[version] for version in range(len(fitted) - 1)])
    found, real = (each[newcomers][:, None] > each[playing] for each in (fitted, truth))
    return float((found != real).sum() / len(newcomers))


def learning_curve(league: ModelLeague, newcomers: list[int], kind: type[Pairing], games: tuple[int, ...]) -> Floats:
    """`misplaced` after each number of `games`."""
    start, rounds, curve = league.store.count(), league.rounds(kind), [(0, misplaced(league, newcomers))]
    while curve[-1][0] < games[-1]:
        next(rounds)
        curve.append((league.store.count() - start, misplaced(league, newcomers)))
    return np.asarray(np.interp(games, *np.array(curve).T))


def learning_curves(seed: int, scores: Sequence[Score], before: int = GAMES_BEFORE) -> list[Floats]:
    """For each score, uniform pairing's and then the league's. All have the same past and the same newcomers."""
    with model_league(seed) as league:
        names = league.enter_field(ENTRANTS)
        league.run(before, UniformPairing)
        newcomers, curves = [league.enter(name).id for name in names[:NEWCOMERS]], []
        for score, (kind, games) in product(scores, ((UniformPairing, UNIFORM_GAMES), (Pairing, CHOSEN_GAMES))):
            with league.branch(score) as branch:
                curves.append(learning_curve(branch, newcomers, kind, games))
        return curves


def games_to_match(uniform: Floats, chosen: Floats) -> Floats:
    """Each has a row a run. The error falls as a power of the games, so this interpolates their logarithms."""
    falling = np.minimum.accumulate(chosen.mean(axis=0))
    return np.exp(np.interp(-np.log(uniform.mean(axis=0)), -np.log(falling), np.log(CHOSEN_GAMES), np.nan, np.nan))


def print_saving(score: Score, uniform: Floats, chosen: Floats) -> None:
    runs = len(uniform)
    samples = np.random.default_rng(1).integers(runs, size=(1000, runs))
    ranges = np.nanpercentile([games_to_match(uniform[some], chosen[some]) for some in samples], (2.5, 97.5), axis=0).T
    rows = zip(UNIFORM_GAMES, uniform.mean(axis=0), games_to_match(uniform, chosen), ranges, strict=True)
    for games, error, needed, (low, high) in rows:
        share = f"{needed / games:.0%} ({low / games:.0%} to {high / games:.0%})"
        print(f"by {score}: {games:,} uniform games misplace {error:.2f}; so do {needed:,.0f} chosen ones, {share}")


class Week(NamedTuple):
    covered: float
    """The share of intervals that hold the truth."""
    newcomers_covered: float
    wrongly_apart: float
    """The share of neighbours that are marked as told apart, and are in the wrong order."""
    offset: float
    """The mean of rating less truth."""
    margin: float
    unchanged: dict[int, float]
    """The ratings of the versions that have played from the start."""


def season(seed: int, weeks: int, games: int, seats: int = 4, score: Score = "wins", gain: float = 30) -> list[Week]:
    """Each week after the first, five entrants send new versions, which are better by `gain` Elo a week."""
    with model_league(seed, seats, score) as league:
        names, rng, results = league.enter_field(ENTRANTS), np.random.default_rng(seed), []
        for week in range(weeks):
            changed = rng.choice(names[NEWCOMERS:], NEWCOMERS, replace=False).tolist() if week else []
            newcomers = [league.enter(name, gain=gain * week).id for name in changed]
            league.run(games)
            table, truth = league_standings(league.store).standings, league.truth
            rows = [row for row in table if row.version_id]  # the first anchor is right by definition
            holds = {row.version_id: row.low <= truth[row.version_id] <= row.high for row in rows}
            wrong = [not a.tied_with_next and truth[a.version_id] < truth[b.version_id] for a, b in pairwise(table)]
            figures = (
                list(holds.values()),
                [holds[version] for version in newcomers or holds],
                wrong,
                [row.rating - truth[row.version_id] for row in rows],
                [row.high - row.rating for row in rows],
            )
            covered, new, apart, offset, margin = (float(np.mean(each)) for each in figures)
            unchanged = {row.version_id: row.rating for row in rows if row.name in names[:NEWCOMERS]}
            results.append(Week(covered, new, apart, offset, margin, unchanged))
        return results


def print_seasons(runs: int, weeks: int, games: int, seats: int, score: Score) -> None:
    seasons = [season(seed, weeks, games, seats, score) for seed in range(runs)]
    figures = np.array([[week[:5] for week in each] for each in seasons])
    covered, newcomers, wrong, offset, margin = figures.transpose(2, 0, 1)
    kept = np.array([[np.mean(list(week.unchanged.values())) for week in each] for each in seasons])

    def mean(values: Floats, form: str) -> str:
        return f"{values.mean():{form}} ± {1.96 * values.std() / np.sqrt(runs):{form}}"

    print(f"{seats} seats, by {score}, {weeks} weeks of {games:,} games:")
    print(f"  covered {mean(covered.mean(axis=1), '.1%')}, newcomers {mean(newcomers[:, 1:].mean(axis=1), '.1%')}")
    print(f"  neighbours wrongly told apart {wrong.mean():.2%}; mean margin {margin[:, -1].mean():.0f} at the end")
    print(f"  rating less truth: first week {mean(offset[:, 0], '.1f')}, last {mean(offset[:, -1], '.1f')}")
    steps = np.diff(kept, axis=1)
    print(f"  unchanged bots move {mean(steps.mean(axis=1), '.1f')} a week, {np.abs(steps).mean():.1f} either way")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["saving", "seasons"])
    parser.add_argument("--runs", type=int, default=150, help="leagues for the saving; the seasons have half as many")
    options = parser.parse_args()
    if options.only != "seasons":
        runs = [learning_curves(seed, ["wins", "places"]) for seed in range(options.runs)]
        curves = [np.array(each) for each in zip(*runs, strict=True)]
        print_saving("wins", *curves[:2])
        print_saving("places", *curves[2:])
    if options.only != "saving":
        print_seasons(options.runs // 2, 6, 2000, 4, "wins")
        print_seasons(options.runs // 2, 6, 2000, 4, "places")
        print_seasons(options.runs // 2, 3, 1000, 2, "wins")
        print_seasons(options.runs // 2, 3, 1000, 6, "wins")


if __name__ == "__main__":
    main()
