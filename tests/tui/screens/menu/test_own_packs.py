"""The data folder's packs, in each form and at a host."""

import asyncio
import tomllib

from nightmarket.games.packs.folder import PackFolder
from nightmarket.net.host import pack_watcher
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.screens.table.screen import TableScreen
from nightmarket.tui.screens.tournaments.form import NewTournament
from tests.games.packs.test_folder import put
from tests.net.clients import until
from tests.tui.driving import arrive, find, in_lobby, see


async def test_a_solo_game_is_dealt_from_the_folder_and_outlives_its_pack(tmp_path):
    path = put(tmp_path, "club.toml", game="merchants")
    put(tmp_path, "bad.toml", "bad", count="-1")
    async with local_app(tmp_path, "ann", 0).run_test() as pilot:
        await pilot.press("p")
        await see(pilot, "1 of 2")
        await see(pilot, "bad.toml: items, id 'lamp': count")
        await pilot.press("c")
        await see(pilot, "put a pack in this folder")
        await pilot.press("enter", "down", "down", "right", "enter")
        assert (await arrive(pilot, TableScreen)).board.setup.pack_name() == "club"
        client = pilot.app.session.client
        client.watch_lobby(False)  # as for the form of the next game
        await until(lambda: client.packs)
        assert client.packs["merchants"] == ["house", "club"]
    path.write_text("broken")
    async with local_app(tmp_path, "ann", 0).run_test() as pilot:
        await pilot.press("r")
        assert (await arrive(pilot, TableScreen)).board.setup.pack_name() == "club"


async def test_the_tournament_form_writes_the_chosen_pack(tmp_path):
    path, written = put(tmp_path, "club.toml", game="merchants"), []
    folder = PackFolder(tmp_path)
    await folder.refresh()
    async with local_app(tmp_path, "ann", 0).run_test() as pilot:
        await pilot.press("t")
        await pilot.app.push_screen(NewTournament(tmp_path / "runs", folder), written.append)
        await see(pilot, "Your packs go in")
        await pilot.press("down", "down", "down", "right", "enter")
    assert tomllib.loads(written[0].read_text())["pack"] == str(path)


async def test_a_running_host_offers_a_new_pack_and_only_logs_a_broken_one(venue, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(pack_watcher, "POLL_SECONDS", 0.05)
    data = tmp_path / "at-host"
    put(data, "bad.toml", "bad", count="-1")
    watching = asyncio.create_task(pack_watcher.PackWatcher(PackFolder(data), venue.host.table_manager).watch())
    try:
        async with in_lobby(venue, tmp_path) as pilot:
            await see(pilot, "Play now")
            await pilot.press("n")
            await see(pilot, "Open the table")
            put(data, "club.toml", game="merchants")
            await see(pilot, "1 of 2")
            assert not find(pilot.app, "bad.toml")
            assert not find(pilot.app, "Your own cards")
    finally:
        watching.cancel()
    assert caplog.text.count("bad.toml is not offered") == 1
    assert venue.host.table_manager.pack_library.setup("merchants", None, (), None).has_house_pack()
