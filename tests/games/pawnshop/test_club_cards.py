"""Each card of the example club pack does what its text says. The seats start with $5, $9 and $2."""

import pytest

from tests.games.pawnshop.club_table import CLUB_CARDS, CUSTOMERS, GOODS, Table

BEHIND = {"circles": ("a1", "a2", "a3 b2 c4")}
RIVALS_HOLD = [["candle"], ["clock", "clock"]]

# What seat 0 holds, how the position differs, its moves, and then everyone's coins and what else has changed.
CASES = [
    ("pickpocket", {}, "play pickpocket 1", [7, 7, 2], {}),
    ("pickpocket", {"coins": (5, 9, 1)}, "play pickpocket 2", [6, 9, 0], {}),
    ("tax-collector", {}, "play tax-collector", [7, 8, 1], {}),
    ("outlaw", {"coins": (4, 2, 9)}, "play outlaw", [7, 2, 6], {}),
    ("outlaw", {"coins": (4, 9, 9)}, "play outlaw", [7, 6, 9], {}),
    ("magpie", {}, "play magpie 2 clock", [3, 9, 4], {"held": [["clock"], ["candle"], ["clock"]]}),
    ("appraiser lamp lamp phone magpie", {}, "play appraiser", [8, 9, 2], {}),
    ("gilded-mimic lamp", {}, "serve 1", [12, 9, 2], {"held": [[], *RIVALS_HOLD]}),
    ("gilded-mimic lamp phone", {}, "serve 1", [10, 9, 2], {"held": [["gilded-mimic"], *RIVALS_HOLD]}),
    ("cursed-doll lamp", {}, "serve 1", [10, 10, 3], {}),
    ("cursed-doll gilded-mimic", {}, "serve 1", [12, 10, 3], {}),
    ("painter lamp phone", {}, "serve 1, clue d4 with painter", [10, 9, 2], {"circles": [["d4"], [], []]}),
    ("whirlwind", {}, "play whirlwind", [5, 9, 2], {}),
    ("town-crier", {}, "play town-crier", [6, 9, 2], {}),
    ("peddler", {}, "play peddler", [5, 9, 2], {}),
    ("scrap-dealer lamp phone", {}, "play scrap-dealer lamp", [10, 9, 2], {"held": [["phone"], *RIVALS_HOLD]}),
    ("detective", {"coins": (6, 9, 2)}, "play detective c3", [0, 9, 2], {"circles": [["c3"], [], []]}),
    ("tea-lady lamp phone candle clock", {}, "play tea-lady, serve 1, clue a1, serve 2", [18, 9, 2], {}),
    ("fortune-teller", {}, "play fortune-teller", [5, 9, 2], {"function_count": [1, 0, 0]}),
    ("clearance-sale", {}, "play clearance-sale, buy 1, buy 3, buy 4", [2, 9, 2], {}),
    ("moths", {}, "play moths 1 candle", [5, 9, 2], {"held": [[], [], ["clock", "clock"]]}),
    ("pension", {}, "play pension", [6, 9, 2], {}),
    (
        "pension lamp phone",
        {"circles": ("b1", "", "")},
        "serve 1, clue a1, claim 1, play pension",
        [12, 9, 2],
        {"quests": [[1], [], []]},
    ),
    ("second-wind", BEHIND, "play second-wind", [11, 9, 2], {}),
    ("street-party", {}, "play street-party 5", [7, 11, 4], {"held": [["clock"], *RIVALS_HOLD]}),
    (
        "jumble-sale lamp phone",
        {},
        "serve 1, clue a1, play jumble-sale lamp",
        [10, 9, 2],
        {"held": [["lamp"], *RIVALS_HOLD]},
    ),
    ("jumble-sale lamp phone frame frame frame", {}, "serve 1, clue a1, play jumble-sale lamp", [9, 9, 2], {}),
    ("audit", {"coins": (20, 8, 7)}, "play audit", [20, 4, 7], {}),
    ("good-deed", {}, "play good-deed", [2, 9, 5], {"spare": [1, 0, 0], "score": [1, 0, 0]}),
    ("changed-fortunes", {}, "play changed-fortunes 1", [9, 5, 2], {}),
    ("nest-egg", {}, "play nest-egg, end, coins, coins, coins", [10, 14, 7], {"income": [7, 5, 5]}),
    ("royalties", BEHIND | {"coins": (5, 9, 4)}, "play royalties", [8, 9, 1], {}),
    ("stopped-clock", {}, "play stopped-clock, end, coins, coins", [10, 14, 2], {}),
]


def test_at_least_27_cards_are_written_and_each_has_a_case():
    assert len(CLUB_CARDS) >= 27
    assert {held.split()[0] for held, *_ in CASES} == set(CLUB_CARDS)


@pytest.mark.parametrize(("held", "position", "moves", "coins", "changed"), CASES, ids=[case[0] for case in CASES])
def test_a_card_does_what_its_text_says(held, position, moves, coins, changed):
    table = Table(held, **position)
    table.play(*moves.split(", "))
    assert table.each("coins") == coins
    assert {key: table.each(key) for key in changed} == changed


@pytest.mark.parametrize(
    ("held", "position", "plays"),
    [
        ("pickpocket", {}, ["play pickpocket 1", "play pickpocket 2"]),
        ("magpie", {}, ["play magpie 1 candle", "play magpie 2 clock"]),
        ("moths", {"rivals": ("whirlwind", "lamp")}, ["play moths 2 lamp"]),
        ("magpie", {"coins": (1, 9, 2)}, []),
        ("outlaw", {}, []),
        ("scrap-dealer", {}, []),
        ("detective", {}, []),
        ("second-wind", {"circles": ("a1", "a2 a3", "")}, []),
        ("jumble-sale", {}, []),
        ("audit", {"coins": (20, 7, 7)}, []),
        ("gilded-mimic painter", {}, []),
    ],
)
def test_a_card_is_offered_only_with_its_price_its_condition_and_something_to_choose(held, position, plays):
    assert Table(held, **position).plays == plays


def test_the_painter_refills_the_rows():
    table = Table("painter lamp phone")
    table.play("buy 1", "serve 1", "clue d4 with painter")
    assert table.view["goods"] == [*GOODS[1:], "lamp"]
    assert all(table.view["customers"])


def test_the_whirlwind_replaces_the_goods_and_the_crier_the_customers():
    table = Table("whirlwind town-crier")
    top = table.view["goods_top"]
    table.play("play whirlwind")
    assert table.view["discards"]["goods"] == {"lamp": 1, "phone": 1, "frame": 2, "clock": 1, "whirlwind": 1}
    assert table.view["goods"][0] == top
    assert [customer["id"] for customer in table.view["customers"]] == CUSTOMERS
    table.play("play town-crier")
    assert table.view["discards"]["customers"] == dict.fromkeys(CUSTOMERS, 1)
    assert all(table.view["goods"] + table.view["customers"])


def test_the_peddler_takes_the_top_card_and_the_one_under_it():
    table = Table("peddler")
    top, deck = table.view["goods_top"], table.view["decks"]["goods"]
    taken = [event["moved"] for event in table.play("play peddler")[1:]]
    assert (len(taken), taken[0], table.view["decks"]["goods"]) == (2, top, deck - 2)
    assert sorted(table.each("held")[0]) == sorted(taken)


def test_changed_prices_end_with_the_turn():
    table = Table("tea-lady clearance-sale")
    table.play("play tea-lady", "play clearance-sale")
    assert (table.view["costs"], table.view["payments"]) == ([0, 0, 1, 2, 3], [7, 6, 5, 4, 3])
    table.play("end")
    assert (table.view["costs"], table.view["payments"]) == ([0, 1, 2, 3, 4], [5, 4, 3, 2, 1])


def test_the_detective_wins_a_quest_as_any_clue_does():
    table = Table("detective", coins=(7, 9, 2), circles=("a1", "", ""))
    assert "play detective a1" not in table.plays
    assert [event["kind"] for event in table.play("play detective b1")] == ["play", "effect", "clue", "right"]
    assert "claim 1" in table.state.legal(0)


def test_only_its_seat_learns_the_fortune_tellers_card():
    table = Table("fortune-teller")
    assert "card" not in table.play("play fortune-teller")[-1]
    assert [table.state.log.seen_by(0)[-1]["card"]] == table.view["functions"]
