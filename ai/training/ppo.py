"""One pass of proximal policy optimisation over what was just played."""

from __future__ import annotations

import torch
from torch import nn

from nightmarket.ai.training.model import Model
from nightmarket.ai.training.self_play import Experience

MINIBATCHES = 32
CLIP = 0.2
VALUE_WEIGHT = 2.0


def learn(model: Model, optimiser: torch.optim.Optimizer, played: Experience, entropy_bonus: float) -> None:
    scale = played.advantage.std() + 1e-8
    centre = played.advantage.mean()
    for chosen in torch.randperm(len(played.action), device=played.action.device).chunk(MINIBATCHES):
        batch = Experience(*(column[chosen] for column in played))
        policy, value = model(batch.counts, batch.mask, batch.is_seat)
        advantage = (batch.advantage - centre) / scale
        ratio = (policy.gather(1, batch.action) - batch.log_chance).exp()
        gain = torch.minimum(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage).mean()
        entropy = -(policy.exp() * policy).sum(1).mean()
        fit = (batch.winners * value).sum(1).mean()
        optimiser.zero_grad()
        torch.autograd.backward(-gain - entropy_bonus * entropy - VALUE_WEIGHT * fit)
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
