"""Ratings from running totals alone, for games that each had a deal of their own.

The fit is a tournament's. Its errors cannot come from each deal's surprises, since no game is read. They come from
the model: the pairs of one game that share a seat rise and fall together, and the totals say who met whom how often.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse.linalg import splu

from nightmarket.tournaments.config.definition import FILL, Score
from nightmarket.tournaments.stats.fit import ELO, PRIOR_PRECISION, Floats, Pairs
from nightmarket.tournaments.storage.running_totals import PairRow, PairTotals
from nightmarket.tournaments.storage.store import TournamentStore

GAPS_AT_ONCE = 256
"""Bounds the memory that errors take."""


def read_pairs(store: TournamentStore, score: Score, among: Collection[int] | None = None) -> Pairs:
    """Players go by version id, and the fill bot is the last."""

    def read(rows: Iterator[PairRow]) -> Pairs:
        table = np.fromiter(chain.from_iterable(rows), np.float64).reshape(-1, len(PairTotals._fields))
        one, other, above, level, below, wins, losses = table.T
        if not ((other >= FILL) & (other < one) & (one < players - 1)).all() or (table[:, 2:] < 0).any():
            raise ValueError("damaged")
        points = (wins.copy(), losses.copy()) if score == "wins" else (above + level / 2, below + level / 2)
        return Pairs(players, one.astype(np.int64), other.astype(np.int64) % players, *points)

    players = store.roster.size() + 1
    return store.read_pairs(read, among)


class PairRatings:
    """Says how far apart any two players are, in Elo."""

    def __init__(self, pairs: Pairs, score: Score, seats: int) -> None:
        self.strength = pairs.fit()
        weights = pairs.weights(self.strength)
        curvature = pairs.sparse(-weights, -weights, pairs.by_player(weights, weights) + PRIOR_PRECISION)
        self._solve = splu(curvature.tocsc(), "MMD_AT_PLUS_A", 0.0, options={"SymmetricMode": True}).solve
        self._apart, self._together = _spread(pairs, self.strength, score, seats)

    def gaps(self, ones: Sequence[int], others: Sequence[int]) -> tuple[Floats, Floats]:
        """How far each of `ones` is ahead of its `others`, and the standard errors."""
        one, other = np.array(ones, dtype=np.int64), np.array(others, dtype=np.int64)
        variances = np.zeros(len(one))
        for start in range(0, len(one), GAPS_AT_ONCE):
            some = slice(start, start + GAPS_AT_ONCE)
            columns = np.arange(len(one[some]))
            contrasts = np.zeros((len(self.strength), len(columns)))
            contrasts[one[some], columns] += 1
            contrasts[other[some], columns] -= 1
            pull = np.ascontiguousarray(self._solve(contrasts))
            variances[some] = (pull * (self._apart @ pull) + (self._together @ pull) ** 2).sum(axis=0)
        return ELO * (self.strength[one] - self.strength[other]), ELO * np.sqrt(np.maximum(variances, 0))


def _spread(pairs: Pairs, strength: Floats, score: Score, seats: int) -> tuple[Any, Any]:
    """The covariance of the fit's slope, as `apart + together.T @ together`.

    By wins, a game's pairs all turn on its winner. By places, two pairs are correlated if they share a seat. The totals
    do not say which opponents a player met in the same game, so any two are taken to have come together by chance.
    """
    chance, met = pairs.chances(strength), pairs.scored + pairs.conceded
    # For each side of a pair: how often it makes a surprise, and how large that is.
    if score == "wins":
        counts, sizes = (met * chance, met * (1 - chance)), (1 - chance, chance)
    else:
        counts, sizes = (met, met), (np.sqrt(chance * (1 - chance)),) * 2
    total = np.maximum(pairs.by_player(*counts), 1e-9)
    mean_chance = pairs.by_player(met * chance, met * (1 - chance)) / total
    correlation = np.ones(pairs.players) if score == "wins" else (1 - mean_chance) / (2 - mean_chance)
    distinct = np.maximum(total**2 - pairs.by_player(counts[0] ** 2, counts[1] ** 2), 1e-18)
    shared = correlation * np.minimum((seats - 2) * total / distinct, (seats - 1) / total)

    forward = np.sqrt(shared)[pairs.one] * counts[0] * sizes[0]
    backward = np.sqrt(shared)[pairs.other] * counts[1] * sizes[1]
    alone = np.maximum(pairs.weights(strength) - forward**2 - backward**2, 0)
    apart = pairs.sparse(-alone, -alone, pairs.by_player(alone, alone) + PRIOR_PRECISION)
    return apart.tocsr(), pairs.sparse(-forward, -backward, pairs.by_player(forward, backward)).tocsr()
