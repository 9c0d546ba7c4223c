"""The network in PyTorch. `ai/learning/network.py` is the same one in NumPy."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from nightmarket.ai.learning.network import NORMALISING_FLOOR, Network
from nightmarket.ai.learning.table_encoding import TableEncoding

IMPOSSIBLE = -1e4  # a logit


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
        """The log-probabilities of the actions, and of who will win, with seats counted from the one to move."""
        hidden = self.first((counts / self.most).clamp(max=1))
        layers = list(self.blocks)
        for inner, outer in zip(layers[::2], layers[1::2], strict=True):
            hidden = hidden + outer(inner(_normalised(hidden)).relu())
        hidden = _normalised(hidden).relu()
        policy, value = self.policy(hidden), self.value(hidden)
        return policy.masked_fill(~mask, IMPOSSIBLE).log_softmax(1), value.masked_fill(
            ~is_seat, IMPOSSIBLE
        ).log_softmax(1)

    def network(self) -> Network:
        arrays = [each.detach().cpu().numpy() for each in self.parameters()]
        encoding, layers = self._encoding, list(zip(arrays[::2], arrays[1::2], strict=True))
        return Network(encoding.name, encoding.feature_names, encoding.action_names, layers)


def _normalised(values: Tensor) -> Tensor:
    return functional.layer_norm(values, values.shape[1:], eps=NORMALISING_FLOOR)
