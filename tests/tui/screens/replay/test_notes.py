import pytest

from nightmarket.games.records import replay
from nightmarket.tournaments.storage.notes import Note
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.apps.replays import move_app
from nightmarket.tui.screens.replay.screen import ReplayScreen
from nightmarket.tui.screens.replay.timeline import ReplayTimeline
from nightmarket.tui.screens.tournaments.game_list import GameList
from nightmarket.tui.screens.tournaments.process import RunLauncher
from nightmarket.tui.screens.tournaments.run_page import RunPage
from tests.net.clients import until
from tests.tournaments.helpers import play, write_bot, write_file
from tests.tui.driving import arrive, see
from tests.tui.screens.replay.test_replay import GAMES, load, shown


@pytest.mark.parametrize("name", GAMES)
def test_every_move_has_a_step_with_the_position_that_it_was_decided_from(name):
    record = load(name)
    timeline, match = ReplayTimeline(record, 0, numbers_moves=True), replay(record | {"moves": []})
    for number, (seat, move) in enumerate(timeline.moves, 1):
        step = timeline.step_before(number)
        assert timeline.move_ahead(step) == number and timeline.state(step).view(seat) == match.state.view(seat)
        match.play(seat, move)


async def test_a_note_shows_at_its_move_from_its_own_seat_and_can_be_read_whole(tmp_path):
    notes = [
        Note(9, text="[b]mine[/] " + "and more " * 40 + "the end", seat=0, output="printed"),
        Note(20, text="a rival's\n\nsecond line", seat=1),
        Note(30, text="too slow", fault="late", seat=0),
    ]
    async with move_app(load(GAMES[0]), notes, 9, 0, tmp_path, 0).run_test(size=(80, 24)) as pilot:
        viewer = await arrive(pilot, ReplayScreen)
        await see(pilot, "[b]mine[/] and more")
        assert "Move 9, " in shown(viewer) and "the end" not in shown(viewer)
        await pilot.press("m")
        await see(pilot, "printed")
        await see(pilot, "end")
        await pilot.press("escape", "]")
        await see(pilot, "It ran out of time. too slow")
        await pilot.press("2")
        assert "too slow" not in shown(viewer)
        await pilot.press("a", "[")
        await see(pilot, "a rival's | second line")


async def test_a_game_from_the_tournaments_screen_has_its_notes(tmp_path):
    line = write_bot(tmp_path, "self.note(f'thought {self.asked}')")
    play(write_file(tmp_path, "deals = 1\nmove_ms = 30000", mine=line, house='bot = "steady"'))
    async with local_app(tmp_path, "ann", 0, bind="127.0.0.1").run_test() as pilot:
        await pilot.app.push_screen(RunPage(tmp_path / "cup.db", RunLauncher(tmp_path, "127.0.0.1", 1)))
        await see(pilot, "Finished")
        await pilot.press("enter")
        games = await arrive(pilot, GameList)
        await until(lambda: games.games)
        await pilot.press("enter")
        await arrive(pilot, ReplayScreen)
        await pilot.press("end", "]")
        await see(pilot, "mine: thought 1 ")
