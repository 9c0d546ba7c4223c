import random
import shutil
import sqlite3
from contextlib import closing
from itertools import combinations
from pathlib import Path

import msgspec
import pytest

from benchmarks.league_model import RECORD, model_league
from nightmarket.games.base import Rate
from nightmarket.games.files.database import write_database
from nightmarket.tournaments.config.definition import FILL
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.report.totals import ReportTotals
from nightmarket.tournaments.storage.results import GameResult, SeatResult
from nightmarket.tournaments.storage.schema import TOURNAMENT_DATABASE
from nightmarket.tournaments.storage.store import TournamentStore, open_to_read

SAMPLES = Path(__file__).parents[2] / "samples"


def random_game(rng, number):
    """With shared places, faults, two kinds of figures, and the fill bot in several seats."""
    points = [rng.randrange(3) for _ in range(4)]
    seats = []
    for entrant, own in zip(rng.sample([0, 1, 2, 3, FILL, FILL], 4), points, strict=True):
        place, win = 1 + sum(other > own for other in points), (own == max(points)) / points.count(max(points))
        late, illegal, forfeit = rng.random() < 0.05, rng.random() < 0.05, entrant == 2 and rng.random() < 0.02
        figures = {"turns": rng.randrange(9)} | ({"bluffs": rng.randrange(3)} if rng.random() < 0.5 else {})
        times = rng.randrange(30), rng.randrange(64) / 8, rng.randrange(64) / 64
        faults = int(late), int(illegal), forfeit, "oops" if late or illegal or forfeit else None, None
        seats.append(SeatResult(entrant, place, win, *times, *faults, msgspec.msgpack.encode(figures)))
    return GameResult(GameKey(0, number, 0, 0), tuple(seats), RECORD)


@pytest.fixture
def database(tmp_path):
    rng = random.Random(1)
    with model_league(path=tmp_path / "league.db") as league:
        league.enter_field(4)
        while (start := league.store.count()) < 400:
            league.store.add([random_game(rng, start + number) for number in range(rng.randrange(40))])
    return tmp_path / "league.db"


def assert_agrees_with_the_games(store):
    totals, counted, games = store.running_totals(), store.totals(), list(store.seats_by_game())
    report = ReportTotals(store, store.tournament().players)
    troubles = store.first_troubles(counted)
    assert totals.keys() == counted.keys() and totals
    for version, own in totals.items():
        summed = own.games, own.wins, own.mean_place, own.forfeits, own.late, own.illegal
        assert summed == pytest.approx(counted[version])
        played = [(key, seat) for key, seats in games for seat in seats if seat.entrant == version]
        assert own.wins_squared == pytest.approx(sum(seat.win**2 for _, seat in played))
        assert own.last_game == played[-1][0]
        assert own.last_trouble == max((key for key, seat in played if seat.trouble), default=None)
        assert own.first_trouble == (troubles[version].game if version in troubles else None)
        play = report.play[version]
        assert (own.decisions, own.seconds, own.slowest) == pytest.approx((play.decisions, play.seconds, play.slowest))
        assert {tuple(each.sums): (each.games, each.sums) for each in own.figures} == {
            names: (play.finished[names], dict(sums)) for names, sums in play.figures.items()
        }
    met = {pair for _, seats in games for pair in combinations(sorted({s.entrant for s in seats}, reverse=True), 2)}
    assert sorted(pair[:2] for pair in store.pair_totals()) == sorted(met)
    for pair in store.pair_totals():
        expected = report.head_to_head[pair.one, pair.other]
        assert (pair.above, pair.level, pair.below) == (expected.above, expected.level, expected.below)
        wins = [(a.win, b.win) for _, seats in games for a in seats for b in seats if (a[0], b[0]) == pair[:2]]
        assert (pair.wins, pair.losses) == pytest.approx(tuple(map(sum, zip(*wins, strict=True))))


def test_the_totals_are_what_the_games_add_up_to(database):
    with open_to_read(database) as store:
        assert_agrees_with_the_games(store)
        assert list(store.running_totals([3, 9])) == [3]
        assert [pair[:2] for pair in store.pair_totals([FILL, 1, 3])] == [(1, FILL), (3, FILL), (3, 1)]


def test_a_rate_goes_by_the_games_that_counted_it(database):
    with open_to_read(database) as store:
        own, play = store.running_totals()[2], ReportTotals(store, 4).play[2]
    for name, over, lacks in (("bluffs", ("turns",), True), ("bluffs", (), True), ("turns", (), False)):
        rate = Rate("A rate", "What it means", name, over)
        assert (own.rate(rate), own.lacks(rate)) == (play.rate(rate), lacks)


def test_games_that_are_refused_leave_the_totals_alone(database):
    with write_database(database, TOURNAMENT_DATABASE) as connection:
        store = TournamentStore(connection, database)
        before = store.running_totals(), store.pair_totals()
        with pytest.raises(sqlite3.IntegrityError):
            store.add([random_game(random.Random(1), 9000), next(store.games())])
        assert (store.running_totals(), store.pair_totals()) == before


def test_damaged_totals_are_counted_afresh(database):
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE totals SET content = x'c1'")
    with open_to_read(database) as store:
        assert_agrees_with_the_games(store)
    with write_database(database, TOURNAMENT_DATABASE) as connection:
        TournamentStore(connection, database).add([random_game(random.Random(1), 9000)])
        assert not connection.execute("SELECT 1 FROM totals WHERE content = x'c1'").fetchall()
    with open_to_read(database) as store:
        assert_agrees_with_the_games(store)


@pytest.mark.parametrize("sample", ["759d457/tournaments/swiss.db", "59e5b9a/tournaments/levels.db"])
def test_an_earlier_releases_games_are_totalled_with_or_without_migrating(sample, tmp_path):
    database = Path(shutil.copy(SAMPLES / sample, tmp_path))
    with open_to_read(database) as store:
        assert_agrees_with_the_games(store)
        games = store.count() * store.tournament().players
    assert database.read_bytes() == (SAMPLES / sample).read_bytes()
    with write_database(database, TOURNAMENT_DATABASE) as connection:
        store = TournamentStore(connection, database)
        assert_agrees_with_the_games(store)
        store.add([])
        stored = [msgspec.msgpack.decode(row[0]) for row in connection.execute("SELECT content FROM totals")]
        assert sum(own["games"] for own in stored) == games
        assert_agrees_with_the_games(store)
