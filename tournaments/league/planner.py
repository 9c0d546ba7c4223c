"""Which table would do most to put a field in its true order. Players go by position, and the first is rated 0."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from nightmarket.tournaments.config.definition import Score
from nightmarket.tournaments.stats.fit import Floats, Integers
from nightmarket.tournaments.stats.ratings import dependence

SETTLED_WEIGHT = 0.02
"""What two bots whose order is beyond doubt still count for, beside two that are level."""
SCALE_WEIGHT = 0.2
"""What each bot's distance from the first anchor counts for besides."""
# Tables that follow the ratings closely keep the lucky and the unlucky apart, which stretches the scale. The next three
# loosen them. Simulations set them all.
DOUBT_IN_ERRORS = 2.5
"""How many standard errors apart two bots are still much in doubt."""
TRUST = 0.6
"""The share of a gap that is believed in judging how even a table is."""
VARIETY = 0.25
"""Gains are blurred by about this share, so that a bot meets many opponents."""


class FieldEstimate(NamedTuple):
    strength: Floats
    information: Floats
    """As if the pairs of a game were independent."""


class TablePlanner:
    """It lessens a sum of the variances of all gaps, in which a gap weighs more the more its sign is in doubt."""

    def __init__(self, estimate: FieldEstimate, score: Score, seats: int, rng: np.random.Generator) -> None:
        self._strength, self._score, self._seats, self._rng = estimate.strength, score, seats, rng
        self._covariance = np.linalg.inv(estimate.information) * dependence(score, seats)
        errors = np.sqrt(_of_gaps(self._covariance) + np.eye(len(self._strength)))
        gaps = self._strength[:, None] - self._strength
        evenness = 4 * expit(gaps) * expit(-gaps)
        self._company = np.sort(evenness, axis=1)[:, -seats]
        """How even a table each player can have, from 0 to 1."""
        interest = np.full_like(gaps, SETTLED_WEIGHT)
        interest[0] += SCALE_WEIGHT
        interest[:, 0] += SCALE_WEIGHT
        # A wide gap takes ever more games to measure, and a bot that always wins or loses would take them all.
        doubt = np.exp(-((gaps / errors / DOUBT_IN_ERRORS) ** 2) / 2) + interest * evenness
        self._gain = self._covariance @ _laplacian(doubt / errors) @ self._covariance
        """Information about a gap lessens the sum in proportion to the gap's variance under this matrix."""

    def best_table(self, seated: Sequence[int]) -> list[int]:
        """Seat by seat, starting with those `seated` or else with the one that has most to gain."""
        gains = _of_gaps(self._gain)
        table = list(seated) or [int((gains.sum(axis=1) * self._company * self._blur()).argmax())]
        while len(table) < self._seats:
            tables = np.column_stack([np.tile(table, (len(gains), 1)), np.arange(len(gains))])
            worth = (self._teaches(tables) * gains[tables[:, :, None], tables[:, None, :]]).sum(axis=(1, 2))
            worth *= self._blur()
            worth[table] = -np.inf
            table.append(int(worth.argmax()))
        return table

    def expect(self, table: Sequence[int], times: int) -> None:
        """Count on what the table will teach, when it is played so many times in every rotation."""
        seated = np.array(table)
        taught = _laplacian(self._teaches(seated[None])[0]) * times * self._seats
        rows = self._covariance[seated]
        update = rows.T @ np.linalg.solve(np.eye(len(seated)) + taught @ rows[:, seated], taught)
        self._covariance -= update @ rows
        self._gain -= update @ self._gain[seated]
        self._gain -= self._gain[:, seated] @ update.T

    def _teaches(self, tables: Integers) -> Floats:
        """For each table, one game's information about the gap between each two of its seats."""
        strength = self._strength[tables] * TRUST
        if self._score == "wins":
            odds = np.exp(strength - strength.max(axis=1, keepdims=True))
            chances = odds / odds.sum(axis=1, keepdims=True)
            return np.asarray(chances[:, :, None] * chances[:, None, :], dtype=np.float64)
        above = expit(strength[:, :, None] - strength[:, None, :])
        return np.asarray(above * (1 - above) / dependence(self._score, self._seats), dtype=np.float64)

    def _blur(self) -> Floats:
        return self._rng.lognormal(0, VARIETY, len(self._strength))


def _of_gaps(covariance: Floats) -> Floats:
    """The variance of the gap between each two players."""
    own = np.diag(covariance)
    return np.asarray(np.maximum(own[:, None] + own - 2 * covariance, 0), dtype=np.float64)


def _laplacian(weights: Floats) -> Floats:
    """The matrix whose quadratic form is the sum of all squared gaps, each with its weight."""
    return np.asarray(np.diag(weights.sum(axis=1)) - weights, dtype=np.float64)
