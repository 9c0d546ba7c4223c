import re

import pytest

from nightmarket.tournaments.stats.standings import read_standings
from nightmarket.tournaments.storage.listing import key_of, list_games, read_game
from nightmarket.tournaments.storage.store import open_to_read
from nightmarket.tournaments.tools.logs import find_game
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.i18n.messages import translated
from nightmarket.tui.screens.replay.screen import ReplayScreen
from nightmarket.tui.screens.tournaments.game_list import GameList
from nightmarket.tui.screens.tournaments.process import RunLauncher
from nightmarket.tui.screens.tournaments.run_page import RunPage
from nightmarket.tui.screens.tournaments.standings import note_lines
from tests.net.clients import until
from tests.tournaments.helpers import play, stored, write_bot, write_file
from tests.tui.driving import arrive, see


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    file = write_file(tmp_path_factory.mktemp("cup"), "deals = 3", **dict.fromkeys("abcd", 'bot = "random"'))
    play(file)
    return file.with_suffix(".db")


@pytest.mark.parametrize("entrant", [None, 3])
def test_pages_hold_each_game_once_in_either_direction(database, entrant):
    wanted = [game.key for game in stored(database) if entrant in (None, *(seat.entrant for seat in game.seats))]

    def keys(*where):
        return [game.key for game in list_games(database, 5, entrant, *where)]

    assert (keys(), keys(None, True)) == (wanted[:5], wanted[-5:])
    assert (keys(wanted[9]), keys(wanted[9], True)) == (wanted[9:14], wanted[5:10])
    assert list_games(database, 1, None, key_of(database, 30))[0].number == 30 and key_of(database, 37) is None


async def test_the_chosen_entrants_games_open_in_the_viewer(database, tmp_path):
    async with local_app(tmp_path, "ann", 0, bind="127.0.0.1").run_test() as pilot:
        await pilot.app.push_screen(RunPage(database, RunLauncher(tmp_path, "127.0.0.1", 1)))
        await see(pilot, "Finished")
        await pilot.press("enter")
        games = await arrive(pilot, GameList)
        await until(lambda: games.games)
        await pilot.press("pagedown", "pagedown", "up", "enter")
        viewer = await arrive(pilot, ReplayScreen)
        (entrant,) = set.intersection(*({seat.entrant for seat in game.seats} for game in games.games))
        record, _ = read_game(database, list_games(database, 36, entrant)[-2])
        assert (viewer.timeline.record["moves"], viewer.timeline.names) == (record["moves"], record["names"])


async def test_the_list_shows_and_finds_the_id_that_the_commands_take(database, tmp_path):
    keys = [game.key for game in stored(database)]
    async with local_app(tmp_path, "ann", 0, bind="127.0.0.1").run_test() as pilot:
        with open_to_read(database) as store:
            await pilot.app.push_screen(GameList(database, store.tournament()))
            assert find_game(store, "30") == find_game(store, f"{keys[29]}:") == keys[29]
        await see(pilot, f"Game id: {keys[0]}")
        for typed, key in [("30", keys[29]), (str(keys[7]), keys[7])]:
            await pilot.press("n")
            await see(pilot, "by its id")
            await pilot.press(*typed, "enter")
            await see(pilot, f"Game id: {key}")


def test_notes_trouble_and_the_fill_bots_name_are_translated_by_their_parts(tmp_path, monkeypatch):
    play(write_file(tmp_path, "deals = 4", mine=write_bot(tmp_path, "return '{own} words'")))
    monkeypatch.setattr("nightmarket.tui.i18n.messages._", lambda sentence: f"<{sentence}>")
    notes = "\n".join(line for line, _ in note_lines(read_standings(tmp_path / "cup.db"), {}, {}, "", 1000))
    assert re.search(r"<mine was withdrawn after 10 forfeits running, the last in \S+ <The fill bot .* left\.>>", notes)
    assert "<made 3 faults; the last: <illegal move: '{own} words' is not legal now; choose from: " in notes
    [game] = list_games(tmp_path / "cup.db", 1)
    assert sorted(translated(seat.name) for seat in game.seats) == ["<(fill 1)>", "<(fill 2)>", "mine"]
