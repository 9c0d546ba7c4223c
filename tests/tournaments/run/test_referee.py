from contextlib import closing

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
