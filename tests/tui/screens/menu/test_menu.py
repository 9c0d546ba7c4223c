import socket
from datetime import datetime

import pytest
from textual import events

from nightmarket.games.catalogue import installed_games, make_setup
from nightmarket.games.errors import BadInput
from nightmarket.games.records import replay_file, write_record
from nightmarket.net.client.connect import Address
from nightmarket.tui.apps.launch import run_lobby
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.preferences.file import write_settings
from nightmarket.tui.preferences.pace import read_pace
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.lobby.screen import LobbyScreen
from nightmarket.tui.screens.menu.record_files import save_record
from nightmarket.tui.screens.menu.recorded_games import read_history
from nightmarket.tui.screens.menu.screen import MenuScreen
from nightmarket.tui.screens.table.screen import TableScreen
from nightmarket.tui.widgets.labels import pad_or_cut
from tests.net.clients import until
from tests.tui.driving import arrive, click, find, finish, notices, see


@pytest.fixture
def closed_port():
    with socket.socket() as sock:
        sock.bind(("127.0.0.1", 0))
        yield sock.getsockname()[1]


def type_ahead(app, text):
    for character in text:
        app.post_message(events.Key("enter", "\r") if character == "\r" else events.Key(character, character))


async def test_the_title_screen_names_every_game_and_survives_any_size(tmp_path):
    async with local_app(tmp_path, "ann", bind="127.0.0.1").run_test() as pilot:
        for size in [(1, 1), (20, 5), (140, 45), (80, 24)]:
            await pilot.resize_terminal(*size)
        for game in installed_games().values():
            for title in game.title.values():
                await see(pilot, title)
        await pilot.press("question_mark")
        await see(pilot, "Quit, from anywhere")


async def test_enter_enter_plays_however_fast_it_is_typed(tmp_path):
    write_settings(tmp_path, Preferences(welcomed=True))
    async with local_app(tmp_path, "ann", 0).run_test() as pilot:
        await arrive(pilot, MenuScreen)
        type_ahead(pilot.app, "\r\r")
        await arrive(pilot, TableScreen)
        assert pilot.app.session.client.playing


@pytest.mark.parametrize("by", ["keys", "mouse"])
async def test_the_chosen_game_is_played_saved_and_played_again(tmp_path, auto_table, by):
    async with local_app(tmp_path, "ann", 0).run_test() as pilot:
        if by == "keys":
            await pilot.press("p", "down", "left", "left", "down", "down", "space", "enter")
        else:
            for text in ("Play against bots", " 3 ", "[ ] ko", "Deal"):
                await click(pilot, text)
        first = await finish(pilot)
        first.dismiss("again")
        await until(lambda: pilot.app.screen is not first)
        second = await finish(pilot)
        second.dismiss("leave")
        await arrive(pilot, MenuScreen)
    saved = [replay_file(path) for path in (tmp_path / "records").glob("*-merchants.json")]
    assert [(match.setup.players, match.setup.variants) for match in saved] == [(3, ("ko",))] * 2
    assert sorted(match.state.places() for match in saved) == sorted(t.outcome["places"] for t in (first, second))


async def test_the_form_opens_on_what_was_last_chosen(tmp_path, auto_table):
    async with local_app(tmp_path, "ann", 0).run_test() as pilot:
        await pilot.press("p", "right", "2", "up", "up", "left", "enter")
        await finish(pilot)
    async with local_app(tmp_path, "ann", 0).run_test() as pilot:
        await pilot.press("p")
        for chosen in ("[The Time Pawnshop]", "[2]", "[Easy]"):
            await see(pilot, chosen)


def test_the_history_is_every_kept_game_of_the_players_the_latest_first(tmp_path):
    game = {"game": "pawnshop", "names": ["ann", "bo"], "places": [2, 1]}
    files = {
        "won": game | {"seat": 1, "date": "2030-01-01T00:00:00+00:00"},
        "lost": game | {"seat": 0, "date": "2030-01-02T00:00:00+00:00"},
        "no-such-seat": game | {"seat": 2, "date": "2030-01-03T00:00:00+00:00"},
        "somebody-elses": game,
    }
    for name, record in files.items():
        write_record(tmp_path / f"{name}.json", record)
    (tmp_path / "broken.json").write_text("{")
    history = read_history(tmp_path)
    assert [(game.table, game.place) for game in history.games] == [("lost.json", 2), ("won.json", 1)]
    assert (history.played, history.wins) == (2, 1)


@pytest.mark.parametrize(("width", "shown"), [(8, "夜市老闆"), (7, "夜市老…"), (6, "夜市… ")])
def test_a_wide_name_is_cut_at_a_whole_character(width, shown):
    assert pad_or_cut("夜市老闆", width).plain == shown


async def test_a_record_that_cannot_be_saved_is_a_notice(tmp_path, auto_table):
    (tmp_path / "records").write_text("in the way")
    async with local_app(tmp_path, "ann", 0, make_setup("merchants", 3, ["ko"])).run_test(notifications=True) as pilot:
        await finish(pilot)
        await until(lambda: notices(pilot.app))
        assert "was not saved" in notices(pilot.app)[0]


def test_records_of_the_same_second_are_all_kept(tmp_path):
    paths = [save_record(tmp_path, "merchants", {"n": n}, datetime(2030, 1, 2, 3, 4, 5)) for n in range(3)]
    assert paths[0].name == "2030-01-02-030405-merchants.json"
    assert [path.read_text() for path in paths] == [f'{{\n "n": {n}\n}}\n' for n in range(3)]


async def test_a_bad_address_can_be_mended(tmp_path, venue, closed_port):
    async with local_app(tmp_path, "ann", bind="127.0.0.1").run_test() as pilot:
        await arrive(pilot, MenuScreen)
        type_ahead(pilot.app, "j[/]\r")
        await see(pilot, "'[/]' is not an address")
        await pilot.press("ctrl+u")
        type_ahead(pilot.app, f"127.0.0.1:{closed_port}\r")
        await see(pilot, f"Cannot reach 127.0.0.1:{closed_port}")
        await pilot.press("ctrl+u")
        type_ahead(pilot.app, f" 127.0.0.1:{venue.port} \r")
        await arrive(pilot, LobbyScreen)
        await pilot.press("escape")
        await arrive(pilot, MenuScreen)
        assert pilot.app.session.client is None
        assert not find(pilot.app, "was lost")


@pytest.mark.parametrize("key", ["ctrl+c", "ctrl+q"])
async def test_control_keys_quit_even_from_a_text_box(tmp_path, key):
    async with local_app(tmp_path, "ann", bind="127.0.0.1").run_test() as pilot:
        await pilot.press("j", key)
        assert pilot.app.return_code == 0


def test_an_unreachable_host_is_bad_input(tmp_path, closed_port, capfd):
    with pytest.raises(BadInput, match="cannot reach"):
        run_lobby(Address("127.0.0.1", closed_port), None, tmp_path, "127.0.0.1")
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(("text", "pace"), [("", 1), ("0", 0), (" 0.5 ", 0.5)])
def test_the_pace_comes_from_the_environment(monkeypatch, text, pace):
    monkeypatch.setenv("NIGHTMARKET_PACE", text)
    assert read_pace() == pace


@pytest.mark.parametrize("text", ["fast", "-1", "nan", "inf"])
def test_a_bad_pace_is_named(monkeypatch, text):
    monkeypatch.setenv("NIGHTMARKET_PACE", text)
    with pytest.raises(BadInput, match="NIGHTMARKET_PACE"):
        read_pace()
