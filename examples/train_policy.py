"""Trains a policy by self-play with PPO, and then enters it in a tournament against `steady`. It needs PyTorch.

python examples/train_policy.py merchants --minutes 8 --folder my-policy
"""

import argparse
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import torch
from torch import nn

from nightmarket import make_vector_env

PLAYERS, GAMES, STEPS, MINIBATCH, WIDTH = 4, 512, 64, 1024, 192
LEARNING_RATE, LAMBDA, CLIP = 0.0012, 0.9, 0.2

TOURNAMENT = """\
name = "trained-{game}"
game = "{game}"
players = {players}
deals = {deals}
entrant = [{{ name = "trained", bot = "policy_bot.py" }}, {{ name = "steady", bot = "steady" }}]
"""


class Network(nn.Module):
    """One network plays every seat. Its value is each seat's chance of winning, counted from the seat to move."""

    def __init__(self, features: int, actions: int) -> None:
        super().__init__()
        self.body = nn.Sequential(nn.Linear(features, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU())
        self.policy, self.value = nn.Linear(WIDTH, actions), nn.Linear(WIDTH, PLAYERS)

    def forward(self, observation: torch.Tensor, mask: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        hidden = self.body(observation)
        return self.policy(hidden).masked_fill(~mask, -1e9).log_softmax(-1), self.value(hidden).log_softmax(-1)


@torch.no_grad()
def play(network, envs, batch):
    """Plays every game for some steps. Returns what to learn from, and the batch to go on from."""
    rows, chances, endings = [], [], []
    for step in range(STEPS + 1):
        observation, mask, seat = map(torch.from_numpy, (batch.observation, batch.action_mask, batch.seat))
        policy, value = network(observation, mask)
        order = (seat[:, None] + torch.arange(PLAYERS)) % PLAYERS  # the seats, from the one to move
        chances.append(torch.empty_like(value).scatter_(1, order, value.exp()))
        if step < STEPS:
            action = torch.multinomial(policy.exp(), 1)
            rows.append([observation, mask, action, policy.gather(1, action), order])
            batch = envs.step(action[:, 0].numpy())
            endings.append((torch.from_numpy(batch.done)[:, None], torch.from_numpy(batch.reward)))
    target = chances[STEPS]
    for step in reversed(range(STEPS)):
        (done, reward), order = endings[step], rows[step].pop()
        target = torch.where(done, reward, LAMBDA * target + (1 - LAMBDA) * chances[step + 1])
        rows[step] += [target.gather(1, order), (target - chances[step]).gather(1, order[:, :1])]
    return [torch.cat(column) for column in zip(*rows, strict=True)], batch


def learn(network, optimiser, played, entropy_bonus: float) -> None:
    for chosen in torch.randperm(len(played[0])).split(MINIBATCH):
        observation, mask, action, old_log_chance, target, advantage = (column[chosen] for column in played)
        policy, value = network(observation, mask)
        advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
        ratio = (policy.gather(1, action) - old_log_chance).exp()
        gain = torch.minimum(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage).mean()
        entropy = -(policy.exp() * policy).sum(1).mean()
        optimiser.zero_grad()
        (-gain - entropy_bonus * entropy - (target * value).sum(1).mean()).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()


def train(game: str, seconds: float) -> Network:
    envs = make_vector_env(game, games=GAMES, players=PLAYERS, seed=1)
    network = Network(len(envs.feature_names), len(envs.action_names))
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE)
    batch, began, steps = envs.reset(), time.monotonic(), 0
    while (left := 1 - (time.monotonic() - began) / seconds) > 0:
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * left
        played, batch = play(network, envs, batch)
        learn(network, optimiser, played, 0.01 + 0.03 * left)
        steps += GAMES * STEPS
        print(f"\r{steps:,} steps, {left * seconds:.0f} s left ", end="", flush=True)
    print()
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("game", choices=["merchants", "pawnshop"])
    parser.add_argument("--minutes", type=float, default=8, help="of training")
    parser.add_argument("--deals", type=int, default=100, help="of the tournament")
    parser.add_argument("--folder", type=Path, default=Path("my-policy"), help="a new one, for the bot")
    options = parser.parse_args()
    folder = options.folder
    if folder.exists():
        parser.error(f"{folder} is already there; give another --folder")
    folder.mkdir(parents=True)
    torch.manual_seed(1)
    network = train(options.game, options.minutes * 60)
    layers = [*network.body.parameters(), *network.policy.parameters()]
    np.savez(folder / "weights.npz", *(layer.detach().numpy() for layer in layers))
    shutil.copy(Path(__file__).with_name("policy_bot.py"), folder)
    file = folder / "tournament.toml"
    file.write_text(TOURNAMENT.format(game=options.game, players=PLAYERS, deals=options.deals))
    sys.exit(subprocess.call([sys.executable, "-m", "nightmarket", "tournament", "run", file]))


if __name__ == "__main__":
    main()
