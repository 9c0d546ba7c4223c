from concurrent.futures import Future
from contextlib import closing

from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.run.dispatch import Dispatcher
from nightmarket.tournaments.run.referee import Referee
from nightmarket.tournaments.run.result_writer import ResultWriter
from nightmarket.tournaments.storage.bot_versions import VersionWatch
from nightmarket.tournaments.storage.store import open_to_run
from nightmarket.tournaments.storage.unplayed import unplayed_rounds
from tests.tournaments.helpers import write_file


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
