"""The axis of a plot of estimates. Positions are percentages, so that a plot fits any width."""

from __future__ import annotations

from collections.abc import Iterable
from math import ceil, floor, log10

from nightmarket.tournaments.stats.win_shares import Estimate

MOST_STEPS = 5


class Axis:
    """Spans the intervals and a line of reference, with ticks at round numbers."""

    def __init__(self, estimates: Iterable[Estimate], reference: float, least_span: float) -> None:
        ends = [reference - least_span / 2, reference + least_span / 2, *(end for e in estimates for end in e)]
        self.reference = reference
        self._low, self._span = min(ends), max(ends) - min(ends)
        power = 10.0 ** floor(log10(self._span / MOST_STEPS))
        step = next(power * n for n in (1, 2, 5, 10) if power * n * MOST_STEPS >= self._span)
        self.ticks = [n * step for n in range(ceil(min(ends) / step), floor(max(ends) / step) + 1)]

    def at(self, value: float) -> str:
        return f"{4 + 92 * (value - self._low) / self._span:.1f}%"
