"""The network that comes with a game, and what it makes of many positions at once."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nightmarket.ai.learning.encoded_games import EncodedGame, describe_games
from nightmarket.ai.learning.network import Network, cached_network
from nightmarket.ai.learning.table_encoding import TableEncoding
from nightmarket.games.catalogue import Setup, find_plugin


class Opinions(NamedTuple):
    """A row for each game, from what the seat to move knows."""

    logits: NDArray[Any]
    """By action number. A masked action has minus infinity."""
    chances: NDArray[Any]
    """Of winning, by seat."""


class TrainedNetwork:
    def __init__(self, network: Network, encoding: TableEncoding) -> None:
        self.network = network
        self.encoder = encoding.encoder
        self._encoding = encoding

    def opinions(self, games: list[EncodedGame]) -> Opinions:
        """The games have the same number of seats, and none is over."""
        step, players = describe_games(self.encoder, games), games[0].state.players
        logits, winners = self.network.scores(self._encoding.scaled(step.features))
        logits[~np.frombuffer(step.masks, np.bool_).reshape(logits.shape)] = -np.inf
        steps_to_seat = _steps_to_seats(players)[np.frombuffer(step.seats, np.uint8)]
        return Opinions(logits, shares(winners[np.arange(len(games))[:, None], steps_to_seat]))

    def chances(self, games: list[EncodedGame]) -> NDArray[Any]:
        """Each seat's chance of winning each game, which may be over."""
        chances, going = np.empty((len(games), games[0].state.players)), []
        for row, game in enumerate(games):
            if game.state.is_over():
                chances[row] = game.rewards()
            else:
                going.append(row)
        if going:
            chances[going] = self.opinions([games[row] for row in going]).chances
        return chances


def trained_network(setup: Setup) -> TrainedNetwork | None:
    """None if the game brings no network, or the pack has kinds of card that it was not trained on."""
    plugin = find_plugin(setup.game.name)
    if plugin.network is None:
        return None
    network, encoding = cached_network(plugin.path(plugin.network)), TableEncoding(setup)
    return TrainedNetwork(network, encoding) if network.can_read(encoding) else None


def shares(logits: NDArray[Any]) -> NDArray[Any]:
    """The softmax of each row."""
    powers: NDArray[Any] = np.exp(logits - logits.max(-1, keepdims=True))
    powers /= powers.sum(-1, keepdims=True)
    return powers


@lru_cache
def _steps_to_seats(players: int) -> NDArray[Any]:
    """By the observer and then the seat."""
    return (np.arange(players) - np.arange(players)[:, None]) % players
