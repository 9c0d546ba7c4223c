"""Playing the training games, and turning them into what PPO learns from.

Most games are among copies of the network. In the others, some seats go to an earlier network, to the network with a
leaning towards some actions, or to `steady`, so that it learns to read its rivals and meets play that is not its own.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from nightmarket.ai.training.games import TrainingGames
from nightmarket.ai.training.model import Model

LEARNER, EARLIER, LEANING, STEADY = range(4)
RIVALS = (0.6, 0.12, 0.16, 0.12)  # the share of games with each kind of rival, in that order
RIVAL_SEATS = 0.7  # of such a game's seats, but for one that always learns
LEANING_SIZE = 2.0  # the spread of what is added to each action's logit
LAMBDA = 0.85  # for each of a seat's own decisions


class Experience(NamedTuple):
    """A row for each decision of a seat that learns."""

    counts: Tensor
    mask: Tensor
    is_seat: Tensor
    action: Tensor
    log_chance: Tensor
    winners: Tensor
    advantage: Tensor


class SelfPlay:
    def __init__(self, games: TrainingGames, device: torch.device, seed: int) -> None:
        self._games, self._device, self._rng = games, device, np.random.default_rng(seed)
        rows, seats = len(games.players), games.most_seats
        self._rows = np.arange(rows)
        self._kinds = np.zeros((rows, seats), np.int64)
        self._leanings = torch.zeros(rows, games.arrays.mask.shape[1], device=device)
        self._players = torch.from_numpy(games.players).to(device)[:, None]
        self._steps = torch.arange(seats, device=device)
        self._is_seat = self._steps < self._players
        self._seat_rivals(self._rows)
        self.wins_among_steady = self.fair_wins = 0.0
        """Of the games that one learner has finished among `steady` alone, until the caller clears them."""

    def _seat_rivals(self, rows: np.ndarray) -> None:
        rng, players = self._rng, self._games.players[rows]
        is_rival = rng.random((len(rows), self._games.most_seats)) < RIVAL_SEATS
        is_rival[np.arange(len(rows)), rng.integers(players)] = False
        self._kinds[rows] = is_rival * rng.choice(len(RIVALS), (len(rows), 1), p=RIVALS)
        leanings = LEANING_SIZE * torch.randn(len(rows), self._leanings.shape[1], device=self._device)
        self._leanings[self._tensor(rows)] = leanings

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._device, copy=True)

    def _look(self, model: Model) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor]:
        """The position, the policy, the seats from the one to move, and each seat's chance of winning."""
        arrays = self._games.arrays
        counts, mask, seat = self._tensor(arrays.counts), self._tensor(arrays.mask), self._tensor(arrays.seat)
        policy, value = model(counts, mask, self._is_seat)
        order = torch.where(self._is_seat, (seat[:, None] + self._steps) % self._players, self._steps)
        return counts, mask, policy, order, torch.empty_like(value).scatter_(1, order, value.exp())

    def play(self, model: Model, earlier: Model, steps: int) -> Experience:
        arrays, played = self._games.arrays, []
        for _ in range(steps):
            counts, mask, policy, order, chances = self._look(model)
            kinds = self._kinds[self._rows, arrays.seat]
            kind, others = self._tensor(kinds), self._tensor(np.flatnonzero(kinds == EARLIER))
            scores = policy + self._leanings * (kind == LEANING)[:, None]
            scores[others] = earlier(counts[others], mask[others], self._is_seat[others])[0]
            noise = torch.empty_like(scores).exponential_().clamp_(min=1e-20).log()  # draws by the Gumbel trick
            action = (scores - noise).argmax(1, keepdim=True)
            arrays.action[:], arrays.steady_plays[:] = action[:, 0].cpu().numpy(), kinds == STEADY
            self._games.step()
            self._finish_games(np.flatnonzero(arrays.reward.any(axis=1)))
            decision = (counts, mask, self._is_seat, action, policy.gather(1, action))
            played.append((decision, kind == LEARNER, order, chances, self._tensor(arrays.reward)))
        # A seat's target looks ahead only through its own later decisions, since the other seats may be rivals.
        ahead = self._look(model)[4][:, None].repeat(1, len(self._steps), 1)
        rows, lessons, learners = self._tensor(self._rows), [], []
        for decision, learns, order, chances, reward in reversed(played):
            ahead = torch.where(reward.any(1)[:, None, None], reward[:, None], ahead)
            target = ahead[rows, order[:, 0]]
            ahead[rows, order[:, 0]] = LAMBDA * target + (1 - LAMBDA) * chances
            lessons.append((*decision, target.gather(1, order), (target - chances).gather(1, order[:, :1])))
            learners.append(learns)
        kept = torch.cat(learners).nonzero()[:, 0]
        return Experience(*(torch.cat(column)[kept] for column in zip(*lessons, strict=True)))

    def _finish_games(self, rows: np.ndarray) -> None:
        players, kinds = self._games.players[rows], self._kinds[rows]
        is_seat = np.arange(self._games.most_seats) < players[:, None]
        is_alone = ((kinds == STEADY) & is_seat).sum(axis=1) == players - 1
        self.wins_among_steady += float((self._games.arrays.reward[rows] * (kinds == LEARNER))[is_alone].sum())
        self.fair_wins += float((1 / players[is_alone]).sum())
        self._seat_rivals(rows)
