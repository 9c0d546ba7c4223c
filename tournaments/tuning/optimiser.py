"""Which settings to try next, and which were best. CMA-ES searches, and a smooth fit to all the results chooses."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.util import find_spec
from itertools import product

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import cdist

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.formats.schedule import derive
from nightmarket.tournaments.stats.ratings import Floats
from nightmarket.tournaments.tuning.plan import CANDIDATES, MOST_GENERATIONS, Batch
from nightmarket.tournaments.tuning.ranges import Range, Settings, point_of, settings_at

SURVEY_GENERATIONS = 3
SURVEYED_DIMENSIONS = 2
"""Up to this many, the first generations cover the ranges evenly, since CMA-ES alone often misses a narrow peak."""
OUTSIDE_PENALTY = 0.5
# The fit takes the likeliest of these: how far a setting's effect reaches, how much of the wins it moves, and how much
# of the luck the candidates of a generation share.
_REACHES, _EFFECTS, _SHARED_LUCK = (0.08, 0.16, 0.32, 0.64, 1.28), (0.02, 0.06, 0.2), (0.0, 0.5, 0.9)


def need_optimiser() -> None:
    if find_spec("cmaes") is None:
        raise BadInput("tuning needs cmaes; install the tune extra, as in: pip install '.[tune]'")


class Optimiser:
    """Its state follows from the generations that it is told, so a run resumes by telling them again."""

    def __init__(self, ranges: Sequence[Range], seed: object) -> None:
        self._ranges = ranges
        self._seed = seed
        # cmaes is not made for one dimension, so a single setting gets a second that nothing reads.
        self._dimensions = max(2, sum(each.dimensions for each in ranges))
        self._surveys = SURVEY_GENERATIONS if self._dimensions <= SURVEYED_DIMENSIONS else 0
        self._told: list[tuple[Batch, Floats]] = []
        self._start_search(np.full(self._dimensions, 0.5), 0.3)

    def _start_search(self, centre: Floats, spread: float) -> None:
        from cmaes import CMA

        # Without its `bounds`, which keep it from a best setting at the end of a range.
        self._search = CMA(centre, spread, population_size=CANDIDATES)

    def ask(self, deals: int) -> Batch:
        seed = int(derive("generation", self._seed, len(self._told))[:8], 16)
        if len(self._told) < self._surveys:
            order, within = np.random.default_rng(seed).random((2, CANDIDATES, self._dimensions))
            points = ((order.argsort(axis=0) + within) / CANDIDATES).tolist()  # a Latin hypercube
        else:
            self._search.reseed_rng(seed)
            points = [self._search.ask().tolist() for _ in range(CANDIDATES)]
        return Batch([settings_at(self._ranges, point) for point in points], deals, points)

    def tell(self, generation: Batch, wins: Floats) -> None:
        """`wins` has a row a deal and a column a candidate."""
        shares = wins.mean(axis=0)
        self._told.append((generation, shares))
        if len(self._told) > self._surveys:
            points = np.array(generation.points)
            losses = OUTSIDE_PENALTY * ((points - points.clip(0, 1)) ** 2).sum(axis=1) - shares
            self._search.tell(list(zip(points, losses.tolist(), strict=True)))
        elif len(self._told) == self._surveys:
            centre, best = np.full(self._dimensions, 0.5), point_of(self._ranges, self.best())
            centre[: len(best)] += 0.75 * (np.array(best) - 0.5)
            self._start_search(centre, 0.2)

    def best(self) -> Settings:
        """The candidate that won most was mostly lucky, so each is judged with those near it, by a Gaussian process."""
        told = self._told[-MOST_GENERATIONS:]
        candidates = [settings for generation, _ in told for settings in generation.candidates]
        points = [point_of(self._ranges, settings) for settings in candidates]
        shares = np.concatenate([shares for _, shares in told])
        mean, distances = shares.mean(), cdist(points, points, "sqeuclidean")
        luck = np.diag([max(mean * (1 - mean), 0.01) / generation.deals for generation, _ in told])
        own_luck, shared_luck = np.kron(luck, np.eye(CANDIDATES)), np.kron(luck, np.ones((CANDIDATES, CANDIDATES)))
        nearnesses = [np.exp(-np.minimum(distances / (2 * reach**2), 30)) for reach in _REACHES]  # tiny floats are slow
        noises = [(1 - shared) * own_luck + shared * shared_luck for shared in _SHARED_LUCK]
        fits = []
        for nearness, effect, noise in product(nearnesses, _EFFECTS, noises):
            alike = effect**2 * nearness
            factor = cho_factor(alike + noise, check_finite=False)
            weights = cho_solve(factor, shares - mean, check_finite=False)
            misfit = (shares - mean) @ weights + 2 * np.log(factor[0].diagonal()).sum()
            fits.append((misfit, int((alike @ weights).argmax())))
        return candidates[min(fits)[1]]
