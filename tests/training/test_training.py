"""What needs PyTorch, which `make test-training` installs."""

import json
import subprocess
import sys

import pytest
from sb3_contrib import MaskablePPO

from nightmarket import make_gym_env
from tests.tournaments.helpers import EXAMPLES, cli


@pytest.mark.parametrize("game", ["merchants", "pawnshop"])
def test_maskable_ppo_trains_on_the_gymnasium_environment_and_obeys_its_masks(game):
    steps = []
    model = MaskablePPO("MlpPolicy", make_gym_env(game, players=4), n_steps=128, seed=1)
    before = model.policy.parameters_to_vector()
    model.learn(256, callback=lambda own, _: steps.extend(own["infos"]) or True)
    assert (model.policy.parameters_to_vector() != before).any()
    assert len(steps) == 256 and not any(info["was_masked"] for info in steps)
    assert any("place" in info for info in steps)


def test_the_example_trains_a_policy_and_enters_it(tmp_path):
    options = ["--minutes", "0.02", "--deals", "1", "--folder", tmp_path / "mine"]
    subprocess.run([sys.executable, EXAMPLES / "train_policy.py", "pawnshop", *options], check=True, cwd=tmp_path)
    results = json.loads(cli("tournament", "results", tmp_path / "mine/tournament.toml", "--json").stdout)
    trained = next(row for row in results["standings"] if row["name"] == "trained")
    assert (trained["games"], trained["forfeits"], trained["illegal"]) == (4, 0, 0)
