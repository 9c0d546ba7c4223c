"""Steps a second of each environment, with random actions at four seats, beside an earlier release's `make_env`.

python -m benchmarks.environments --baseline FOLDER    # where `pip install --target` put 759d457
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
from collections.abc import Callable
from time import process_time

import numpy as np

import nightmarket

RUNS = 3


def pettingzoo(game: str) -> Callable[[], int]:
    env, rng = nightmarket.make_env(game, players=4), np.random.default_rng(1)

    def play_one_game() -> int:
        env.reset()
        steps = 0
        for _ in env.agent_iter():
            observation, _, is_over, _, _ = env.last()
            allowed = np.flatnonzero(observation["action_mask"])
            env.step(None if is_over else allowed[int(rng.random() * len(allowed))])
            steps += not is_over
        return steps

    return play_one_game


def gymnasium(game: str) -> Callable[[], int]:
    env, rng = nightmarket.make_gym_env(game, players=4), np.random.default_rng(1)

    def play_one_game() -> int:
        env.reset()
        steps, is_over = 0, False
        while not is_over:
            allowed = np.flatnonzero(env.action_masks())
            is_over = env.step(allowed[int(rng.random() * len(allowed))])[2]
            steps += 1
        return steps

    return play_one_game


def vector(game: str) -> Callable[[], int]:
    """A step is a real choice here, where the first environment also counts forced moves."""
    envs, rng = nightmarket.make_vector_env(game, games=512, players=4, seed=1), np.random.default_rng(1)
    batch = envs.reset()

    def step() -> int:
        nonlocal batch
        batch = envs.step(((1 + rng.random(batch.action_mask.shape, np.float32)) * batch.action_mask).argmax(axis=1))
        return 512

    return step


KINDS = {"pettingzoo": pettingzoo, "gymnasium": gymnasium, "vector": vector}


def rate(kind: str, game: str, seconds: float, install: str | None = None) -> float:
    """Measured in a new process, of another install if one is given."""
    environment = os.environ | ({"PYTHONPATH": install} if install else {})
    command = [sys.executable, "-P", __file__, "--seconds", str(seconds), "--only", kind, game]
    return float(subprocess.check_output(command, env=environment))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", help="the folder of an earlier install")
    parser.add_argument("--seconds", type=float, default=2, help="for each run")
    parser.add_argument("--only", nargs=2, metavar=("KIND", "GAME"), help="print one figure")
    options = parser.parse_args()
    if options.only:
        play, steps = KINDS[options.only[0]](options.only[1]), 0
        began = process_time()
        while process_time() - began < options.seconds:
            steps += play()
        print(steps / (process_time() - began))
        return
    rows: dict[str, tuple[str, str | None]] = {"baseline": ("pettingzoo", options.baseline)} if options.baseline else {}
    rows |= {kind: (kind, None) for kind in KINDS}
    for game in ("merchants", "pawnshop"):
        runs = [{row: rate(kind, game, options.seconds, at) for row, (kind, at) in rows.items()} for _ in range(RUNS)]
        best = {row: max(run[row] for run in runs) for row in rows}
        first = next(iter(rows))
        for row, steps_a_second in best.items():
            print(f"{game:<11}{row:<12}{steps_a_second:>9,.0f} steps a CPU second", end="")
            print(f"  {steps_a_second / best[first]:5.1f} times {first}")


if __name__ == "__main__":
    main()
