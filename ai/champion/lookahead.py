"""One decision, as the network looks ahead from it: the plans worth a look, and what each is worth on sampled deals."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import log
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nightmarket.ai.champion.trained import TrainedNetwork, shares
from nightmarket.ai.learning.encoded_games import EncodedGame
from nightmarket.ai.learning.encoder import PlayHistory
from nightmarket.ai.learning.network import TEMPERATURE
from nightmarket.ai.search.plan_search import SearchProblem
from nightmarket.games.base import State

LEAST_CHANCE = 0.002  # that the policy must give an action, for a plan to take it
LISTING_TEMPERATURE = 1.5
PRIOR = 0.01  # what a plan gains, in the chance of winning, for each unit of the log of the policy's chance of it
MOST_MOVES_TO_OWN_TURN = 16


class LikelyPlan(NamedTuple):
    actions: list[int]
    log_chance: float
    """That the policy plays it."""


class Lookahead:
    """It is given only what the seat knows: `problem` deals from its view, and `history` has read its events."""

    def __init__(self, trained: TrainedNetwork, problem: SearchProblem, history: PlayHistory) -> None:
        self.problem = problem
        self._trained = trained
        self._history = history
        self._root = self._deal(0)
        self.seat = self._root.state.actor
        self.positions = 0  # that the network has judged

    def move_texts(self, actions: list[int]) -> list[str]:
        return self._root.state.move_texts(actions)

    def own_plan(self, draw: Callable[[], float] | None = None) -> list[int]:
        """What the bare network plays. `draw` gives its luck, from 0 to 1; with none it does the likeliest."""
        game = self._root
        while True:
            number = game.choices.numbers[0]
            if not game.is_forced():
                logits = self._trained.opinions([game]).logits
                number = int(logits.argmax()) if draw is None else _drawn(logits, np.array([draw()]))[0]
            action = game.choices.moves[game.choices.find(number)]
            game = game.branch(action)
            if self.problem.is_whole_plan(action, game.state):
                return game.moves

    def likely_plans(self, width: int, is_hurried: Callable[[], bool] = lambda: False) -> list[LikelyPlan]:
        """The likeliest first. A beam search keeps so many unfinished plans, or only one while it is hurried."""
        level, plans, seen = [(self._root, 0.0)], [], set[bytes]()
        while level:
            games = [game for game, _ in level]
            opinions = self._trained.opinions(games)
            self.positions += len(games)
            policy, chances = shares(opinions.logits / LISTING_TEMPERATURE), opinions.chances[:, self.seat].tolist()
            steps = []
            for row, (game, log_chance) in enumerate(level):
                # The same things done in another order give the same opinion.
                if (key := opinions.chances[row].tobytes()) in seen:
                    continue
                seen.add(key)
                by_number = policy[row].tolist()
                for number, action in zip(game.choices.numbers, game.choices.moves, strict=True):
                    if by_number[number] >= LEAST_CHANCE:
                        further = log_chance + log(by_number[number])
                        steps.append((chances[row] + PRIOR * further, further, game, action))
            steps.sort(key=lambda step: -step[0])
            level = []
            for _, log_chance, game, action in steps[: 1 if is_hurried() else width]:
                after = game.branch(action)
                while not (is_whole := self.problem.is_whole_plan(action, after.state)) and after.is_forced():
                    after.play(action := after.choices.moves[0])
                if is_whole:
                    plans.append(LikelyPlan(after.moves, log_chance))
                else:
                    level.append((after, log_chance))
        return sorted(plans, key=lambda plan: -plan.log_chance)

    def chances(
        self, plans: Sequence[list[int]], deals: Sequence[int], moves: int = 0, to_own_turn: bool = False
    ) -> NDArray[Any]:
        """The seat's chance of winning, by plan and then by deal. A deal is a seed, and gives every plan the same luck.

        After a plan the network plays so many `moves` for everyone, and with `to_own_turn` goes on until the seat is to
        move. Then the seat to move judges the position.
        """
        return self.judge(self.play_out(plans, deals, moves, to_own_turn)).reshape(len(deals), len(plans)).T

    def play_out(
        self,
        plans: Sequence[list[int]],
        deals: Sequence[int],
        moves: int = 0,
        to_own_turn: bool = False,
        is_hurried: Callable[[], bool] = lambda: False,
    ) -> list[EncodedGame]:
        """The games that `chances` judges, by deal and then by plan. Once it is hurried, they stop where they are."""
        games = []
        for start in map(self._deal, deals):
            for first, *rest in plans:
                games.append(game := start.branch(first))
                for action in rest:
                    game.play(action)
                game.play_forced_moves()
        if most := moves + MOST_MOVES_TO_OWN_TURN * to_own_turn:
            luck = np.repeat(np.random.default_rng(deals[0]).random((len(deals), most)), len(plans), 0)
            self._play_on(games, moves, luck, is_hurried)
        return games

    def judge(self, games: list[EncodedGame]) -> NDArray[Any]:
        """The seat's chance of winning each."""
        self.positions += len(games)
        return self._trained.chances(games)[:, self.seat]

    def chance_now(self, states: Sequence[State] = ()) -> float:
        """The seat's chance of winning before it moves, or its mean over other states that have the same history."""
        games = [EncodedGame(self._trained.encoder, state, 0, self._history) for state in states]
        return float(self.judge(games or [self._root]).mean())

    def share_of(self, plan: list[int]) -> float:
        """How often the bare network plays just that."""
        games = [self._root]
        for action in plan[:-1]:
            games.append(games[-1].branch(action))
        share = 1.0
        for game, action, policy in zip(
            games, plan, shares(self._trained.opinions(games).logits / TEMPERATURE), strict=True
        ):
            if action not in game.choices.moves:
                return 0.0
            share *= float(policy[game.choices.numbers[game.choices.moves.index(action)]])
        return share

    def _play_on(
        self, games: list[EncodedGame], moves: int, luck: NDArray[Any], is_hurried: Callable[[], bool]
    ) -> None:
        rows = list(range(len(games)))
        for step in range(luck.shape[1]):
            waits_for = self.seat if step >= moves else None
            rows = [row for row in rows if not games[row].state.is_over() and games[row].state.actor != waits_for]
            if not rows or is_hurried():
                return
            going = [games[row] for row in rows]
            self.positions += len(going)
            for game, number in zip(going, _drawn(self._trained.opinions(going).logits, luck[rows, step]), strict=True):
                game.choose(number)
                game.play_forced_moves()

    def _deal(self, seed: int) -> EncodedGame:
        """Only its branches are played on, so it shares the history."""
        return EncodedGame(self._trained.encoder, self.problem.deal(seed), seed, self._history)


def _drawn(logits: NDArray[Any], luck: NDArray[Any]) -> list[int]:
    """An action's number for each row."""
    sums = shares(logits / TEMPERATURE).cumsum(1, dtype=np.float64)
    numbers: list[int] = (sums <= luck[:, None] * sums[:, -1:]).sum(1).tolist()
    return numbers
