"""Bradley–Terry ratings from the pairs within each game, with errors clustered by deal."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_expit, ndtri, stdtr, stdtrit

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

ELO = float(400 / np.log(10))
PRIOR_PRECISION = (ELO / 600) ** 2
"""A normal prior with a deviation of 600 Elo keeps an unbeaten entrant's rating finite."""
IMAGINED_DEALS = 2.0
"""How many deals' worth of weight the model's own error gets beside the observed one."""
CONFIDENCE = 0.975
"""One side of a 95% interval."""
WIDE_GAP = 200
"""In Elo. Past it, upsets may be too few for a standard error to say who is stronger."""


class Games(NamedTuple):
    """A row a game. `deals` numbers each game's deal from 0; no deal is split between two of these."""

    players: Integers
    places: Integers
    deals: Integers


class Ratings(NamedTuple):
    """On the Elo scale, with the ranked players' mean at 0. The 95% interval is `rating` ± `margin`."""

    rating: Floats
    margin: Floats
    covariance: Floats
    freedom: Floats
    """Each rating's degrees of freedom."""
    above: Floats
    """How often each player finished above each other, with a tie as half."""
    strength: Floats
    """The fit itself, in log odds."""
    model_covariance: Floats
    """What `covariance` would be if all pairs were independent."""

    def chance_stronger(self, one: int, other: int) -> float:
        gap = self.rating[one] - self.rating[other]
        contrast = np.zeros(len(self.rating))
        contrast[[one, other]] = 1, -1
        if abs(gap) > WIDE_GAP:
            # A clean sweep has a huge standard error, yet leaves no doubt. So ask how badly equal strengths would fit.
            level = _fit(self.above, equal=(one, other))
            misfit = max(0.0, _log_posterior(self.above, self.strength) - _log_posterior(self.above, level))
            gap = np.sign(gap) * np.sqrt(2 * misfit * (contrast @ self.model_covariance @ contrast))
        error = np.sqrt(contrast @ self.covariance @ contrast)
        return float(stdtr(min(self.freedom[one], self.freedom[other]), gap / error))


def too_close_to_call(chance_stronger: float) -> bool:
    return 1 - CONFIDENCE < chance_stronger < CONFIDENCE


def rate(players: int, ranked: int, read_games: Callable[[], Iterable[Games]]) -> Ratings:
    """Players from number `ranked` on are rated but left out of the mean. Reads the games twice, in flat memory."""
    above = np.zeros((players, players))
    seats = 2
    for games in read_games():
        seats = games.players.shape[1]
        np.add.at(above, (games.players[:, :, None], games.players[:, None, :]), _finished_above(games))
    np.fill_diagonal(above, 0)
    strength = _fit(above)
    information = _information(above, strength)
    observed, deals = _spread_by_deal(read_games(), strength)

    # A few deals, or a run of nothing but wins, show too little spread to go by, so lean on the model's there.
    # The pairs in a game are not independent: between equals, they vary (seats + 1) / 3 times as much.
    evidence = np.minimum(np.maximum(deals - 1, 0), np.diag(information))
    lean = IMAGINED_DEALS / (IMAGINED_DEALS + evidence)
    trust = np.sqrt((1 - lean) * deals / np.maximum(deals - 1, 1))
    modelled = information * (seats + 1) / 3
    prior = PRIOR_PRECISION * np.eye(players)
    spread = observed * np.outer(trust, trust) + modelled * np.sqrt(np.outer(lean, lean)) + prior

    # A player with no games stays at 0, and its uncertainty stays out of everyone else's interval.
    played = deals > 0
    in_mean = played & (np.arange(players) < ranked)
    centre = ELO * (np.eye(players) - np.outer(played, in_mean) / max(1, in_mean.sum()))
    bread = centre @ np.linalg.inv(information + prior)
    covariance = bread @ spread @ bread.T
    freedom = np.maximum(deals, 1) + 2 * IMAGINED_DEALS
    quantile = np.where(played, stdtrit(freedom, CONFIDENCE), ndtri(CONFIDENCE))
    margin = quantile * np.sqrt(np.maximum(np.diag(covariance), 0))
    return Ratings(centre @ strength, margin, covariance, freedom, above, strength, bread @ centre.T)


def _finished_above(games: Games) -> Floats:
    """For each game and pair of seats: 1, a half for a tie, or 0."""
    return np.asarray((np.sign(games.places[:, None, :] - games.places[:, :, None]) + 1) / 2, dtype=np.float64)


def _chances(strength: Floats) -> Floats:
    return np.asarray(expit(strength[:, None] - strength[None, :]), dtype=np.float64)


def _information(above: Floats, strength: Floats) -> Floats:
    chances = _chances(strength)
    weights = (above + above.T) * chances * chances.T
    return np.asarray(np.diag(weights.sum(axis=1)) - weights, dtype=np.float64)


def _log_posterior(above: Floats, strength: Floats) -> float:
    likelihood = (above * log_expit(strength[:, None] - strength[None, :])).sum()
    return float(likelihood - PRIOR_PRECISION * strength @ strength / 2)


def _fit(above: Floats, equal: tuple[int, int] | None = None) -> Floats:
    """Newton's method, with short steps so that it cannot overshoot. The players in `equal` move as one."""
    strength = np.zeros(len(above))
    moves = np.eye(len(above))
    if equal is not None:
        moves[equal] = 1
        moves = np.delete(moves, equal[0], axis=1)
    for _ in range(200):
        slope = (above - (above + above.T) * _chances(strength)).sum(axis=1) - PRIOR_PRECISION * strength
        curvature = _information(above, strength) + PRIOR_PRECISION * np.eye(len(above))
        step = moves @ np.linalg.solve(moves.T @ curvature @ moves, slope @ moves)
        longest = np.abs(step).max()
        strength += step / max(1.0, longest)
        if longest < 1e-8:
            break
    return strength


def _spread_by_deal(chunks: Iterable[Games], strength: Floats) -> tuple[Floats, Floats]:
    """How the players' surprises vary together from deal to deal, and how many deals each has played."""
    players = len(strength)
    chances = _chances(strength)
    spread, deals = np.zeros((players, players)), np.zeros(players)
    for games in chunks:
        expected = chances[games.players[:, :, None], games.players[:, None, :]]
        surprise = np.zeros((games.deals.max() + 1, players))
        np.add.at(surprise, (games.deals[:, None], games.players), (_finished_above(games) - expected).sum(axis=2))
        spread += surprise.T @ surprise
        present = np.zeros_like(surprise)
        present[games.deals[:, None], games.players] = 1
        deals += present.sum(axis=0)
    return spread, deals
