"""Playing the training games, and turning them into what PPO learns from.

Most games are among copies of the network. In the others, some seats go to an earlier network, to the network with a
leaning towards some actions, or to `steady`, so that it learns to read its rivals and meets play that is not its own.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nightmarket.ai.learning.network import TEMPERATURE
from nightmarket.ai.training.games import TrainingGames
from nightmarket.ai.training.model import Model

LEARNER, OTHER_NETWORK, LEANING, STEADY = range(4)
LEANING_SIZE = 2.0  # the spread of what is added to each action's logit
LAMBDA = 0.75  # for each of a seat's own decisions
LEAST_KEPT = 0.25  # of the decisions whose action was all but certain, which teach little


class Rivals(NamedTuple):
    shares: tuple[float, float, float, float]
    """Of the games, for each kind of rival, in the order above."""
    seats: float
    """Of such a game's seats, but for one that always learns."""
    measured: int
    """The kind among which the learning curve counts wins."""
    temperature: float = 1.0
    """Of the other network."""


MIXED = Rivals((0.55, 0.1, 0.17, 0.18), 0.7, STEADY)
ONLY_STEADY = Rivals((0, 0, 0, 1), 1, STEADY)
ONLY_NETWORK = Rivals((0, 1, 0, 0), 1, OTHER_NETWORK, TEMPERATURE)


class Experience(NamedTuple):
    """A row for each decision to learn from, in a random order."""

    counts: Tensor
    mask: Tensor
    is_seat: Tensor
    action: Tensor
    log_chance: Tensor
    winners: Tensor
    advantage: Tensor
    weight: Tensor
    """It makes up for the like decisions that were left out."""


class _Played(NamedTuple):
    """One step of every game."""

    action: NDArray[Any]
    log_chance: NDArray[Any]
    learns: NDArray[Any]
    seat: NDArray[Any]
    chances: NDArray[Any]
    reward: NDArray[Any]


class SelfPlay:
    def __init__(self, games: TrainingGames, rivals: Rivals, steps: int, device: torch.device, seed: int) -> None:
        self._games, self._rivals, self._device, self._rng = games, rivals, device, np.random.default_rng(seed)
        rows, seats = len(games.players), np.arange(games.most_seats)
        self._rows = np.arange(rows)
        self._kinds = np.zeros((rows, len(seats)), np.int64)
        self._leanings = np.zeros(games.arrays.mask.shape, np.float32)
        self._is_seat = seats < games.players[:, None]
        # For each game and seat, the seats as the network counts them from that one.
        clockwise = (seats[:, None] + seats) % games.players[:, None, None]
        self._order = np.where(self._is_seat[:, None], clockwise, seats)
        self._counts = np.empty((steps, *games.arrays.counts.shape), np.uint8)
        self._masks = np.empty((steps, *games.arrays.mask.shape), np.bool_)
        self._seat_rivals(self._rows)
        self.lone_wins = self.fair_wins = 0.0
        """Of the games that one learner has finished among the measured rivals, until the caller clears them."""

    def play(self, model: Model, other: Model, near_win_share: float) -> Experience:
        """That share of each game's reward goes by the final scores, and the rest to the winner."""
        arrays, played = self._games.arrays, []
        for step in range(len(self._counts)):
            self._counts[step], self._masks[step], seat = arrays.counts, arrays.mask, arrays.seat.copy()
            kinds = self._kinds[self._rows, seat]
            policy, chances = self._look(model, kinds)
            scores = policy + self._leanings * (kinds == LEANING)[:, None]
            others = np.flatnonzero(kinds == OTHER_NETWORK)
            scores[others] = self._ask(other, others)[0] / self._rivals.temperature
            arrays.action[:] = action = self._draw(scores)
            arrays.steady_plays[:] = kinds == STEADY
            self._games.step()
            self._finish_games(np.flatnonzero(arrays.reward.any(axis=1)))
            reward = arrays.reward + near_win_share * (arrays.near_win - arrays.reward)
            played.append(_Played(action, policy[self._rows, action], kinds == LEARNER, seat, chances, reward))
        last_chances = self._ask(model, self._rows)[1]
        return self._experience(played, self._targets(played, last_chances))

    def _look(self, model: Model, kinds: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """As `_ask` for every game, with zeros where another player is to move."""
        arrays, rows = self._games.arrays, np.flatnonzero((kinds == LEARNER) | (kinds == LEANING))
        policy, chances = np.zeros(arrays.mask.shape, np.float32), np.zeros(arrays.reward.shape, np.float32)
        policy[rows], chances[rows] = self._ask(model, rows)
        return policy, chances

    def _ask(self, model: Model, rows: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """The log-probabilities of the actions, and each seat's chance of winning."""
        arrays = self._games.arrays
        policy, value = model(*(self._tensor(each[rows]) for each in (arrays.counts, arrays.mask, self._is_seat)))
        chances = np.empty(value.shape, np.float32)
        np.put_along_axis(chances, self._order[rows, arrays.seat[rows]], value.exp().cpu().numpy(), 1)
        return policy.cpu().numpy(), chances

    def _draw(self, scores: NDArray[Any]) -> NDArray[Any]:
        scores = np.where(self._games.arrays.mask, scores, -np.inf)
        sums = (torch.from_numpy(scores).softmax(1)).cumsum(1)
        drawn = torch.from_numpy(self._rng.uniform(1e-6, 1, (len(sums), 1)).astype(np.float32)) * sums[:, -1:]
        action: NDArray[Any] = torch.searchsorted(sums, drawn)[:, 0].numpy()
        return action

    def _targets(self, played: list[_Played], last_chances: NDArray[Any]) -> NDArray[Any]:
        """A seat's target looks ahead only through its own later decisions, since the other seats may be rivals."""
        ahead, targets = np.repeat(last_chances[:, None], self._games.most_seats, 1), []
        for step in reversed(played):
            ended = step.reward.any(axis=1)
            ahead[ended] = step.reward[ended, None]
            targets.append(ahead[self._rows, step.seat])
            ahead[self._rows, step.seat] = LAMBDA * targets[-1] + (1 - LAMBDA) * step.chances
        return np.concatenate(targets[::-1])

    def _experience(self, played: list[_Played], targets: NDArray[Any]) -> Experience:
        steps = _Played(*map(np.concatenate, zip(*played, strict=True)))
        keeping = np.clip((1 - np.exp(steps.log_chance)) / LEAST_KEPT, LEAST_KEPT, 1)
        kept = self._rng.permutation(np.flatnonzero(steps.learns & (self._rng.random(len(keeping)) < keeping)))
        step, row = np.divmod(kept, len(self._rows))
        seat = steps.seat[kept]
        columns = (
            self._counts[step, row],
            self._masks[step, row],
            self._is_seat[row],
            steps.action[kept, None],
            steps.log_chance[kept, None],
            np.take_along_axis(targets[kept], self._order[row, seat], 1),
            (targets[kept, seat] - steps.chances[kept, seat])[:, None],
            1 / keeping[kept, None],
        )
        return Experience(*map(self._tensor, columns))

    def _finish_games(self, rows: NDArray[Any]) -> None:
        players, kinds = self._games.players[rows], self._kinds[rows]
        is_alone = ((kinds == self._rivals.measured) & self._is_seat[rows]).sum(axis=1) == players - 1
        self.lone_wins += float((self._games.arrays.reward[rows] * (kinds == LEARNER))[is_alone].sum())
        self.fair_wins += float((1 / players[is_alone]).sum())
        self._seat_rivals(rows)

    def _seat_rivals(self, rows: NDArray[Any]) -> None:
        rng, shares = self._rng, self._rivals.shares
        is_rival = rng.random((len(rows), self._games.most_seats)) < self._rivals.seats
        is_rival[np.arange(len(rows)), rng.integers(self._games.players[rows])] = False
        self._kinds[rows] = is_rival * rng.choice(len(shares), (len(rows), 1), p=shares)
        self._leanings[rows] = rng.normal(0, LEANING_SIZE, self._leanings[rows].shape)

    def _tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self._device)
