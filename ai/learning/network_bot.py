"""A bot that plays a network from `nightmarket train`."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nightmarket.ai.learning.encoder import ENV_VERSION
from nightmarket.ai.learning.network import TEMPERATURE, cached_network
from nightmarket.ai.learning.policy import PolicyBot
from nightmarket.games.errors import BadInput


class NetworkBot(PolicyBot):
    """Set `weights` to the network's file. Its choices are drawn with `self.rng`, so a game can be played again."""

    env_version = ENV_VERSION  # the file has its own, which `start` checks
    weights: str | PathLike[str]

    def start(self, info: dict[str, Any]) -> None:
        super().start(info)
        self._network = cached_network(Path(self.weights))
        if not self._network.can_read(self._encoding):
            raise BadInput(
                f"{self.weights} was trained for {self._network.encoding} with other cards, or for another game or "
                f"version than {self._encoding.name}; give the pack that it was trained on, or train it again"
            )

    def act(self, observation: dict[str, NDArray[Any]]) -> int:
        allowed = np.flatnonzero(observation["action_mask"])
        if len(allowed) == 1:
            return int(allowed[0])
        scores = self._network.scores(observation["observation"])[0][allowed]
        return int(self.rng.choices(allowed.tolist(), np.exp((scores - scores.max()) / TEMPERATURE).tolist())[0])
