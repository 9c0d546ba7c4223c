"""Each seat's share of the wins, with an interval that allows for repeated deals."""

from __future__ import annotations

from math import sqrt

from scipy.special import stdtrit

from nightmarket.tournaments.report.plot import Estimate


class Seating:
    def __init__(self, players: int) -> None:
        self.games = 0
        self._deals = 0
        # Sums over the deals, of which the variance is made.
        self._games_squared = 0
        self._wins = [0.0] * players
        self._wins_squared = [0.0] * players
        self._wins_by_games = [0.0] * players

    def add_deal(self, wins_by_game: list[list[float]]) -> None:
        games = len(wins_by_game)
        self.games += games
        self._deals += 1
        self._games_squared += games**2
        for seat, wins in enumerate(map(sum, zip(*wins_by_game, strict=True))):
            self._wins[seat] += wins
            self._wins_squared[seat] += wins**2
            self._wins_by_games[seat] += wins * games

    def shares(self) -> list[Estimate]:
        return [self._share(seat) for seat in range(len(self._wins))] if self.games else []

    def _share(self, seat: int) -> Estimate:
        """Wilson's 95% interval, for the number of independent games that the deals are worth."""
        share = self._wins[seat] / self.games
        if self._deals < 2:
            return Estimate(share, 0.0, 1.0)
        spread = self._wins_squared[seat] - 2 * share * self._wins_by_games[seat] + share**2 * self._games_squared
        variance = spread / self.games**2 * self._deals / (self._deals - 1)
        worth = share * (1 - share) / variance if variance > 1e-15 else self._deals
        pull = float(stdtrit(self._deals - 1, 0.975)) ** 2 / min(max(worth, self._deals), self.games)
        middle = (share + pull / 2) / (1 + pull)
        margin = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
        return Estimate(share, max(middle - margin, 0.0), min(middle + margin, 1.0))
