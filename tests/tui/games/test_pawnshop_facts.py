"""What the Pawnshop table says, against what the rules do."""

import re
from random import Random

import pytest
from rich.cells import cell_len

from nightmarket.games.event_log import SPECTATOR
from nightmarket.net.protocol.game_frames import SeatFeed
from nightmarket.tui.games.board import Scene
from nightmarket.tui.games.pawnshop.board import PawnshopBoard
from nightmarket.tui.games.pawnshop.choices import CUSTOMER_KEYS
from nightmarket.tui.i18n.language import speak
from nightmarket.tui.widgets.canvas import Canvas
from tests.tui.games.test_pawnshop import HARBOUR, painted, pawnshop, stocked
from tests.tui.screens.table.test_explaining import Bare
from tests.tui.table_rig import NAMES

SIZES = [(80, 20), (95, 21), (96, 23), (110, 30), (120, 30), (120, 33), (140, 38), (200, 53)]


@pytest.fixture(params=["en", "zh-TW"])
def _both_languages(request):
    speak(request.param)
    yield
    speak("en")


def with_quests(*numbers, **stock):
    def prepare(state):
        stocked(**stock)(state)
        for number in numbers:
            state.give_right(0, number - 1)
            state.give_quest(state.shops[0], number - 1)

    return prepare


def seen_by(dealer, seat):
    feed = SeatFeed(dealer.match, "t", seat)
    board = PawnshopBoard(feed.start(NAMES[: dealer.match.state.players], 0))
    board.teaches = False
    board.show(feed.update()["view"], [])
    return board


def drawn(board, size=(80, 20), marks=None):
    canvas = Canvas(*size)
    board.draw(canvas, canvas.region, Scene(marks=marks or {}))
    return "\n".join(canvas.lines())


def hint_on(table, key):
    return next(spot.hint for spot in table.canvas.spots if spot.key == key)


def test_a_wild_that_a_sale_would_spend_is_named_on_the_card_in_the_bar_and_in_the_history():
    table = Bare(pawnshop(prepare=stocked(held=["mimic"])))
    assert table.shows("Buy Desk Lamp ($0), sell for $5 and a ▲ clue. Uses Mimic.")
    assert painted(pawnshop(prepare=stocked(held=["mimic"])))["customer 1"][:4] == [
        " g ─uses Mimic╮",
        "│  ▲ Violin   │",
        "│$0 Desk Lamp │",
        "│✦  Telephone │",
    ]
    assert "Mimic would be spent in place of Telephone." in hint_on(table, "g")
    table.press("g", "1", "e")
    history = [line.text for line in table.screen.pacer.history]
    assert "You sold Desk Lamp and Mimic as Desk Lamp and Telephone, for $5." in history


def test_a_hint_names_the_wild_that_its_plan_spends():
    board = seen_by(pawnshop(prepare=stocked(held=["mimic"])), 0)
    assert "sell for $5 using Mimic" in board.advice(board.view, ["buy 1", "serve 1", "clue a1", "end"])
    assert board.advice(board.view, ["buy 1"]).endswith("; the rest of your turn builds on that.")
    assert board.advice(board.view, ["buy 1", "end"]).endswith("end the turn; 1 customer on show wants Desk Lamp.")


def test_a_wild_is_kept_when_the_item_is_free():
    table = Bare(pawnshop(prepare=stocked(held=["mimic", "phone"])))
    table.press("g")
    assert table.screen.board.choices.draft.view["seats"][0]["held"] == ["mimic"]


def test_a_sale_that_only_lacks_coins_does_not_blame_the_row():
    table = Bare(pawnshop(prepare=stocked(held=["mimic"], coins=1)))
    table.press("a")
    assert table.shows("You have $1, which is too little")


def test_a_discount_a_tip_and_a_greater_income_name_their_quests():
    table = Bare(pawnshop(prepare=with_quests(1, 2, 3)))
    assert all(map(table.shows, ["Quest #3: $1 more for you", "Quest #2: $1 off one buy for you", "$3, was $4"]))
    assert "Buy Clock for $3. Quest #2 takes $1 off." in hint_on(table, "1")
    assert "Pays $6 and a ▲ Violin clue. That includes $1 from quest #3." in hint_on(table, "g")
    assert hint_on(table, "t") == "Take $7 and end your turn. That includes $2 from quest #1."
    table.press("5")
    assert "was $" not in table.text
    assert "Quest #2" not in table.text


@pytest.mark.parametrize("seat", [1, SPECTATOR])
@pytest.mark.parametrize("size", [(80, 20), (120, 33)])
def test_others_are_told_whose_prices_they_see(seat, size):
    text = drawn(seen_by(pawnshop(prepare=with_quests(2, 3)), seat), size)
    assert "Quest #3: $1 more for Me" in text
    assert "Quest #2: $1 off one buy for Me" in text


def test_a_price_that_a_played_card_changed_is_not_put_down_to_a_quest():
    dealer = pawnshop(prepare=stocked())
    dealer.match.state.cost_cut, dealer.match.state.payment_rise = 1, 2
    text = drawn(seen_by(dealer, 1), (120, 33))
    assert "With cards played: $1 off for Me" in text
    assert "With cards played: $2 more for Me" in text


def test_a_long_name_in_a_price_note_does_not_cut_the_next_customer():
    board = seen_by(pawnshop(prepare=with_quests(3)), 1)
    board.names[0] = "Bartholomew Jr"
    assert re.search(r"next: ■ Desk Lamp \+ Candle +#3: \+\$1 for Bartholomew Jr", drawn(board))


@pytest.mark.parametrize(("pack", "variants"), [(None, []), (None, ["advanced"]), (HARBOUR, ["advanced"])])
def test_the_prices_on_a_customers_card_are_what_its_key_costs(pack, variants):
    dealer, rng, checked = pawnshop(2, variants, pack=pack), Random(1), 0
    table = Bare(dealer)
    while not table.screen.pacer.result and checked < 60:
        choices, prompt = table.screen.board.choices, table.screen.prompt()
        scene, canvas = Scene(prompt=prompt), Canvas(80, 20)
        table.screen.board.draw(canvas, canvas.region, scene)
        for slot, route in choices.draft.routes.items():
            at, after = scene.parts[f"customer {slot + 1}"], choices.draft.state.copy()
            card = "".join("".join(canvas.rows[y][0][at.x : at.right]) for y in at.line_range)
            *costs, pay = map(int, re.findall(r"\$(\d+)", card))
            for move in route.moves:
                after.apply(0, move)
            assert after.shops[0].coins - choices.draft.state.shops[0].coins == pay - sum(costs), card
            wilds_lost = choices.draft.state.wilds(choices.draft.state.shops[0]) > after.wilds(after.shops[0])
            if wilds_lost and prompt.action(CUSTOMER_KEYS[slot]):
                assert "Uses " in prompt.action(CUSTOMER_KEYS[slot]).hint
                assert "✦" in card
            checked += 1
        moves = [action.key for action in prompt.actions if action.available and action.key != "v"]
        table.press(prompt.suggested if prompt.suggested and rng.random() < 0.8 else rng.choice(moves))
    assert checked > 10


@pytest.mark.usefixtures("_both_languages")
@pytest.mark.parametrize("pack", [None, HARBOUR], ids=["house", "harbour"])
@pytest.mark.parametrize("players", [2, 5])
def test_no_name_is_dropped_at_any_size(pack, players):
    for seed in range(3):
        dealer = pawnshop(players, pack=pack, seed=seed)
        dealer.match.state.give_right(1, 1)
        board = seen_by(dealer, 0)
        words, view = board.words, board.view
        for size in SIZES:
            text = drawn(board, size, {1: "stand-in"})
            names = [words.colour(customer["colour"]) for customer in view["customers"]]
            names += [words.name(card, 10) for card in [*view["goods"], view["goods_top"]]]
            names += [words.name(item, 10) for customer in view["customers"] for item in customer["wants"]]
            names += [*map(board.who, range(players)), "stand-in"]
            for name in names:  # one that is longer than any card keeps its beginning
                assert (name if cell_len(name) < 20 else name[:9]) in text, (name, size)
            assert text.count(board.who(1)) == 2, size  # at its seat, and beside the quest kept for it


def test_a_long_suggestion_leaves_the_clue_board_whole():
    table = Bare(pawnshop(2, pack=HARBOUR))
    assert table.shows("A very long fishing net, much mended ($1), sell for $4")
    assert table.canvas.lines()[20].split()[:2] == ["6", "(△)"]


def test_the_heading_of_the_quests_takes_its_example_from_the_pack():
    assert "#7 costs $7 and scores 7 points" in drawn(seen_by(pawnshop(pack=HARBOUR), 0))


def test_the_last_turn_is_called_so_and_an_unclaimed_quest_is_pointed_out():
    def prepare(state):
        stocked(circles=["b1"])(state)
        state.shops[0].markers = 8

    dealer = pawnshop(3, prepare=prepare)
    table = Bare(dealer)
    assert "last turn" not in table.text
    table.press("g", "1")
    assert table.shows("Your last turn, with $9. A quest that you leave unclaimed scores nothing.")
    table.press("c")
    assert table.shows("end your last turn of the game")
    for move in [*table.screen.board.drafted(), "end"]:
        dealer.match.play(0, move)
    assert seen_by(dealer, 0).waiting_for().endswith("You have had your last turn.")
    assert seen_by(dealer, 2).goals()[0] == "LAST ROUND! Someone has 9 clues"
    assert "coins break a tie" in seen_by(dealer, 1).advice(dealer.match.state.view(1), ["coins"])
    assert "last turn" not in seen_by(dealer, 2).waiting_for()
    assert any("Spare clues: 7." in spot.hint for spot in table.canvas.spots)


@pytest.mark.parametrize(
    ("markers", "coins", "notes"),
    [
        ([3, 2, 1], [5, 5, 5], []),
        ([3, 1, 1], [5, 5, 4], ["Coins break a tie on points."]),
        ([3, 3, 1], [5, 5, 4], ["Equal points and coins share a place."]),
    ],
)
def test_the_results_explain_a_tie_for_any_place(markers, coins, notes):
    dealer = pawnshop(3)
    for shop, *facts in zip(dealer.match.state.shops, markers, coins, strict=True):
        shop.markers, shop.coins = facts
    assert seen_by(dealer, 0).result_notes([]) == notes


def test_a_tie_is_explained_before_the_quests_are_listed():
    dealer = pawnshop(2)
    board = seen_by(dealer, 0)
    for seat, coins, quest in zip(board.view["seats"], (5, 4), (1, 2), strict=True):
        seat |= {"coins": coins, "quests": [quest]}
    tie, *claims = board.result_notes([])
    assert (tie, len(claims)) == ("Coins break a tie on points.", 2)


def test_the_history_tells_of_a_customer_who_left():
    table = Bare(pawnshop(2, prepare=stocked()))
    table.press("t")
    assert "Desk Lamp went unsold, and a customer left." in [line.text for line in table.screen.pacer.history]


def test_an_empty_hand_is_one_chinese_sentence():
    speak("zh-TW")
    try:
        assert painted(pawnshop())["hand"][0].strip() == "你手上沒有舊物。"
    finally:
        speak("en")
