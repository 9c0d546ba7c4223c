from textual.events import Key

from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.tui.screens.league.screen import LeagueScreen
from nightmarket.tui.screens.lobby.screen import LobbyScreen
from nightmarket.tui.screens.lobby.waiting_room import WaitingRoom
from nightmarket.tui.screens.replay.screen import ReplayScreen
from nightmarket.tui.screens.table.screen import TableScreen
from tests.net.clients import until
from tests.net.scripted_league import ScriptedLeague
from tests.tui.driving import arrive, find, in_lobby, notices, see


async def test_a_lobby_without_a_league_shows_none(venue, tmp_path):
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("s")
        assert isinstance(pilot.app.screen, LobbyScreen) and not find(pilot.app, "League")


async def test_standings_and_a_replay_where_the_bots_are_not_on_offer(venue, tmp_path):
    await venue.open(league=ScriptedLeague(has_opponents=False))
    async with in_lobby(venue, tmp_path, shows="League: autumn") as pilot:
        await pilot.press("s")
        await see(pilot, "[red]bo v1")
        assert find(pilot.app, "±30") and not find(pilot.app, "Play")
        await pilot.press("n", "tab", "down", "enter")
        await arrive(pilot, ReplayScreen)
        assert venue.host.table_manager.tables == {}
        await pilot.press("q")
        await arrive(pilot, LeagueScreen)


async def test_an_unreadable_league_and_an_empty_one_say_so(venue, tmp_path, monkeypatch):
    monkeypatch.setattr("nightmarket.net.host.server.UPKEEP_SECONDS", 0.02)
    monkeypatch.setattr("nightmarket.net.host.league.standings.FRESH_SECONDS", 0)
    await venue.open(league=(league := ScriptedLeague(names=())))
    league.refusal = Refusal(ErrorReason.LEAGUE_UNREADABLE)
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("s")
        await see(pilot, "cannot be read")
        league.refusal = None
        await see(pilot, "No bot has entered yet")
        await pilot.press("enter", "space", "down", "tab", "enter")
        await see(pilot, "has played no game yet")


async def test_ticked_bots_are_played_and_a_stand_in_is_announced(venue, tmp_path):
    await venue.open(league=(league := ScriptedLeague()))
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("s")
        await see(pilot, "mei v1")
        await pilot.press("space", "down", "space", "enter")
        await arrive(pilot, TableScreen)
        assert sorted(league.started) == ["[red]bo v1", "mei v1"]
        (table,) = venue.host.table_manager.tables.values()
        with table.outbox.step():
            table.league_bot_failed([seat.name for seat in table.seats].index("mei v1"), "late")
        await until(lambda: "mei v1 took too long, so a built-in bot stands in." in notices(pilot.app))


async def test_bots_are_chosen_in_the_form_and_in_the_waiting_room(venue, tmp_path):
    await venue.open(league=(league := ScriptedLeague()))
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("n", "l")
        await see(pilot, "mei v1")
        await pilot.press("enter")
        await arrive(pilot, WaitingRoom)
        await see(pilot, "bot · League")
        await pilot.press("l")
        await see(pilot, "Which one takes a free seat?")
        for key in ("down", "enter"):  # typed ahead
            pilot.app.post_message(Key(key, None))
        await arrive(pilot, TableScreen)
        assert sorted(league.started) == ["[red]bo v1", "mei v1"]
