"""The menu names a damaged file, keeps it, and offers the rest."""

import sqlite3
from contextlib import closing

import pytest

from nightmarket.tui.apps.local import local_app
from nightmarket.tui.screens.menu.saved_games import saved_solo_games
from tests.net.clients import until
from tests.net.host.test_damage import root_page, spoil
from tests.tui.driving import notices


@pytest.fixture
async def solo(venue, tmp_path):
    """With two games in it."""
    await venue.open(path=tmp_path / "solo.db")
    ann = await venue.player("ann", max_tables=2)
    for _ in range(2):
        await ann.create(bots=["random", "random"])
        await ann.expect("start")
    await venue.host.close()
    return tmp_path / "solo.db"


async def test_one_damaged_game_hides_no_other(solo):
    with closing(sqlite3.connect(solo)) as db, db:
        db.execute("UPDATE tables SET saved = x'c1' WHERE id = 2")
    told = []
    assert [game.table for game in saved_solo_games(solo.parent, told.append)] == ["1"]
    assert told == [f"A saved game in {solo} is damaged, and is left out."]


@pytest.mark.parametrize(("table", "games"), [("settings", 2), (None, 0)])
async def test_a_damaged_page_is_a_notice(solo, table, games):
    spoil(solo, root_page(solo, table) if table else 1)
    async with local_app(solo.parent, "ann", bind="127.0.0.1").run_test(notifications=True) as pilot:
        await until(lambda: notices(pilot.app))
        assert str(solo) in notices(pilot.app)[0]
    assert len(saved_solo_games(solo.parent)) == games


async def test_the_history_names_a_damaged_record(tmp_path):
    (tmp_path / "records").mkdir()
    (tmp_path / "records/cut.json").write_text('{"format": 1, "ga')
    async with local_app(tmp_path, "ann", bind="127.0.0.1").run_test(notifications=True) as pilot:
        await pilot.press("g")
        await until(lambda: notices(pilot.app))
        assert "cut.json: not valid JSON" in notices(pilot.app)[0]
