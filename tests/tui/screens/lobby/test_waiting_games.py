"""Slow games in the lobby: opening one, being told of a turn, and going from one to the next."""

import random

from nightmarket.net.protocol.tokens import Tokens
from nightmarket.tui.screens.lobby.screen import LobbyScreen
from nightmarket.tui.screens.table.pages import TextPage
from nightmarket.tui.screens.table.screen import TableScreen
from tests.net.clients import until
from tests.net.host.test_slow_tables import SLOW, take_turn
from tests.tui.driving import arrive, in_lobby, notices, see


async def test_a_slow_table_outlives_its_waiting_room_until_it_is_given_up(tmp_path, venue):
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("n", "right", "2", "up", "up", "up", "right", "right", "enter")
        await see(pilot, "3 days a turn · you need not stay")
        await pilot.press("escape")
        await see(pilot, "You have 1 game waiting")
        await see(pilot, "slow: 3 days a turn")
        await pilot.press("y")
        await see(pilot, "1 seat free")
        await pilot.press("x", "y")
        await see(pilot, "Nothing waits for you")
    assert venue.host.store.tables() == []


async def test_one_key_leads_from_turn_to_turn_with_what_was_missed(tmp_path, venue):
    await venue.open(path=tmp_path / "host.db")  # in memory, a pong can overtake the next ask
    ann, bo, rng = await venue.player("ann", kind="human"), await venue.player("bo"), random.Random(1)
    tables = []
    for _ in range(2):
        tables.append(await ann.create(**SLOW))
        await bo.join(tables[-1])
        await take_turn(bo, rng)
    if not any(frame["type"] == "ask" and frame["table"] == tables[0] for frame in bo.seen):
        await take_turn_at(ann, tables[0], rng)
        await take_turn(bo, rng)
    kept = Tokens()
    kept.keep(ann.welcome["token"], over_ssh=False)
    async with in_lobby(venue, tmp_path, kept=kept, shows="Your turn at 2 tables") as pilot:
        client = pilot.app.session.client
        await pilot.press("e")
        await see(pilot, "2 d 23 h")
        await pilot.press(*["down"] * [game.table for game in client.waiting.games].index(tables[0]), "enter")
        await arrive(pilot, TextPage)
        await see(pilot, "bo ")
        await pilot.press("escape")
        await arrive(pilot, TableScreen)
        await pilot.press("t")
        await see(pilot, "They have 2 d 23 h")
        await pilot.press("y")
        await until(lambda: client.table == tables[1] and client.playing)
        client.leave()
        pilot.app.go_home()
        await arrive(pilot, LobbyScreen)
        await take_turn(bo, rng)
        await see(pilot, "Your turn at 2 tables")


async def take_turn_at(client, table, rng):
    await client.catch_up()
    client.send("join", table=table)
    await take_turn(client, rng)


async def test_one_who_arrives_at_a_kept_game_is_told_of_a_slow_turn(tmp_path, venue):
    await venue.open(path=tmp_path / "host.db")
    ann = await venue.player("ann", kind="human")
    for table in (SLOW, {"game": "pawnshop", "players": 2}):
        number = await ann.create(**table, bots=["random"])
        await ann.expect("ask")
        ann.send("put_aside", table=number)
        await ann.expect("left")
    kept = Tokens()
    kept.keep(ann.welcome["token"], over_ssh=False)
    async with in_lobby(venue, tmp_path, kept=kept, shows="") as pilot:
        await arrive(pilot, TableScreen)
        assert notices(pilot.app) == ["Your turn at 1 table. Press y in the lobby."]


async def test_someone_who_has_left_is_invited_and_one_key_seats_them_on_their_next_visit(tmp_path, venue):
    bo, kept = await venue.player("bo", kind="human"), Tokens()
    kept.keep(bo.welcome["token"], over_ssh=False)
    bo.close()
    async with in_lobby(venue, tmp_path / "ann", shows="just left") as pilot:
        await pilot.press("n", "right", "2", "up", "up", "up", "right", "enter")
        await see(pilot, "or was lately")
        await pilot.press("i", "enter")
        await see(pilot, "invited")
    async with in_lobby(venue, tmp_path / "bo", kept=kept, shows="ann invites you to a slow game.") as pilot:
        await pilot.press("f4")
        assert (await arrive(pilot, TableScreen)).kept_seat.days == 1
