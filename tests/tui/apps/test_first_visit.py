"""The ways to a tutorial and to a replay, from the menu and the lobby."""

import pytest

from nightmarket.games.catalogue import make_setup
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.preferences.file import read_settings
from nightmarket.tui.screens.lobby.past_games import HostGamesDialog
from nightmarket.tui.screens.lobby.screen import LobbyScreen
from nightmarket.tui.screens.menu.screen import MenuScreen
from nightmarket.tui.screens.replay.screen import ReplayScreen
from nightmarket.tui.screens.tutorial.screen import TutorialScreen
from tests.net.clients import until
from tests.tui.driving import IdleTable, arrive, click, find, finish, in_lobby, see


async def test_the_menu_offers_a_tutorial_once_and_it_leads_to_a_real_game(tmp_path, idle_table, monkeypatch):
    async with local_app(tmp_path, "ann", 0).run_test() as pilot:
        await see(pilot, "New here?")
        await pilot.press("enter", "down", "enter")
        tutorial = await arrive(pilot, TutorialScreen)
        assert tutorial.board.setup.game.name == "pawnshop"
        monkeypatch.setattr(TutorialScreen, "is_finished", True)
        tutorial.dismiss("again")
        table = await arrive(pilot, IdleTable)
        assert table.opening["game"] == "pawnshop"
        assert {sitter.bot for sitter in pilot.app.session.client.table_info.seated} == {None, "easy"}
        table.dismiss("leave")
        await arrive(pilot, MenuScreen)
        assert not find(pilot.app, "New here?")
    assert (read_settings(tmp_path).welcomed, read_settings(tmp_path).learnt) == (True, ("pawnshop",))


async def test_a_game_from_the_command_line_does_not_use_up_the_offer(tmp_path, idle_table):
    async with local_app(tmp_path, "ann", 0, make_setup("merchants")).run_test() as pilot:
        (await arrive(pilot, IdleTable)).dismiss("leave")
        await see(pilot, "New here?")


@pytest.mark.parametrize("is_new", [True, False])
async def test_the_lobby_leads_to_a_tutorial_and_back(tmp_path, venue, is_new):
    async with in_lobby(venue, tmp_path, is_new=is_new) as pilot:
        assert bool(find(pilot.app, "New here?")) == is_new
        await pilot.press("right", "enter" if is_new else "l")
        tutorial = await arrive(pilot, TutorialScreen)
        assert (tutorial.board.setup.game.name, venue.host.table_manager.tables) == ("pawnshop", {})
        tutorial.dismiss("leave")
        await arrive(pilot, LobbyScreen)
        assert not find(pilot.app, "New here?")
        assert pilot.app.preferences.learnt == ()


async def test_a_newcomer_still_plays_with_one_key_and_finds_the_game_in_the_history(tmp_path, venue, auto_table):
    async with in_lobby(venue, tmp_path, is_new=True) as pilot:
        await pilot.press("p")
        table = await finish(pilot)
        table.dismiss("leave")
        await arrive(pilot, LobbyScreen)
        await pilot.press("h")
        await click(pilot, "Replay and review")
        viewer = await arrive(pilot, ReplayScreen)
        await see(pilot, table.opening["names"][table.opening["seat"] - 1][:6])
        viewer.dismiss()
        await until(lambda: isinstance(pilot.app.screen, HostGamesDialog))


async def test_watching_a_game_does_not_use_up_the_offer(tmp_path, venue, idle_table):
    await (await venue.player("bo")).create(bots=["random", "random"])
    async with in_lobby(venue, tmp_path, is_new=True) as pilot:
        await pilot.press("w")
        (await arrive(pilot, IdleTable)).dismiss("leave")
        await arrive(pilot, LobbyScreen)
        assert find(pilot.app, "New here?")
    assert not read_settings(tmp_path).welcomed
