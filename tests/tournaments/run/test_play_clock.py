"""`hours` counts time spent playing, and nothing else."""

from contextlib import closing
from threading import Event
from time import monotonic

import pytest

from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.entrants import local_process
from nightmarket.tournaments.entrants.local_process import EntrantUnavailable
from nightmarket.tournaments.entrants.remote import RemoteEntrant
from nightmarket.tournaments.run import play_clock
from nightmarket.tournaments.run.dispatch import Dispatcher
from nightmarket.tournaments.run.play_clock import PlayClock
from nightmarket.tournaments.run.result_writer import ResultWriter
from nightmarket.tournaments.storage.bot_versions import VersionWatch
from nightmarket.tournaments.storage.store import open_to_read, open_to_run
from nightmarket.tournaments.storage.unplayed import unplayed_rounds
from tests.tournaments.helpers import play, write_bot, write_file
from tests.tournaments.run.test_dispatch import AtOnce


def test_games_at_once_count_once_and_pauses_not_at_all():
    clock = PlayClock(100)
    for seconds, ended_at in ((4, 5), (2, 3), (3, 7), (1, 20), (15, 21)):
        clock.count(seconds, ended_at)
    assert clock.seconds == 120
    clock.count(1, 50)
    assert clock.seconds == 121


def test_a_suspension_within_a_game_does_not_count(monkeypatch):
    monkeypatch.setattr(play_clock, "monotonic", iter([0, 0.5, 3600.5, 3601]).__next__)
    clock = PlayClock()
    for _ in range(3):
        clock.tick()
    clock.count(3601, 3601)
    assert clock.seconds == 1


def test_a_bots_start_up_does_not_count(tmp_path):
    mine = write_bot(tmp_path, "if self.asked == 1: open('asked', 'a').write(f'{time.monotonic()} ')")
    with (tmp_path / "mine.py").open("a") as file:
        file.write("time.sleep(1)\n")
    play(write_file(tmp_path, "deals = 1\nmove_ms = 30000", mine=mine))
    since_first_ask = monotonic() - float((tmp_path / "asked").read_text().split()[0])
    with open_to_read(tmp_path / "cup.db") as store:
        assert 0 < store.run_state().seconds < since_first_ask + 0.5


def test_waiting_for_an_absent_entrant_does_not_count(tmp_path):
    tournament = read_tournament(write_file(tmp_path, "hours = 1\nport = 0", visitor="remote = true"))
    with open_to_run(tmp_path / "cup.db", tournament) as store, closing(AtOnce()) as pool:
        writer = ResultWriter(tournament, store, VersionWatch(store, tournament))
        dispatcher, unplayed = Dispatcher(tournament, writer, pool, pool), next(unplayed_rounds(tournament, store))
        for _ in range(3):
            dispatcher.step(unplayed, 0.01, away=frozenset({0}))
        writer.store_games([])
        assert store.run_state().seconds == 0


def test_a_game_knows_how_long_it_waited_for_a_remote_entrant(monkeypatch):
    monkeypatch.setattr(local_process, "RETURN_SECONDS", 0.25)
    entrant = RemoteEntrant(Event(), 1000)
    with pytest.raises(EntrantUnavailable):
        entrant.open()
    assert entrant.seconds_waited == pytest.approx(0.3)
