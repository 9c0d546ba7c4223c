"""A new name in the waiting room, and another game from the results."""

import asyncio
import random

from nightmarket.games.catalogue import make_setup
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.preferences.player_file import read_player_file
from nightmarket.tui.screens.lobby.waiting_room import WaitingRoom
from nightmarket.tui.screens.replay.screen import ReplayScreen
from nightmarket.tui.screens.table.screen import TableScreen
from tests.net.clients import until
from tests.tui.driving import IdleTable, arrive, in_lobby, see


def answer_unseen(monkeypatch):
    """The real table, which is shown nothing but the result."""
    receive, dice = TableScreen.receive, random.Random(0)

    def answer(screen, frame):
        if frame["type"] == "ask":
            screen._send(
                {"type": "move", "table": frame["table"], "ask": frame["ask"], "move": dice.choice(frame["legal"])}
            )
        elif frame["type"] not in ("update", "cancel"):
            receive(screen, frame)

    monkeypatch.setattr(TableScreen, "receive", answer)


async def test_a_name_is_changed_in_the_waiting_room_and_remembered(tmp_path, venue):
    bo = await venue.player("bo", updates=True)
    await bo.create()
    async with in_lobby(venue, tmp_path, shows="Join bo") as pilot:
        await pilot.press("j")
        await arrive(pilot, WaitingRoom)
        await pilot.press("r")
        await see(pilot, "What should the others call you?")
        await pilot.press(*"Mei", "enter")
        await bo.table_where(lambda frame: frame["seated"][-1]["name"] == "Mei")
        await see(pilot, "Mei")
    assert read_player_file(tmp_path).name == "Mei"


async def test_the_results_lead_to_the_other_game_with_the_same_people(tmp_path, venue, monkeypatch):
    answer_unseen(monkeypatch)
    bo = await venue.player("bo", updates=True)
    table = await bo.create(game="pawnshop", players=2)
    async with in_lobby(venue, tmp_path, shows="Join bo") as pilot:
        await pilot.press("j")
        await bo.play_out()
        await see(pilot, "Change game")
        await pilot.press("c")
        await see(pilot, "Invite everyone")
        await pilot.press("left", "4", "enter")
        assert await bo.expect("rematch") == {
            "type": "rematch",
            "table": table,
            "name": "ann",
            "game": "merchants",
            "players": 4,
        }
        await arrive(pilot, WaitingRoom)
        await see(pilot, "Start without the invited")
        await see(pilot, "─ invited ─")
        bo.send("rematch", table=table)
        await see(pilot, "Waiting for 2 more")
        await see(pilot, "Fill with bots and start")


async def test_a_player_whom_the_rematch_left_behind_watches_it_and_opens_no_table(tmp_path, venue, monkeypatch):
    answer_unseen(monkeypatch)
    bo = await venue.player("bo", updates=True)
    table = await bo.create(game="pawnshop", players=2)
    async with in_lobby(venue, tmp_path, shows="Join bo") as pilot:
        await pilot.press("j")
        await bo.play_out()
        await see(pilot, "Change game")
        bo.send("rematch", table=table)
        await see(pilot, "bo wants a rematch")
        rematch = (await bo.table_where(lambda frame: frame["table"] != table))["table"]
        bo.send("begin", table=rematch)
        await see(pilot, "has begun without you")
        await pilot.press("a")
        await until(lambda: pilot.app.session.client.watching == rematch)
        assert list(venue.host.table_manager.tables) == [rematch]


async def test_a_solo_rematch_fills_new_seats_with_bots(tmp_path, monkeypatch):
    answer_unseen(monkeypatch)
    async with local_app(tmp_path, "ann", 0, make_setup("pawnshop", 2)).run_test() as pilot:
        await see(pilot, "Change game")
        client = pilot.app.session.client
        await until(lambda: client.lobby)
        await pilot.press("c")
        await see(pilot, "Tick")
        await pilot.press("3", "enter")
        await until(lambda: client.table_info.started and client.table_info.players == 3)


async def test_a_spectator_opens_the_replay_from_the_results(tmp_path, venue, monkeypatch):
    answer_unseen(monkeypatch)
    bo = await venue.player("bo")
    await bo.create(game="pawnshop", players=2, bots=["random"])
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("w")
        await arrive(pilot, TableScreen)
        await asyncio.gather(bo.play_out(), see(pilot, "Press r to replay"))
        await pilot.press("r")
        await arrive(pilot, ReplayScreen)


async def test_a_spectator_who_asked_is_taken_to_the_next_table(tmp_path, venue, idle_table):
    bo, cy = await venue.player("bo"), await venue.player("cy")
    table = await bo.create(game="pawnshop", players=2)
    await cy.join(table)
    async with in_lobby(venue, tmp_path) as pilot:
        client = pilot.app.session.client
        await pilot.press("w")
        watched = await arrive(pilot, IdleTable)
        client.send({"type": "next_game", "table": table})
        await until(lambda: watched.heard("table")[-1].get("next_game"))
        await asyncio.gather(bo.play_out(), cy.play_out())
        bo.send("rematch", table=table)
        await arrive(pilot, WaitingRoom)
        await pilot.press("escape")
        await until(lambda: [len(each.seated) for each in client.lobby.tables if not each.started] == [1])
