"""Many games in step, for self-play. It needs NumPy alone."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nightmarket.ai.learning.encoded_games import GameBatch, Step
from nightmarket.ai.learning.encoder import ENV_VERSION
from nightmarket.ai.learning.rendering import render
from nightmarket.ai.learning.table_encoding import (
    TableEncoding,
    checked_render_mode,
    make_encoding,
    seeds_from,
)
from nightmarket.games.errors import BadInput, IllegalMove
from nightmarket.games.new_game import PackArgument

MOST_GAMES = 1_000_000


class Batch(NamedTuple):
    """A row for each game. Where `done` is true, `reward` is the finished game's, and the rest is the new one's."""

    observation: NDArray[np.float32]
    action_mask: NDArray[np.bool_]
    seat: NDArray[np.int64]
    done: NDArray[np.bool_]
    reward: NDArray[np.float32]
    """A column for each seat."""


def make_vector_env(
    game: str,
    games: int = 512,
    players: int | None = None,
    variants: Iterable[str] = (),
    pack: PackArgument = None,
    seed: int | None = None,
    render_mode: str | None = None,
) -> VectorEnv:
    """`games` games, all of whose seats you play. Forced moves are played for you, and a finished game starts again."""
    if not isinstance(games, int | np.integer) or not 1 <= games <= MOST_GAMES:
        raise BadInput(f"games must be a whole number from 1 to {MOST_GAMES:,}, not {games!r}")
    return VectorEnv(make_encoding(game, players, variants, pack), int(games), seed, render_mode)


class VectorEnv:
    version = ENV_VERSION

    def __init__(self, encoding: TableEncoding, games: int, seed: int | None, render_mode: str | None) -> None:
        self.games, self.players = games, encoding.setup.players
        self.feature_names, self.action_names = encoding.feature_names, encoding.action_names
        self.render_mode = checked_render_mode(render_mode)
        self._encoding = encoding
        self._batch = GameBatch(encoding.encoder, [encoding.setup.start], seeds_from(seed))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_batch": (self._batch.seeds, [(game.seed, game.moves) for game in self._batch.games])}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        seeds, games = state["_batch"]
        self._batch = GameBatch(self._encoding.encoder, [self._encoding.setup.start], seeds)
        self._batch.restore(games)

    def reset(self, seed: int | None = None) -> Batch:
        """Deal every game anew."""
        if seed is not None:
            self._batch.seeds = seeds_from(seed)
        return self._arrays(self._batch.reset(self.games))

    def step(self, actions: ArrayLike) -> Batch:
        """One action for each game. If any is masked, `IllegalMove` is raised and no game moves."""
        self._need_games()
        numbers = np.asarray(actions)
        if numbers.shape != (self.games,) or numbers.dtype.kind not in "iu":
            raise IllegalMove(f"give {self.games} whole numbers, not {numbers.dtype} in the shape {numbers.shape}")
        return self._arrays(self._batch.step(numbers.tolist()))

    def render(self, game: int = 0) -> str | None:
        self._need_games()
        return render(self._batch.games[game], self.render_mode)

    def close(self) -> None:
        pass

    def _need_games(self) -> None:
        if not self._batch.games:
            raise IllegalMove("no game has been dealt; call reset() first")

    def _arrays(self, step: Step) -> Batch:
        done, reward = np.zeros(self.games, np.bool_), np.zeros((self.games, self.players), np.float32)
        if step.rewards:
            rows = list(step.rewards)
            done[rows], reward[rows] = True, list(step.rewards.values())
        mask = np.frombuffer(step.masks, np.bool_).reshape(self.games, -1)
        seat = np.frombuffer(step.seats, np.uint8).astype(np.int64)
        return Batch(self._encoding.scaled(step.features), mask, seat, done, reward)
