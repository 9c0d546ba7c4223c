import json
import shutil
from pathlib import Path
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from nightmarket import make_env
from nightmarket.ai.learning.policy import encoder_for
from nightmarket.games.catalogue import installed_games
from nightmarket.games.errors import IllegalMove
from tests.e2e.programs import nightmarket
from tests.games.suite import every_table, positions

EXAMPLE = Path(__file__).parents[3] / "examples/policy_bot.py"


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("game", installed_games())
def test_pettingzoo_accepts_the_environment(game):
    api_test(make_env(game, variants=installed_games()[game].variants), num_cycles=300)
    seed_test(lambda: make_env(game))
    env = make_env(game)
    env.reset(seed=1)
    with pytest.raises(IllegalMove):
        env.step(int(np.argmin(env.last()[0]["action_mask"])))
    rewards = 0
    for agent in env.agent_iter():
        observation, reward, terminated, *_ = env.last()
        rewards += reward
        env.step(None if terminated else env.action_space(agent).sample(observation["action_mask"]))
    assert rewards == pytest.approx(1)


@every_table
def test_every_legal_move_has_an_action_and_hidden_cards_change_no_observation(setup):
    encoder, rng, shapes = encoder_for(setup), Random(0), set()
    for _, match in zip(range(40), positions(setup, 1), strict=False):
        if not match.state.is_over():
            seat = match.state.actor
            view, legal = match.state.view(seat), match.state.legal(seat)
            assert list(encoder.moves(view, legal).values()) == legal
            assert encoder.features(setup.sample(view, rng).view(seat)) == encoder.features(view)
            shapes.add(len(encoder.features(view)))
    assert len(shapes) == 1


def test_the_example_policy_enters_a_tournament(tmp_path):
    shutil.copy(EXAMPLE, tmp_path)
    entrants = '[[entrant]]\nname = "policy"\nbot = "policy_bot.py:Linear"\n[[entrant]]\nname = "house"\nbot = "steady"'
    (tmp_path / "t.toml").write_text(f'game = "merchants"\nplayers = 3\ndeals = 1\nmove_ms = 10000\n{entrants}')
    done = nightmarket("tournament", "run", tmp_path / "t.toml", "--json", "--workers", 1)
    policy = next(row for row in json.loads(done.stdout)["standings"] if row["name"] == "policy")
    assert (policy["games"], policy["forfeits"], policy["illegal"]) == (3, 0, 0)
