import copy
import json
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from nightmarket import (
    BadInput,
    IllegalMove,
    PolicyBot,
    make_env,
    make_gym_env,
    make_vector_env,
    new_game,
    start_bot,
)
from nightmarket.games.catalogue import installed_games
from tests.e2e.programs import nightmarket
from tests.tournaments.helpers import EXAMPLES

each_game = pytest.mark.parametrize("game", ["merchants", "pawnshop"])
each_way_to_copy = pytest.mark.parametrize("copied", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])


def any_action(mask, rng):
    return (rng.random(mask.shape) * mask).argmax(axis=-1)


@pytest.mark.filterwarnings("ignore::UserWarning")
@each_game
def test_pettingzoo_accepts_the_environment(game):
    api_test(make_env(game, variants=installed_games()[game].variants), num_cycles=300)
    seed_test(lambda: make_env(game))
    env = make_env(game)
    env.reset(seed=1)
    assert env.metadata["name"] == f"{game}_v1"
    with pytest.raises(IllegalMove):
        env.step(int(np.argmin(env.last()[0]["action_mask"])))
    rewards = 0
    for agent in env.agent_iter():
        observation, reward, terminated, *_ = env.last()
        rewards += reward
        env.step(None if terminated else env.action_space(agent).sample(observation["action_mask"]))
    assert rewards == pytest.approx(1)


@pytest.mark.filterwarnings("error")
@each_game
def test_gymnasium_accepts_the_environment(game):
    check_env(make_gym_env(game, players=4, opponents="steady"))


def test_a_gymnasium_game_ends_with_the_seats_reward_and_a_masked_action_is_reported():
    env, seats = make_gym_env("pawnshop", players=3, opponents=["random", "steady"]), set()
    for seed in range(6):
        seats.add(env.reset(seed=seed)[1]["seat"])
    assert seats == {0, 1, 2}
    is_over = False
    while not is_over:
        _, reward, is_over, is_cut, info = env.step(env.action_masks().argmin())
        assert info["was_masked"] and not is_cut
    assert (reward, info["place"]) == (0, 3)  # it only ever took coins
    with pytest.raises(IllegalMove, match="call reset"):
        env.step(0)


@each_game
def test_the_vector_environment_deals_again_and_pays_each_game_once(game):
    envs, rng, finished = make_vector_env(game, games=16, players=3, seed=1), np.random.default_rng(0), 0
    first = batch = envs.reset()
    kept = first.observation.copy()
    for _ in range(250):
        batch = envs.step(any_action(batch.action_mask, rng))
        assert batch.observation.shape == (16, len(envs.feature_names)) and batch.reward.shape == (16, 3)
        assert batch.reward.sum(axis=1) == pytest.approx(batch.done.astype(float))
        assert batch.action_mask.sum(axis=1).min() > 1 and 0 <= batch.observation.min() < batch.observation.max() <= 1
        finished += batch.done.sum()
    assert finished > 4 and np.array_equal(first.observation, kept)
    assert np.array_equal(envs.reset(seed=1).observation, kept) and len(np.unique(kept, axis=0)) > 8


def test_a_bad_step_of_the_vector_environment_moves_no_game():
    envs, twin = (make_vector_env("merchants", games=3, seed=1) for _ in range(2))
    with pytest.raises(IllegalMove, match="call reset"):
        envs.step([0, 0, 0])
    good = envs.reset().action_mask.argmax(axis=1)
    twin.reset()
    for bad, told in [([*good[:2], 1], "in game 2, action 1 is masked"), (good[:2], "give 3"), (good / 1, "float64")]:
        with pytest.raises(IllegalMove, match=told):
            envs.step(bad)
    with pytest.raises(IllegalMove, match="masked"):
        envs.step([*good[:2], 2**62])
    assert np.array_equal(envs.step(good).observation, twin.step(good).observation)


def test_the_vector_environment_needs_only_numpy():
    hidden = "import sys; sys.modules.update(gymnasium=None, pettingzoo=None)"
    code = f"{hidden}; import nightmarket; print(nightmarket.make_vector_env('pawnshop', games=2).reset().seat)"
    assert subprocess.check_output([sys.executable, "-P", "-c", code], text=True) == "[0 0]\n"


@pytest.mark.parametrize(
    ("make", "told"),
    [
        (lambda: make_vector_env("merchants", games=0), "games must be"),
        (lambda: make_env("merchants", render_mode="rgb_array"), "render_mode must be"),
        (lambda: make_gym_env("merchants", players=4, opponents=["steady"]), "a list of 3"),
        (lambda: make_gym_env("merchants", opponents="stedy"), "no bot"),
        (lambda: make_gym_env("pawnshop", players=2, seat=2), "from 0 to 1"),
    ],
)
def test_a_bad_argument_is_named(make, told):
    with pytest.raises(BadInput, match=told):
        make()


def play_on(env, steps):
    """What any kind of environment shows along the way, when each choice depends only on what it has shown."""
    shown, rng = [], np.random.default_rng(0)
    for _ in range(steps):
        shown.append(text := env.render())
        actions = [int(line.split(":")[0]) for line in text.partition("actions:\n")[2].splitlines()]
        if not actions:
            env.reset()
        else:
            action = rng.choice(actions)
            result = env.step([action] if hasattr(env, "games") else action)
            shown.append((env.last()[0]["observation"] if result is None else result[0]).tolist())
    return shown


@each_game
@each_way_to_copy
@pytest.mark.parametrize("make", [make_env, make_gym_env, lambda *game, **keys: make_vector_env(*game, 1, **keys)])
def test_a_copy_goes_on_as_the_original_does_and_apart_from_it(game, copied, make):
    env = copied(make(game, render_mode="ansi"))
    env.reset(seed=5)
    play_on(env, 15)
    twin = copied(env)
    assert play_on(twin, 120) == play_on(env, 120)


def test_the_text_is_what_the_seat_to_move_knows(capsys):
    env = make_env("merchants", players=3, render_mode="human")
    env.reset(seed=1)
    env.step(env.last()[0]["action_mask"].argmax())
    state, text = env.unwrapped._game.state, capsys.readouterr().out
    assert text.count("hand:") == 1 and f"hand: {' '.join(state.view(0)['hand'])}\n" in text and "3: stop" in text


class FirstAllowed(PolicyBot):
    def act(self, observation):
        return observation["action_mask"].argmax()


class Unversioned(PolicyBot):
    def act(self, observation):
        return int(observation["observation"][5] > 0)


class OfVersion0(Unversioned):
    env_version = 0


def decide(bot):
    position = new_game("pawnshop", players=2, seed=1)
    return start_bot(bot, position.view(0)).decide(position.view(0), position.legal())


def test_a_policy_for_the_first_encoding_is_refused_unless_it_reads_only_the_mask():
    assert decide(FirstAllowed()) == "coins"
    for bot in (Unversioned(), OfVersion0()):
        with pytest.raises(BadInput, match="train the policy on it, and set env_version = 1"):
            decide(bot)


def test_the_example_policy_enters_a_tournament(tmp_path):
    shutil.copy(EXAMPLES / "policy_bot.py", tmp_path)
    sizes = [len(names) for names in (make_env("merchants").feature_names, [0] * 8, make_env("merchants").action_names)]
    rng = np.random.default_rng(0)
    layers = [
        array for shape in zip(sizes[1:], sizes, strict=False) for array in (rng.normal(size=shape), np.zeros(shape[0]))
    ]
    np.savez(tmp_path / "weights.npz", *layers)
    entrants = '[[entrant]]\nname = "policy"\nbot = "policy_bot.py"\n[[entrant]]\nname = "house"\nbot = "steady"'
    (tmp_path / "t.toml").write_text(f'game = "merchants"\nplayers = 3\ndeals = 1\nmove_ms = 10000\n{entrants}')
    done = nightmarket("tournament", "run", tmp_path / "t.toml", "--json", "--workers", 1)
    policy = next(row for row in json.loads(done.stdout)["standings"] if row["name"] == "policy")
    assert (policy["games"], policy["forfeits"], policy["illegal"]) == (3, 0, 0)
