from collections import Counter
from random import Random

from nightmarket.ai.coach.explainer import explainer_for
from nightmarket.ai.coach.review import review
from nightmarket.games.catalogue import make_setup
from nightmarket.games.chance import SeededChance
from nightmarket.games.match import Match
from tests.ai.coach.test_review import opening


def test_a_hand_that_holds_the_set_is_luckier_than_one_that_holds_none_of_it():
    good, bad = (opening(f"place {hand[0]}", "stop", product="pepper-bun", hand=hand) for hand in ("EABE", "ccdd"))
    assert review(good, 0, 100).luck.draws > 0 > review(bad, 0, 100).luck.draws


def test_only_the_cards_that_a_restock_uncovered_are_drawn_again():
    match = Match(setup := make_setup("pawnshop", 2), SeededChance(1))
    for move in ("buy 2", "end"):
        match.play(0, move)
    before, changed = match.state.view(1), set()
    for seed in range(20):
        state = setup.sample(before, Random(seed))
        cards = Counter([*state.goods.slots, state.goods.top, *state.goods.deck])
        assert explainer_for(setup).redraw(state, match.log.seen_by(1), Random(seed))
        assert cards == Counter([*state.goods.slots, state.goods.top, *state.goods.deck])
        after = state.view(1)
        changed |= {key for key in after if after[key] != before[key]}
        assert after["goods"][:4] == before["goods"][:4]
    assert changed == {"goods", "goods_top", "customers_top"}
