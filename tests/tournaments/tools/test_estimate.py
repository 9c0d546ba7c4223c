import json
import re
import signal
import subprocess
from itertools import accumulate, count, islice
from random import Random
from threading import Event

import pytest
from msgspec.structs import replace

from nightmarket.tournaments.config.definition import Entrant, Tournament
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.formats.sizes import planned_games, swiss_tables
from nightmarket.tournaments.tools import estimate
from tests.tournaments.helpers import COMMAND, cli, play, write_bot, write_file

FIELD = {f"e{n}": 'bot = "random"' for n in range(300)}


def said_until(words, *arguments):
    """What a run has said by the time that it says `words`, or ends."""
    said = ""
    with subprocess.Popen(
        [*COMMAND, "tournament", "run", *map(str, arguments)], stderr=subprocess.PIPE, text=True
    ) as run:
        for line in run.stderr:
            said += line
            if words in line:
                run.send_signal(signal.SIGINT)
    return said


@pytest.mark.parametrize(
    ("settings", "size", "advice"),
    [
        ("", "it has 668,265,000 games", 'format = "swiss"'),
        ("hours = 1", "its first round alone has 13,365,300 games", 'format = "swiss"'),
        ('format = "gauntlet"\ndeals = 100', "it has 13,365,300 games", 'format = "swiss"'),
        ('format = "swiss"\ndeals = 10_000', "it has 27,000,000 games", "fewer deals"),
    ],
)
def test_a_run_past_the_limit_says_its_size_and_is_refused(tmp_path, settings, size, advice):
    done = cli("tournament", "run", write_file(tmp_path, settings, **FIELD), "--data", tmp_path / "data")
    assert re.match(r"cup: (about )?[\d,]+ games, in about .* of disk\.\n", done.stderr)
    assert done.returncode == 2 and all(words in done.stderr for words in (size, advice, "10,000,000", "--no-limit"))
    assert not list(tmp_path.rglob("*.db"))


def test_a_run_past_the_limit_starts_if_insisted_on_and_then_resumes(tmp_path):
    path = write_file(tmp_path, "deals = 1_000_000_000")
    run = path, "--db", tmp_path / "cup.db", "--workers", 1
    assert "3,000,000,000 games, in about" in said_until("Results are kept", *run, "--no-limit")
    stop = Event()
    play(path, stop=stop, on_progress=lambda progress: progress.played and stop.set())
    assert re.match(
        r"(?s)cup: 3,000,000,000 games\.\n.*Resuming.*At this pace, about ", said_until("At this pace", *run)
    )


def test_a_small_run_says_its_games_first_and_plays_no_others(tmp_path):
    bot = write_bot(tmp_path, "if self.asked == 1: open('games', 'a').write('.')")
    done = cli("tournament", "run", write_file(tmp_path, mine=bot), "--db", tmp_path / "cup.db", "--workers", 1)
    assert done.stderr.startswith("cup: 3 games.\n") and (tmp_path / "games").read_text() == "..."


def test_a_quick_estimate_does_not_wait_for_a_slow_bot(tmp_path, monkeypatch):
    monkeypatch.setattr(estimate, "QUICK_SECONDS_AT_MOST", 0.2)
    slow = read_tournament(write_file(tmp_path, "move_ms = 600_000", mine=write_bot(tmp_path, "time.sleep(500)")))
    assert "150 games, in over " in estimate.headline(slow, estimate.estimate(slow, quick=True))


def test_a_dry_run_says_how_much_disk_a_run_takes(tmp_path, monkeypatch):
    monkeypatch.setattr(estimate, "MIN_SAMPLE", 40)
    path = write_file(tmp_path, "deals = 40", **dict.fromkeys("abc", 'bot = "steady"'))
    found = estimate.estimate(replace(read_tournament(path), deals=10**6))
    play(path)
    play(write_file(tmp_path, "deals = 1", a='bot = "steady"'), tmp_path / "empty.db")
    taken = (tmp_path / "cup.db").stat().st_size - (tmp_path / "empty.db").stat().st_size
    assert found.disk_bytes / found.games == pytest.approx(taken / 120, rel=0.4)
    assert json.loads(cli("tournament", "run", path, "--dry-run", "--json").stdout)["disk_bytes"] > 0


def test_a_swiss_is_counted_without_going_through_its_rounds():
    field = tuple(Entrant(f"e{n}") for n in range(13))
    timed = Tournament(name="t", game="merchants", players=4, entrants=field, format="swiss", deals=2, hours=1)
    assert planned_games(timed, 24 * 10**15 + 1, 3600, {}) == 24 * (10**15 + 1)
    for rng in map(Random, range(50)):
        gone = {n: GameKey(rng.randrange(6), 0, 0, 0) for n in range(rng.randrange(13))}
        left = (13 - sum(game.round < number for game in gone.values()) for number in count())
        totals = list(islice(accumulate(8 * swiss_tables(active, 4) for active in left), 20))
        played, rounds = rng.randrange(150), rng.randrange(1, 9)
        assert planned_games(timed, played, 3600, gone) == next(total for total in totals if total >= played)
        assert planned_games(replace(timed, hours=None, rounds=rounds), played, 0, gone) == totals[rounds - 1]
