"""Bradley–Terry ratings from the pairs within each game, with errors clustered by deal."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, stdtrit

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

ELO = float(400 / np.log(10))
PRIOR_PRECISION = (ELO / 600) ** 2
"""A normal prior with a deviation of 600 Elo keeps an unbeaten entrant's rating finite."""
IMAGINED_DEALS = 2.0
"""How many deals' worth of weight the model's own error gets beside the observed one."""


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

    centre = np.eye(players) - (np.arange(players) < ranked) / ranked
    bread = centre @ np.linalg.inv(information + prior)
    covariance = ELO**2 * bread @ spread @ bread.T
    quantile = stdtrit(np.maximum(deals, 1) + 2 * IMAGINED_DEALS, 0.975)
    return Ratings(ELO * centre @ strength, quantile * np.sqrt(np.maximum(np.diag(covariance), 0)), covariance)


def _finished_above(games: Games) -> Floats:
    """For each game and pair of seats: 1, a half for a tie, or 0."""
    return np.asarray((np.sign(games.places[:, None, :] - games.places[:, :, None]) + 1) / 2, dtype=np.float64)


def _chances(strength: Floats) -> Floats:
    return np.asarray(expit(strength[:, None] - strength[None, :]), dtype=np.float64)


def _information(above: Floats, strength: Floats) -> Floats:
    chances = _chances(strength)
    weights = (above + above.T) * chances * chances.T
    return np.asarray(np.diag(weights.sum(axis=1)) - weights, dtype=np.float64)


def _fit(above: Floats) -> Floats:
    """Newton's method, with short steps so that it cannot overshoot."""
    strength = np.zeros(len(above))
    for _ in range(200):
        slope = (above - (above + above.T) * _chances(strength)).sum(axis=1) - PRIOR_PRECISION * strength
        step = np.linalg.solve(_information(above, strength) + PRIOR_PRECISION * np.eye(len(above)), slope)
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
