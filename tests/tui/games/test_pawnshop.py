"""The Pawnshop table, played by keyboard and by mouse."""

import re
from pathlib import Path
from random import Random

import pytest
from textual.geometry import Region

from nightmarket.games.packs.pack_file import load_pack
from nightmarket.tui.games.board import Scene
from nightmarket.tui.games.pawnshop.board import PawnshopBoard
from nightmarket.tui.i18n.language import speak
from nightmarket.tui.widgets.canvas import Canvas
from tests.tui.table_keys import is_game_over, next_key, usual_key
from tests.tui.table_rig import Dealer, seated

HARBOUR = load_pack(Path(__file__).parents[2] / "packs/harbour.toml").content


def pawnshop(players=5, variants=(), **more):
    return Dealer(players, variants, game="pawnshop", **more)


def stocked(held=(), circles=(), coins=5):
    """A lamp is on key 5 and a phone on key 4, and the red customer on key g wants both."""

    def lay(row, names):
        row.deck += row.slots
        row.slots = [row.names.index(name) for name in names]
        for card in row.slots:
            if card in row.deck:
                row.deck.remove(card)
            else:
                row.top = row.deck.pop()

    def prepare(state):
        lay(state.goods, ["lamp", "phone", "frame", "frame", "clock"])
        others = [f"{colour}:candle+clock" for colour in state.pack.colours]
        lay(state.customers, ["red:lamp+phone", *others])
        shop = state.shops[0]
        shop.coins, shop.circles, shop.markers = coins, state.pack.circle_set(list(circles)), len(circles)
        for card in map(state.pack.card_names.index, held):
            shop.add(card)
            (state.goods.deck if card < state.pack.first_function else state.function_deck).remove(card)

    return prepare


def painted(dealer, size=(80, 20), is_ascii=False):
    board, canvas = PawnshopBoard(dealer.start), Canvas(*size, is_ascii)
    board.teaches = False
    dealer.begin(lambda frame: board.show(frame["view"], frame["events"]))
    board.open(dealer.match.state.legal(0))
    scene = Scene([], board.prompt())
    board.draw(canvas, canvas.region, scene)
    return {
        name: ["".join(canvas.rows[y][0][at.x : at.right]) for y in at.line_range] for name, at in scene.parts.items()
    }


def test_the_smallest_card_keeps_its_names_and_its_edges():
    assert painted(pawnshop(prepare=stocked()))["customer 1"] == [
        " g ───────────╮",
        "│  ▲ Violin   │",
        "│$0 Desk Lamp │",
        "│$1 Telephone │",
        "╰── pays $5 ──╯",
    ]


def test_a_full_hand_takes_a_second_row_and_hides_no_quest():
    held = ["lamp", "phone", "frame", "candle", "clock", "mimic", "dyer", "rummager", "coupon", "hunch"]
    parts = painted(pawnshop(variants=["advanced"], prepare=stocked(held)))
    for name in ["Telephone", "Candle", "Rummager", "Coupon", "Hunch"]:
        assert name in " ".join(parts["hand"])
    assert sorted(re.findall(r"#(\d)  ", " ".join(parts["quests"]))) == list("123456")


@pytest.mark.parametrize(("language", "name"), [("en", "Telephone"), ("zh-TW", "電話")])
@pytest.mark.parametrize(("is_ascii", "stroke"), [(False, "▄██▀▀▀▀▀██▄"), (True, "(_/ \\_)")])
def test_a_tall_card_has_a_picture_in_any_language_and_in_ascii(language, name, is_ascii, stroke):
    speak(language)
    try:
        goods = "\n".join(painted(pawnshop(prepare=stocked()), (140, 38), is_ascii)["goods"])
    finally:
        speak("en")
    assert name in goods
    assert stroke in goods
    assert ("█" in goods) != is_ascii


async def test_the_suggestions_alone_win_a_whole_game_against_random_seats():
    dealer = pawnshop(5, ["advanced"])
    async with seated(dealer) as table:
        for _ in range(200):
            if is_game_over(table.text):
                break
            await table.tap(next_key(table.text))
        assert "Game over. You win!" in table.text
        seat = dealer.match.state.view(0)["seats"][0]
        row = ["1", "You", seat["score"], *seat["score_parts"].values(), f"${seat['coins']}"]
        assert " ".join(map(str, row)) in " ".join(table.text.split())


async def test_a_whole_game_by_mouse_with_an_owners_pack():
    dealer = pawnshop(3, ["advanced"], pack=HARBOUR)
    async with seated(dealer, (140, 45)) as table:
        for _ in range(200):
            if is_game_over(table.text):
                break
            await table.tap_on(usual_key(table.screen))
        assert dealer.match.state.is_over()
        assert {"buy", "serve", "clue", "end"} <= {move.split()[0] for move in dealer.sent}


@pytest.mark.parametrize("keys", ["", "5", "g", "g1", "v"])
async def test_enter_does_nothing_until_a_choice_is_highlighted(keys):
    dealer = pawnshop(prepare=stocked())
    async with seated(dealer) as table:
        await table.press(*keys)
        drafted = table.screen.board.drafted()
        await table.press("enter", "enter", "enter")
        assert (table.screen.board.drafted(), dealer.sent) == (drafted, [])
        assert ("Press Esc" if keys == "v" else "Enter takes only what you highlight") in table.text


async def test_the_first_arrow_highlights_the_suggestion_and_a_second_enter_adds_nothing():
    async with seated(pawnshop(prepare=stocked())) as table:
        assert "Try g: Buy Desk Lamp and Telephone ($1)" in table.text
        await table.press("right", "enter", "enter")
        assert table.screen.board.drafted() == ["buy 1", "buy 2", "serve 1"]


async def test_a_played_cards_key_does_not_pass_to_another_card():
    dealer = pawnshop(variants=["advanced"], prepare=stocked(held=["windfall", "new-arrivals", "coupon"]))
    async with seated(dealer) as table:
        await table.press("z", "z", "5", "b", "y", "z", "b")
        assert dealer.sent == ["play windfall", "buy 1", "play new-arrivals"]
        assert table.screen.board.choices.held_keys() == {"coupon": "x"}
        assert not table.screen.board.choices.card


async def test_steps_are_taken_back_and_nothing_is_sent_before_the_end():
    dealer = pawnshop(prepare=stocked())
    async with seated(dealer) as table:
        start = table.text
        await table.press("3")
        assert "You have $3." in table.text
        await table.press("g", "1")
        assert "You have $7." in table.text
        assert "1/9" in table.text
        await table.press("backspace", "backspace", "backspace")
        assert table.text == start
        await table.press("g", "2")
        assert dealer.sent == []
        await table.press("e")
        assert dealer.sent == ["buy 1", "buy 2", "serve 1", "clue c2", "end"]


async def test_a_restock_warns_then_commits_and_the_turn_goes_on():
    dealer = pawnshop(variants=["advanced"], prepare=stocked(held=["new-arrivals"]))
    async with seated(dealer) as table:
        await table.press("5")
        rows = table.text.splitlines()[3:13]
        await table.press("z")
        assert "cannot be taken back" in table.text
        assert "sold" in table.text
        await table.press("escape")
        assert table.text.splitlines()[3:13] == rows
        assert dealer.sent == []
        await table.press("z", "y")
        assert dealer.sent == ["buy 1", "play new-arrivals"]
        assert table.screen.board.choices.draft.view == dealer.match.state.view(0)
        await table.press("backspace")
        assert "your earlier steps stand" in table.text
        await table.press("e")
        assert dealer.sent[2:] == ["end"]


async def test_the_clue_that_deals_function_cards_commits():
    dealer = pawnshop(variants=["advanced"], prepare=stocked(circles=["b1", "d3"]))
    async with seated(dealer) as table:
        await table.press("g", "1")
        assert "deals everyone a function card" in table.text
        assert table.screen.board.choices.draft.view["functions"] == []
        await table.press("enter")
        assert dealer.sent == []
        await table.press("y")
        assert dealer.sent == ["buy 1", "buy 2", "serve 1", "clue a1"]
        assert "claim it!" in table.text
        await table.press("c", "e")
        assert dealer.sent[4:] == ["claim 1", "end"]


async def test_cards_ask_for_their_targets():
    dealer = pawnshop(variants=["advanced"], prepare=stocked(held=["coupon", "hunch", "lost-and-found"], coins=9))
    async with seated(dealer) as table:
        await table.press("b")
        assert "and there is none" in table.text
        await table.press("z", "1", "g", "x")
        assert "Hunch: choose a circle of another colour." in table.text
        await table.press("1", "b", "2", "e")
        assert dealer.sent == [
            *["play coupon 5", "buy 1", "buy 2", "serve 1"],
            *["clue b1 with hunch", "play lost-and-found phone", "end"],
        ]


@pytest.mark.parametrize(
    ("key", "why"),
    [
        ("1", "You have $1, but Clock costs $4."),
        ("a", "You lack Candle"),
        ("e", "Trade first"),
        ("c", "its line"),
    ],
)
async def test_a_closed_choice_says_why(key, why):
    dealer = pawnshop(prepare=stocked(coins=1))
    async with seated(dealer) as table:
        await table.press(key)
        assert why in table.text
        assert table.screen.board.choices.draft.moves == dealer.sent == []


async def test_a_rivals_board_can_be_looked_at_mid_draft():
    async with seated(pawnshop(prepare=stocked(circles=["a1"]))) as table:
        await table.press("5")
        own = table.text
        assert "1  ▲ " in own
        await table.press("v", "v")
        assert "… holds no goods" in table.text
        assert "1 (△)" in table.text
        await table.press("escape")
        assert table.text == own


async def test_a_draft_survives_any_resize():
    dealer = pawnshop(prepare=stocked())
    async with seated(dealer) as table:
        await table.press("g")
        before = table.text
        for size in [(50, 12), (140, 45), (100, 30), (80, 24)]:
            await table.resize(*size)
        assert table.text == before
        await table.click("3")
        await table.press("e")
        assert dealer.sent == ["buy 1", "buy 2", "serve 1", "clue b3", "end"]


@pytest.mark.parametrize("pack", [None, HARBOUR], ids=["house", "harbour"])
def test_random_choices_are_all_on_screen_and_send_legal_moves(pack):
    rng, dealer = Random(1), pawnshop(5, ["advanced"], pack=pack)
    board, state = PawnshopBoard(dealer.start), dealer.match.state
    dealer.begin(lambda frame: board.show(frame["view"], frame["events"]))
    for _ in range(300):
        if state.is_over():
            break
        if board.choices is None:
            board.open(state.legal(0))
        prompt, area = board.prompt(), Region(0, 0, *rng.choice([(80, 20), (80, 20), (111, 23), (140, 38)]))
        canvas = Canvas(*area.size)
        board.draw(canvas, area, Scene([], prompt, prompt.default))
        choices = [action for action in prompt.actions if action.available]
        drawn = {spot.key for spot in canvas.spots if area.contains_region(spot.region)}
        assert {action.key for action in choices if not action.label} - {"backspace"} <= drawn
        action = rng.choice(choices)
        if action.change:
            action.change()
        for move in action.moves:
            board.close(True)
            dealer.send({"ask": dealer.asks, "move": move})
    assert state.shops[0].markers > 0
