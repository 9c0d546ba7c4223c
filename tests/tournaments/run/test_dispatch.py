from concurrent.futures import Future
from contextlib import closing
from itertools import groupby

from msgspec.structs import replace

from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.run import dispatch
from nightmarket.tournaments.run.dispatch import Dispatcher
from nightmarket.tournaments.run.referee import Referee
from nightmarket.tournaments.run.result_writer import ResultWriter
from nightmarket.tournaments.storage.bot_versions import VersionWatch
from nightmarket.tournaments.storage.store import open_to_run
from nightmarket.tournaments.storage.unplayed import unplayed_rounds
from tests.tournaments.helpers import outcomes, write_bot, write_file


class AtOnce(Referee):
    size = 1

    def submit(self, job):
        future = Future()
        future.set_result(self.play(job))
        return future


def test_by_the_clock_an_entrant_that_is_away_falls_behind_by_one_deal_at_most(tmp_path):
    rivals = dict.fromkeys("abc", 'bot = "random"')
    tournament = read_tournament(write_file(tmp_path, "hours = 1\nport = 0", **rivals, visitor="remote = true"))
    with open_to_run(tmp_path / "cup.db", tournament) as store, closing(AtOnce()) as pool:
        writer = ResultWriter(tournament, store, VersionWatch(store, tournament))
        dispatcher, unplayed = Dispatcher(tournament, writer, pool, pool), next(unplayed_rounds(tournament, store))
        for _ in range(30):
            dispatcher.step(unplayed, 0, away=frozenset({3}))
        assert {game.key.deal for game in store.games()} == {0, 1}


class Noting(AtOnce):
    """Plays every seat with a built-in bot, and notes the tables in the order that they come."""

    def __init__(self):
        super().__init__()
        self.tables = []

    def submit(self, job):
        self.tables += [frozenset(game.seats) for game in job.fixtures]
        entrants = tuple(replace(entrant, bot="random") for entrant in job.tournament.entrants)
        return super().submit(job._replace(tournament=replace(job.tournament, entrants=entrants)))


def test_games_are_grouped_by_table_only_when_bots_must_be_restarted_and_are_stored_in_order(tmp_path, monkeypatch):
    entrants = dict.fromkeys("abcdef", write_bot(tmp_path, "pass"))
    tournament = read_tournament(write_file(tmp_path, 'format = "swiss"\nrounds = 1\ndeals = 6', **entrants))
    changes = {}
    for kept in (6, 5):
        monkeypatch.setattr(dispatch, "KEPT_PROCESSES", kept)
        with open_to_run(tmp_path / f"{kept}.db", tournament) as store, closing(Noting()) as pool:
            writer = ResultWriter(tournament, store, VersionWatch(store, tournament))
            dispatcher, unplayed = Dispatcher(tournament, writer, pool, None), next(unplayed_rounds(tournament, store))
            while dispatcher.step(unplayed, 0):
                pass
        changes[kept] = len(list(groupby(pool.tables)))
    assert changes[6] == 12 and changes[5] <= 6
    assert outcomes(tmp_path / "5.db") == outcomes(tmp_path / "6.db")
