"""Bradley–Terry ratings from the pairs within each game, with errors clustered by deal.

By wins, a seat scores its share of the win against each other seat, so two losers say nothing of each other.
By places, it scores 1 against each seat below it, and a half for a tie.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtri, stdtr, stdtrit

from nightmarket.tournaments.config.definition import Score
from nightmarket.tournaments.stats.fit import ELO as ELO
from nightmarket.tournaments.stats.fit import PRIOR_PRECISION, Pairs
from nightmarket.tournaments.stats.fit import Floats as Floats
from nightmarket.tournaments.stats.fit import Integers as Integers

IMAGINED_DEALS = 2.0
"""How many deals' worth of weight the model's own error gets beside the observed one."""
FREEDOM_FOR_A_SEAT = 6
"""By wins, a few games at a large table give intervals that are too wide without this. Simulations set it."""
CONFIDENCE = 0.975
"""One side of a 95% interval."""
WIDE_GAP = 200
"""In Elo. Past it, upsets may be too few for a standard error to say who is stronger."""


class GameArrays(NamedTuple):
    """A row a game. `deals` numbers each game's deal from 0; no deal is split between two of these."""

    players: Integers
    places: Integers
    deals: Integers

    def wins(self) -> Floats:
        """Each seat's share of the first place."""
        first = self.places == 1
        return np.asarray(first / np.maximum(first.sum(axis=1, keepdims=True), 1), dtype=np.float64)

    def sum_by_deal(self, values: Floats | float, players: int) -> Floats:
        """The sum of the seats' `values` for each deal and player."""
        cells = (self.deals[:, None] * players + self.players).ravel()
        weights = np.broadcast_to(values, self.players.shape).ravel()
        sums = np.bincount(cells, weights, (self.deals.max() + 1) * players)
        return np.asarray(sums.reshape(-1, players), dtype=np.float64)


class Ratings(NamedTuple):
    """On the Elo scale, with the ranked players' mean at 0. The 95% interval is `rating` ± `margin`."""

    rating: Floats
    margin: Floats
    covariance: Floats
    freedom: Floats
    """Each rating's degrees of freedom."""
    above: Floats
    """What each player scored against each other."""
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
            pairs = Pairs.of(self.above)
            misfit = max(0.0, pairs.log_posterior(self.strength) - pairs.log_posterior(pairs.fit_as_equals(one, other)))
            gap = np.sign(gap) * np.sqrt(2 * misfit * (contrast @ self.model_covariance @ contrast))
        error = np.sqrt(contrast @ self.covariance @ contrast)
        return float(stdtr(min(self.freedom[one], self.freedom[other]), gap / error))

    def leads(self) -> Floats:
        """How far each player is ahead of each other, in standard errors."""
        own = np.diag(self.covariance)
        errors = np.sqrt(np.maximum(own[:, None] + own - 2 * self.covariance, 1e-9))
        return np.asarray((self.rating[:, None] - self.rating) / errors, dtype=np.float64)


def too_close_to_call(chance_stronger: float) -> bool:
    return 1 - CONFIDENCE < chance_stronger < CONFIDENCE


def rate(players: int, ranked: int, read_games: Callable[[], Iterable[GameArrays]], score: Score = "wins") -> Ratings:
    """Players from number `ranked` on are rated but left out of the mean."""
    return rate_by_each([score], players, ranked, read_games)[score]


def rate_by_each(
    scores: Sequence[Score], players: int, ranked: int, read_games: Callable[[], Iterable[GameArrays]]
) -> dict[Score, Ratings]:
    """Reads the games twice, in flat memory."""
    above = {score: np.zeros((players, players)) for score in scores}
    deals, seats = np.zeros(players), 2
    for games in read_games():
        seats = games.players.shape[1]
        deals += (games.sum_by_deal(1.0, players) > 0).sum(axis=0)
        pairs = (games.players[:, :, None] * players + games.players[:, None, :]).ravel()
        for score in scores:
            above[score] += np.bincount(pairs, pair_points(games, score).ravel(), players**2).reshape(players, players)
    for points in above.values():
        np.fill_diagonal(points, 0)
    strength = {score: Pairs.of(above[score]).fit() for score in scores}
    observed = {score: np.zeros((players, players)) for score in scores}
    for games in read_games():
        for score in scores:
            observed[score] += _spread_by_deal(games, score, strength[score])
    return {s: _with_errors(above[s], strength[s], observed[s], deals, s, seats, ranked) for s in scores}


def _with_errors(
    above: Floats, strength: Floats, observed: Floats, deals: Floats, score: Score, seats: int, ranked: int
) -> Ratings:
    players = len(strength)
    information = Pairs.of(above).information(strength)
    # A few deals, or a run of nothing but wins, show too little spread to go by, so lean on the model's there.
    evidence = np.minimum(np.maximum(deals - 1, 0), np.diag(information))
    lean = IMAGINED_DEALS / (IMAGINED_DEALS + evidence)
    trust = np.sqrt((1 - lean) * deals / np.maximum(deals - 1, 1))
    modelled = information * dependence(score, seats)
    prior = PRIOR_PRECISION * np.eye(players)
    spread = observed * np.outer(trust, trust) + modelled * np.sqrt(np.outer(lean, lean)) + prior

    # A player with no games stays at 0, and its uncertainty stays out of everyone else's interval.
    played = deals > 0
    in_mean = played & (np.arange(players) < ranked)
    centre = ELO * (np.eye(players) - np.outer(played, in_mean) / max(1, in_mean.sum()))
    bread = centre @ np.linalg.inv(information + prior)
    covariance = bread @ spread @ bread.T
    freedom = np.maximum(deals, 1) + 2 * IMAGINED_DEALS + (FREEDOM_FOR_A_SEAT * (seats - 2) if score == "wins" else 0)
    quantile = np.where(played, stdtrit(freedom, CONFIDENCE), ndtri(CONFIDENCE))
    margin = quantile * np.sqrt(np.maximum(np.diag(covariance), 0))
    return Ratings(centre @ strength, margin, covariance, freedom, above, strength, bread @ centre.T)


def dependence(score: Score, seats: int) -> float:
    """The pairs in a game are not independent: between equals, they vary this many times as much."""
    return seats / 2 if score == "wins" else (seats + 1) / 3


def pair_points(games: GameArrays, score: Score) -> Floats:
    """For each game, what each seat scored against each other."""
    if score == "wins":
        return games.wins()[:, :, None].repeat(games.places.shape[1], axis=2)
    return np.asarray((np.sign(games.places[:, None, :] - games.places[:, :, None]) + 1) / 2, dtype=np.float64)


def _chances(strength: Floats) -> Floats:
    return np.asarray(expit(strength[:, None] - strength[None, :]), dtype=np.float64)


def _spread_by_deal(games: GameArrays, score: Score, strength: Floats) -> Floats:
    """How the players' surprises vary together from deal to deal."""
    points = pair_points(games, score)
    chances = _chances(strength)[games.players[:, :, None], games.players[:, None, :]]
    expected = chances * (points + points.transpose(0, 2, 1))
    surprise = games.sum_by_deal((points - expected).sum(axis=2), len(strength))
    return surprise.T @ surprise
