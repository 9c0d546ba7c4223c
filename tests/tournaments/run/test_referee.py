import pickle
import weakref
from contextlib import closing
from types import SimpleNamespace

import pytest

from nightmarket.tournaments.config.definition import LEAGUE, Entrant, Tournament
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.formats.schedule import Meeting, fixtures
from nightmarket.tournaments.run import referee
from nightmarket.tournaments.run.referee import Job, Referee
from tests.tournaments.helpers import is_running, write_bot, write_file


def play_tables(folder, tables):
    """The games, how many bots were running after each, and how many were ever started."""
    folder.mkdir()
    mine = write_bot(folder, "open(f'{os.getpid()}.pid', 'w').close()\nreturn self.rng.choice(legal)")
    tournament = read_tournament(write_file(folder, "move_ms = 30000", **dict.fromkeys("abcdef", mine)))
    games, running = [], []
    with closing(Referee()) as playing:
        for number, table in enumerate(tables):
            [game] = playing.play(Job(tournament, (next(fixtures(tournament, Meeting(0, 0, number, table), "")),)))
            games.append((game.record, [seat.trouble for seat in game.seats]))
            running.append(sum(is_running(file.stem) for file in folder.glob("*.pid")))
    return games, running, len(list(folder.glob("*.pid")))


def test_only_so_many_processes_are_kept_and_the_games_are_the_same(tmp_path, monkeypatch):
    tables = [(0, 1, 2), (3, 4, 5), (0, 1, 2)]
    games, running, started = play_tables(tmp_path / "small", tables)
    assert (running, started) == ([3, 6, 6], 6)
    monkeypatch.setattr(referee, "KEPT_PROCESSES", 4)
    assert play_tables(tmp_path / "large", tables) == (games, [3, 4, 4], 8)


def league_of(versions, format=LEAGUE):
    entrants = tuple(Entrant(f"ann v{n}", f"bots/{n:016}") for n in range(versions))
    return Tournament(name="l", game="merchants", players=3, entrants=entrants, format=format)


def job_of(tournament, *tables):
    return Job(tournament, tuple(next(fixtures(tournament, Meeting(0, 0, 0, table), "")) for table in tables))


@pytest.fixture
def counted(monkeypatch):
    """Games only take their processes, which are fakes. It gives those remembered, and the names of those ended."""
    seen = SimpleNamespace(remembered=weakref.WeakSet(), ended=[])

    class FakeProcess:
        def __init__(self, tournament, entrant, stop):
            self.name = entrant.name
            seen.remembered.add(self)

        def say_done(self):
            pass

        def close(self):
            seen.ended.append(self.name)

    def take_processes(self, tournament, fixture, match):
        self._make_room(tournament, list(self._local_processes(tournament, fixture).values()))

    monkeypatch.setattr(referee, "LocalProcess", FakeProcess)
    monkeypatch.setattr(Referee, "_play_game", take_processes)
    return seen


def test_a_long_league_keeps_its_busy_bot_running_and_forgets_old_ones(counted):
    league, playing = league_of(2000), Referee()
    for first in range(1, 1995, 5):
        playing.play(job_of(league, (0, first, first + 1)))
        playing.play(job_of(league, (first + 2, first + 3, first + 4)))
    assert len(counted.remembered) == referee.REMEMBERED_PROCESSES
    assert len(counted.ended) == 1996 - referee.KEPT_PROCESSES and "ann v0" not in counted.ended


def test_a_bot_that_the_job_needs_again_is_spared(counted):
    tables = [(n, n + 1, n + 2) for n in range(0, 90, 3)]
    Referee().play(job_of(league_of(90, "round-robin"), *tables, *tables[:4]))
    assert len(counted.ended) == 90 - referee.KEPT_PROCESSES


def test_a_leagues_job_is_sent_with_its_seated_versions_alone():
    job = job_of(league_of(2000), (3, 1999))
    sent = pickle.dumps(job.for_sending())
    assert len(sent) < len(pickle.dumps(job)) / 10
    seats = job.fixtures[0].seats
    assert list(map(pickle.loads(sent).tournament.entrant, seats)) == list(map(job.tournament.entrant, seats))
