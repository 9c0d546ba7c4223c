"""A policy written for the environment, as a bot. It needs NumPy alone."""

from __future__ import annotations

from typing import Any

from numpy.typing import NDArray

from nightmarket.ai.bots.bot import Bot
from nightmarket.ai.learning.encoder import Encoder
from nightmarket.games.catalogue import Setup, find_plugin, make_setup
from nightmarket.games.errors import BadInput


def encoder_for(setup: Setup) -> Encoder:
    plugin = find_plugin(setup.game.name)
    if plugin.encoder is None:
        raise BadInput(f"{setup.game.name} has no encoding as arrays, which make_env and PolicyBot need")
    encoder: Encoder = plugin.load(plugin.encoder)(setup)
    return encoder


class PolicyBot(Bot):
    """Override `act`, which gets what the environment's `observe` gives. If you override `start`, call this one too."""

    def act(self, observation: dict[str, NDArray[Any]]) -> int:
        raise NotImplementedError(f"{type(self).__name__} needs an act(self, observation) method")

    def start(self, info: dict[str, Any]) -> None:
        self._encoder = encoder_for(make_setup(info["game"], len(info["names"]), info["variants"], info["pack"]))
        self.action_names = self._encoder.actions

    def decide(self, view: Any, legal: list[str]) -> str:
        action = int(self.act(self._encoder.observe(view, legal)))
        return self._encoder.moves(view, legal).get(action, f"action {action}, which is masked")
