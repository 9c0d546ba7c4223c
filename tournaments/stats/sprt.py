"""A sequential probability ratio test on what two bots score against each other, deal by deal."""

from __future__ import annotations

from dataclasses import dataclass
from math import log

import numpy as np
from scipy.special import expit

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.stats.ratings import ELO, Floats, Integers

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

    def llr(self, outcomes: Floats, counts: Integers) -> Floats:
        """The log-likelihood ratio of `elo1` to `elo0`.

        A row of `outcomes` is the new and the old bot's mean points in a deal, which come to 1 at most. The last axis
        of `counts` counts the deals with each outcome, and any leading axes are separate tests.
        """
        under_elo0, under_elo1 = (_misfit(outcomes, counts, float(expit(elo / ELO))) for elo in (self.elo0, self.elo1))
        telling = counts @ outcomes.any(axis=1).astype(np.int64)  # where neither scored, a deal says nothing
        return np.asarray((under_elo0 - under_elo1) * telling / (telling + CAUTION_DEALS), dtype=np.float64)


def _misfit(outcomes: Floats, counts: Integers, share: float) -> Floats:
    """The log-likelihood lost by the best spread of outcomes that gives the new bot this share of the two's points.

    That spread is the observed one, with each outcome divided by 1 + tilt × its gap, and it may put weight on a clean
    win or loss that has not been seen. So no variance is estimated, and equal outcomes are not taken for certainty.
    """
    gaps = outcomes[:, 0] - share * outcomes.sum(axis=1)
    pulls = counts * gaps
    low, width = np.full(counts.shape[:-1], -1 / (1 - share)), 1 / share + 1 / (1 - share)
    for _ in range(HALVINGS):
        width /= 2
        middle = low + width
        low = np.where((pulls / (1 + middle[..., None] * gaps)).sum(axis=-1) > 0, middle, low)
    return np.asarray((counts * np.log1p((low + width / 2)[..., None] * gaps)).sum(axis=-1), dtype=np.float64)
