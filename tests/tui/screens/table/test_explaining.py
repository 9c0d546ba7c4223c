"""Everything at the table explains itself, to the keyboard too, and no key is refused without a reason."""

from collections import deque
from random import Random

import pytest
from rich.cells import cell_len

from nightmarket.games.catalogue import installed_games
from nightmarket.games.event_log import SPECTATOR
from nightmarket.net.protocol.game_frames import SeatFeed
from nightmarket.tui.i18n.language import speak
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.table.screen import TableScreen
from nightmarket.tui.widgets.canvas import Canvas
from tests.net.clients import until
from tests.tui.games.test_pawnshop import pawnshop, stocked
from tests.tui.table_rig import NAMES, Dealer, rigged, seated

MOVE_KEYS = {"merchants": [*"123456789asdcgmnopu", "backspace"], "pawnshop": [*"12345asdfgcetvxyz", "backspace"]}
TABLE_KEYS = ["i", "r", "/", "@", "space"]
TABLES = [
    ("merchants", 3, []),
    ("merchants", 6, ["guarantor", "ko"]),
    ("pawnshop", 2, []),
    ("pawnshop", 5, ["advanced"]),
]


class Bare:
    """A table with no app around it."""

    def __init__(self, dealer, start=None):
        self.frames = deque()
        self.screen = TableScreen(start or dealer.start, dealer.send, 0)
        self.screen.pacer.resume()
        if start is None:
            dealer.begin(self.frames.append)
        self.press()

    def press(self, *keys):
        for key in keys:
            assert self.screen.press(key), key
        while self.frames:
            self.screen.receive(self.frames.popleft())
        self.canvas = self.screen.view.canvas = Canvas(80, 24)
        self.screen._paint(self.canvas)
        self.text = "\n".join(self.canvas.lines())

    def shows(self, sentence):
        return "".join(sentence.split()) in "".join(self.text.replace("▌", "").split())

    def tour(self, key):
        """Each explanation that `key` reaches, checked to be whole on the screen."""
        self.press("tab")
        seen = {}
        while (spot := self.screen.inspect_cursor.spot).region not in seen:
            assert self.shows(spot.hint), spot
            seen[spot.region] = spot.hint
            self.press(key)
        self.press("escape")
        return list(seen.values())


def things_on(view):
    """The fewest things that must explain themselves."""
    if view["game"] == "merchants":
        slots = view["product"]["sets"] * len(view["product"]["recipe"])
        return len(view["seats"]) + 1 + slots + len(view["hand"]) + len(set(view["skills"]))
    held = set() if view["seat"] is None else {*view["seats"][view["seat"]]["held"], *view["functions"]}
    return len(view["seats"]) + 2 * 6 + 12 + len(view["quests"]) + len(held)


@pytest.mark.parametrize(("game", "players", "variants"), TABLES)
def test_through_a_game_everything_is_explained_and_every_idle_key_says_why(game, players, variants):
    table, rng = Bare(Dealer(players, variants, seed=3, game=game)), Random(3)
    screen, reasons = table.screen, set()
    for turn in range(70):
        if screen.pacer.result:
            break
        prompt = screen.prompt()
        for key in MOVE_KEYS[game] + TABLE_KEYS:
            if not (prompt.action(key) and prompt.action(key).available):
                screen._hint = ""
                assert screen.press(key), (key, prompt)
                assert screen._hint, (key, prompt)
                reasons.add(screen._hint)
        if turn % 35 == 9:
            board = screen.board
            view = board.choices.draft.view if game == "pawnshop" else board.view
            if game == "pawnshop":
                view = view | {"seat": board.seat if board.choices.board_seat == board.seat else None}
            assert len(table.tour("tab")) >= things_on(view)
        table.press(rng.choice([action.key for action in prompt.actions if action.available]))
    assert len(reasons) > 12
    assert not any("Not now" in reason for reason in reasons)


@pytest.mark.parametrize("game", installed_games())
@pytest.mark.parametrize("seat", [1, SPECTATOR], ids=["waiting", "watching"])
def test_arrows_reach_everything_when_there_is_nothing_to_choose(game, seat):
    dealer = Dealer(3, game=game)
    feed = SeatFeed(dealer.match, "t", seat)
    table = Bare(dealer, feed.start(NAMES[:3], 0))
    table.frames.append(update := feed.update())
    table.press()
    assert len(table.tour("right")) >= things_on(update["view"])
    table.press("down")
    first = table.screen.inspect_cursor.spot.region
    table.press("down")
    assert table.screen.inspect_cursor.spot.region.y >= first.bottom
    table.press("1")
    assert table.shows("only watching" if seat == SPECTATOR else "It is not your move. Waiting for Me…")


def test_looking_costs_ordinary_play_no_key():
    table = Bare(Dealer(prepare=rigged("pudding", "aCDe")))
    table.press("right", "enter")
    assert table.screen.board.choices.draft.positions == [3]
    table.press("tab")
    table.press("2")
    table.press("tab")
    while table.screen.inspect_cursor.spot.key != "1":
        table.press("tab")
    table.press("enter")
    assert table.screen.board.choices.draft.positions == [3, 1, 0]
    assert not table.screen.inspect_cursor.is_on


@pytest.mark.parametrize(
    ("skill", "keys", "why"),
    [
        ("retest", "a", "after the die is rolled in anyone's sale"),
        ("star-lawyer", "a", "Nobody has a conviction."),
        ("private-lab", "a", "No rival has a face-down card in the line."),
        ("shakedown", "1a", "take your cards back first"),
        ("shakedown", "a1", "This skill is played on a rival."),
        ("shakedown", "a9", "There is no seat 9."),
        ("retest", "g", "a variant that this table is not playing"),
    ],
)
def test_the_reason_is_the_right_one(skill, keys, why):
    table = Bare(Dealer(prepare=rigged("pudding", "aCDe", [skill])))
    table.press(*keys)
    assert table.shows(why)


@pytest.mark.parametrize(
    ("dealer", "keys"),
    [
        (lambda: Dealer(prepare=rigged("pudding", "aCDe", ["shakedown", "rush-order", "retest"])), ""),
        (lambda: pawnshop(variants=["advanced"], prepare=stocked(held=["coupon", "haggler"])), ""),
        (lambda: pawnshop(prepare=stocked()), "g"),
    ],
)
def test_the_focus_shows_without_colour(dealer, keys):
    table = Bare(dealer())
    table.press(*keys)
    choices = [action for action in table.screen.prompt().actions if action.available and not action.label]
    boards = {}
    for _ in range(len(table.screen.prompt().actions) + 1):
        boards[table.screen._focus(table.screen.prompt())] = tuple(table.canvas.lines()[:20])
        table.press("right")
    assert len({boards[action.key] for action in choices}) == len(choices) > 2


def test_what_cannot_be_afforded_and_who_has_covered_what_show_without_colour():
    table = Bare(pawnshop(prepare=stocked(coins=1, circles=["a1", "b2"])))
    assert table.canvas.lines()[10].count("✗") == 3
    canvas = Canvas(120, 40)
    table.screen._paint(canvas)
    assert "▲" in canvas.lines()[2]
    assert "◆" in canvas.lines()[3]


async def test_the_cards_and_an_open_page_follow_the_language():
    async with seated(pawnshop(prepare=stocked())) as table:
        await table.press("?")
        page = table.pilot.app.screen
        try:
            speak("zh-TW")
            for screen in (page, table.screen):
                screen.apply_preferences(Preferences(language="zh-TW"))
            await until(lambda: any("檯燈" in str(text.content) for text in page.query(".text")))
            assert "檯燈" in table.text
            assert {cell_len(line) for line in table.screen.view.canvas.lines()} == {80}
        finally:
            speak("en")


async def test_a_click_on_settings_presses_f2(monkeypatch):
    async with seated(Dealer()) as table:
        pressed = []
        monkeypatch.setattr(table.pilot.app, "simulate_key", pressed.append)
        assert "F2 Settings" in table.text
        await table.click("f2")
        assert pressed == ["f2"]
