"""A player's usual name, the way back to a seat, and a match's ports."""

import socket
from contextlib import closing

import pytest

from nightmarket.games.catalogue import make_setup
from nightmarket.net.client.connect import Address
from nightmarket.net.discovery import Announcement, FoundMatch
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.i18n.language import _, speak
from nightmarket.tui.preferences.default_names import NICKNAMES
from nightmarket.tui.preferences.player_file import PlayerFile, Ports, read_player_file, remember
from nightmarket.tui.screens.menu.lan import LocalPlayer
from tests.net.clients import until
from tests.tui.driving import IdleTable, arrive, find, notices, see


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


async def test_a_default_name_is_friendly_lasts_and_follows_the_language(tmp_path, venue, monkeypatch):
    monkeypatch.setenv("LOGNAME", "root")
    player, address = LocalPlayer(tmp_path, ""), Address("127.0.0.1", venue.port)
    with closing(await player.reach(address, print)) as client:
        name = client.name
    assert name in NICKNAMES
    speak("zh-TW")
    try:
        assert player.shown_name() == _(name) != name
        with closing(await player.reach(address, print)) as client:
            assert client.name == name  # the same player
    finally:
        speak("en")


async def test_a_seat_that_was_held_under_the_login_name_is_still_the_players(tmp_path, venue, monkeypatch):
    monkeypatch.setenv("LOGNAME", "ann")
    address = Address("127.0.0.1", venue.port)
    with closing(await LocalPlayer(tmp_path, "ann").reach(address, print)) as client:
        token = client.welcome["token"]
    with closing(await LocalPlayer(tmp_path, "").reach(address, print)) as client:
        assert client.welcome["token"] == token


async def test_a_solo_game_is_played_under_the_latest_name(tmp_path, idle_table):
    for name in ("ann", "bo"):
        remember(tmp_path, name=name)
        async with local_app(tmp_path, "", 0, make_setup("pawnshop")).run_test() as pilot:
            assert name in (await arrive(pilot, IdleTable)).opening["names"]


@pytest.mark.parametrize("keys", [["enter"], ["j", "tab"]])
async def test_quitting_says_how_to_return_and_the_menu_leads_back_to_the_seat(tmp_path, venue, idle_table, keys):
    table = await (await venue.player("bo")).create(bots=["random"])
    client = await LocalPlayer(tmp_path, "Mei Lin", chosen=True).reach(Address("127.0.0.1", venue.port), print)
    app = local_app(tmp_path, "Mei Lin", 0, client, "127.0.0.1", True)
    async with app.run_test() as pilot:
        client.join(table)
        seat = (await arrive(pilot, IdleTable)).opening["seat"]
        await pilot.press("ctrl+c")
    assert "kept until the game ends. After 60 seconds" in app.return_value
    assert f"nightmarket join 127.0.0.1:{venue.port} --name 'Mei Lin'" in app.return_value
    async with local_app(tmp_path, "", 0, bind="127.0.0.1").run_test() as pilot:
        await see(pilot, f"Rejoin 127.0.0.1:{venue.port}")
        await pilot.press(*keys)
        opening = (await arrive(pilot, IdleTable)).opening
        assert (opening["table"], opening["seat"]) == (table, seat)


async def test_a_match_from_the_list_is_rejoined_where_it_is_now(tmp_path, venue, monkeypatch):
    match = FoundMatch(Announcement("id", "attic"), Address("127.0.0.1", venue.port))

    async def find_matches(bind):
        yield [FoundMatch(match.notice, Address("127.0.0.1", moved))]

    monkeypatch.setattr("nightmarket.net.discovery.find_matches", find_matches)
    moved, player = await venue.host.listen("127.0.0.1", 0), LocalPlayer(tmp_path, "")
    with closing(await player.reach_match(match)) as client:
        token = client.welcome["token"]
    with closing(await player.reach_again(read_player_file(tmp_path).last_host, print)) as client:
        assert (client.welcome["token"], client.address) == (token, f"127.0.0.1:{moved}")


@pytest.mark.parametrize("text", ["", "{", '{"version": 1, "ports": {"ssh": 0}}'])
def test_a_damaged_player_file_counts_as_empty(tmp_path, text):
    (tmp_path / "player.json").write_text(text)
    assert read_player_file(tmp_path) == PlayerFile(1)


def test_a_later_releases_player_file_is_left_alone(tmp_path):
    (tmp_path / "player.json").write_text(text := '{"version": 2, "name": ["ann"]}')
    remember(tmp_path, name="bo")
    assert (tmp_path / "player.json").read_text() == text


async def test_a_host_sees_the_fingerprint_and_chooses_a_port_that_is_free(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other_program:
        taken, free = other_program.getsockname()[1], free_port()
        remember(tmp_path, ports=Ports(ssh=taken))
        async with local_app(tmp_path, "ann", 0, bind="127.0.0.1").run_test(notifications=True) as pilot:
            await pilot.press("h")
            await see(pilot, "Open the table")
            await until(lambda: any(f"Port {taken} is taken" in notice for notice in notices(pilot.app)))
            pilot.app.clear_notifications()
            client = pilot.app.session.client
            await see(pilot, fingerprint := client.welcome["fingerprint"])
            await pilot.press("f3")
            await see(pilot, "SSH port")
            await pilot.press("enter")
            await see(pilot, f"Port {taken} is taken by another program")
            await pilot.press("ctrl+u", *str(free), "enter")
            await see(pilot, f"ssh -p {free} play@127.0.0.1")
            await until(lambda: str(free) in client.welcome["ssh"])
            assert find(pilot.app, fingerprint)
            await pilot.press("enter")
            await see(pilot, "Open the table")
            await see(pilot, f"ssh -p {free}")
    assert read_player_file(tmp_path).ports == Ports(ssh=free)
