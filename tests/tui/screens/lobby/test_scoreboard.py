import pytest
from msgspec.structs import replace

from nightmarket.net.host.storage.scoreboard_access import read_evenings
from nightmarket.tui.i18n.language import _
from nightmarket.tui.screens.lobby.scoreboard import ConfirmReset, ScoreboardDialog
from nightmarket.tui.screens.lobby.screen import LobbyScreen
from nightmarket.tui.screens.lobby.waiting_room import WaitingRoom
from nightmarket.tui.screens.menu.saved_games import match_database
from nightmarket.tui.screens.table.scoreboard_box import points_explained
from nightmarket.tui.screens.table.screen import TableScreen
from tests.net.host.test_scoreboard import add_player, play
from tests.tui.driving import arrive, find, in_lobby, see


@pytest.fixture(autouse=True)
def quick_upkeep(monkeypatch):
    monkeypatch.setattr("nightmarket.net.host.server.UPKEEP_SECONDS", 0.02)


async def finish_elsewhere(venue, *names):
    await venue.host.store.writer.commit(lambda db: play(db, *(add_player(db, name) for name in names)))


async def test_one_key_shows_it_live_and_a_visitor_can_only_look(venue, tmp_path):
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("o")
        await see(pilot, "No game has finished yet")
        await finish_elsewhere(venue, "[red]mei", "bo")
        await see(pilot, "[red]mei")
        assert find(pilot.app, "53.1") and find(pilot.app, points_explained()) and not find(pilot.app, "Export")
        await pilot.press("e", "r", "p")
        assert type(pilot.app.screen) is ScoreboardDialog and not (tmp_path / "scoreboards").exists()
        await pilot.press("escape", "n", "enter")
        await arrive(pilot, WaitingRoom)
        await pilot.press("o")
        await see(pilot, "[red]mei")


async def test_it_shows_under_the_results_of_a_full_table_in_both_languages(venue, tmp_path):
    async with in_lobby(venue, tmp_path) as pilot:
        bo = await venue.player("bo")
        table = await bo.create(players=6, bots=["random"] * 5)
        await bo.play_out()
        ending, session = await venue.again(bo, tables=[table]), pilot.app.session
        for kind in ("start", "result"):  # drawing the whole game would take long
            session.receive(session.client, await ending.expect(kind))
        await arrive(pilot, TableScreen)
        await see(pilot, points_explained())
        await finish_elsewhere(venue, "mei", "cy")
        await see(pilot, "mei")
        pilot.app.set_preferences(replace(pilot.app.preferences, language="zh-TW"))
        await see(pilot, points_explained())
        assert find(pilot.app, _("Results")) and points_explained().startswith("積分")
        await pilot.press("o")
        await see(pilot, "cy")


async def test_the_organiser_exports_and_resets(venue, tmp_path):
    await venue.open(path=(database := match_database(tmp_path)))
    await finish_elsewhere(venue, "mei", "bo")
    async with in_lobby(venue, tmp_path) as pilot:
        pilot.app.flow.hosting_from = lambda: tmp_path
        await pilot.press("o")
        await see(pilot, "Export")
        await pilot.press("e")
        await see(pilot, "Open the page in a browser")
        assert sorted(path.suffix for path in (tmp_path / "scoreboards").iterdir()) == [".csv", ".html"]
        await pilot.press("enter", "r")
        await arrive(pilot, ConfirmReset)
        await pilot.press("enter")
        assert len(read_evenings(database)) == 1
        await pilot.press("r", "y")
        await see(pilot, "No game has finished yet")
        await pilot.press("p")
        await see(pilot, "Evening 1")
        await pilot.press("enter")
        await see(pilot, "Open the page in a browser")
        await pilot.press("enter", "enter")
        await arrive(pilot, LobbyScreen)
