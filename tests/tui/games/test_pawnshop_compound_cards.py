"""Pawnshop's cards with several effects, at the table."""

from functools import partial

import pytest

from nightmarket.games.pawnshop.pack import Card
from nightmarket.games.pawnshop.pack_check import COUNTS, EFFECTS
from nightmarket.tui.games.board import Scene
from nightmarket.tui.games.pawnshop.board import PawnshopBoard
from nightmarket.tui.games.pawnshop.card_text import effect
from nightmarket.tui.i18n.language import speak
from nightmarket.tui.widgets.canvas import Canvas
from tests.games.pawnshop.club_table import CLUB, CLUB_CARDS, arrange
from tests.tui.table_rig import Dealer, seated


def club_dealer(held, **position):
    return Dealer(3, game="pawnshop", pack=CLUB, prepare=partial(arrange, held=held, **position))


def opened(dealer):
    board = PawnshopBoard(dealer.start)
    dealer.begin(lambda frame: board.show(frame["view"], frame["events"]))
    board.open(dealer.match.state.legal(0))
    return board


def card(*effects):
    return Card({"id": "card", "count": 1, "name": {}, "effects": list(effects)})


def test_a_card_reads_as_whole_sentences():
    tax = {"effect": "take", "amount": 2, "target": "rivals", "per": {"count": "quests", "of": "target"}}
    clue = {"effect": "spare_clue", "if": {"count": "items", "at_least": 1, "at_most": 3}}
    assert effect(card(tax, clue)) == (
        "Take $2 from every rival. That is for each quest they have claimed. "
        "Gain a spare clue. Only if you have at least 1 item. Only if you have at most 3 items."
    )


@pytest.mark.parametrize("language", ["en", "zh-TW"])
def test_no_two_effects_targets_or_counts_read_alike(language):
    effects = [
        {"effect": name, "amount": 2, "target": target}
        for name, keys in EFFECTS.items()
        for target in keys.targets or ["self"]
    ]
    for count in ({"count": name, "of": whose} for name in COUNTS for whose in ("self", "target")):
        extras = {"per": count}, {"if": count | {"at_least": 2}}, {"if": count | {"at_most": 2}}
        effects += [{"effect": "take", "amount": 2} | extra for extra in extras]
    speak(language)
    assert len({effect(card(each)) for each in effects}) == len(effects)
    assert all(effect(card(each), brief=True) for each in effects)


@pytest.mark.parametrize(
    "name", [name for name in CLUB_CARDS if name not in ("gilded-mimic", "cursed-doll", "painter")]
)
def test_every_way_to_play_a_card_is_on_screen_and_is_told(name):
    position = {"coins": (4 if name == "outlaw" else 7, 9, 2), "circles": ("", "a1 a2", "")}
    dealer = club_dealer(f"{name} lamp", **position)
    dealer.match.state.goods.pile.append(dealer.match.state.goods.deck.pop(dealer.match.state.goods.deck.index(0)))
    board, reached = opened(dealer), []
    legal = [move for move in dealer.match.state.legal(0) if move.startswith("play")]

    def explore(keys):
        board.open([])
        for key in keys:
            board.prompt().action(key).change()
        prompt, draft, canvas = board.prompt(), board.choices.draft, Canvas(80, 20)
        if draft.moves or board.choices.is_confirming:
            reached.extend(draft.moves or prompt.action("y").moves)
            return
        board.draw(canvas, canvas.region, Scene([], prompt))
        for action in prompt.actions:
            if action.key not in ("escape", "backspace"):
                assert action.label or action.key in {spot.key for spot in canvas.spots}
                explore([*keys, action.key])

    explore(["z"])
    assert legal
    assert sorted(reached) == sorted(legal)
    before = len(dealer.match.log.events)
    dealer.send({"ask": dealer.asks, "move": legal[0]})
    events = dealer.match.log.seen_by(0, before)
    assert len(events) > 1
    assert all(board.describe_event(event).text for event in events if event["kind"] != "restock")


async def test_a_rival_and_then_an_item_are_chosen_by_key():
    dealer = club_dealer("magpie")
    async with seated(dealer) as table:
        await table.press("z")
        assert "Magpie: choose a rival." in table.text
        await table.press("2")
        assert "Magpie: choose the rival's item to take." in table.text
        await table.press("1", "e")
        assert dealer.sent == ["play magpie 2 clock", "end"]


def test_a_card_that_cannot_be_played_says_why():
    prompt = opened(club_dealer("outlaw scrap-dealer detective")).prompt()
    assert [prompt.action(key).hint for key in "zxb"] == [
        "Outlaw would do nothing now.",
        "Scrap Dealer has nothing to choose from now.",
        "Detective costs $6 to play, and you have $5.",
    ]


def test_a_price_that_a_card_changed_says_so():
    board = opened(club_dealer("clearance-sale"))
    board.prompt().action("z").change()
    assert board.prompt().action("1").hint == "Buy Clock for $3. Cards played this turn take $1 off."


def test_a_hint_names_the_rival_and_the_item():
    board = opened(club_dealer("magpie"))
    assert f"play Magpie on {board.who(2)}, choosing Clock" in board.advice(board.view, ["play magpie 2 clock", "end"])
