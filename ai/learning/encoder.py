"""A game's views and moves as fixed-size arrays and numbers. Everything is built from a view alone."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nightmarket.games.catalogue import Setup

FEATURE_LIMIT = 1000.0  # features are clipped to this, either way


class Encoder:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.actions = self.name_actions()
        self._numbers = {name: number for number, name in enumerate(self.actions)}

    def name_actions(self) -> list[str]:
        raise NotImplementedError

    def features(self, view: Any) -> list[float]:
        raise NotImplementedError

    def action_name(self, view: Any, move: str, position: int) -> str:
        """The action that stands for the move at that position among the legal ones."""
        return move

    def moves(self, view: Any, legal: list[str]) -> dict[int, str]:
        """The legal moves by their actions' numbers."""
        names = [self.action_name(view, move, position) for position, move in enumerate(legal)]
        return {self._numbers[name]: move for name, move in zip(names, legal, strict=True) if name in self._numbers}

    def observe(self, view: Any, legal: list[str]) -> dict[str, NDArray[Any]]:
        mask = np.zeros(len(self.actions), np.int8)
        mask[list(self.moves(view, legal))] = 1
        return {
            "observation": np.clip(np.array(self.features(view), np.float32), -FEATURE_LIMIT, FEATURE_LIMIT),
            "action_mask": mask,
        }

    def from_own_seat(self, view: Any) -> list[int]:
        """The seats, starting with the viewer's, so that one policy fits every seat."""
        return [(view["seat"] + step) % self.setup.players for step in range(self.setup.players)]


def one_hot(value: object, choices: Iterable[object]) -> list[float]:
    return [float(value == choice) for choice in choices]


def count_each(cards: list[str] | dict[str, int], names: Iterable[str]) -> list[float]:
    return [float(cards.get(name, 0) if isinstance(cards, dict) else cards.count(name)) for name in names]
