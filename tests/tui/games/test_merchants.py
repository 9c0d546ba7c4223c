"""The Merchants board: drafting, prompts and fitting on the screen."""

from collections import deque
from copy import deepcopy
from pathlib import Path
from random import Random

import pytest
from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.games.catalogue import house_pack
from nightmarket.games.packs.pack_file import load_pack
from nightmarket.games.records import replay_file
from nightmarket.net.protocol.game_frames import SeatFeed
from nightmarket.tui.games.big_letters import big_letter
from nightmarket.tui.games.board import Scene
from nightmarket.tui.games.merchants.board import MerchantsBoard
from nightmarket.tui.games.merchants.choices import hand_key
from nightmarket.tui.games.merchants.drawing.layout import lay_out, slot_regions
from nightmarket.tui.games.merchants.rules_page import lessons
from nightmarket.tui.screens.table.pacing import Pacer
from nightmarket.tui.screens.table.results import Results
from nightmarket.tui.widgets.canvas import Canvas, wrap
from tests.tui.table_rig import NAMES, Dealer, rigged, seated

BAKERY = Path(__file__).parents[2] / "packs/bakery.toml"


def long_pack():
    pack = deepcopy(house_pack("merchants").content)
    pack["products"] = [
        {"id": "five", "recipe": "AB?", "sets": 5, "price": 5, "name": {"zh-TW": "超級無敵豪華綜合大拼盤"}},
        {"id": "nine", "recipe": "XY?ABCXY?", "sets": 2, "price": 20, "name": {"en": "[bold]Nine"}},
    ]
    return pack


async def test_a_draft_shows_fakes_and_a_sale_and_can_be_taken_back():
    dealer = Dealer(prepare=rigged("pudding", "aCDe"))
    async with seated(dealer) as table:
        assert "Goal: sell your way to $40" in table.text
        assert "How to play" in table.text
        assert "▮ cards  ★ skills  ✗·· convictions" in table.text
        await table.press("1")
        assert "FAKE" in table.text
        assert "If challenged, you pay $1." in table.text
        await table.press("backspace", "3", "2")
        assert "FAKE" not in table.text
        assert "If challenged, you win $4." in table.text
        await table.click("4")
        assert "A sale! 1 set for $6" in table.text
        await table.press("n")
        assert "≠A" in table.text
        assert dealer.sent == []
        await table.press("enter")
        assert dealer.sent == ["place D", "place C", "place e as A", "stop"]
        assert "Your chance to pass: 67%" in table.text
        assert "2 faults    ✗  ✗  ✓  ✓  ✓  ✓   67%" in table.text
        board = table.screen.board
        assert board.advice(board.view, ["arrange 2"]) == "roll the die; there is nothing to arrange."


def first_turn(players, canvas):
    dealer, frames = Dealer(players, prepare=rigged("pudding", "aCDe")), []
    board = MerchantsBoard(dealer.start)
    dealer.begin(frames.append)
    board.show(frames[0]["view"], [])
    board.draw(canvas, canvas.region, Scene())
    return "\n".join(canvas.lines())


@pytest.mark.parametrize(("players", "size"), [(3, (80, 20)), (6, (80, 20)), (3, (140, 38)), (6, (140, 38))])
def test_seats_use_words_where_they_fit_and_the_legend_has_only_the_signs_on_show(players, size):
    text = first_turn(players, Canvas(*size))
    has_signs = (players, size) == (6, (80, 20))
    assert text.count("▮4" if has_signs else "4 cards") == players
    assert ("▮ cards" in text) == has_signs
    assert "convictions" in text


def test_big_letters_give_way_to_plain_ones_in_ascii():
    assert big_letter("D")[1] in first_turn(3, Canvas(140, 38))
    text = first_turn(3, Canvas(140, 38, is_ascii=True))
    assert big_letter("D")[1] not in text
    assert "│    D    │" in text


async def test_arrangements_lead_with_the_best_odds():
    dealer = Dealer(pack=long_pack(), prepare=rigged("five", "aaaAAbbbBBcdeee"))
    async with seated(dealer) as table:
        for position in range(15):
            table.screen.press(hand_key(position))
        await table.press("enter")
        legal = [[int(count) for count in move[8:].split(",")] for move in dealer.match.state.legal(0)]
        assert f"More of the {len(legal)} ways" in table.text
        shown = table.screen.board.choices.shown_arrangements().values()
        ways = {tuple(sorted(way)) for way in legal}
        assert len({tuple(sorted(way)) for way in shown}) == min(5, len(ways)) > 1
        await table.press("enter")
        chosen = [int(count) for count in next(move for move in dealer.sent if "arrange" in move)[8:].split(",")]
        assert sum(min(6, count) for count in chosen) == min(sum(min(6, count) for count in way) for way in legal)


async def test_a_skill_is_aimed_by_clicking_a_seat_and_says_when_it_cannot_be_played():
    dealer = Dealer(prepare=rigged("pudding", "aCDe", ["red-envelope", "shakedown"]))
    async with seated(dealer) as table:
        await table.press("a")
        assert "This is not its moment. Red Envelope" in table.text
        assert "anyone's sale." in table.text
        await table.press("s")
        assert "Play Shakedown on whom?" in table.text
        await table.press("right")
        assert "▶3 夜市" in table.text
        await table.pilot.click(offset=(70, 2))
        assert dealer.sent == ["skill shakedown 3"]


@pytest.mark.parametrize(("sets", "size"), [(s, n) for s in range(1, 6) for n in range(1, 10) if s * n <= 18])
def test_every_line_fits_without_overlap(sets, size):
    for area in (Region(0, 1, 80, 20), Region(0, 1, 124, 20), Region(0, 1, 80, 30), Region(0, 1, 140, 38)):
        line = lay_out(area).line
        slots = slot_regions(line, sets, size)
        assert all(line.contains_region(slot) for slot in slots)
        assert not any(one.overlaps(other) for index, one in enumerate(slots) for other in slots[:index])


@pytest.mark.parametrize(
    ("record", "told"),
    [
        ("last-standing", "Everyone else is out, so the last one left wins"),
        ("win-by-effect", "A sale reached the goal of $"),
        ("length-cap", "closed at the turn limit"),
    ],
)
def test_the_results_say_why_the_game_ended(record, told):
    match = replay_file(Path(__file__).parents[2] / f"records/merchants-{record}.json")
    feed, canvas = SeatFeed(match, "t", 0), Canvas(80, 20)
    board = MerchantsBoard(feed.start(NAMES[: match.setup.players], 0))
    result = feed.result(match.state.places()) | {"record": match.record()}
    board.show(result["view"], result["events"])
    Results(board, result, lambda: None).draw(canvas, canvas.region)
    assert told in "".join(canvas.lines())


def test_either_first_lesson_explains_convictions():
    assert all("get a conviction ✗" in lessons()[first] for first in ("welcome", "supply"))


def test_every_lesson_fits_the_smallest_panel():
    assert max(len(wrap(lesson, 34)) for lesson in lessons().values()) <= 7


@pytest.mark.parametrize("seed", range(6))
def test_random_choices_are_all_legal_and_drawn_and_their_prompts_fit(seed):
    pack = long_pack() if seed == 0 else load_pack(BAKERY).content if seed > 3 else None
    dealer = Dealer(6 - seed % 3, ["guarantor"], seed, pack)
    board, frames, rng = MerchantsBoard(dealer.start), deque(), Random(seed)
    pacer = Pacer(board, dealer.send, None, lambda: None, 0, False)
    pacer.resume()
    dealer.begin(frames.append)
    for _ in range(20_000):
        if pacer.result:
            break
        if frames:
            pacer.receive(frames.popleft())
            continue
        prompt, canvas = board.prompt(), Canvas(80, 20)
        board.draw(canvas, canvas.region, Scene(pacer.history, prompt, prompt.default))
        assert {cell_len(line) for line in canvas.lines()} == {80}
        assert "\x1b" not in "".join(canvas.lines())
        assert max(cell_len(prompt.title), cell_len(prompt.detail)) <= 78, prompt
        assert prompt.action(prompt.default).available
        action = rng.choice([action for action in prompt.actions if action.available])
        assert action.label or action.key in {spot.key for spot in canvas.spots}
        if action.change:
            action.change()
        else:
            pacer.answer(action.moves)
    assert pacer.result
