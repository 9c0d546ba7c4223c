"""The course of a run, apart from how its games are played and kept."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import takewhile
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from nightmarket.tournaments.stats.ratings import CONFIDENCE, Floats
from nightmarket.tournaments.stats.win_shares import Estimate
from nightmarket.tournaments.tuning.optimiser import Optimiser
from nightmarket.tournaments.tuning.plan import Batch, Budget
from nightmarket.tournaments.tuning.ranges import Settings


class Finding(NamedTuple):
    best: Settings
    gain: Estimate
    win_share: float
    default_win_share: float
    deals: int
    """Of the confirmation, which played each twice."""
    search_games: int
    games: int
    settings_mattered: bool
    """Whether two candidates ever did differently on one deal."""

    @property
    def gain_shown(self) -> bool:
        return self.gain.low > 0


def search_and_confirm(
    optimiser: Optimiser, budget: Budget, begun: Sequence[Batch], play: Callable[[int, Batch], Floats]
) -> Finding:
    """`play` gives the wins of the batch of that number, with a row a deal and a column a candidate."""
    done: list[tuple[Batch, Floats]] = []
    spent = 0
    while True:
        if len(done) < len(begun):
            batch = begun[len(done)]
        elif deals := budget.generation_deals(spent):
            batch = optimiser.ask(deals)
        elif deals := (budget.games - spent) // 2:
            last = done[-1][0]
            batch = Batch(last.candidates if last.is_confirmation else [optimiser.best(), {}], deals)
        else:
            return _finding(done)
        wins = play(len(done), batch)
        done.append((batch, wins))
        spent += batch.games
        if not batch.is_confirmation:
            optimiser.tell(batch, wins)


def _finding(done: list[tuple[Batch, Floats]]) -> Finding:
    """Only the confirmations since the last generation count."""
    pairs = np.concatenate([wins for _, wins in takewhile(lambda each: each[0].is_confirmation, reversed(done))])
    tuned, default = pairs.mean(axis=0).tolist()
    return Finding(
        best=done[-1][0].candidates[0],
        gain=paired_gain(pairs[:, 0] - pairs[:, 1]),
        win_share=tuned,
        default_win_share=default,
        deals=len(pairs),
        search_games=sum(batch.games for batch, _ in done if not batch.is_confirmation),
        games=sum(batch.games for batch, _ in done),
        settings_mattered=any(np.ptp(wins, axis=1).any() for _, wins in done),
    )


def paired_gain(differences: Floats) -> Estimate:
    """The mean of each deal's difference in wins, and its 95% interval.

    As in Bonett and Price's interval, a deal won and a deal lost are added, so that few differences prove nothing.
    """
    gain, padded = float(differences.mean()), np.append(differences, [1.0, -1.0])
    middle = float(padded.mean())
    margin = float(stdtrit(len(padded) - 1, CONFIDENCE) * padded.std()) / sqrt(len(padded))
    return Estimate(gain, min(max(middle - margin, -1.0), gain), max(min(middle + margin, 1.0), gain))
