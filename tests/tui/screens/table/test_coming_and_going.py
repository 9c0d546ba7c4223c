"""Latecomers and wandering friends, as the table and the lobby show them."""

import pytest

from nightmarket.tui.screens.table.hints import HintProvider
from nightmarket.tui.screens.table.screen import TableScreen
from tests.net.clients import until
from tests.net.host.test_latecomers import finish, under_way
from tests.tui.driving import arrive, in_lobby, notices, see
from tests.tui.table_rig import NAMES, Dealer, seated, table_frame

FRIEND = NAMES[1]


def described(in_charge=NAMES[0], changes=None, **keys):
    """`changes` are by seat."""
    frame = table_frame(4) | {"started": True, "in_charge": in_charge, "creator": in_charge, "clock": None} | keys
    for seat, change in (changes or {}).items():
        frame["seated"][seat] |= change
    return frame


def top_line(table):
    return table.text.splitlines()[0]


@pytest.mark.parametrize(("key", "request_type"), [("g", "give_seat"), ("d", "decline_seat")])
async def test_the_creator_answers_a_request_even_at_a_table_of_bots(key, request_type):
    dealer = Dealer()
    async with seated(dealer) as table:
        table.screen.receive(described(changes={1: {"kind": "built-in", "bot": "easy"}}, spectators=0, asking=["Kai"]))
        assert "Kai asks for a bot's seat. Press @ to answer." in top_line(table)
        await table.press("@", key)
        assert dealer.said == [{"type": request_type, "table": "t", "name": "Kai"}]
        table.screen.hints.provider = HintProvider(dealer.start)
        table.screen.receive(described(changes={1: {"name": "Kai"}}))
        assert "Kai has taken" in top_line(table) and "Kai" in "".join(table.text.splitlines()[1:6])
        assert table.screen.pacer.has_others and table.screen.hints.provider is None


async def test_a_slow_friend_is_nudged_or_lent_and_a_new_clock_runs_at_once():
    dealer = Dealer()
    async with seated(dealer) as table:
        table.screen.receive(described(changes={1: {"slow": True}}))
        assert "Press @ to nudge, or let a bot play." in top_line(table)
        await table.press("@")
        assert all(label in table.text for label in ("n Nudge", "l Lend seat", "c Clock", "m Mute", "r Remove"))
        await table.press("n", "@", "l", "@", "c", "2")
        assert dealer.said == [
            {"type": "nudge", "table": "t", "name": FRIEND},
            {"type": "lend_seat", "table": "t", "name": FRIEND},
            {"type": "set_clock", "table": "t", "clock": 30},
        ]
        table.screen.receive(described(clock=30))
        assert "30 seconds" in top_line(table) and " 0:30" in table.text.splitlines()[-1]


async def test_only_the_player_in_charge_is_offered_loans_and_the_clock():
    async with seated(Dealer()) as table:
        table.screen.receive(described(FRIEND, spectator_names=["Kai", "Lin"]))
        await table.press("@")
        assert "n Nudge" in table.text and "Lend" not in table.text and "Clock" not in table.text
        assert "Kai" in table.text and "Lin" in table.text


async def test_a_countdown_runs_for_a_player_who_is_away():
    async with seated(Dealer()) as table:
        table.screen.receive(described(changes={1: {"away": True, "grace_ms": 60_000}}))
        assert "A bot takes over in 1:00" in top_line(table)
        table.time += 18
        await table.wait_for("A bot takes over in 0:42")


async def test_any_key_answers_a_nudge_and_takes_a_lent_seat_back():
    dealer = Dealer()
    async with seated(dealer) as table:
        rings = []
        table.screen.notices.ring = lambda: rings.append(True)
        table.screen.receive({"type": "nudged", "table": "t", "name": NAMES[0], "by": "Mei"})
        assert rings and "Mei nudges you" in top_line(table)
        await table.press("x", "x")
        assert "nudges" not in table.text
        table.screen.receive({"type": "cancel", "table": "t", "ask": dealer.asks})
        table.screen.receive(described(changes={0: {"bot": "steady", "stand_in": True, "lent": True}}))
        assert "Any key takes your seat back" in table.text
        await table.press("x")
        assert dealer.said == [{"type": "back", "table": "t"}] * 2


async def test_from_the_lobby_a_latecomer_asks_talks_is_declined_and_plays_the_next_game(venue, tmp_path):
    table, bo = await under_way(venue, "bo")
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("b")
        await bo.expect("seat_requested")
        await see(pilot, f"You have asked for a seat at table {table}.")
        bo.send("chat", table=table, text="next one?")
        await see(pilot, f"(at table {table}) next one?")
        bo.send("decline_seat", table=table, name="ann")
        await until(lambda: any("No seat for you" in notice for notice in notices(pilot.app)))
        await pilot.press("g")
        await see(pilot, "You are in the next game")
        await bo.catch_up()
        await finish(bo)
        bo.send("rematch", table=table)
        assert "ann" in (await bo.expect("start"))["names"]
        await arrive(pilot, TableScreen)


async def test_a_spectator_who_is_given_a_seat_gets_its_table(venue, tmp_path):
    table, bo = await under_way(venue, "bo")
    async with in_lobby(venue, tmp_path) as pilot:
        await pilot.press("w")
        await arrive(pilot, TableScreen)
        await see(pilot, "Ask for a seat")
        await pilot.press("b")
        await see(pilot, "Seat asked for")
        bo.send("give_seat", table=table, name="ann")
        await until(lambda: isinstance(screen := pilot.app.screen, TableScreen) and screen.presence.seat is not None)
        await arrive(pilot, TableScreen)
        client = pilot.app.session.client
        assert (client.table, client.watching, client.playing) == (table, None, True)
