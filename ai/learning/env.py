"""Each game as a PettingZoo AEC environment. A window is asked seat after seat, as in the rulebook."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from nightmarket.ai.learning.encoded_games import EncodedGame, next_seed
from nightmarket.ai.learning.encoder import ENV_VERSION, Choices
from nightmarket.ai.learning.rendering import render
from nightmarket.ai.learning.table_encoding import (
    RENDER_MODES,
    TableEncoding,
    checked_render_mode,
    make_encoding,
    seeds_from,
)
from nightmarket.games.chance import QuickChance
from nightmarket.games.errors import IllegalMove
from nightmarket.games.new_game import PackArgument

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper
except ModuleNotFoundError as missing:
    raise ImportError("this environment needs the rl extra: in a clone, run pip install '.[rl]'") from missing


def make_env(
    game: str,
    players: int | None = None,
    variants: Iterable[str] = (),
    pack: PackArgument = None,
    render_mode: str | None = None,
) -> Any:
    """An AEC environment. Rewards come at the end: first place is worth 1, shared among those who have it."""
    return OrderEnforcingWrapper(GameEnv(make_encoding(game, players, variants, pack), render_mode))


class GameEnv(AECEnv):  # type: ignore[misc]
    version = ENV_VERSION

    def __init__(self, encoding: TableEncoding, render_mode: str | None) -> None:
        super().__init__()
        self.metadata = {"name": encoding.name, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents = [f"seat_{seat}" for seat in range(encoding.setup.players)]
        self.feature_names, self.action_names = encoding.feature_names, encoding.action_names
        self._encoding = encoding
        self._seeds = seeds_from(None)
        self._game = self._deal(0)
        self.action_spaces = {agent: spaces.Discrete(len(self.action_names)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (len(self.feature_names),), np.float32),
                action_mask=spaces.Box(0, 1, (len(self.action_names),), np.int8),
            )
            for agent in self.possible_agents
        }

    def _deal(self, seed: int) -> EncodedGame:
        return EncodedGame(self._encoding.encoder, self._encoding.setup.start(QuickChance(seed)), seed)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_game": (self._game.seed, self._game.moves)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        seed, moves = state["_game"]
        self._game = self._deal(seed)
        for move in moves:
            self._game.play(move)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seeds = seeds_from(seed)
        self._game = self._deal(next_seed(self._seeds))
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self._game.state.actor]

    def observe(self, agent: str) -> dict[str, Any]:
        game, seat = self._game, self.possible_agents.index(agent)
        choices = game.choices if seat == game.state.actor else Choices()
        return self._encoding.observe(game.state, seat, game.history, choices)

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise IllegalMove(f"{self.agent_selection} is still playing, so its action cannot be None")
        game = self._game
        game.choose(int(action))
        if game.state.is_over():
            for agent, place, reward in zip(self.agents, game.state.places(), game.rewards(), strict=True):
                self.rewards[agent], self.terminations[agent], self.infos[agent] = reward, True, {"place": place}
            self._accumulate_rewards()
        else:
            self.agent_selection = self.possible_agents[game.state.actor]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return render(self._game, self.render_mode)

    def close(self) -> None:
        pass
