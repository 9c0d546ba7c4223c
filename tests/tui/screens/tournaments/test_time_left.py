"""The time left of a run with `hours`."""

import pytest

from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.storage.store import RunState
from nightmarket.tui.screens.tournaments.database_watcher import seconds_left_by_clock

FILE = """name = "cup"
game = "pawnshop"
players = 2
hours = 1
entrant = [{ name = "a", bot = "random" }, { name = "b", bot = "random" }, { name = "c", bot = "random" }]
"""


@pytest.mark.parametrize(
    ("games", "seconds", "left"),
    [
        (0, 0, 3600),
        (600, 600, 3000),  # the clock decides
        (1, 1000, 5000),  # the first round, of six games, outlasts the hour
        (4, 4000, 2000),  # the hour is up, and the round is finished
    ],
)
def test_the_time_left_is_that_of_the_clock_and_of_the_last_round(tmp_path, games, seconds, left):
    (tmp_path / "cup.toml").write_text(FILE)
    tournament = read_tournament(tmp_path / "cup.toml")
    assert seconds_left_by_clock(tournament, games, RunState(seconds=seconds)) == left
