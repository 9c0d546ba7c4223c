"""One yes-or-no choice of one rival, learned from each time that it is seen made."""

from __future__ import annotations

from math import exp, log
from typing import Final

from nightmarket.games.primitives import bitset

SITUATIONS: Final = 16  # a situation is a bitset of four facts
UNFAILING: Final = 0.99  # how often a rival that makes a choice regardless is expected to make it
SUREST: Final = 0.99  # the most belief that a rival is such a one, so that a change in its play soon shows


def log_odds(chance: float) -> float:
    return log(chance / (1 - chance))


def from_log_odds(odds: float) -> float:
    return 1 / (1 + exp(-odds))


def features_of(situation: int) -> list[float]:
    return [1.0] + [float(bitset.has(situation, fact)) for fact in range(4)]


_FEATURES: Final = [features_of(situation) for situation in range(SITUATIONS)]


class ChoiceModel:
    """A logistic model, mixed with the chance that the rival makes the choice regardless, which is quicker to learn.

    `weights` are the log-odds that each feature adds for a rival not yet seen, and `variances` say how unsure each is.
    """

    def __init__(self, weights: list[float], variances: list[float], regardless: float = 0.0) -> None:
        self.seen: list[tuple[list[float], bool]] = []
        self._regardless = regardless
        self._weights = weights.copy()
        self._variances = variances.copy()

    def chance(self, features: list[float]) -> float:
        return self._regardless * UNFAILING + (1 - self._regardless) * self._by_features(features)

    def table(self) -> list[float]:
        return [self.chance(features) for features in _FEATURES]

    def learn(self, features: list[float], happened: bool) -> None:
        self.seen.append((features, happened))
        expected = self.chance(features)
        support = UNFAILING / expected if happened else (1 - UNFAILING) / max(1e-9, 1 - expected)
        self._regardless = min(SUREST, self._regardless * support)
        chance = self._by_features(features)
        curve, spread = max(0.03, chance * (1 - chance)), 0.0
        for index, feature in enumerate(features):
            spread += self._variances[index] * feature * feature
        damping = 1 + max(curve, 0.25 * abs(happened - chance)) * spread
        for index, feature in enumerate(features):
            step = self._variances[index] * feature
            self._weights[index] += step * (happened - chance) / damping
            self._variances[index] -= 0.5 * curve * step * step / damping

    def _by_features(self, features: list[float]) -> float:
        odds = 0.0
        for index, feature in enumerate(features):
            odds += self._weights[index] * feature
        return from_log_odds(odds)
