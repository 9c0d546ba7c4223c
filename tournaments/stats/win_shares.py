"""Shares of wins, with intervals that allow for a deal's games being alike."""

from __future__ import annotations

from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from nightmarket.tournaments.stats.ratings import CONFIDENCE, Floats


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class WinShares:
    """One share for each of `size` entrants or seats."""

    def __init__(self, size: int) -> None:
        self._sums = np.zeros((6, size))

    def add_deals(self, wins: Floats, games: Floats) -> None:
        """Each has a row a deal and a column a share."""
        self._sums += [sums.sum(axis=0) for sums in (games > 0, games, wins, games**2, wins**2, wins * games)]

    def add_games(self, number: int, games: int, wins: float, wins_squared: float) -> None:
        """Games that each had a deal of their own."""
        self._sums[:, number] += games, games, wins, games, wins_squared, wins

    def share(self, number: int) -> Estimate | None:
        """Wilson's 95% interval, for the number of independent games that the deals are worth."""
        deals, games, wins, games_squared, wins_squared, wins_by_games = self._sums[:, number].tolist()
        if not games:
            return None
        share = min(wins / games, 1.0)
        if deals < 2:
            return Estimate(share, 0.0, 1.0)
        spread = wins_squared - 2 * share * wins_by_games + share**2 * games_squared
        variance = spread / games**2 * deals / (deals - 1)
        worth = share * (1 - share) / variance if variance > 1e-15 else deals
        pull = float(stdtrit(deals - 1, CONFIDENCE)) ** 2 / min(max(worth, deals), games)
        middle = (share + pull / 2) / (1 + pull)
        margin = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
        return Estimate(share, max(middle - margin, 0.0), min(middle + margin, 1.0))
