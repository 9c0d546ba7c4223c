"""Each game as a PettingZoo AEC environment. A window is asked seat after seat, as in the rulebook."""

from __future__ import annotations

import secrets
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from nightmarket.ai.learning.encoder import FEATURE_LIMIT
from nightmarket.ai.learning.policy import encoder_for
from nightmarket.games.catalogue import Setup, make_setup, need_packs
from nightmarket.games.chance import SeededChance
from nightmarket.games.errors import IllegalMove
from nightmarket.games.packs.pack_file import load_pack

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper
except ModuleNotFoundError as missing:
    raise ImportError("the environments need the rl extra: in a clone, run pip install '.[rl]'") from missing


def make_env(
    game: str,
    players: int | None = None,
    variants: Iterable[str] = (),
    pack: str | PathLike[str] | None = None,
    render_mode: None = None,
) -> Any:
    """An AEC environment. Rewards come at the end: first place is worth 1, shared among those who have it."""
    if render_mode is not None:
        raise ValueError("these environments draw nothing, so render_mode must be None")
    variants = [variants] if isinstance(variants, str) else variants
    if pack is not None:
        need_packs(game)
    cards = None if pack is None else load_pack(Path(pack), game).content
    return OrderEnforcingWrapper(GameEnv(make_setup(game, players, variants, cards)))


class GameEnv(AECEnv):  # type: ignore[misc]
    def __init__(self, setup: Setup) -> None:
        super().__init__()
        self.metadata = {"name": f"{setup.game.name}_v0", "render_modes": [], "is_parallelizable": False}
        self.render_mode = None
        self.possible_agents = [f"seat_{seat}" for seat in range(setup.players)]
        self._setup = setup
        self._encoder = encoder_for(setup)
        self._seeds = Random(secrets.randbits(64))
        self._state = setup.start(SeededChance(0))
        self.action_names = self._encoder.actions
        size, actions = len(self._encoder.features(self._state.view(0))), len(self.action_names)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-FEATURE_LIMIT, FEATURE_LIMIT, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._seeds = Random(int(seed))
        self._state = self._setup.start(SeededChance(self._seeds.getrandbits(64)))
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self._state.actor]

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self.possible_agents.index(agent)
        return self._encoder.observe(
            self._state.view(seat), self._state.legal(seat) if seat == self._state.actor else []
        )

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        state, seat = self._state, self._state.actor
        moves = self._encoder.moves(state.view(seat), state.legal(seat))
        if action is None or int(action) not in moves:
            raise IllegalMove(f"action {action} is masked; choose from {sorted(moves)}")
        state.apply(seat, moves[int(action)])
        if not state.is_over():
            self.agent_selection = self.possible_agents[state.actor]
            return
        places = state.places()
        for agent, place in zip(self.agents, places, strict=True):
            self.rewards[agent] = (place == 1) / places.count(1)
            self.terminations[agent] = True
            self.infos[agent] = {"place": place}
        self._accumulate_rewards()

    def render(self) -> None:
        """There is nothing to draw here: the interface does that."""

    def close(self) -> None:
        pass
