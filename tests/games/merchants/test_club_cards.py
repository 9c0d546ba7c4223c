"""Each card of the example club's pack does what its text says."""

from collections import Counter
from pathlib import Path

import pytest

from tests.games.merchants.club import CLUB, Rig


def test_every_card_has_a_text_and_a_test():
    cards, source = CLUB["skills"] + CLUB["products"], Path(__file__).read_text()
    assert len(cards) == 29
    assert all(card["text"]["en"] and f'"{card["id"]}"' in source for card in cards)


@pytest.mark.parametrize(
    ("skill", "target", "cash", "convictions", "cash_after", "convictions_after"),
    [
        ("raid", 2, [15, 15, 15, 15], [2, 1, 1, 1], [17, 15, 13, 15], [1, 1, 1, 1]),
        ("raid", 2, [15, 15, 1, 15], [0, 1, 1, 1], [16, 15, 0, 15], [0, 1, 1, 1]),
        ("robin-hood", "", [15, 9, 20, 20], [0, 0, 0, 0], [18, 9, 17, 20], [0, 0, 0, 0]),
        ("whistleblower", 3, [15, 15, 15, 15], [0, 0, 0, 1], [15, 15, 15, 17], [0, 0, 0, 2]),
        ("tax-audit", "", [15, 15, 15, 15], [2, 0, 1, 2], [15, 15, 14, 13], [2, 0, 1, 2]),
        ("loan-shark", "", [1, 15, 15, 15], [0, 0, 0, 0], [9, 15, 15, 15], [1, 0, 0, 0]),
        ("loan-shark", "", [1, 15, 15, 15], [2, 0, 0, 0], [3, 15, 15, 15], [2, 0, 0, 0]),
        ("amnesty", "", [15, 15, 15, 15], [2, 0, 1, 2], [15, 15, 15, 15], [1, 0, 0, 1]),
        ("clean-record", "", [15, 15, 15, 15], [0, 1, 1, 1], [19, 15, 15, 15], [0, 1, 1, 1]),
        ("charity-gala", "", [15, 9, 4, 15], [2, 1, 1, 1], [12, 9, 7, 15], [0, 1, 1, 1]),
        ("hard-times", "", [5, 15, 15, 15], [0, 0, 0, 0], [8, 14, 14, 14], [0, 0, 0, 0]),
        ("scapegoat", "", [15, 15, 15, 15], [2, 0, 0, 0], [15, 15, 15, 15], [1, 1, 0, 0]),
    ],
)
def test_a_skill_moves_money_and_convictions(skill, target, cash, convictions, cash_after, convictions_after):
    state = Rig(skill, cash, convictions).play(f"skill {skill} {target}".strip())
    assert (state.cash, state.convictions) == (cash_after, convictions_after)
    assert len(state.skills[0]) == (skill == "hard-times")


@pytest.mark.parametrize(
    ("skill", "cash", "convictions", "offered"),
    [
        ("raid", [15, 15, 0, 15], [0, 0, 0, 0], ["skill raid 1", "skill raid 3"]),
        ("raid", [15, 0, 0, 0], [1, 0, 0, 0], ["skill raid 1", "skill raid 2", "skill raid 3"]),
        ("robin-hood", [16, 15, 15, 15], [0, 0, 0, 0], []),
        ("tax-audit", [15, 15, 15, 15], [2, 0, 0, 0], []),
        ("amnesty", [15, 15, 15, 15], [0, 0, 0, 0], []),
        ("clean-record", [15, 15, 15, 15], [1, 0, 0, 0], []),
        ("charity-gala", [2, 1, 15, 15], [2, 0, 0, 0], []),
        ("hard-times", [6, 15, 15, 15], [0, 0, 0, 0], []),
        ("scapegoat", [15, 15, 15, 15], [0, 1, 1, 1], []),
        ("headhunter", [15, 15, 15, 15], [0, 0, 0, 0], []),
        ("security-camera", [15, 15, 15, 15], [0, 0, 0, 0], []),
    ],
)
def test_a_skill_is_offered_only_where_it_does_something_and_can_be_paid_for(skill, cash, convictions, offered):
    assert Rig(skill, cash, convictions).offered() == offered


def test_pickpocket_shows_the_card_to_its_two_holders_alone():
    rig = Rig("pickpocket")
    rig.play("skill pickpocket 1")
    (card,) = rig.told("receive")[0]["cards"]
    assert Counter(rig.hand(0)) == Counter("AABb" + card)
    assert Counter(rig.hand(1) + card) == Counter("CCcD")
    assert rig.told("hand_over", 1)[0]["cards"] == [card]
    assert rig.told("receive", 2) == [{"seat": 0, "giver": 1, "deck": "ingredients", "count": 1}]
    assert rig.told("hand_over", 2) == [{"seat": 1, "to": 0, "deck": "ingredients", "count": 1}]


def test_spoiled_stock():
    rig = Rig("spoiled-stock")
    state = rig.play("skill spoiled-stock 2")
    gone, drawn = rig.told("discard", 3)[0]["cards"], rig.told("draw", 2)[0]["cards"]
    assert (len(gone), len(drawn)) == (2, 1)
    assert state.names_of(state.ingredient_pile) == gone
    assert Counter(rig.hand(2)) + Counter(gone) == Counter("Ddee") + Counter(drawn)


def test_inside_man():
    rig = Rig("inside-man")
    rig.play("skill inside-man 3")
    assert rig.told("look") == [{"seat": 0, "target": 3, "cards": list("aaEE")}]
    assert rig.told("look", 1) == [{"seat": 0, "target": 3}]


def test_headhunter():
    rig = Rig("headhunter", skills=["", "", "amnesty raid", ""])
    assert rig.offered() == ["skill headhunter 2"]
    state = rig.play("skill headhunter 2")
    assert state.cash == [13, 15, 17, 15]
    assert {(*state.view(0)["skills"],), (*state.view(2)["skills"],)} == {("amnesty",), ("raid",)}


def test_red_envelope():
    assert Rig("red-envelope", cash=[1, 15, 15, 15]).rolled(2, 4).offered() == []
    rig = Rig("red-envelope").rolled(2, 4)
    rig.play("skill red-envelope")
    assert rig.told("pay_bank") == [{"seat": 0, "amount": 2}]
    assert rig.told("die_change") == [{"amount": 3}]
    assert (rig.told("verdict")[0]["total"], rig.state.cash[0]) == (5, 15 - 2 + 8)


def test_repeat_offender():
    assert Rig("repeat-offender", convictions=[2, 0, 0, 0]).rolled(5, 3, seller=1).offered() == []
    rig = Rig("repeat-offender", convictions=[0, 2, 0, 0]).rolled(5, 3, seller=1)
    rig.play("skill repeat-offender")
    assert (rig.told("verdict")[0]["total"], rig.told("verdict")[0]["passed"]) == (3, False)


def test_second_opinion():
    assert Rig("second-opinion").rolled(3, 3).offered() == []
    rig = Rig("second-opinion").rolled(2, 3)
    rig.play("skill second-opinion")
    (roll,) = rig.told("roll")
    assert rig.told("verdict")[0]["total"] == roll["die"] + 1


def test_food_blogger():
    rig = Rig("food-blogger").rolled(6, 0, seller=2)
    assert rig.play("skill food-blogger").cash == [16, 15, 15 - 1 + 8 + 3, 15]
    assert rig.told("price_change") == [{"amount": 3}]


def test_fresh_delivery():
    rig = Rig("fresh-delivery")
    rig.play("skill fresh-delivery")
    assert rig.told("discard", 1) == [{"seat": 0, "cards": list("AABb")}]
    assert sorted(rig.hand(0)) == sorted(rig.told("draw")[0]["cards"])
    assert len(rig.hand(0)) == 5


def test_security_camera():
    rig = Rig("security-camera").lay("EbA", [1, 2, 3])
    rig.state.put_out(2)
    state = rig.play("skill security-camera")
    assert [slot["card"] for slot in state.view(0)["line"]] == ["E", "b", "A"]
    assert [slot["card"] for slot in state.view(1)["line"]] == ["E", None, None]


def test_stall_swap():
    rig = Rig("stall-swap")
    rig.play("skill stall-swap 1")
    assert (rig.hand(0), rig.hand(1)) == ("CCcD", "AABb")


@pytest.mark.parametrize(
    ("product", "line", "die", "move", "cash_after", "convictions_after"),
    [
        ("stinky-tofu", "ABC", 4, "use", [17, 19, 19, 29], [1, 0, 0, 0]),
        ("bubble-tea", "CdE", 4, "use", [17, 20, 19, 30], [1, 0, 0, 0]),
        ("gutter-oil-fritters", "ABA", 4, "use", [20, 20, 19, 30], [2, 0, 0, 0]),
        ("mooncake-box", "ABC", 4, "use", [15, 21, 20, 31], [1, 0, 0, 0]),
        ("organic-rice", "ACD", 4, "use", [18, 20, 19, 30], [0, 0, 0, 0]),
        ("organic-rice", "AcD", 4, "use", [15, 20, 19, 30], [1, 0, 0, 0]),
        ("lucky-sausage", "ABC", 6, "use 2", [19, 20, 15, 30], [1, 0, 0, 0]),
        ("lucky-sausage", "ABC", 5, "use 2", [15, 20, 19, 30], [1, 0, 0, 0]),
        ("pepper-bun", "ABC", 4, "use", [19, 18, 19, 28], [1, 0, 0, 0]),
        ("midnight-noodles", "ABC", 4, "use", [15, 20, 19, 30], [1, 0, 0, 0]),
    ],
)
def test_a_product(product, line, die, move, cash_after, convictions_after):
    state = Rig(cash=[15, 20, 19, 30], convictions=[1, 0, 0, 0]).sold(product, line, die).play(move)
    assert (state.cash, state.convictions) == (cash_after, convictions_after)
    assert state.price_change == (-1 if product == "stinky-tofu" else 0)
    assert len(state.skills[0]) == (2 if product == "mooncake-box" else 0)
    assert state.supplier == (0 if product == "midnight-noodles" else 1)
