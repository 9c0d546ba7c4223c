"""The main screens, as text. After a change on purpose, read the difference and run pytest with --snapshot-update."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from rich.cells import cell_len
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from nightmarket.games.catalogue import installed_games
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import money
from nightmarket.tui.screens.replay.screen import ReplayScreen
from nightmarket.tui.screens.settings.dialog import SettingsDialog
from nightmarket.tui.screens.table.screen import TableScreen
from nightmarket.tui.screens.tutorial.screen import TutorialScreen
from tests.net.clients import until
from tests.tui.driving import arrive, in_lobby, see
from tests.tui.screens.replay.test_replay import load
from tests.tui.table_keys import usual_key
from tests.tui.table_rig import Dealer, table_frame

SIZES = [(80, 24), (140, 45)]
PURSES = {"merchants": "cash", "pawnshop": "coins"}


class TextFiles(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT


@pytest.fixture(params=["en", "zh_TW"], autouse=True)
def _language(request, monkeypatch):
    monkeypatch.setenv("LANG", request.param)


@pytest.fixture
def looks_as_before(snapshot):
    """Compares the screen at both sizes, and returns its text at each."""

    async def compare(pilot, name):
        texts = []
        for width, height in SIZES:
            await pilot.resize_terminal(width, height)
            await until(lambda size=(width, height): pilot.app.screen.outer_size == size)
            await pilot.pause()
            rows = [strip.text for strip in pilot.app.screen._compositor.render_strips()]
            assert [cell_len(row) for row in rows] == [width] * height
            texts.append("".join(row.rstrip() + "\n" for row in rows))
        assert "\n".join(texts) == snapshot(name=name, extension_class=TextFiles)
        return texts

    return compare


@asynccontextmanager
async def at_menu(data):
    async with local_app(data, "ann", 0).run_test() as pilot:
        yield pilot


async def test_menu(tmp_path, looks_as_before):
    async with at_menu(tmp_path) as pilot:
        for text in await looks_as_before(pilot, "first"):
            assert all(title in text for game in installed_games().values() for title in game.title.values())
        assert not pilot.app.preferences.welcomed
        await pilot.press("f2", "down", "right")
        await arrive(pilot, SettingsDialog)
        assert all(f"[{_('Light')}]" in text for text in await looks_as_before(pilot, "settings"))
        assert not pilot.app.current_theme.dark


async def test_lobby(tmp_path, venue, looks_as_before):
    async with in_lobby(venue, tmp_path, shows=None, is_new=True) as pilot:
        other = await venue.player("小明")
        await other.create()
        other.send("chat", text="有人要玩嗎？[/]")
        await see(pilot, "有人要玩嗎？[/]")
        await see(pilot, "#1")
        await looks_as_before(pilot, "busy")
        assert [(table.creator, table.free_seats) for table in pilot.app.session.client.lobby.tables] == [("小明", 2)]


@pytest.mark.parametrize(("game", "players"), [("merchants", 3), ("merchants", 6), ("pawnshop", 2), ("pawnshop", 5)])
async def test_table(tmp_path, looks_as_before, game, players):
    dealer = Dealer(players, game=game, seed=2)
    async with at_menu(tmp_path) as pilot:
        table = TableScreen(dealer.start, dealer.send, 0)
        table.receive(table_frame(players))
        dealer.begin(lambda frame: asyncio.get_running_loop().call_soon(table.receive, frame))
        await pilot.app.push_screen(table)
        await pilot.pause()
        while len(dealer.sent) < 12:
            table.press(usual_key(table))
            await pilot.pause(0)
        await until(lambda: table.pacer.is_asking)
        view = dealer.match.state.view(0)
        assert table.board.view == view
        for text in await looks_as_before(pilot, "asking"):
            assert all(money(seat[PURSES[game]]) in text for seat in view["seats"] if not seat.get("out"))


@pytest.mark.parametrize("game", installed_games())
async def test_tutorial(tmp_path, looks_as_before, game):
    async with at_menu(tmp_path) as pilot:
        await pilot.app.action_learn(game)
        tutorial = await arrive(pilot, TutorialScreen)
        while tutorial.step is None or not tutorial.step.press:
            tutorial.press("enter")
            await pilot.pause(0)
        assert tutorial.runner.practice_host.match.moves == []
        assert all(_(tutorial.step.title) in text for text in await looks_as_before(pilot, "task"))


@pytest.mark.parametrize("name", ["merchants-long", "pawnshop-5-seats-advanced"])
async def test_replay(tmp_path, looks_as_before, monkeypatch, name):
    async def given_chances(record):
        seats = range(record["players"])
        turns = [
            (moves, [1 + (seat * 40 + moves) % 90 for seat in seats]) for moves in range(0, len(record["moves"]), 9)
        ]
        return [(moves, tuple(part / sum(parts) for part in parts)) for moves, parts in turns]

    monkeypatch.setattr("nightmarket.tui.screens.replay.chart.chances_by_turn", given_chances)
    async with at_menu(tmp_path) as pilot:
        pilot.app.open_replay(load(name))
        viewer = await arrive(pilot, ReplayScreen)
        for key in ["down"] * 7:
            viewer.press(key)
        assert viewer.replay_board.viewpoint.all_up
        assert 0 < viewer.replay_board.step < viewer.timeline.last
        viewer.press("c")
        await until(lambda: "100%" in "".join(viewer.view.canvas.lines()))
        viewer.press("c")
        await looks_as_before(pilot, "open")
