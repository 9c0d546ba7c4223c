"""One policy, in the PettingZoo environment and in a tournament.

python examples/policy_bot.py       plays a game in the environment (it needs the `rl` extra)
bot = "policy_bot.py:Linear"        enters it in a tournament file
"""

from typing import Any

import numpy as np

from nightmarket import PolicyBot


def policy(observation: dict[str, Any]) -> int:
    """The legal action with the highest score. Load your trained weights in place of these random ones."""
    features, mask = observation["observation"], observation["action_mask"]
    legal = np.flatnonzero(mask)
    weights = [np.random.default_rng(action).normal(size=len(features)) for action in legal]
    return int(legal[np.argmax(np.array(weights) @ features)])


class Linear(PolicyBot):
    def act(self, observation: dict[str, Any]) -> int:
        return policy(observation)


if __name__ == "__main__":
    from nightmarket import make_env

    env = make_env("merchants", players=4)
    env.reset(seed=1)
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, info = env.last()
        if terminated:
            print(f"{agent} came in place {info['place']}")
        env.step(None if terminated else policy(observation))
