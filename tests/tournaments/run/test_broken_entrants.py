import json

import pytest

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.definition import LeftOut
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.report.files import write_report
from nightmarket.tournaments.run.broken_entrants import without_broken
from nightmarket.tournaments.run.runner import run_tournament
from nightmarket.tournaments.stats.standings import read_standings
from nightmarket.tournaments.storage.default_database import choose_database
from nightmarket.tournaments.storage.store import open_to_read
from nightmarket.tournaments.tools.logs import overview
from tests.tournaments.config.test_gathering import BOT
from tests.tournaments.helpers import outcomes, play, write_file
from tests.tournaments.storage.test_bot_versions import write_tree

GATHER = 'entrants = "in/*"\nsandbox = false\nmove_ms = 30000\n'
SKIP = f"{GATHER}skip_broken = true\n"
BROKEN = {
    "in/a_typo.py": "def SECRET(",
    "in/manifest/bot.toml": "SECRET = 1",
    "in/unbuilt/bot.toml": 'build = ["sh", "-c", "echo SECRET; exit 1", "{build}"]\ncommand = ["{build}/bot"]',
    "in/unrun/bot.toml": 'command = ["./SECRET"]',
}
NAMES = ["a_typo", "manifest", "unbuilt", "unrun"]


def test_the_others_play_as_if_alone_across_a_resume_and_only_names_are_public(tmp_path):
    for name, files in (("clean", {}), ("mixed", BROKEN)):
        write_tree(tmp_path / name, files | {"in/zoe.py": BOT})
    expected = play(write_file(tmp_path / "clean", f"{GATHER}deals = 2"))
    play(write_file(tmp_path / "mixed", f"{SKIP}deals = 1"))
    (tmp_path / "mixed/in/a_typo.py").write_text(BOT)
    database = tmp_path / "mixed/cup.db"
    assert play(write_file(tmp_path / "mixed", f"{SKIP}deals = 2")) == expected
    assert outcomes(database) == outcomes(tmp_path / "clean/cup.db")
    summary = read_standings(database).as_json()
    assert summary["left_out"] == NAMES
    page = write_report(database, tmp_path / "page.html", None, False)[0].read_text()
    for public in (page, json.dumps(summary)):
        assert all(f"{name} was left out" in public for name in NAMES)
        assert "SECRET" not in public and str(tmp_path) not in public and "SyntaxError" not in public
    with open_to_read(database) as store:
        told = [line for line in overview(store) if "was left out" in line]
    assert ["SyntaxError" in told[0], *("SECRET" in line for line in told[1:])] == [True] * 4


def test_without_the_key_a_broken_bot_stops_the_run_and_says_how_to_go_on(tmp_path):
    write_tree(tmp_path, {"in/manifest/bot.toml": "bot = "})
    with pytest.raises(BadInput, match=r"(?s)'manifest' cannot start.*bot\.toml.*skip_broken = true"):
        play(write_file(tmp_path, GATHER))


def test_defaults_that_depend_on_the_entrants_are_worked_out_again(tmp_path):
    def without_first(lines):
        tournament = read_tournament(write_file(tmp_path, lines, **dict.fromkeys("abcdefghi", 'bot = "random"')))
        return tournament.without((LeftOut(tournament.entrants[0], "", "", ""),))

    assert without_first('format = "swiss"').rounds == 3
    assert without_first('format = "swiss"\nrounds = 4').rounds == 4
    assert without_first('format = "gauntlet"').challengers == ("b",)
    assert without_first('format = "gauntlet"\nchallengers = ["a", "c"]').challengers == ("c",)


def test_a_run_with_nobody_to_rank_is_refused(tmp_path):
    lost = 'command = ["./lost"]'
    with pytest.raises(BadInput, match=r"no entrant can start.*\na was left out"):
        without_broken(read_tournament(write_file(tmp_path, "skip_broken = true", a=lost)))
    lines = 'skip_broken = true\nformat = "gauntlet"\nchallengers = "a"'
    with pytest.raises(BadInput, match="no challenger can start"):
        without_broken(read_tournament(write_file(tmp_path, lines, a=lost, b='bot = "random"')))


def test_a_changed_folder_is_a_new_run_or_is_refused(tmp_path):
    write_tree(tmp_path, {"in/zoe.py": BOT, "in/manifest/bot.toml": ""})
    path, data = write_file(tmp_path, f"{SKIP}deals = 1"), tmp_path / "data"

    def chosen():
        return choose_database(data, path, read_tournament(path))

    database = chosen().database
    play(path, database)
    assert chosen() == (database, "")
    (tmp_path / "in/manifest/bot.toml").write_text("# mended")
    assert "manifest, which was left out, has changed, so this is a new run" in chosen().news
    (tmp_path / "in/manifest/bot.toml").unlink()
    assert chosen() == (database, "")
    (tmp_path / "in/zoe.py").rename(tmp_path / "in/zed.py")
    assert "zed has been added and zoe has gone, so this is a new run" in chosen().news
    with pytest.raises(BadInput, match="entrants: zed has been added and zoe has gone"):
        run_tournament(read_tournament(path), database)
