"""The encodings hold nothing that a seat may not know, and every way to them gives the same arrays."""

from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightmarket import PolicyBot, make_env, make_gym_env, make_vector_env
from nightmarket.ai.bots.bot import BotDriver
from nightmarket.ai.learning.encoded_games import EncodedGame, next_seed
from nightmarket.ai.learning.encoder import Choices
from nightmarket.ai.learning.table_encoding import TableEncoding, make_encoding, seeds_from
from nightmarket.games.catalogue import installed_games, make_setup
from nightmarket.games.chance import QuickChance
from nightmarket.games.conformance.seeded_games import tables
from nightmarket.games.match import Match
from nightmarket.net.protocol.game_frames import SeatFeed
from tests.games.suite import every_table
from tests.tournaments.helpers import EXAMPLES

GAMES = ["merchants", "pawnshop"]
seeded = settings(max_examples=12, deadline=None, derandomize=True)


@st.composite
def any_table(draw):
    game = installed_games()[draw(st.sampled_from(GAMES))]
    return {
        "game": game.name,
        "players": draw(st.integers(game.min_players, game.max_players)),
        "variants": draw(st.lists(st.sampled_from(list(game.variants)), unique=True)),
        "pack": draw(st.sampled_from([None, None, EXAMPLES / f"packs/club-{game.name}.toml"])),
    }


class Recorder(PolicyBot):
    env_version = 1

    def observe(self, events):
        """Overridden without a call of the base's, which must make no difference."""

    def act(self, observation):
        self.seen = observation
        self._history = self._events = self._context = "the author's own"
        return self.wanted


def observed(encoding, state, seat, history):
    choices = Choices()
    if seat in state.asked():
        encoding.encoder.list_choices(state, seat, choices)
    arrays = encoding.observe(state, seat, history, choices)
    return arrays["observation"].tolist(), dict(zip(choices.numbers, state.move_texts(choices.moves), strict=True))


@given(any_table(), st.integers(0, 2**32))
@seeded
def test_an_observation_is_the_same_whatever_the_hidden_cards_and_the_answers_so_far(table, seed):
    encoding, rng = make_encoding(**table), Random(seed)
    game = EncodedGame(encoding.encoder, encoding.setup.start(QuickChance(seed)), seed)
    while not game.state.is_over() and len(game.moves) < 150:
        seat = rng.randrange(encoding.setup.players) if rng.random() < 0.5 else game.state.actor
        true = observed(encoding, game.state, seat, game.history)
        other = observed(encoding, encoding.setup.sample(game.state.view(seat), rng), seat, game.history)
        assert true[0] == other[0]
        assert true[1] == other[1] or seat not in game.state.asked()
        game.choose(rng.choice(game.choices.numbers))


def test_that_check_finds_a_feature_that_reads_a_rivals_hand():
    encoding, rng = make_encoding("merchants", 4, (), None), Random(1)
    state, history = encoding.setup.start(QuickChance(1)), encoding.encoder.new_history(4)
    dealt_again = encoding.setup.sample(state.view(0), rng)
    assert observed(encoding, state, 0, history) == observed(encoding, dealt_again, 0, history)
    assert observed(encoding, state, 1, history) != observed(encoding, dealt_again, 1, history)


@given(any_table(), st.integers(0, 2**32))
@seeded
def test_the_pettingzoo_and_vector_environments_and_a_policy_bot_see_the_same(table, seed):
    """The bot has only its seat's frames, so this also shows that the history of play holds no secret."""
    env, envs, rng = make_env(**table), make_vector_env(games=1, seed=seed, **table), Random(seed)
    env.reset(seed=seed)
    batch, setup = envs.reset(), make_encoding(**table).setup
    match = Match(setup, QuickChance(next_seed(seeds_from(seed))))
    feeds = [SeatFeed(match, "1", seat) for seat in range(setup.players)]
    bots = [BotDriver(lambda game: Recorder(), feed.start(env.possible_agents, 0)) for feed in feeds]
    while not match.state.is_over() and len(match.moves) < 300:
        seat, arrays = match.state.actor, env.last()[0]
        assert env.agent_selection == f"seat_{seat}" and env.observation_space("seat_0").contains(arrays)
        action = bots[seat].bot.wanted = rng.choice(np.flatnonzero(arrays["action_mask"]))
        match.play(seat, bots[seat].answer(feeds[seat].ask(0, None)))
        assert all(np.array_equal(arrays[key], bots[seat].bot.seen[key]) for key in arrays)
        env.step(action)
        if arrays["action_mask"].sum() > 1:
            assert batch.seat[0] == seat and not batch.done[0]
            assert np.array_equal(batch.observation[0], arrays["observation"])
            assert np.array_equal(batch.action_mask[0], arrays["action_mask"])
            batch = envs.step([action])
    if match.state.is_over():
        assert batch.done[0] and batch.reward[0] == pytest.approx([env.rewards[agent] for agent in env.agents])


@given(any_table(), st.integers(0, 2**32))
@seeded
def test_the_gymnasium_environment_sees_what_the_pettingzoo_one_does(table, seed):
    gym, env, rng = make_gym_env(opponents="random", **table), make_env(**table), Random(seed)
    observation, info = gym.reset(seed=seed)
    env.reset(seed=seed)
    game, is_over = env.unwrapped._game, False
    while not is_over and len(game.moves) < 200:
        for move in gym._game.moves[len(game.moves) :]:
            game.play(move)
        arrays = env.observe(f"seat_{info['seat']}")
        assert np.array_equal(observation, arrays["observation"])
        assert np.array_equal(gym.action_masks(), arrays["action_mask"]) and gym.action_masks().sum() > 1
        observation, _, is_over, _, info = gym.step(rng.choice(np.flatnonzero(gym.action_masks())))


@every_table
def test_every_action_is_a_different_legal_move_and_only_rules_of_thumb_leave_any_out(setup):
    encoding, rng = TableEncoding(setup), Random(0)
    game = EncodedGame(encoding.encoder, setup.start(QuickChance(1)), 1)
    while not game.state.is_over() and len(game.moves) < 150:
        legal, offered = game.state.legal(game.state.actor), game.state.move_texts(game.choices.moves)
        assert len(set(game.choices.numbers)) == len(set(offered)) == len(offered) > 0
        assert set(offered) <= set(legal)
        for move in set(legal) - set(offered):
            words = move.split()
            is_lie = words[0] == "place" and words[-2] == "as" and words[1].upper() != words[-1]
            assert is_lie or words[0] in ("arrange", "play") or "with" in words
        game.choose(rng.choice(game.choices.numbers))


@pytest.mark.parametrize("game", GAMES)
def test_one_named_shape_serves_every_table_with_few_actions(game):
    first, *others = [TableEncoding(setup) for setup in tables(installed_games()[game])]
    assert all((each.feature_names, each.action_names) == (first.feature_names, first.action_names) for each in others)
    assert len(set(first.feature_names)) == len(first.feature_names)
    assert len(set(first.action_names)) == len(first.action_names) <= 64


@pytest.mark.parametrize("game", GAMES)
def test_the_features_and_actions_are_those_of_this_version(game, snapshot):
    """If this fails, trained policies would be misread: raise `ENV_VERSION`."""
    encoding, rng = TableEncoding(make_setup(game, 4)), np.random.default_rng(1)
    envs = make_vector_env(game, games=4, players=4, variants=installed_games()[game].variants, seed=1)
    batch, totals = envs.reset(), 0
    for _ in range(100):
        totals += np.rint(batch.observation * encoding.most).sum(axis=0).astype(int)
        batch = envs.step((rng.random(batch.action_mask.shape) * batch.action_mask).argmax(axis=1))
    lines = [
        f"{name} / {most}: {total}" for name, most, total in zip(envs.feature_names, encoding.most, totals, strict=True)
    ]
    assert "\n".join([encoding.name, *encoding.action_names, *lines]) == snapshot


def test_merchants_features_say_what_their_names_do():
    env = make_env("merchants", players=3)
    env.reset(seed=3)
    game = env.unwrapped._game

    def features(seat):
        return dict(zip(env.feature_names, env.observe(f"seat_{seat}")["observation"].tolist(), strict=True))

    while "challenge" not in game.state.legal(game.state.actor):  # seat 0 lays a fake if it can, and stops
        fakes = [n for n in game.choices.numbers if "letter 1" not in env.action_names[n] and n > 5]
        env.step(env.action_names.index("stop") if game.state.has_laid else fakes[0])
    assert features(0)["batch: known fakes"] == 0.5 and features(1)["batch: known fakes"] == 0
    assert features(1)["seat +2: is the supplier"] == 1 and features(1)["seat +3: in the game"] == 0
    env.step(env.action_names.index("challenge"))
    seen = features(2)
    assert seen["seat +1: bluffs in 100 of its challenged batches"] == 0.5
    assert seen["seat +2: challenges in 100 of others' batches"] == 0.5
    assert seen["seat +0: challenges in 100 of others' batches"] == 0.25
    assert seen["seat +1: lacked the next letter"] == 1
    assert (seen["seat +1: money"], seen["seat +2: money"]) == pytest.approx((14 / 50, 16 / 50))


def test_pawnshop_says_truly_which_customers_are_in_reach():
    encoding, rng, checked = TableEncoding(make_setup("pawnshop", 3, ["advanced"])), Random(0), 0
    places = [encoding.feature_names.index(f"customer {n}: can be served this turn, by buying") for n in range(1, 6)]

    def can_serve(state, slot, purchases):
        legal = state.legal(state.actor)
        for move in [move for move in legal if move.startswith("buy") and purchases]:
            if state.goods.slots[int(move[-1]) - 1] < state.pack.first_spirit:
                after = state.copy()
                after.apply(state.actor, move)
                if can_serve(after, slot, purchases - 1):
                    return True
        return f"serve {slot}" in legal

    game = EncodedGame(encoding.encoder, encoding.setup.start(QuickChance(2)), 2)
    while len(game.moves) < 120:
        state = game.state
        if not state.view(0)["clue_colour"] and not state.wilds(state.shops[state.actor]):
            said = encoding.observe(state, state.actor, game.history, game.choices)["observation"][places]
            assert said.tolist() == [can_serve(state, slot, 2) for slot in range(1, 6)]
            checked += said.sum()
        game.choose(rng.choice(game.choices.numbers))
    assert checked > 20
