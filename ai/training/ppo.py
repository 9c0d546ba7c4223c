"""One pass of proximal policy optimisation over what was just played."""

from __future__ import annotations

import torch
from torch import nn

from nightmarket.ai.training.model import Model
from nightmarket.ai.training.self_play import Experience

MINIBATCH = 2048  # decisions, or a sixteenth of them if that is more
MOST_MINIBATCHES = 16
CLIP = 0.2
VALUE_WEIGHT = 2.0


def learn(model: Model, optimiser: torch.optim.Optimizer, played: Experience, entropy_bonus: float) -> None:
    if len(played.action) < 2:
        return
    weight = played.weight / played.weight.mean()
    advantage = (played.advantage - (weight * played.advantage).mean()) / (played.advantage.std() + 1e-8)
    parts = min(MOST_MINIBATCHES, max(1, round(len(weight) / MINIBATCH)))
    columns = (column.tensor_split(parts) for column in played._replace(advantage=advantage, weight=weight))
    for batch in map(Experience, *columns):
        policy, value = model(batch.counts, batch.mask, batch.is_seat)
        ratio = (policy.gather(1, batch.action) - batch.log_chance).exp()
        gain = torch.minimum(ratio * batch.advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * batch.advantage)
        entropy = -(policy.exp() * policy).sum(1, keepdim=True)
        fit = (batch.winners * value).sum(1, keepdim=True)
        optimiser.zero_grad()
        torch.autograd.backward(-(batch.weight * (gain + entropy_bonus * entropy + VALUE_WEIGHT * fit)).mean())
        nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        optimiser.step()
