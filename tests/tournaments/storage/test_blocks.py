import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path
from random import Random

import msgpack
import pytest

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.definition import Entrant, Tournament
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.formats.schedule import Meeting, fixtures
from nightmarket.tournaments.reasons import TroubleReason
from nightmarket.tournaments.report.export import export_records
from nightmarket.tournaments.report.files import write_report
from nightmarket.tournaments.run.referee import Job, Referee
from nightmarket.tournaments.stats.standings import read_standings
from nightmarket.tournaments.storage.listing import key_of, list_games, read_game
from nightmarket.tournaments.storage.notes import Note, pack_notes
from nightmarket.tournaments.storage.results import GameResult, SeatResult, pack_record, unpack_record
from nightmarket.tournaments.storage.store import RunState, open_to_read, open_to_run
from nightmarket.tournaments.tools.logs import details, overview
from nightmarket.tui.screens.tournaments.database_watcher import read_details
from tests.tournaments.helpers import cli, play, stored, write_file

SAMPLE = Path(__file__).parents[2] / "samples/759d457/tournaments/swiss.db"
CUP = Tournament(
    name="cup", game="pawnshop", players=2, deals=400, entrants=(Entrant("a", "random"), Entrant("b", "random"))
)
PAGE = 4096


def made_up(number):
    rng = Random(number)
    figures = msgpack.packb({"turns": number})
    first = SeatResult(number % 2, 1, 1.0, 9, rng.random(), rng.random(), 0, 0, False, None, None, figures)
    second = first._replace(entrant=1 - first.entrant, place=2, win=0.0)
    if number % 7 == 6:
        second = second._replace(
            late=1, illegal=2, forfeit=True, trouble=TroubleReason.EXITED(status=number), output="糟\n"
        )
    if number % 300 == 5:
        first = first._replace(notes=pack_notes([Note(3, text="想")]))
    moves = [f"0 buy {rng.randrange(500)}" for _ in range(40)]
    record = {"pack": {"name": "夜市"}, "chance": {"die": [1, "1", number], "none": []}, "moves": moves, "more": 1.5}
    return GameResult(GameKey(0, number // 2, 0, number % 2), (first, second), pack_record(record))


GAMES = [made_up(number) for number in range(600)]


def fill(store, games=GAMES):
    for first in range(0, len(games), 50):
        store.add(games[first : first + 50])


def rows(store):
    return [next(store.rows(f"SELECT count(*) FROM {table}"))[0] for table in ("blocks", "games")]


@pytest.mark.parametrize("game", ["merchants", "pawnshop"])
def test_a_game_takes_a_fifth_of_the_room_of_its_rows(tmp_path, game):
    def size(store):
        return PAGE * (next(store.rows("PRAGMA page_count"))[0] - next(store.rows("PRAGMA freelist_count"))[0])

    cup = Tournament(name="cup", game=game, players=3, seed=1, entrants=tuple(Entrant(n, "random") for n in "abc"))
    schedule = (each for deal in range(83) for each in fixtures(cup, Meeting(0, deal, 0, (0, 1, 2)), ""))
    with closing(Referee()) as referee:
        games = [each._replace(seconds=0) for each in referee.play(Job(cup, tuple(schedule)))]
    with open_to_run(tmp_path / "cup.db", cup) as store:
        empty = size(store)
        store.add([each._replace(record=zlib.compress(zlib.decompress(each.record))) for each in games])  # as 759d457
        as_rows = size(store) - empty
    assert (tmp_path / "cup.db").stat().st_size - empty < as_rows / 5
    assert stored(tmp_path / "cup.db") == games


def test_games_come_back_whole_from_blocks_and_rows_and_page_across_both(tmp_path):
    database, keys = tmp_path / "cup.db", [game.key for game in GAMES]
    with open_to_run(database, CUP) as store:
        fill(store)
        assert rows(store) == [2, 100] and stored(database) == GAMES
        assert stored(database)[6].seats[1].trouble.as_data() == {"reason": "exited", "params": {"status": 6}}
        for at in (3, 249, 250, 499, 500, 599):
            assert key_of(database, at + 1) == keys[at]
            onwards, back = (list_games(database, 4, None, keys[at], backwards) for backwards in (False, True))
            assert [(game.number, game.key) for game in back + onwards[1:]] == list(enumerate(keys, 1))[at - 3 : at + 4]
        for again in (GAMES[0], GAMES[-1]):
            with pytest.raises(sqlite3.IntegrityError):
                store.add([again])
    assert stored(database) == GAMES and key_of(database, 601) is None


def test_nothing_is_packed_while_a_game_is_postponed(tmp_path):
    with open_to_run(tmp_path / "cup.db", CUP) as store:
        store.add(GAMES[1:], RunState(reached=600))
    with open_to_run(tmp_path / "cup.db", CUP) as store:
        assert rows(store) == [0, 599] and not store.has(GAMES[0].key)
        store.add(GAMES[:1])
        assert rows(store) == [2, 0] and list(store.games()) == GAMES


def test_the_games_of_759d457_are_packed_whole(tmp_path):
    def read():
        return [(game.key, game.seats, unpack_record(game.record)) for game in stored(database)]

    database = Path(shutil.copy(SAMPLE, tmp_path))
    before = read()
    with open_to_read(database) as store:
        tournament = store.tournament()
    with open_to_run(database, tournament):
        pass
    with open_to_read(database) as store:
        assert rows(store) == [1, 0] and read() == before and len(before) == 7


@pytest.fixture(scope="module")
def under_way(tmp_path_factory):
    """A database with two blocks and a hundred rows."""
    folder = tmp_path_factory.mktemp("under-way")
    with open_to_run(folder / "run.db", CUP) as store:
        fill(store)
        next(iter(store.rows("VACUUM INTO ?", str(folder / "cup.db"))), None)
    return (folder / "cup.db").read_bytes()


def test_with_any_page_damaged_the_rest_is_read_and_the_loss_is_counted(under_way, tmp_path):
    database, refused, partly = tmp_path / "cup.db", 0, 0
    for at in range(0, len(under_way), PAGE):
        damaged = under_way[:at] + Random(at).randbytes(PAGE) + under_way[at + PAGE :]
        database.write_bytes(damaged)
        try:
            standings = read_standings(database)
        except BadInput as error:
            refused += 1
            assert str(database) in str(error)
            continue
        counted = sum(row.games for row in standings.standings) // 2
        assert counted == 600 or f"left out: {600 - counted}." in standings.notes[0]
        with open_to_read(database) as store:
            games = list(store.games())
            assert len(games) + store.damaged == 600 and set(games) <= set(GAMES)
            partly += 0 < store.damaged <= 250
            assert list(overview(store)) and list(details(store, "a", None))
        for backwards in (False, True):
            assert len(list_games(database, 5, None, None, backwards)) == 5
        assert database.read_bytes() == damaged
    assert refused <= 3  # the schema, and the facts with their index
    assert partly >= len(under_way) // PAGE - 15  # the others hold no games


@pytest.mark.parametrize(
    ("change", "lost"),
    [
        ("UPDATE games SET record = x'00' WHERE rowid = 1", 1),
        ("UPDATE games SET record = 7 WHERE rowid = 1", 1),
        ("UPDATE seats SET entrant = 99 WHERE deal = 250 AND rotation = 0", 1),
        ("UPDATE seats SET place = 'first' WHERE deal = 250 AND rotation = 0", 1),
        ("UPDATE seats SET trouble = 'x', trouble_reason = '{' WHERE deal = 250 AND rotation = 0", 1),
        ("UPDATE seats SET output = CAST(x'ff' AS TEXT) WHERE deal = 250 AND rotation = 0", 1),
        ("DELETE FROM seats WHERE deal = 250 AND rotation = 0 AND seat = 0", 1),
        ("UPDATE blocks SET records = substr(records, 1, 99) WHERE number = 2", 250),
        ("UPDATE blocks SET details = x'00' WHERE number = 2", 250),
    ],
)
def test_a_damaged_game_is_left_out_and_kept(under_way, tmp_path, change, lost):
    (database := tmp_path / "cup.db").write_bytes(under_way)
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(change)
    said = []
    assert export_records(database, tmp_path / "out", said.append) == len(list(tmp_path.glob("out/*"))) == 600 - lost
    assert said[0].startswith(f"cup.db is damaged. Games that cannot be read, and are left out: {lost}.")
    page, _ = write_report(database, tmp_path)
    assert ("cup.db is damaged" in page.read_text()) == ("record" not in change)
    with pytest.raises(BadInput, match=r"cup\.db: the record of .* is missing or damaged"):
        read_game(database, list_games(database, 1)[0]._replace(key=GAMES[500 if lost == 1 else 300].key))
    with open_to_run(database, CUP):
        pass
    with open_to_read(database) as store:
        assert (len(list(store.games())), store.damaged, store.count()) == (600 - lost, lost, 600)


@pytest.mark.parametrize("fact", ["tournament", "ledger"])
def test_a_damaged_fact_names_the_file(under_way, tmp_path, fact):
    (database := tmp_path / "cup.db").write_bytes(under_way)
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("INSERT OR REPLACE INTO facts VALUES (?, '{\"na')", [fact])
    done = cli("tournament", "results", "--db", database)
    assert done.returncode == 2 and done.stderr.startswith(f"nightmarket: {database}: this database is damaged")


def test_a_knockout_whose_rounds_are_damaged_is_ranked_by_rating(tmp_path):
    play(write_file(tmp_path, 'format = "knockout"\ndeals = 1'))
    with closing(sqlite3.connect(database := tmp_path / "cup.db")) as connection, connection:
        connection.execute("UPDATE rounds SET content = '{'")
    standings = read_details(database).standings
    assert (len(standings.standings), standings.by_bracket) == (2, False)
    assert "rounds cannot be read" in standings.notes[0]
    assert standings.notes[0] in write_report(database, tmp_path)[0].read_text()


def test_a_files_database_that_cannot_be_opened_is_named_and_kept(tmp_path):
    (damaged := tmp_path / "tournaments/cup.db").parent.mkdir()
    damaged.write_bytes(b"damaged" * 1000)
    for command, status in (("results", 2), ("run", 0)):
        done = cli("tournament", command, write_file(tmp_path), "--data", tmp_path)
        assert done.returncode == status and done.stderr.startswith(f"Skipped {damaged}: ")
    assert damaged.read_bytes() == b"damaged" * 1000
