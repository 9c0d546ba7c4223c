import numpy as np
import pytest

from nightmarket.ai.champion.lookahead import Lookahead
from nightmarket.ai.champion.trained import trained_network
from nightmarket.ai.learning.encoded_games import EncodedGame, describe_games
from nightmarket.ai.search.expert import planner_for
from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import QuickChance

both_games = pytest.mark.parametrize("game", ["merchants", "pawnshop"])


def opening(game):
    setup = make_setup(game, 4)
    trained, state = trained_network(setup), setup.start(QuickChance(3))
    return Lookahead(trained, planner_for(setup).problem(state.view(0)), trained.encoder.new_history(4)), state


@both_games
def test_each_plan_is_legal_and_ends_where_a_plan_does(game):
    lookahead, start = opening(game)
    plans = [plan.actions for plan in lookahead.likely_plans(8)]
    assert len(plans) == len({tuple(plan) for plan in plans}) > 1
    for plan in [*plans, lookahead.own_plan()]:
        state, ends = start.copy(), []
        for action, move in zip(plan, lookahead.move_texts(plan), strict=True):
            state.apply(0, move)
            ends.append(lookahead.problem.is_whole_plan(action, state))
        assert ends == [False] * (len(plan) - 1) + [True]


@both_games
def test_a_deal_gives_every_plan_the_same_luck_and_leaves_the_decision_as_it_was(game):
    lookahead, _ = opening(game)
    plan = lookahead.own_plan()
    chances = lookahead.chances([plan, plan], range(4), moves=6, to_own_turn=True)
    assert chances[0] == pytest.approx(chances[1], abs=1e-4) and chances.std() > 1e-3
    assert np.array_equal(chances, lookahead.chances([plan, plan], range(4), moves=6, to_own_turn=True))


@both_games
def test_a_branch_is_seen_as_the_game_itself_would_be_and_changes_nothing_in_it(game):
    setup, luck = make_setup(game, 4), QuickChance(1)
    encoder = trained_network(setup).encoder
    played = EncodedGame(encoder, setup.start(QuickChance(2)), 2)

    def seen(each):
        return None if each.state.is_over() else describe_games(encoder, [each]).features.counts

    while not played.state.is_over():
        before, move = seen(played), played.choices.moves[luck.below(len(played.choices.moves))]
        branch = played.branch(move)
        assert seen(played) == before
        played.play(move)
        assert seen(branch) == seen(played)
