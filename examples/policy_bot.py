"""Plays the network that train_policy.py saved beside this file. It needs NumPy alone."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from nightmarket import PolicyBot


@cache
def load_layers() -> list[tuple[Any, Any]]:
    with np.load(Path(__file__).with_name("weights.npz")) as saved:
        arrays = list(saved.values())
    return list(zip(arrays[::2], arrays[1::2], strict=True))


class Trained(PolicyBot):
    env_version = 1

    def act(self, observation: dict[str, Any]) -> int:
        hidden, layers = observation["observation"], load_layers()
        for weights, bias in layers[:-1]:
            hidden = np.maximum(weights @ hidden + bias, 0)
        weights, bias = layers[-1]
        allowed = np.flatnonzero(observation["action_mask"])
        scores = (weights @ hidden + bias)[allowed]
        return int(self.rng.choices(allowed, np.exp(scores - scores.max()))[0])
