"""Lists of effects in general: their order, their events, their mistakes, and games with random ones."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightmarket.games.catalogue import house_pack, make_setup
from nightmarket.games.conformance.game_checks import checks_for
from nightmarket.games.conformance.leaks import find_leak
from nightmarket.games.conformance.seeded_games import SeededGames
from nightmarket.games.conformance.suite import CHECKS
from nightmarket.games.errors import BadInput
from nightmarket.games.pawnshop import pack_check
from nightmarket.games.pawnshop.pack_check import COUNTS, EFFECTS, PICKING_EFFECTS, SPENT_EFFECTS
from nightmarket.games.records import replay
from tests.games.pawnshop.club_table import CLUB, Table, club_setup, pack_with
from tests.games.suite import finished, trial_of

RICH = {"count": "coins", "at_least": 8}


@pytest.mark.parametrize("check", CHECKS.values(), ids=lambda check: check.__name__)
def test_the_club_pack_conforms(check):
    check(trial_of(club_setup(2, ("advanced",))))


def test_a_list_of_one_is_the_same_card():
    house = house_pack("pawnshop").content

    def listed(card):
        effect = {key: card[key] for key in ("effect", "amount") if key in card}
        return {"id": card["id"], "count": card["count"], "effects": [effect]}

    pack = house | {section: list(map(listed, house[section])) for section in ("spirits", "functions")}
    games = [finished(make_setup("pawnshop", 3, ["advanced"], cards), 2) for cards in (house, pack)]
    assert games[0].log.with_secrets() == games[1].log.with_secrets()


def test_each_result_is_announced_and_a_condition_sees_the_effects_before_it():
    effects = [{"effect": "gain", "amount": 9, "if": RICH}, {"effect": "take", "amount": 3, "target": "rivals"}]
    events = Table("mine", pack_with(*effects, {"effect": "lose", "amount": 1, "if": RICH})).play("play mine")
    assert [(event["kind"], event.get("effect"), event.get("target"), event.get("amount")) for event in events] == [
        ("play", None, None, None),
        ("no_effect", "gain", None, None),
        ("effect", "take", 1, 3),
        ("effect", "take", 2, 2),
        ("effect", "lose", 0, 1),
    ]


def test_the_richest_rival_is_settled_when_the_card_is_played():
    table = Table(
        "mine",
        pack_with({"effect": "take", "amount": 9, "target": "richest"}, {"effect": "steal", "target": "richest"}),
    )
    table.play("play mine candle")
    assert table.each("held") == [["candle"], [], ["clock", "clock"]]


def test_a_multiplied_amount_stops_at_99():
    table = Table("mine", pack_with({"effect": "gain", "amount": 99, "per": "coins"}))
    table.play("play mine")
    assert table.each("coins")[0] == 5 + 99


def test_an_extra_turn_gives_no_other():
    table = Table("mine", pack_with({"effect": "extra_turn"}, {"effect": "extra_turn"}))
    assert [event["kind"] for event in table.play("play mine")] == ["play", "effect", "no_effect"]
    table.play("end")
    table.state.shops[0].add(table.state.pack.card_names.index("mine"))
    assert (table.view["extra_turn"], table.view["goods"][0], table.plays) == ("now", "phone", [])


def test_the_most_kinds_of_card_fit_a_bitset():
    assert pack_check.MAX_ITEMS + 2 * pack_check.MAX_KINDS <= 62


@pytest.mark.parametrize(
    ("effects", "told"),
    [
        ([{"effect": "steal"}, {"effect": "clue"}], "steal and clue each ask for a choice"),
        ([{"effect": "restock"}, {"effect": "wild"}], "wild must come first"),
        ([{"effect": "wild", "if": RICH}], "cannot go with wild"),
        ([{"effect": "wild"}, {"effect": "take", "amount": 1}], 'give it a target such as "richest"'),
        ([{"effect": "any_colour"}, {"effect": "salvage"}], "cannot follow any_colour"),
        ([{"effect": "wild"}, {"effect": "pay", "amount": 1}], "use lose"),
        ([{"effect": "steal", "target": "rivals"}], "target"),
        ([{"effect": "gain", "amount": 1, "if": {"count": "coin", "at_most": 1}}], "did you mean coins?"),
    ],
)
def test_a_card_that_cannot_be_played_is_refused_with_the_reason(effects, told):
    with pytest.raises(BadInput, match="functions, id 'mine'") as refusal:
        make_setup("pawnshop", 2, (), pack_with(*effects))
    assert told in str(refusal.value)


@st.composite
def effect_lists(draw, may_be_wild):
    first = draw(st.sampled_from([None] * 5 + ["any_colour"] + ["wild"] * may_be_wild))
    effects = [{"effect": first}] if first else []
    for _ in range(draw(st.integers(1, 4))):
        banned = [*SPENT_EFFECTS, *["pay"] * bool(first)]
        banned += PICKING_EFFECTS if first or any(each["effect"] in PICKING_EFFECTS for each in effects) else []
        name = draw(st.sampled_from([name for name in EFFECTS if name not in banned]))
        keys, effect = EFFECTS[name], {"effect": name}
        whose = st.sampled_from(["self", "target"] if keys.targets else ["self"])
        count = st.fixed_dictionaries({"count": st.sampled_from(COUNTS), "of": whose})
        if keys.targets:
            effect["target"] = draw(st.sampled_from([each for each in keys.targets if each != "rival" or not first]))
        if keys.amounts:
            effect["amount"] = draw(st.sampled_from([*keys.amounts, 1, 2, 3]))
            effect |= {"per": draw(count)} if draw(st.booleans()) else {}
        if draw(st.integers(0, 2)) == 0:
            effect["if"] = draw(count) | {draw(st.sampled_from(["at_least", "at_most"])): draw(st.integers(0, 6))}
        effects.append(effect)
    return effects


def cards(section, may_be_wild):
    lists = st.lists(effect_lists(may_be_wild), min_size=3, max_size=4)
    return lists.map(
        lambda drawn: [{"id": f"{section}{n}", "count": 3, "effects": each} for n, each in enumerate(drawn)]
    )


# No function card is wild here: of two kinds, the one spent tells that its seat holds none earlier in the pack.
@settings(derandomize=True, deadline=None, max_examples=15, database=None)
@given(cards("s", True), cards("f", False), st.integers(2, 5), st.sampled_from([2, 5]))
def test_games_with_random_cards_end_keep_their_cards_and_leak_nothing(spirits, functions, players, each_item):
    items = [item | {"count": each_item} for item in CLUB["items"]]
    setup = make_setup(
        "pawnshop", players, ["advanced"], CLUB | {"items": items, "spirits": spirits, "functions": functions}
    )
    games, checks = SeededGames(setup), checks_for(setup)
    match = games.finished(1)
    assert match.state.is_over()
    assert replay(match.record()).state.summary() == match.state.summary()
    for state in games.states(1, every=3):
        assert checks.cards_in(state) == checks.printed_cards(setup.pack.content)
        assert min(shop.coins for shop in state.shops) >= 0
    assert find_leak(games, 1, 0, most_twins=1) is None
