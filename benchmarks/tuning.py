"""How near tuning gets to a known best, and how far its interval can be trusted, on simulated games.

Usage: python -m benchmarks.tuning [--runs 400] [--games 3000] [--optuna]
"""

import argparse

import numpy as np

from nightmarket.tournaments.tuning.optimiser import Optimiser
from nightmarket.tournaments.tuning.plan import CANDIDATES, Batch, Budget
from nightmarket.tournaments.tuning.ranges import ChoiceRange, NumberRange, settings_at
from nightmarket.tournaments.tuning.search import search_and_confirm

DEFAULT_SHARE, BEST_SHARE = 0.25, 0.32
SHARED_LUCK = 0.3
"""How often a game goes as the deal does, and not by luck of its own."""


def reals(count):
    return [NumberRange(f"x{index}", 0.0, 1.0) for index in range(count)]


def peak(centre, width):
    def share(values):
        return 0.12 + (BEST_SHARE - 0.12) * np.exp(-np.sum((np.array(values) - centre) ** 2) / (2 * width**2))

    return share


# The ranges, and the true share of wins at their values.
BOTS = {
    "one setting": (reals(1), peak(0.72, 0.2)),
    "a narrow peak": (reals(1), peak(0.85, 0.06)),
    "best at an end": (reals(1), lambda values: BEST_SHARE - 0.25 * (1 - values[0] ** 3)),
    "a whole number": ([NumberRange("depth", 1, 8, is_whole=True)], peak(6, 0.8)),
    "a choice and a number": (
        [*reals(1), ChoiceRange("style", ("a", "b", "c"))],
        lambda values: peak(0.3, 0.25)(values[:1]) - 0.08 * (values[1] != "b"),
    ),
    "three settings": (reals(3), peak([0.75, 0.3, 0.6], 0.28)),
    "six settings": (reals(6), peak([0.75, 0.3, 0.6, 0.2, 0.8, 0.35], 0.42)),
    "no effect": (reals(1), lambda values: DEFAULT_SHARE),
}


class TpeOptimiser(Optimiser):
    """Optuna's default sampler in place of CMA-ES, with the same choice at the end. It needs `pip install optuna`."""

    def __init__(self, ranges, seed):
        import optuna

        super().__init__(ranges, seed)
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=2 * CANDIDATES, constant_liar=True)
        self.study = optuna.create_study(direction="maximize", sampler=sampler)

    def ask(self, deals):
        self.trials = [self.study.ask() for _ in range(CANDIDATES)]
        names = [str(index) for index in range(sum(each.dimensions for each in self._ranges))]
        points = [[trial.suggest_float(name, 0, 1) for name in names] for trial in self.trials]
        return Batch([settings_at(self._ranges, point) for point in points], deals, points)

    def tell(self, generation, wins):
        self._told.append((generation, wins.mean(axis=0)))
        for trial, share in zip(self.trials, wins.mean(axis=0), strict=True):
            self.study.tell(trial, share)


def simulate(bot, budgets, seed, optimiser=Optimiser):
    """A run, extended to each of `budgets` in turn. Yields each finding, and the true share of wins of its best."""
    (ranges, share_at), rng = BOTS[bot], np.random.default_rng(seed)
    batches, results, budget = [], [], Budget()

    def play(number, batch):
        if number == len(batches):
            shares = [share_at(list(each.values())) if each else DEFAULT_SHARE for each in batch.candidates]
            is_shared, own = rng.random((2, batch.deals, len(shares)))
            luck = np.where(is_shared < SHARED_LUCK, rng.random((batch.deals, 1)), own)
            batches.append(batch)
            results.append((luck < shares).astype(float))
        return results[number]

    for games in budgets:
        budget = budget.changed_to(games, batches)
        finding = search_and_confirm(optimiser(ranges, seed), budget, batches.copy(), play)
        yield finding, share_at(list(finding.best.values()))


def measure(bot, games, runs, optimiser=Optimiser):
    """The mean share of wins by which the best was missed, how often a gain was shown, and the interval's coverage."""
    found = [next(simulate(bot, [games], seed, optimiser)) for seed in range(runs)]
    best = DEFAULT_SHARE if bot == "no effect" else BEST_SHARE
    rows = [(best - true, run.gain_shown, run.gain.low <= true - DEFAULT_SHARE <= run.gain.high) for run, true in found]
    return np.mean(rows, axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--games", type=int, default=3000)
    parser.add_argument("--optuna", action="store_true", help="search with Optuna's TPE, to compare")
    parser.add_argument("--bot", choices=BOTS, help="only this one")
    options = parser.parse_args()
    print(f"{'':24}{'missed by':>10}{'gain shown':>12}{'covered':>9}")
    for bot in [options.bot] if options.bot else BOTS:
        missed, shown, covered = measure(
            bot, options.games, options.runs, TpeOptimiser if options.optuna else Optimiser
        )
        print(f"{bot:24}{missed:10.1%}{shown:12.1%}{covered:9.1%}", flush=True)


if __name__ == "__main__":
    main()
