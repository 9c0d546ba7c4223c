"""The runner's troubles are never an entrant's."""

import errno
import os
import pty
import shlex
import shutil
import signal
import subprocess
from itertools import count
from types import SimpleNamespace

import pytest

from nightmarket.tournaments.entrants import child_process, local_process, machine_limits
from nightmarket.tournaments.entrants.machine_limits import MachineTrouble
from nightmarket.tournaments.stats.standings import read_standings
from tests.tournaments.entrants.test_faults import PATIENT, seats_of
from tests.tournaments.helpers import COMMAND, stored, wait_until, write_bot, write_file


def run_under(limit, path):
    run = shlex.join([*COMMAND, "tournament", "run", str(path), "--db", str(path.with_suffix(".db")), "--workers", "1"])
    return subprocess.run(["sh", "-c", f"ulimit {limit} && exec {run}"], capture_output=True, text=True, timeout=150)


def twelve_entrants(folder):
    entrants = dict.fromkeys((f"bot{n}" for n in range(12)), write_bot(folder, "pass"))
    return write_file(folder, f'format = "swiss"\nrounds = 1\ndeals = 1\n{PATIENT}', **entrants)


def test_a_low_soft_limit_on_files_is_raised(tmp_path):
    assert run_under("-Sn 40", twelve_entrants(tmp_path)).returncode == 0
    assert [row.forfeits for row in read_standings(tmp_path / "cup.db").standings] == [0] * 12


def test_a_low_hard_limit_on_files_stops_the_run_before_any_game(tmp_path):
    run = run_under("-n 40", twelve_entrants(tmp_path))
    assert run.returncode == 2 and "raise `ulimit -n`" in run.stderr
    assert not (tmp_path / "cup.db").exists()


def test_a_hard_limit_on_memory_below_the_cap_stops_the_run(tmp_path):
    mine = write_bot(tmp_path, "import mmap; mmap.mmap(-1, 3 << 30, mmap.MAP_PRIVATE)")
    run = run_under("-d 2000000", write_file(tmp_path, f"deals = 1\nmemory_mb = 4000\n{PATIENT}", mine=mine))
    assert run.returncode == 2 and "`ulimit -d` allows it only 1,953 of its 4,000 MB" in run.stderr
    assert stored(tmp_path / "cup.db") == []


def test_a_worker_that_is_killed_stops_the_run(tmp_path):
    mine = write_bot(tmp_path, "import psutil; psutil.Process().parent().parent().kill(); time.sleep(60)")
    run = run_under("-Sn 1000", write_file(tmp_path, f"deals = 1\n{PATIENT}", mine=mine))
    assert run.returncode == 2 and stored(tmp_path / "cup.db") == []


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize(
    ("module", "name", "replacement", "words"),
    [
        (child_process, "Popen", raising(OSError(errno.EMFILE, "")), "ulimit -n"),
        (child_process, "Popen", raising(OSError(errno.EAGAIN, "")), "ulimit -u"),
        (child_process, "Popen", raising(OSError(errno.ENOMEM, "")), "out of memory"),
        (child_process, "Thread", raising(RuntimeError("can't start new thread")), "ulimit -u"),
        (machine_limits, "Thread", raising(RuntimeError("can't start new thread")), "ulimit -u"),
        (shutil, "disk_usage", lambda _: SimpleNamespace(total=1 << 30, free=0), "is full"),
    ],
)
def test_a_shortage_voids_the_game(tmp_path, monkeypatch, module, name, replacement, words):
    monkeypatch.setattr(module, name, replacement)
    with pytest.raises(MachineTrouble, match=words):
        seats_of(tmp_path, PATIENT, write_bot(tmp_path, "os._exit(1)"))


def test_a_bot_that_the_system_killed_for_memory_does_not_forfeit(tmp_path, monkeypatch):
    kills = count()
    for module in (local_process, machine_limits):
        monkeypatch.setattr(module, "out_of_memory_kills", lambda: next(kills))
    with pytest.raises(MachineTrouble, match="out of memory"):
        seats_of(tmp_path, PATIENT, write_bot(tmp_path, "os.kill(os.getpid(), 9)"))


@pytest.mark.parametrize("is_hung_up", [False, True])
def test_a_run_goes_on_after_its_terminal_has_closed(tmp_path, is_hung_up):
    mine = write_bot(tmp_path, "open('playing', 'w').close()\nwhile not os.path.exists('closed'): time.sleep(0.02)")
    path = write_file(tmp_path, f"deals = 2\n{PATIENT}", mine=mine)
    ours, theirs = pty.openpty()
    command = [*COMMAND, "tournament", "run", path, "--db", tmp_path / "cup.db", "--workers", "1"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True) as run:
        try:
            os.close(theirs)
            wait_until((tmp_path / "playing").exists, 90)
            os.close(ours)
            if is_hung_up:
                run.send_signal(signal.SIGHUP)
            (tmp_path / "closed").touch()
            assert run.wait(90) == 0
        finally:
            run.kill()
    assert len(stored(tmp_path / "cup.db")) == 6
