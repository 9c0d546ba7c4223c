import json
import os
import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest

from nightmarket.games.errors import BadInput
from nightmarket.games.files.database import write_database
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.report.export import export_records
from nightmarket.tournaments.stats.standings import read_standings
from nightmarket.tournaments.storage.default_database import choose_database, find_latest_run
from nightmarket.tournaments.storage.schema import TOURNAMENT_DATABASE
from nightmarket.tournaments.storage.store import open_to_read
from tests.tournaments.helpers import cli, outcomes, play, write_bot, write_file

SAMPLES = Path(__file__).parents[2] / "samples/759d457/tournaments"


def play_by_default(data, path):
    database = choose_database(data, path, read_tournament(path)).database
    play(path, database)
    return database


def test_each_file_has_its_own_default_database(tmp_path):
    files = []
    for folder, name in [("a", "cup"), ("b", "cup"), ("c", "C++ cup"), ("c", "C# cup"), ("c", "C# cup")]:
        (tmp_path / folder).mkdir(exist_ok=True)
        files.append(
            write_file(tmp_path / folder, f'name = "{name}"\ndeals = 1').rename(
                tmp_path / folder / f"{len(files)}.toml"
            )
        )
    data, databases = tmp_path / "runs", []
    for file in files:
        assert find_latest_run(data, file) is None
        databases.append(play_by_default(data, file))
    assert len(set(databases)) == 5
    assert [find_latest_run(data, file) for file in files] == [play_by_default(data, f) for f in files] == databases


def test_a_moved_folder_keeps_its_run_unless_it_holds_another_bot(tmp_path):
    (tmp_path / "a").mkdir()
    database = play_by_default(tmp_path / "runs", write_file(tmp_path / "a", mine=write_bot(tmp_path / "a", "pass")))
    moved = (tmp_path / "a").rename(tmp_path / "b")
    assert find_latest_run(tmp_path / "runs", moved / "cup.toml") == database
    write_bot(moved, "pass  # another")
    assert find_latest_run(tmp_path / "runs", moved / "cup.toml") is None


def test_two_runs_of_a_file_without_a_seed_share_no_deal(tmp_path):
    path = write_file(tmp_path, "deals = 2", seed=None, a='bot = "steady"')
    for name in ("practice", "contest"):
        play(path, tmp_path / f"{name}.db")
    assert len({record for name in ("practice", "contest") for _, record, _ in outcomes(tmp_path / f"{name}.db")}) == 12


@pytest.fixture
def stored_by_759d457(tmp_path):
    """Seven games into each tournament, in the default place, and readable by all."""
    shutil.copytree(SAMPLES, tmp_path / "contest")
    folder = tmp_path / "data/tournaments"
    folder.mkdir(parents=True)
    for database in tmp_path.glob("contest/*.db"):
        with closing(sqlite3.connect(database)) as connection, connection:
            connection.execute("UPDATE facts SET value = replace(value, '/contest', ?)", [str(database.parent)])
        database.rename(folder / database.name).chmod(0o644)
    return tmp_path / "contest", folder


@pytest.mark.parametrize("format", ["round-robin", "swiss"])
def test_a_tournament_of_759d457_resumes_as_it_began(stored_by_759d457, format):
    contest, folder = stored_by_759d457
    run = cli("tournament", "run", contest / f"{format}.toml", "--json", "--workers", 1)
    assert "Resuming: 7 of" in run.stderr and len(list(folder.glob("*.db"))) == 2
    now, then = json.loads(run.stdout), json.loads((contest / f"{format}-standings.json").read_text())
    assert now["scored_by"] == "places" and now["games"] == then["games"]
    for row, expected in zip(now["standings"], then["standings"], strict=True):
        assert {key: row[key] for key in expected} == pytest.approx(expected)


def test_a_tournament_of_759d457_notices_an_edit_and_only_fixed_line_ups_are_scored_anew(stored_by_759d457):
    contest, folder = stored_by_759d457
    for file in contest.glob("*.toml"):
        file.write_text('score = " Wins"\n' + file.read_text())
    with pytest.raises(BadInput, match="score: 'places' there, 'wins' in the file"):
        play(contest / "swiss.toml", folder / "swiss.db")
    bot = (contest / "mine.py").read_text()
    (contest / "mine.py").write_text(f"{bot}# better")
    with pytest.raises(BadInput, match=r"mine\.py, a file of mine, has changed"):
        play(contest / "round-robin.toml", folder / "round-robin.db")
    (contest / "mine.py").write_text(bot)
    play(contest / "round-robin.toml", folder / "round-robin.db")
    assert read_standings(folder / "round-robin.db").scored_by == "wins"


def rights_of_others(path):
    return stat.S_IMODE(path.stat().st_mode) & 0o077


def test_databases_are_private_from_the_start_and_old_ones_once_opened(stored_by_759d457, tmp_path):
    seen, before = {}, os.umask(0)
    try:
        database = tmp_path / "new/place/cup.db"
        look = lambda _: seen.update({path.name: rights_of_others(path) for path in (tmp_path / "new").rglob("*")})  # noqa: E731
        play(write_file(tmp_path), database, on_progress=look)
    finally:
        os.umask(before)
    assert {"place", "cup.db", "cup.db-wal", "cup.db-shm"} <= seen.keys() and not any(seen.values())
    contest, folder = stored_by_759d457
    assert cli("tournament", "results", contest / "swiss.toml").returncode == 0
    assert (rights_of_others(folder / "swiss.db"), rights_of_others(folder.parent)) == (0, 0)


def test_an_export_adds_to_its_own_records_and_leaves_anothers_alone(tmp_path):
    out = tmp_path / "out"
    for deals in (1, 2):
        play(write_file(tmp_path, f"deals = {deals}"))
        assert export_records(tmp_path / "cup.db", out) == len(list(out.iterdir())) == 3 * deals
    before = {file: file.read_bytes() for file in out.iterdir()}
    play(write_file(tmp_path, "deals = 3", seed=2), tmp_path / "other.db")
    with pytest.raises(BadInput, match="not this tournament's record"):
        export_records(tmp_path / "other.db", out)
    assert before == {file: file.read_bytes() for file in out.iterdir()}


def test_a_tournament_of_759d457_reads_the_same_before_and_after_it_is_migrated(stored_by_759d457):
    def stored():
        with open_to_read(folder / "swiss.db") as store:
            return next(store.rows("PRAGMA user_version"))[0], store.tournament(), list(store.games())

    _, folder = stored_by_759d457
    version, tournament, games = stored()
    assert (version, tournament.score, tournament.fresh_deals, len(games)) == (1, "places", False, 7)
    with write_database(folder / "swiss.db", TOURNAMENT_DATABASE):
        assert stored() == (6, tournament, games)
