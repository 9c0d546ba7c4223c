"""The Bradley–Terry fit. Strengths are in log odds. Its cost goes by the pairs that have met, not by all there are."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_expit

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

ELO = float(400 / np.log(10))
PRIOR_DEVIATION = 600
"""In Elo. A normal prior keeps an unbeaten entrant's rating finite."""
PRIOR_PRECISION = (ELO / PRIOR_DEVIATION) ** 2
MOST_FOR_DENSE = 300
"""With more players than this, sparse matrices are quicker."""


class Pairs(NamedTuple):
    """A row for each two of the `players` that have met, with what each scored against the other."""

    players: int
    one: Integers
    other: Integers
    scored: Floats
    conceded: Floats

    @classmethod
    def of(cls, above: Floats) -> Pairs:
        """From a square of what each player scored against each other."""
        one, other = np.nonzero(np.tril(above + above.T, -1))
        return cls(len(above), one, other, above[one, other], above[other, one])

    def chances(self, strength: Floats) -> Floats:
        return np.asarray(expit(strength[self.one] - strength[self.other]), dtype=np.float64)

    def weights(self, strength: Floats) -> Floats:
        """How much each row says about the gap between its two."""
        chances = self.chances(strength)
        return (self.scored + self.conceded) * chances * (1 - chances)

    def by_player(self, for_one: Floats, for_other: Floats) -> Floats:
        sums = np.bincount(self.one, for_one, self.players) + np.bincount(self.other, for_other, self.players)
        return np.asarray(sums, dtype=np.float64)

    def slope(self, strength: Floats) -> Floats:
        """Of the log likelihood."""
        surprise = self.scored - (self.scored + self.conceded) * self.chances(strength)
        return self.by_player(surprise, -surprise)

    def information(self, strength: Floats) -> Floats:
        weights = self.weights(strength)
        between = np.bincount(self.one * self.players + self.other, weights, self.players**2)
        square = between.reshape(self.players, self.players)
        return np.asarray(np.diag(self.by_player(weights, weights)) - square - square.T, dtype=np.float64)

    def sparse(self, forward: Floats, backward: Floats, diagonal: Floats) -> Any:
        """A square with each row's `forward` at (one, other) and its `backward` at (other, one)."""
        from scipy.sparse import coo_array  # slow to load, and a tournament has no need of it

        own = np.arange(self.players)
        cells = np.concatenate([self.one, self.other, own]), np.concatenate([self.other, self.one, own])
        return coo_array((np.concatenate([forward, backward, diagonal]), cells), (self.players, self.players))

    def log_posterior(self, strength: Floats) -> float:
        gaps = strength[self.one] - strength[self.other]
        likelihood = (self.scored * log_expit(gaps) + self.conceded * log_expit(-gaps)).sum()
        return float(likelihood - PRIOR_PRECISION * strength @ strength / 2)

    def fit(self, start: Floats | None = None, mean: Floats | float = 0.0, precision: Floats | None = None) -> Floats:
        """Newton's method, with short steps so that it cannot overshoot. `mean` and `precision` are the prior's."""
        strength = np.zeros(self.players) if start is None else start.copy()
        prior = np.full(self.players, PRIOR_PRECISION) if precision is None else precision
        for _ in range(200):
            step = self._newton_step(strength, self.slope(strength) - prior * (strength - mean), prior)
            longest = np.abs(step).max()
            strength += step / max(1.0, longest)
            if longest < 1e-6:  # what is left is far smaller still
                break
        return strength

    def fit_as_equals(self, one: int, other: int) -> Floats:
        """The best fit in which those two are equally strong."""
        merged, precision = np.arange(self.players), np.full(self.players, PRIOR_PRECISION)
        merged[one] = other
        precision[other] *= 2
        return self._replace(one=merged[self.one], other=merged[self.other]).fit(precision=precision)[merged]

    def _newton_step(self, strength: Floats, slope: Floats, prior: Floats) -> Floats:
        if self.players <= MOST_FOR_DENSE:
            return np.asarray(np.linalg.solve(self.information(strength) + np.diag(prior), slope), dtype=np.float64)
        from scipy.sparse import diags_array
        from scipy.sparse.linalg import cg

        weights = self.weights(strength)
        diagonal = self.by_player(weights, weights) + prior
        step, _ = cg(self.sparse(-weights, -weights, diagonal), slope, rtol=1e-4, M=diags_array(1 / diagonal))
        return np.asarray(step, dtype=np.float64)
