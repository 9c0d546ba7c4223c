"""A sequential probability ratio test on deals that are each worth 0, ¼, ½, ¾ or 1."""

from __future__ import annotations

from dataclasses import dataclass
from math import log

import numpy as np
from scipy.special import expit

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.ratings import ELO, Floats, Integers

SCORES = np.linspace(0, 1, 5)
MAX_ELO = 400
HALVINGS = 18
CAUTION_DEALS = 10
"""A short test fits its spreads to few deals, and errs too often unless its ratio is scaled by n / (n + this)."""


@dataclass(frozen=True)
class Sprt:
    """Is the difference `elo0` or `elo1`? `alpha` is the risk of wrongly saying `elo1`, and `beta` of the reverse."""

    elo0: float = 0
    elo1: float = 20
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        for name, elo in (("elo0", self.elo0), ("elo1", self.elo1)):
            if not -MAX_ELO <= elo <= MAX_ELO:
                raise BadInput(f"--{name} must be from -{MAX_ELO} to {MAX_ELO}, not {elo:g}")
        if self.elo0 >= self.elo1:
            raise BadInput(f"--elo1 ({self.elo1:g}) must be above --elo0 ({self.elo0:g})")
        for name, risk in (("alpha", self.alpha), ("beta", self.beta)):
            if not 0 < risk < 0.5:
                raise BadInput(f"--{name} must be above 0 and below 0.5, such as 0.05 for 5%, not {risk:g}")

    @property
    def lower(self) -> float:
        return log(self.beta) - log(1 - self.alpha)

    @property
    def upper(self) -> float:
        return log(1 - self.beta) - log(self.alpha)

    def llr(self, counts: Integers) -> Floats:
        """The log-likelihood ratio of `elo1` to `elo0`. The last axis counts the deals with each of `SCORES`."""
        ratio = _misfit(counts, float(expit(self.elo0 / ELO))) - _misfit(counts, float(expit(self.elo1 / ELO)))
        deals = counts.sum(axis=-1)
        return np.asarray(ratio * deals / (deals + CAUTION_DEALS), dtype=np.float64)

    def follow(self, counts: Integers, quarters: Integers) -> tuple[Integers, Floats]:
        """Add deals, given as quarter points, in order up to the first that settles it: the counts and ratio there.

        Any leading axes are separate tests.
        """
        running = counts[..., None, :] + np.eye(len(SCORES), dtype=np.int64)[quarters].cumsum(axis=-2)
        ratios = self.llr(running)
        stops = (ratios <= self.lower) | (ratios >= self.upper)
        stops[..., -1] = True
        first = stops.argmax(axis=-1)[..., None]
        counts = np.take_along_axis(running, first[..., None], axis=-2)[..., 0, :]
        return counts, np.take_along_axis(ratios, first, axis=-1)[..., 0]


def _misfit(counts: Integers, mean: float) -> Floats:
    """The log-likelihood lost by the best spread of scores that has this mean, against the best of all.

    That spread is the observed shares, each divided by 1 + tilt × (score - mean), and it may put weight on a 0 or a 1
    that has not been seen. So no variance is estimated, and a run of equal scores is not taken for certainty.
    """
    gaps = SCORES - mean
    pulls = counts * gaps
    low, width = np.full(counts.shape[:-1], -1 / (1 - mean)), 1 / mean + 1 / (1 - mean)
    for _ in range(HALVINGS):
        width /= 2
        middle = low + width
        slope = sum(pulls[..., score] / (1 + middle * gap) for score, gap in enumerate(gaps))
        low = np.where(slope > 0, middle, low)
    return np.asarray((counts * np.log1p((low + width / 2)[..., None] * gaps)).sum(axis=-1), dtype=np.float64)
