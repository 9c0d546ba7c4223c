"""One yes-or-no choice of one rival, learned from each time that it is seen made."""

from __future__ import annotations

from math import exp, log
from typing import Final

SITUATIONS: Final = 16  # the sets of four bits
UNFAILING: Final = 0.99  # how often a rival that makes a choice regardless is expected to make it
SUREST: Final = 0.99  # that a rival is such a one, so that a change of ways soon shows


def log_odds(chance: float) -> float:
    return log(chance / (1 - chance))


def from_log_odds(odds: float) -> float:
    return 1 / (1 + exp(-odds))


def signs_of(situation: int) -> list[float]:
    return [1.0] + [float(situation >> bit & 1) for bit in range(4)]


_SIGNS: Final = [signs_of(situation) for situation in range(SITUATIONS)]


class ChoiceModel:
    """A logistic model, mixed with the chance that the rival makes the choice regardless, which is quicker to learn.

    `weights` are the log-odds that each sign adds for a stranger, and `doubts` are their variances.
    """

    def __init__(self, weights: list[float], doubts: list[float], regardless: float = 0.0) -> None:
        self.seen: list[tuple[list[float], bool]] = []
        self._regardless = regardless
        self._weights = weights.copy()
        self._doubts = doubts.copy()

    def chance(self, signs: list[float]) -> float:
        return self._regardless * UNFAILING + (1 - self._regardless) * self._by_signs(signs)

    def table(self) -> list[float]:
        return [self.chance(signs) for signs in _SIGNS]

    def learn(self, signs: list[float], happened: bool) -> None:
        self.seen.append((signs, happened))
        expected = self.chance(signs)
        support = UNFAILING / expected if happened else (1 - UNFAILING) / max(1e-9, 1 - expected)
        self._regardless = min(SUREST, self._regardless * support)
        chance = self._by_signs(signs)
        curve, spread = max(0.03, chance * (1 - chance)), 0.0
        for index, sign in enumerate(signs):
            spread += self._doubts[index] * sign * sign
        damping = 1 + max(curve, 0.25 * abs(happened - chance)) * spread
        for index, sign in enumerate(signs):
            step = self._doubts[index] * sign
            self._weights[index] += step * (happened - chance) / damping
            self._doubts[index] -= 0.5 * curve * step * step / damping

    def _by_signs(self, signs: list[float]) -> float:
        odds = 0.0
        for index, sign in enumerate(signs):
            odds += self._weights[index] * sign
        return from_log_odds(odds)
