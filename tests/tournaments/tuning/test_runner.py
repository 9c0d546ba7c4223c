import json
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from nightmarket.games.catalogue import make_setup
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.bot_files import find_bot_files
from nightmarket.tournaments.run.pools import ThreadedPool
from nightmarket.tournaments.run.referee import Referee
from nightmarket.tournaments.tuning.definition import TUNED, define_tuning
from nightmarket.tournaments.tuning.output import result_json, result_text
from nightmarket.tournaments.tuning.plan import Batch
from nightmarket.tournaments.tuning.ranges import read_ranges
from nightmarket.tournaments.tuning.runner import batch_fixtures, run_tuning
from nightmarket.tournaments.tuning.store import choose_tuning_database, open_to_tune
from tests.tournaments.helpers import COMMAND, cli
from tests.tournaments.tuning.bots import AIMED, PROGRAM

DATABASE = Path("tune.db")


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("aimed.py").write_text(AIMED)


def define(bot, *ranges):
    return define_tuning(bot, read_ranges(ranges), "steady", make_setup("merchants", 3), move_ms=20_000, seed=1)


def tune(tuning, games, database=DATABASE, workers=1, **options):
    with closing(ThreadedPool(workers, Referee)) as pool:
        return run_tuning(tuning, games, database, pool=pool, **options)


def test_a_known_best_setting_is_found_and_confirmed_without_restarting_the_bot():
    tuning = define("aimed.py", "aim=0..1")
    Path("imports.log").unlink()
    result = result_json(tuning, *tune(tuning, 160))
    assert result["best"]["aim"] == pytest.approx(0.7, abs=0.15)
    assert result["bot"] == result["recommended"] == f"aimed.py:aim={result['best']['aim']}"
    assert 0 < result["low"] < result["gain"] < result["high"] and result["gain_shown"]
    assert len(Path("imports.log").read_text().split()) == 2  # once for all the candidates, and once for the defaults


def test_a_setting_that_does_nothing_shows_no_gain():
    tuning = define("aimed.py:aim=0.6", "idle=0.1..0.9")
    finding, faults = tune(tuning, 20)
    result = result_json(tuning, finding, faults)
    assert result["low"] < result["gain"] == 0 < result["high"] and result["win_share"] > 0
    assert (result["gain_shown"], result["recommended"]) == (False, "aimed.py:aim=0.6")
    text = result_text(tuning, finding, faults, result["bot"])
    assert text.startswith("No gain was shown") and "Check that the bot reads its settings" in text


def test_settings_that_crash_the_bot_lose_and_are_reported():
    tuning = define("aimed.py:aim=0.7", "brittle=0..0.95")
    finding, faults = tune(tuning, 20)
    assert finding.best["brittle"] <= 0.85
    assert faults and all(each.forfeits and float(each.bot.rpartition("=")[2]) > 0.85 for each in faults)
    assert "ValueError: too brittle" in result_text(tuning, finding, faults, "")


def test_the_bots_types_decide_what_is_whole_and_a_misspelt_setting_is_refused():
    assert [each.is_whole for each in define("aimed.py", "aim=0..5", "depth=0..1").ranges] == [False, True]
    with pytest.raises(BadInput, match=r"no setting 'aym'.*aim \(a number\)"):
        define("aimed.py", "aym=0..0.5")
    with pytest.raises(BadInput, match="bluff must be a number from 0 to 1"):
        define("steady", "bluff=0..2")


def test_a_program_gets_each_games_settings_in_start_and_its_edit_is_noticed():
    (home := Path("program")).mkdir()
    (home / "main.py").write_text(PROGRAM)
    (home / "bot.toml").write_text('command = ["{python}", "main.py"]\nframes = "json"')
    tuning = define("program:kept=1", "depth=1..5", "greed=0..1", "style=bold,shy")
    database = choose_tuning_database(home, tuning, 20).database
    tune(tuning, 20, database)
    given = [json.loads(line) for line in (home / "settings.log").read_text().splitlines()]
    assert len(given) == 20 and given.count({"kept": 1}) == 4
    kinds = {tuple(map(type, each.values())) for each in given}
    assert kinds == {(int,), (int, int, float, str)}

    Path(f"{database}-lock").unlink(missing_ok=True)
    assert database.resolve() not in find_bot_files(Path.cwd(), tuning.tournament.entrants[TUNED])
    assert choose_tuning_database(home, tuning, 20) == (database, "")  # its own log is no edit
    (home / "main.py").write_text(f"{PROGRAM}# edited")
    with pytest.raises(BadInput, match=r"main\.py has changed"):
        tune(tuning, 20, database)
    fresh, news = choose_tuning_database(home, tuning, 20)
    assert fresh != database and "this is a new run" in news


def test_candidates_share_a_deal_and_rotate_through_the_seats_and_no_batch_has_anothers_deal():
    tournament, batch = define("steady", "bluff=0..1").tournament, Batch([{"bluff": 0.5}, {}], 3)
    games = [batch_fixtures(tournament, "", number, batch)(game)[0] for number in range(2) for game in range(6)]
    for best, default in zip(games[::2], games[1::2], strict=True):
        assert (best.deal_seed, best.seats, best.bot_seeds) == (default.deal_seed, default.seats, default.bot_seeds)
        assert best.process_set != default.process_set
    assert [game.seats.index(TUNED) for game in games[:6:2]] == [0, 1, 2]
    assert len({game.deal_seed for game in games}) == 6


def test_an_interrupted_run_ends_as_a_whole_one_does_whatever_the_workers():
    tuning = define("steady", "bluff=0..1")

    def interrupt(progress):
        if progress.played > 13:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tune(tuning, 40, on_progress=interrupt)
    seen = []
    assert tune(tuning, 40, on_progress=seen.append) == tune(tuning, 40, Path("whole.db"), workers=2)
    assert 13 < seen[0].played < 40 == seen[-1].played == seen[-1].total
    assert DATABASE.stat().st_mode & 0o077 == 0

    with pytest.raises(BadInput, match="--range has changed"):
        tune(define("steady", "bluff=0..0.5"), 40)
    with pytest.raises(BadInput, match="--games is too few"):
        tune(tuning, 30)
    with open_to_tune(DATABASE, tuning, 40), pytest.raises(BadInput, match="another run is using it"):
        tune(tuning, 40)


def test_the_command_goes_on_after_it_was_killed_with_no_database_named():
    words = ["tournament", "tune", "steady", "--game", "merchants", "--players", "3", "--range", "bluff=0..1"]
    words += ["--games", "60", "--workers", "1", "--json", "--data", "data"]
    with subprocess.Popen([*COMMAND, *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as run:
        assert any(" of 60 games" in line for line in run.stderr)
        run.kill()
    again = cli(*words)
    assert "are already stored" in again.stderr
    result = json.loads(again.stdout)
    assert result["bot"] == f"steady:bluff={result['best']['bluff']}" and result["games"] == 60
    assert result["low"] <= result["gain"] <= result["high"]
