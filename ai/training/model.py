"""The network in PyTorch. `ai/learning/network.py` is the same one in NumPy."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from nightmarket.ai.learning.network import NORMALISING_FLOOR, Network
from nightmarket.ai.learning.table_encoding import TableEncoding

IMPOSSIBLE = 40.0  # taken from a logit. A larger one sends `exp` down a path that is ten times slower.


class Model(nn.Module):  # type: ignore[misc]
    most: Tensor

    def __init__(self, encoding: TableEncoding, width: int, blocks: int) -> None:
        super().__init__()
        self._encoding = encoding
        self.register_buffer("most", torch.tensor(encoding.most, dtype=torch.float32), persistent=False)
        self.first = nn.Linear(len(encoding.feature_names), width)
        self.blocks = nn.ModuleList(nn.Linear(width, width) for _ in range(2 * blocks))
        self.policy = nn.Linear(width, len(encoding.action_names))
        self.value = nn.Linear(width, encoding.setup.game.max_players)
        for head in (self.policy, self.value):  # so that it starts by trying everything
            head.weight.data *= 0.01

    def forward(self, counts: Tensor, mask: Tensor, is_seat: Tensor) -> tuple[Tensor, Tensor]:
        """The log-probabilities of the actions, and of who will win, with seats counted from the one to move.

        No count is above its feature's `most`. Scaling the weights is quicker than scaling so many rows.
        """
        hidden = functional.linear(counts.float(), self.first.weight / self.most, self.first.bias)
        layers = list(self.blocks)
        for inner, outer in zip(layers[::2], layers[1::2], strict=True):
            hidden = hidden + outer(inner(_normalised(hidden)).relu())
        hidden = _normalised(hidden).relu()
        return _log_shares(self.policy(hidden), mask), _log_shares(self.value(hidden), is_seat)

    def network(self) -> Network:
        arrays = [each.detach().cpu().numpy() for each in self.parameters()]
        encoding, layers = self._encoding, list(zip(arrays[::2], arrays[1::2], strict=True))
        return Network(encoding.name, encoding.feature_names, encoding.action_names, layers)


def model_of(network: Network, encoding: TableEncoding) -> Model:
    model = Model(encoding, len(network.layers[0][1]), (len(network.layers) - 3) // 2)
    for parameter, array in zip(model.parameters(), (each for layer in network.layers for each in layer), strict=True):
        parameter.data.copy_(torch.from_numpy(array))
    return model


def _normalised(values: Tensor) -> Tensor:
    return functional.layer_norm(values, values.shape[1:], eps=NORMALISING_FLOOR)


def _log_shares(logits: Tensor, is_possible: Tensor) -> Tensor:
    return (logits + IMPOSSIBLE * (is_possible.float() - 1)).log_softmax(1)
