"""A game's encoder at one table, with its counts as the scaled arrays that environments and policies share."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from random import Random
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from nightmarket.ai.learning.encoder import ENV_VERSION, Choices, Encoder, FeatureRows, PlayHistory
from nightmarket.games.base import State
from nightmarket.games.catalogue import Setup, find_plugin, make_setup
from nightmarket.games.errors import BadInput
from nightmarket.games.new_game import PackArgument, setup_from_arguments

RENDER_MODES = ["ansi", "human"]


class TableEncoding:
    def __init__(self, setup: Setup) -> None:
        plugin = find_plugin(setup.game.name)
        if plugin.encoder is None:
            raise BadInput(f"{setup.game.name} has no encoding as arrays, which the environments and PolicyBot need")
        self.setup = setup
        self.encoder: Encoder = plugin.load(plugin.encoder)(setup.pack)
        self.name = f"{setup.game.name}_v{ENV_VERSION}"
        self.feature_names = self.encoder.features.names.copy()
        self.action_names = self.encoder.action_names.copy()
        self.most = np.array(self.encoder.features.most, np.uint8)
        self._divisors = self.most.astype(np.float32)

    def __reduce__(self) -> tuple[Any, ...]:
        setup = self.setup
        return _rebuilt, (setup.game.name, setup.players, setup.variants, setup.pack.content, ENV_VERSION)

    def scaled(self, rows: FeatureRows) -> NDArray[np.float32]:
        """A row for each observation, from 0 to 1."""
        counts = np.frombuffer(rows.counts, np.uint8).reshape(-1, len(self.most))
        features = np.minimum(counts, self.most).astype(np.float32)
        features /= self._divisors
        return features

    def observe(self, state: State, seat: int, history: PlayHistory, choices: Choices) -> dict[str, NDArray[Any]]:
        row, mask = FeatureRows(1, len(self.most)), np.zeros(len(self.action_names), np.int8)
        self.encoder.write(state, seat, history, row)
        mask[choices.numbers] = 1
        return {"observation": self.scaled(row)[0], "action_mask": mask}


def _rebuilt(game: str, players: int, variants: tuple[str, ...], pack: dict[str, Any], version: int) -> TableEncoding:
    if version != ENV_VERSION:
        raise BadInput(f"this environment was pickled as {game}_v{version}, and version {ENV_VERSION} is installed")
    return TableEncoding(make_setup(game, players, variants, pack))


def make_encoding(game: str, players: int | None, variants: Iterable[str], pack: PackArgument) -> TableEncoding:
    return TableEncoding(setup_from_arguments(game, players, variants, pack))


def seeds_from(seed: SupportsIndex | None) -> Random:
    """The source of an environment's deals. One seed gives the same first deal in every kind of environment."""
    return Random(None if seed is None else operator.index(seed))


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise BadInput(f'render_mode must be "ansi" (to get text), "human" (to print it) or None, not {mode!r}')
    return mode
