"""The table screen, played by keyboard and by mouse."""

from nightmarket.tui.screens.table.pages import TextPage
from nightmarket.tui.widgets.canvas import Canvas
from tests.tui.table_keys import is_game_over, next_key
from tests.tui.table_rig import Dealer, rigged, seated


async def test_a_whole_game_by_keyboard_ends_in_results_and_play_again():
    dealer = Dealer(3, ["ko"], seed=5)
    async with seated(dealer) as table:
        for _ in range(300):
            if is_game_over(table.text):
                break
            await table.tap(next_key(table.text))
        assert dealer.match.state.is_over()
        figures = dealer.match.figures()[0]
        assert "Bluffed" in table.text
        assert f"{figures['bluffs']} of {figures['batches']}" in table.text
        await table.press("enter", "a")
        assert table.partings == ["again"]


async def test_a_whole_game_by_mouse_ends_in_results_and_leaving():
    dealer = Dealer(3, ["ko", "guarantor"], seed=15)
    async with seated(dealer, (140, 45)) as table:
        for _ in range(300):
            if is_game_over(table.text):
                break
            await table.tap_on(table.screen.prompt().default)
        assert dealer.match.state.is_over()
        assert "stop" in dealer.sent
        await table.click("q")
        assert table.partings == ["leave"]


async def test_a_draft_survives_any_resize():
    dealer = Dealer(6, prepare=rigged("wheel-cake", "AbDe"))
    async with seated(dealer) as table:
        await table.press("1", "2")
        await table.resize(50, 12)
        assert "bigger" in table.text
        await table.press("enter")
        for size in [(1, 1), (140, 45), (80, 24)]:
            await table.resize(*size)
        assert "You claim A C, with 1 fake." in table.text
        assert dealer.sent == []
        await table.press("enter")
        assert dealer.sent[:3] == ["place A", "place b", "stop"]


async def test_leaving_a_game_under_way_asks_first():
    async with seated(Dealer()) as table:
        await table.press("q")
        assert "Leave this game?" in table.text
        await table.press("enter")
        assert "Your turn" in table.text
        assert table.partings == []
        await table.press("q", "y")
        assert table.partings == ["leave"]


async def test_the_rules_open_and_close():
    async with seated(Dealer(variants=["guarantor"])) as table:
        await table.press("?")
        page = table.pilot.app.screen
        assert isinstance(page, TextPage)
        assert {"Guarantees", "Keys"} <= {str(heading.content) for heading in page.query(".heading")}
        await table.press("escape")
        assert table.pilot.app.screen is table.screen


async def test_pointing_at_a_card_explains_it():
    async with seated(Dealer(prepare=rigged("pudding", "b"))) as table:
        spot = next(spot for spot in table.screen.view.canvas.spots if spot.key == "1")
        await table.pilot.hover(offset=spot.region.offset)
        await table.pilot.pause()
        assert "B♠ is tainted Oil" in table.text


def test_covering_half_a_wide_character_keeps_the_row_its_width():
    canvas = Canvas(7, 1)
    canvas.text(0, 0, "無良商人")
    canvas.text(1, 0, "ab")
    assert canvas.lines() == [" ab 商 "]
