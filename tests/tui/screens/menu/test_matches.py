"""Saved solo games, and hosting and joining from the menu."""

import asyncio
from contextlib import asynccontextmanager, closing

import psutil
import pytest
from textual.screen import Screen

from nightmarket.games.catalogue import make_setup
from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import Address
from nightmarket.net.discovery import Announcement, FoundMatch
from nightmarket.net.host.storage.store import HostStore
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.screens.lobby.screen import LobbyScreen
from nightmarket.tui.screens.lobby.waiting_room import WaitingRoom
from nightmarket.tui.screens.menu.lan import LocalPlayer
from nightmarket.tui.screens.menu.saved_games import match_database, saved_solo_games
from nightmarket.tui.screens.menu.screen import MenuScreen
from nightmarket.tui.screens.table.screen import TableScreen
from tests.net.clients import Client, until
from tests.tui.driving import arrive, click, find, finish, notices, see


@asynccontextmanager
async def opened(data, game=None):
    app = local_app(data, "ann", 0, game and make_setup(game), "127.0.0.1")
    async with app.run_test(notifications=True) as pilot:
        await arrive(pilot, Screen if game else MenuScreen)
        if game:
            await until(lambda: app.session.client and app.session.client.playing)
            await pilot.pause()
        yield pilot


@pytest.fixture
def lan(monkeypatch):
    """Put on it each list of matches that discovery is to find, or an error."""
    queue = asyncio.Queue()

    async def find_matches(bind):
        while not isinstance(found := await queue.get(), OSError):
            yield found
        raise found

    monkeypatch.setattr("nightmarket.net.discovery.find_matches", find_matches)
    return queue


def match_at(port, title="attic"):
    return FoundMatch(Announcement(title, title, "merchants", 2, 1, 1), Address("127.0.0.1", port))


async def test_a_new_game_keeps_the_saved_one_and_either_resumes(tmp_path):
    for game in ("pawnshop", "merchants"):
        async with opened(tmp_path, game):
            pass
    async with opened(tmp_path) as pilot:
        await click(pilot, "Resume your game: Darkminded Merchants and 1 more")
        await see(pilot, "The latest is first")
        await pilot.press("down", "enter")
        table = await arrive(pilot, TableScreen)
        assert pilot.app.session.client.table == "1"
        table.dismiss("leave")
        await until(lambda: find(pilot.app, "Resume your game: Darkminded Merchants  "))


async def test_a_second_interface_saves_its_game_too(tmp_path):
    with closing(HostStore(tmp_path / "solo.db")):
        async with opened(tmp_path, "pawnshop"):
            pass
    assert [game.database.name for game in saved_solo_games(tmp_path)] == ["solo-2.db"]


async def test_an_unusable_data_folder_still_plays(tmp_path):
    (tmp_path / "file").touch()
    async with opened(tmp_path / "file", "merchants") as pilot:
        await until(lambda: notices(pilot.app))
        assert "will not be saved" in notices(pilot.app)[0]


async def test_a_finished_solo_game_is_in_the_history_and_not_offered_again(tmp_path, auto_table):
    async with local_app(tmp_path, "ann", 0, make_setup("pawnshop", 2)).run_test() as pilot:
        await finish(pilot)
    async with opened(tmp_path) as pilot:
        assert not find(pilot.app, "Resume")
        await pilot.press("g")
        await see(pilot, "1 game")


async def test_the_list_is_live_and_enter_takes_a_seat_at_the_match_pointed_at(tmp_path, venue, lan):
    table = await (await venue.player("bo")).create()
    async with opened(tmp_path) as pilot:
        await pilot.press("j")
        await see(pilot, "5353")
        lan.put_nowait([match_at(venue.port, "[/]attic")])
        await see(pilot, "2 free seats")
        lan.put_nowait([match_at(venue.port + 1, "cellar"), match_at(venue.port, "[/]attic")])
        await see(pilot, "cellar")
        assert find(pilot.app, "▸ [/]attic")
        await pilot.press("enter")
        await arrive(pilot, WaitingRoom)
        assert pilot.app.session.client.table == table


async def test_failed_discovery_is_a_note(tmp_path, lan):
    lan.put_nowait(OSError("no multicast"))
    async with opened(tmp_path) as pilot:
        await pilot.press("j")
        await see(pilot, "cannot look for matches (no multicast)")


async def test_a_match_that_moves_to_another_port_is_followed_and_its_old_port_left_alone(tmp_path, venue, lan):
    await venue.open(path=tmp_path / "host.db")
    old_port = venue.port
    link = await LocalPlayer(tmp_path, "ann", "127.0.0.1").reach_match(match_at(old_port))
    listening = asyncio.create_task(link.listen(lambda message: None))
    await venue.host.close()
    newcomer = (await venue.open()).host
    await newcomer.listen("127.0.0.1", old_port)
    lan.put_nowait(OSError("the network is down"))
    await until(lan.empty)
    await venue.open(path=tmp_path / "host.db")
    lan.put_nowait([match_at(venue.port)])
    await until(lambda: venue.host.players.present)
    assert [player.name for player in venue.host.players.present.values()] == ["ann"]
    assert not newcomer.players.present
    link.close()
    listening.cancel()


async def test_a_chosen_name_that_is_taken_is_refused_and_a_usual_name_is_numbered(tmp_path, venue):
    await venue.player("ann")
    address = Address("127.0.0.1", venue.port)
    with pytest.raises(BadInput, match="is taken"):
        await LocalPlayer(tmp_path, "Ann", chosen=True).reach(address, print)
    with closing(await LocalPlayer(tmp_path, "ann").reach(address, print)) as link:
        assert link.name == "ann 2"


async def test_a_second_interface_cannot_host_from_the_same_folder(tmp_path):
    with closing(HostStore(match_database(tmp_path))):
        async with opened(tmp_path) as pilot:
            await pilot.press("h")
            await see(pilot, "already hosting a match")


async def test_a_dead_child_is_started_again_and_going_back_warns_then_ends_it(tmp_path):
    def children():
        return [child for child in psutil.Process().children() if f"--data={tmp_path}/match" in child.cmdline()]

    async with opened(tmp_path) as pilot:
        await pilot.press("h")
        await see(pilot, "Open the table")
        await see(pilot, "nightmarket join 127.0.0.1")
        await pilot.press("escape")
        await arrive(pilot, LobbyScreen)
        link, (first,) = pilot.app.session.client, children()
        welcome = link.welcome
        first.kill()
        await until(lambda: link.welcome is not welcome)
        port = Address.parse(link.welcome["join"].split()[-1]).port
        with closing(await (await Client.open(port)).hello("bo", "human")):
            await until(lambda: link.others_count)
            await pilot.press("escape")
            await see(pilot, "everyone gets their seat back")
            await pilot.press("enter")
            await arrive(pilot, LobbyScreen)
            (second,) = children()
            await pilot.press("escape", "y")
            await arrive(pilot, MenuScreen)
            await until(lambda: not second.is_running())
