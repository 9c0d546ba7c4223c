"""Finding other people: the line that reaches every screen, inviting, the title and the bell, and what is recent."""

import time

import pytest
from msgspec.structs import replace
from textual.app import App

from nightmarket.net.host.storage.lobby_history import Finisher, StoredLine, add_chat_line, add_result
from nightmarket.tui.apps.alerts import terminal_alerts
from nightmarket.tui.apps.driver import TitleSwitch
from nightmarket.tui.screens.lobby.close_table import CloseTable
from nightmarket.tui.screens.lobby.screen import LobbyScreen
from nightmarket.tui.screens.lobby.waiting_room import WaitingRoom
from nightmarket.tui.screens.table.screen import TableScreen
from nightmarket.tui.screens.tutorial.screen import TutorialScreen
from tests.net.clients import until
from tests.net.scripted_league import ScriptedLeague
from tests.tui.driving import IdleTable, arrive, click, find, in_lobby, notices, see
from tests.tui.screens.replay.test_replay import load
from tests.tui.table_keys import usual_key


async def person(venue, name):
    return await venue.player(name, kind="human", updates=True, company=True)


@pytest.fixture
def rings(monkeypatch):
    rung = []
    monkeypatch.setattr(App, "bell", lambda app: rung.append(app))
    monkeypatch.setattr(terminal_alerts, "SAME_EVENT_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    return rung


async def test_one_key_each_brings_a_player_from_bots_to_a_newcomer(venue, tmp_path, idle_table):
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("f")
        await see(pilot, "Looking for company")
        await pilot.press("p")
        alone = await arrive(pilot, IdleTable)
        bo = await person(venue, "bo")
        bo.send("answer_offer", id=(await bo.expect("offer"))["id"], accept=True)
        await see(pilot, "bo is ready to play. This game is kept.")
        await pilot.press("f4")
        start = await bo.expect("start")
        await until(lambda: isinstance(pilot.app.screen, IdleTable) and pilot.app.screen is not alone)
        assert pilot.app.screen.opening["table"] == start["table"]
        await until(lambda: not find(pilot.app, "F4"))
        (ann,) = (player for player in venue.host.players.present.values() if player.name == "ann")
        assert venue.host.table_manager.suspended.of(ann) == [alone.opening["table"]]


async def test_an_invitation_follows_the_player_from_screen_to_screen(venue, tmp_path, idle_table):
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("n", "enter")
        await arrive(pilot, WaitingRoom)
        bo = await person(venue, "[b]bo")
        table = await bo.create(private=True, bots=["random"])
        bo.send("invite", table=table, name="ann")
        await see(pilot, "[b]bo invites you. This table closes.")
        await pilot.press("escape")
        await arrive(pilot, CloseTable)
        await see(pilot, "[b]bo invites you")
        await pilot.press("y")
        await arrive(pilot, LobbyScreen)
        await pilot.app.action_learn("pawnshop")
        await arrive(pilot, TutorialScreen)
        await see(pilot, "[b]bo invites you")
        pilot.app.open_replay(load("merchants-long"))
        await pilot.pause()
        await click(pilot, "F4")
        assert (await arrive(pilot, IdleTable)).opening["table"] == table
        assert len(pilot.app.screen_stack) == 3  # the menu, the lobby and the table


async def test_inviting_with_no_table_opens_one_that_esc_does_not_silently_close(venue, tmp_path, idle_table):
    bo, cy = await person(venue, "bo"), await person(venue, "cy")
    async with in_lobby(venue, tmp_path, shows="cy") as pilot:
        await pilot.press("i", "enter")
        table = (await bo.expect("invited"))["table"]
        await see(pilot, "Waiting for 1 more player")
        bo.send("decline_invitation", table=table)
        await until(lambda: notices(pilot.app) == ["bo says: not now."])
        await pilot.press("escape", "escape", "escape", "enter")
        await arrive(pilot, WaitingRoom)
        await pilot.press("i", "down", "enter")
        await cy.join((await cy.expect("invited"))["table"])
        assert (await arrive(pilot, IdleTable)).opening["table"] == table


@pytest.mark.parametrize(("alerts", "has_title", "rung"), [("bell", True, 1), ("title", True, 0), ("off", False, 0)])
async def test_the_setting_governs_the_title_and_the_bell(venue, tmp_path, rings, alerts, has_title, rung):
    async with in_lobby(venue, tmp_path) as pilot:
        pilot.app.set_preferences(replace(pilot.app.preferences, alerts=alerts))
        written = []
        pilot.app.appearance.title_switch.write = written.append
        bo = await person(venue, "bo")
        bo.send("invite", table=await bo.create(), name="ann")
        await see(pilot, "bo invites you")
        assert (any("bo invites you" in each for each in written), len(rings)) == (has_title, rung)
        await pilot.press("f8")
        assert (await bo.expect("not_coming"))["reason"] == "declined"
        assert len(written) == 2 * has_title


async def test_a_turn_against_bots_rings_only_for_a_player_who_may_be_away(venue, tmp_path, rings):
    async with in_lobby(venue, tmp_path) as pilot:
        written = []
        pilot.app.appearance.title_switch.write = written.append
        pilot.app.set_preferences(replace(pilot.app.preferences, bots="easy"))
        await pilot.press("p")
        table = await arrive(pilot, TableScreen)

        async def play_until_turn(count):
            def turns():
                return sum("Your turn" in each for each in written)

            while turns() < count:
                await until(lambda: table.pacer.is_asking)
                if turns() < count:
                    table.press(usual_key(table))
                    await pilot.pause(0)

        await play_until_turn(2)
        assert rings == []
        pilot.app.app_focus = False
        await play_until_turn(3)
        assert len(rings) == 1


def test_a_title_is_only_text():
    switch, written = TitleSwitch(), []
    switch.write = written.append
    switch.show("a\x07\x1b\\\x1b[2J\x9c\u202e\nb")
    assert written == ["\x1b[22;2t\x1b]2;a\\[2J b\x1b\\"]


async def test_the_lobby_says_how_long_ago(venue, tmp_path):
    store = (await venue.open(path=tmp_path / "host.db")).host.store
    bo = await person(venue, "bo")
    await store.writer.commit(lambda db: add_chat_line(db, StoredLine(1, "bo", "anyone?", time.time() - 7300)))
    await store.writer.commit(lambda db: add_result(db, "pawnshop", 3, False, [Finisher(1, "bo", 2)]))
    await store.writer.commit(lambda db: db.db.execute("UPDATE players SET seen = seen - 3.5 * 86400"))
    await venue.host.close()
    bo.close()
    await venue.open(path=tmp_path / "host.db")
    async with in_lobby(venue, tmp_path) as pilot:
        for text in ("2h   bo: anyone?", "left 3d ago", "bo placed 2 of 3"):
            await see(pilot, text)


async def test_the_lobbys_help_fits_the_smallest_window(venue, tmp_path):
    await venue.open(league=ScriptedLeague())
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("?")
        await see(pilot, "This host's league")
        assert pilot.app.screen.query_one("#window").max_scroll_y == 0


async def test_enter_does_not_lead_to_someone_who_is_muted(venue, tmp_path):
    await (await person(venue, "bo")).create()
    async with in_lobby(venue, tmp_path, shows="Join bo") as pilot:
        pilot.app.session.client.mute("bo")
        await see(pilot, "muted")
        assert not find(pilot.app, "Join bo") and find(pilot.app, "Enter  Play now")
