import pytest
from msgspec.structs import replace

from nightmarket.tui.screens.daily.dialog import DailyDialog
from nightmarket.tui.screens.replay.screen import ReplayScreen
from nightmarket.tui.screens.table.screen import TableScreen
from tests.net.clients import until
from tests.net.host.test_daily import begin, calendar, play
from tests.tui.driving import arrive, in_lobby, see
from tests.tui.screens.lobby.test_next_game import answer_unseen

__all__ = ["calendar"]


async def test_a_deal_is_played_ranked_and_shared_and_reviewed_the_next_day(venue, tmp_path, monkeypatch, calendar):
    answer_unseen(monkeypatch)
    bo = await venue.player("[red]bo")
    await begin(bo, "pawnshop")
    await play(bo)
    async with in_lobby(venue, tmp_path, shows="1 has played today") as pilot:
        app = pilot.app
        await pilot.press("d")
        await see(pilot, "ends in 2 h 30 min")
        await pilot.press("right")
        await see(pilot, "[red]bo bot")
        await pilot.press("enter")
        await see(pilot, "Leaderboard")
        await pilot.press("r")
        await see(pilot, "once its day is over")
        assert not (tmp_path / "records").exists()
        await pilot.press("d")
        await see(pilot, "of 2 so far")
        await pilot.press("c")
        title, outcome = app.clipboard.splitlines()
        assert title == "Night Market daily 2031-03-04 · The Time Pawnshop" and outcome.endswith("· 1-day streak")
        assert app.last_words("Bye") == f"{app.clipboard}\n\nBye"
        app.set_preferences(replace(app.preferences, symbols="ascii"))
        assert app.last_words(None).isascii() and "1-day streak" in app.last_words(None)
        await pilot.press("escape")
        await see(pilot, "Welcome to")
        await see(pilot, "Darkminded Merchants is still to play")

        calendar.pass_days()
        app.session.client.ask_for_daily()
        await see(pilot, "keep your 1-day streak")
        await pilot.press("d")
        await see(pilot, "Review yesterday")
        await pilot.press("r")
        await arrive(pilot, ReplayScreen)


@pytest.mark.parametrize("ending", ["left", "put aside"])
async def test_it_has_no_hint_or_suggestion_and_only_leaving_ends_the_try(venue, tmp_path, ending):
    async with in_lobby(venue, tmp_path, shows="Daily deal") as pilot:
        await pilot.press("d", "right", "enter")
        table = await arrive(pilot, TableScreen)
        await until(lambda: table.pacer.is_asking)
        assert table.hints.provider is None and not table.prompt().suggested
        await pilot.press("i")
        await see(pilot, "The daily deal has no hints.")
        if ending == "left":
            await pilot.press("q")
            await see(pilot, "Leaving ends today's one try.")
            await pilot.press("y")
            await see(pilot, "Welcome to")
        else:
            await pilot.press("q", "k")
            await see(pilot, "your game is waiting")
        await pilot.press("d")
        await arrive(pilot, DailyDialog)
        if ending == "left":
            await pilot.press("right")
            await see(pilot, "that was your try")
        else:
            await pilot.press("enter")
            assert (await arrive(pilot, TableScreen)).presence.table == table.presence.table
