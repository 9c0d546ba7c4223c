"""Lists of effects: their checking, their rulings, and games with lists that nobody wrote."""

from random import Random

import pytest

from nightmarket.games.catalogue import house_pack, make_setup
from nightmarket.games.conformance import leaks, rule_checks
from nightmarket.games.conformance.seeded_games import SeededGames
from nightmarket.games.conformance.suite import CHECKS
from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.games.merchants.rules.targets import choices
from nightmarket.games.packs.checker import BadPack
from tests.games.merchants.club import CLUB, Rig, with_skill
from tests.games.merchants.random_packs import random_pack

CLUB_GAMES = SeededGames(make_setup("merchants", 5, ["guarantor"], CLUB))
GAIN = {"effect": "gain", "amount": 1}


@pytest.mark.parametrize("check", CHECKS.values(), ids=lambda check: check.__name__)
def test_the_club_pack_conforms(check):
    if check is leaks.check_every_secret:  # which runs only at the usual table
        assert leaks.find_leak(CLUB_GAMES, 3, 0, most_twins=12) is None
    else:
        check(CLUB_GAMES)


@pytest.mark.parametrize("seed", range(6))
def test_random_effects_end_keep_their_cards_and_leak_nothing(seed):
    variants = [[], ["guarantor"], ["guarantor", "ko"]][seed % 3]
    games = SeededGames(make_setup("merchants", 3 + seed % 4, variants, random_pack(Random(seed))))
    rule_checks.check_cards_are_kept(games)
    rule_checks.check_samples(games)
    assert leaks.find_leak(games, 1, seed % 3 - 1, most_twins=3) is None
    assert all(min(state.cash) >= 0 and set(state.convictions) <= {0, 1, 2} for state in games.states(1))


def test_the_leak_test_sees_a_stolen_card_that_is_told_to_everyone():
    def stolen_cards(match, viewer):
        return [event["cards"] for event in match.log.with_secrets()[-1:] if event["kind"] == "receive"]

    steal = {"id": "steal", "count": 20, "when": "any", "effect": "steal"}
    games = SeededGames(make_setup("merchants", 4, [], CLUB | {"skills": [steal]}))
    assert "planted" in leaks.find_leak(games, 0, -1, also_sees=stolen_cards)


def test_the_short_way_to_list_a_basic_skill_agrees_with_the_general_one():
    games, compared = SeededGames(make_setup("merchants", 4)), set()
    for state in (state for seed in range(4) for state in games.states(seed)):
        played = [move.split()[1:] for move in state.legal(state.actor) if move.startswith("skill")]
        for name in {words[0] for words in played}:
            skill = state.pack.skills[state.pack.skill_names.index(name)]
            listed = [int(words[1]) if words[1:] else state.actor for words in played if words[0] == name]
            assert listed == choices(state, state.actor, skill)
            compared.add(skill.effect)
    assert len(compared) == 7


def test_a_list_of_one_plays_as_the_card_with_that_effect():
    house = house_pack("merchants").content

    def listed(card):
        effect = {key: card[key] for key in ("effect", "amount") if key in card}
        return {key: card[key] for key in card.keys() - effect.keys()} | {"effects": [effect] if effect else []}

    relisted = house | {section: list(map(listed, house[section])) for section in ("skills", "products")}
    old, new = (SeededGames(make_setup("merchants", 4, [], pack)).finished(1) for pack in (house, relisted))
    assert old.log.with_secrets() == new.log.with_secrets()


def test_a_clean_pack_reads_as_itself():
    content = MerchantsPack(CLUB).content
    assert MerchantsPack(content).content == content


@pytest.mark.parametrize(
    ("effects", "message"),
    [
        ([], "effects: is empty"),
        (["take"], "effect 1: must be in { }"),
        ([GAIN] * 7, "has 7 entries, over the limit of 6"),
        ([GAIN, {"effect": "tkae", "amount": 1}], "effect 2: effect: unknown effect 'tkae'; did you mean take?"),
        ([{"effect": "take"}], "amount: is missing; the effect take needs it"),
        ([{"effect": "take", "count": 2}], "an effect's number is its amount"),
        ([{"effect": "draw", "amount": 7}], "must be from 0 to 6"),
        ([{"effect": "swap", "amount": 1}], "the effect swap has no amount"),
        ([{"effect": "supply_next"}], "unknown effect"),
        ([GAIN | {"target": "richets"}], "did you mean richest?"),
        ([GAIN | {"amount": "$1M"}], "amount: must be a whole number such as 2, with no quotes or $"),
        ([{"effect": "draw", "amount": 150}], "must be from 0 to 6 for the effect draw"),
        ([GAIN | {"traget": "self"}], "did you mean target?"),
        ([{"effect": "take", "amount": 1, "target": "self"}], "unknown target for the effect take"),
        ([{"effect": "pay", "amount": 1, "target": "rival"}], "the effect pay has no target"),
        ([{"effect": "look"}, GAIN | {"target": "anyone"}], "a card chooses one seat"),
        ([{"effect": "swap", "per": "cash"}], "has no amount to multiply"),
        ([GAIN | {"per": "conviction"}], "did you mean convictions?"),
        ([GAIN | {"per": "roll"}], 'must be "verdict": the count roll'),
        ([{"effect": "notoriety", "amount": 1, "per": "cash"}], "use the effect gain"),
        ([GAIN, {"effect": "reroll"}], 'must be "verdict": the effect reroll'),
        ([GAIN | {"if": "rich"}], "if: must be like { count"),
        ([GAIN | {"if": {"count": "cash"}}], "give at_least, at_most or both"),
        ([GAIN | {"if": {"count": "cash", "at_least": 3, "at_most": 2}}], "would never happen"),
        ([GAIN | {"if": {"count": "line", "of": "self", "at_most": 2}}], "belongs to no seat"),
        ([GAIN | {"at_least": 2}], "it goes inside if"),
    ],
)
def test_a_mistake_is_named_with_its_card(effects, message):
    with pytest.raises(BadPack) as mistake:
        with_skill(*effects)
    assert "skills, id 'new'" in str(mistake.value)
    assert message in str(mistake.value)


def test_a_list_under_effect_is_sent_to_effects():
    with pytest.raises(BadPack, match=r"1 mistake:\n.*a list goes under effects"):
        MerchantsPack(CLUB | {"skills": [{"id": "new", "count": 1, "when": "any", "effect": [GAIN]}]})


def test_a_card_has_either_effect_or_effects():
    with pytest.raises(BadPack, match="effect: cannot stand beside effects"):
        MerchantsPack(CLUB | {"skills": [CLUB["skills"][0] | GAIN]})


@pytest.mark.parametrize(
    ("target", "gains"),
    [
        ("right", [0, 0, 0, 1]),
        ("richest", [1, 0, 0, 0]),
        ("richest-rival", [0, 0, 1, 0]),
        ("poorest-rival", [0, 1, 0, 0]),
        ("supplier", [1, 0, 0, 0]),
    ],
)
def test_targets(target, gains):
    cash = [30, 5, 20, 20]
    state = Rig("new", cash, setup=with_skill(GAIN | {"target": target})).play("skill new")
    assert [after - before for after, before in zip(state.cash, cash, strict=True)] == gains


def test_the_richest_is_one_seat_for_the_whole_card():
    effects = {"effect": "take", "amount": 3}, {"effect": "convict"}
    setup = with_skill(*(effect | {"target": "richest-rival"} for effect in effects))
    state = Rig("new", [15, 19, 20, 5], setup=setup).play("skill new")
    assert (state.cash, state.convictions) == ([18, 19, 17, 5], [0, 0, 1, 0])


def test_a_target_is_settled_only_when_an_effect_names_it():
    setup = with_skill({"effect": "fine", "amount": 9, "target": "left"}, GAIN | {"target": "poorest"})
    assert Rig("new", [15, 12, 10, 15], setup=setup).play("skill new").cash == [15, 4, 10, 15]


def test_nobody_takes_the_place_of_a_target_that_the_card_put_out():
    setup = with_skill({"effect": "convict", "target": "left"}, {"effect": "take", "amount": 2, "target": "left"})
    state = Rig("new", [15, 0, 15, 15], [0, 2, 0, 0], setup=setup).play("skill new")
    assert (state.out, state.cash) == ([1], [15, 0, 15, 15])


def test_a_multiplied_amount_is_cut_to_the_effects_limit():
    rig = Rig("new", setup=with_skill({"effect": "draw", "amount": 1, "target": "self", "per": "cash"}))
    assert len(rig.play("skill new").hands[0]) == 4 + 6


def test_the_skill_being_played_is_not_counted():
    setup = with_skill(GAIN | {"per": "skills"})
    assert Rig("new", setup=setup).offered() == []
    assert Rig("new amnesty", setup=setup).play("skill new").cash[0] == 16


def test_a_skill_cannot_draw_itself_back():
    rig = Rig("new", setup=with_skill(GAIN, {"effect": "draw_skill"}))
    rig.state.skill_deck.clear()
    assert rig.play("skill new").skills[0] == []


def test_a_seat_left_with_no_ingredient_draws_one():
    state = Rig("new", setup=with_skill({"effect": "discard_hand", "target": "everyone"})).play("skill new")
    assert [len(hand) for hand in state.hands] == [1, 1, 1, 1]


def test_a_player_put_out_by_its_own_card_gets_no_more_of_it():
    rig = Rig("new", [0, 15, 15, 15], [2, 0, 0, 0], setup=with_skill({"effect": "convict", "target": "self"}, GAIN))
    state = rig.play("skill new")
    assert (state.out, state.cash[0], state.actor) == ([0], 0, 1)


def test_the_batch_of_a_supplier_put_out_stays_and_its_left_supplies():
    view = Rig("whistleblower", [15, 15, 0, 15], [0, 0, 2, 0]).in_window(2).play("skill whistleblower 2").view(0)
    assert (view["out"], view["phase"], view["asked"], view["batch"], len(view["line"])) == ([2], "supply", [3], 0, 1)


def test_a_seller_put_out_gets_no_verdict():
    rig = Rig("whistleblower", [15, 15, 0, 15], [0, 0, 2, 0]).rolled(6, 0, seller=2)
    state = rig.play("skill whistleblower 2")
    assert (rig.told("verdict"), len(rig.told("product")), state.cash[2], state.actor) == ([], 1, 0, 3)


def test_a_card_that_leaves_one_seat_ends_the_game_there():
    rig = Rig("new", [0] * 4, [2] * 4, setup=with_skill({"effect": "convict", "target": "everyone"}))
    state = rig.play("skill new")
    assert (state.out, state.winner, len(rig.told("end"))) == ([1, 2, 3], 0, 1)


def test_a_product_that_the_seller_cannot_pay_for_can_only_be_skipped():
    dear = {"id": "dear", "recipe": "A", "sets": 1, "price": 1, "effects": [{"effect": "pay", "amount": 9}]}
    setup = make_setup("merchants", 4, [], CLUB | {"products": [*CLUB["products"], dear]})
    assert Rig(cash=[8] * 4, setup=setup).sold("dear").state.legal(0) == ["skip"]
    state = Rig(cash=[9] * 4, setup=setup).sold("dear").state
    assert (state.legal(0), state.default_move(0)) == (["use", "skip"], "skip")
