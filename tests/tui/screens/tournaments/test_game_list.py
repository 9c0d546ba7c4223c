import pytest

from nightmarket.tournaments.storage.listing import key_of, list_games, read_game
from nightmarket.tournaments.storage.store import RunState, open_to_read
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.screens.replay.screen import ReplayScreen
from nightmarket.tui.screens.tournaments import stored_texts
from nightmarket.tui.screens.tournaments.game_list import GameList
from nightmarket.tui.screens.tournaments.process import RunLauncher
from nightmarket.tui.screens.tournaments.run_page import RunPage
from tests.net.clients import until
from tests.tournaments.helpers import play, stored, write_file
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
        record = read_game(database, list_games(database, 36, entrant)[-2])
        assert (viewer.timeline.record["moves"], viewer.timeline.names) == (record["moves"], record["names"])


def test_a_runs_english_is_translated_by_its_parts(database, monkeypatch):
    monkeypatch.setattr("nightmarket.tui.i18n.stored_english._", lambda message: f"<{message}>")
    assert (
        stored_texts.reported("exited with status 3 before it said hello")
        == "<<exited with status 3> before it said hello>"
    )
    assert stored_texts.reported("a bot's {own} words\x1b") == "a bot's {own} words"
    with open_to_read(database) as store:
        monkeypatch.setattr(store, "run_state", lambda: RunState(withdrawn={0: store.last_game()}))
        assert [stored_texts.reported(note) for note in store.notes()] == [f"<{store.notes()[0]}>"]
