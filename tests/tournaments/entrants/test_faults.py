"""Bots that misbehave, and the clock."""

import os
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.file import read_tournament
from nightmarket.tournaments.entrants import clock
from nightmarket.tournaments.entrants.child_process import SupervisedProcess
from nightmarket.tournaments.entrants.clock import MoveClock, ProcessTree, Stopwatch
from nightmarket.tournaments.formats.schedule import Meeting, fixtures
from nightmarket.tournaments.run.referee import Job, Referee
from tests.tournaments.helpers import COMMAND, EXAMPLES, is_running, wait_until, write_bot, write_file

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
HURRIED = "move_ms = 20\nbank_ms = 30"
PATIENT = "move_ms = 30000"
BREEDS = """if self.asked == 1:
    plain = subprocess.Popen(['sleep', '120']).pid
    orphan = subprocess.check_output(['sh', '-c', 'sleep 120 >&- & echo $!'], start_new_session=True)
    apart = subprocess.Popen(['sleep', '120'], start_new_session=True).pid
    open('draft', 'w').write(f'{os.getpid()} {plain} {apart} {int(orphan)}')
    os.rename('draft', 'pids')
"""


def seats_of(folder, settings, line, games=1):
    """How the entrant fared in each of its games, played by one referee."""
    tournament = read_tournament(write_file(folder, settings, mine=line, house='bot = "steady"'))
    with closing(Referee()) as referee:
        results = referee.play(Job(tournament, tuple(fixtures(tournament, Meeting(0, 0, 0, (0, 1)), ""))[:games]))
    assert not any(seat.trouble for game in results for seat in game.seats if seat.entrant != 0)
    return [seat for game in results for seat in game.seats if seat.entrant == 0]


def with_method(folder, method, body="pass"):
    line = write_bot(folder, body)
    with (folder / "mine.py").open("a") as file:
        file.write(f"\n    {method}\n")
    return line


def script(folder, rest):
    """A command that says hello, and then runs `rest`."""
    (folder / "raw.py").write_text(
        "import os\nfrom nightmarket.net.protocol.frames import encode\n"
        f"os.write(1, encode({{'type': 'hello', 'protocol': 1}}))\n{rest}\n"
    )
    return 'command = ["{python}", "raw.py"]'


def test_only_time_over_move_ms_leaves_the_bank():
    time = MoveClock(100, 500)
    left = []
    for seconds in (0.05, 0.35, 0.1, 9):
        time.charge(seconds)
        left.append(time.ms())
    assert left == [600, 350, 350, 100]


def test_the_bank_covers_a_long_thought_and_is_new_each_game(tmp_path):
    mine = write_bot(tmp_path, "if self.asked < 3: print(self.ms)\nif self.asked == 1: time.sleep(0.2)")
    for seat in seats_of(tmp_path, "move_ms = 10\nbank_ms = 30000", mine, games=2):
        first, second = map(int, seat.output.split())
        assert (seat.late, first) == (0, 30010) and second < first


@pytest.mark.parametrize("body", ["time.sleep(600)", "while True: pass", "while True: print('x' * 9999)"])
def test_a_bot_that_never_answers_forfeits(tmp_path, body):
    [seat] = seats_of(tmp_path, HURRIED, write_bot(tmp_path, body))
    assert (seat.late, seat.forfeit, seat.place) == (3, True, 3)
    assert len(seat.output or "") <= 4096 and ("were not kept" in (seat.output or "")) == ("print" in body)


@pytest.mark.parametrize(
    ("rest", "words"),
    [
        ("while True: os.write(1, encode({'type': 'noise'}) * 1000)", "3 faults"),
        ("while True: print('thinking')", "never to standard output"),
        ("os.close(1); import time; time.sleep(600)", "closed its standard output"),
        ("os.kill(os.getpid(), 9)", "killed by signal 9"),
    ],
)
def test_a_command_that_spoils_its_standard_output_forfeits(tmp_path, rest, words):
    [seat] = seats_of(tmp_path, HURRIED if "noise" in rest else PATIENT, script(tmp_path, rest))
    assert seat.forfeit and words in seat.trouble


def test_a_deeply_nested_protocol_is_refused(tmp_path):
    hello = "b'\\x82\\xa4type\\xa5hello\\xa8protocol' + b'\\x91' * 1020 + b'\\x01'"
    (tmp_path / "raw.py").write_text(f"import os\nbody = {hello}\nos.write(1, len(body).to_bytes(4) + body)\ninput()")
    [seat] = seats_of(tmp_path, PATIENT, 'command = ["{python}", "raw.py"]')
    assert seat.forfeit and "was refused" in seat.trouble


def test_start_and_finish_are_off_the_clock_but_have_an_allowance(tmp_path):
    slow = with_method(tmp_path, "start = finish = lambda self, info: time.sleep(0.4)")
    assert [seat.trouble for seat in seats_of(tmp_path, "move_ms = 200\nbank_ms = 0", slow, 2)] == [None, None]
    [seat] = seats_of(tmp_path, "start_ms = 2000", with_method(tmp_path, "def start(self, info): time.sleep(600)"))
    assert seat.forfeit and "in `start`" in seat.trouble


def test_a_silent_program_cannot_start(tmp_path):
    tournament = read_tournament(write_file(tmp_path, "start_ms = 50", a='command = ["sleep", "600"]'))
    with closing(Referee()) as referee, pytest.raises(BadInput, match="hello within 50 ms"):
        referee.check_starts(tournament, 0)


def test_a_crash_in_finish_is_noted_and_forfeits_nothing(tmp_path):
    mine = with_method(tmp_path, "def finish(self, result): time.sleep(0.1); raise ValueError(result['seat'])")
    seats = seats_of(tmp_path, PATIENT, mine, games=2)
    assert all(not seat.forfeit and "in `finish`" in seat.trouble for seat in seats)
    assert [seat.output.splitlines()[-1] for seat in seats] != [seats[0].output.splitlines()[-1]] * 2


def test_a_command_that_dies_of_a_result_keeps_its_next_game(tmp_path):
    source = (EXAMPLES / "socket_bot.py").read_text()
    dies = 'kind == "result":\n            import time; time.sleep(0.2); sys.exit("oops")\n        elif kind == "error"'
    (tmp_path / "raw.py").write_text(source.replace('kind == "error"', dies))
    seats = seats_of(tmp_path, PATIENT, 'command = ["{python}", "raw.py", "--stdio"]', games=2)
    assert [(seat.forfeit, seat.output) for seat in seats] == [(False, None), (False, "oops")]


def test_our_own_delay_is_not_charged():
    watch = Stopwatch()
    assert watch.look(watch.began + 60) == pytest.approx(clock.LONGEST_GAP_SECONDS)


def test_a_bot_that_waits_for_a_core_pays_only_for_what_it_used_since_the_ask():
    used = iter([9.0, 0.001, 0.002])
    watch = Stopwatch(SimpleNamespace(is_busy=lambda: True, cpu_seconds=lambda: next(used)))
    assert [watch.look(watch.began + at) for at in (0.03, 0.06)] == pytest.approx([0.001, 0.003])


def test_sleep_is_charged_once_it_is_sure_that_no_answer_came_before_it():
    watch = Stopwatch(SimpleNamespace(is_busy=lambda: False, cpu_seconds=lambda: 0.0))
    assert [watch.look(watch.began + at) for at in (0.02, 0.03, 0.04)] == pytest.approx([0, 0.02, 0.03])


def test_a_bot_that_picks_from_a_set_picks_alike_in_every_process(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    line = write_bot(tmp_path, "if self.asked == 1: print(list(set('abcdefghijklm')), file=__import__('sys').stderr)")
    [first], [second] = seats_of(tmp_path, PATIENT, line), seats_of(tmp_path, PATIENT, line)
    assert first.output == second.output is not None


@linux
def test_waiting_for_a_core_is_not_charged(tmp_path):
    """The bot needs half its time, but shares its core with four others."""
    body = """if self.asked == 1:
    os.sched_setaffinity(0, {CORE})
    end = time.process_time() + 0.15
    while time.process_time() < end: pass"""
    core = min(os.sched_getaffinity(0))
    hogs = [SupervisedProcess(["sh", "-c", "while :; do :; done"]) for _ in range(4)]
    try:
        for hog in hogs:
            os.sched_setaffinity(hog.pid, {core})
        wait_until(lambda: ProcessTree(hogs[0].process.pid).is_busy())
        [seat] = seats_of(tmp_path, "move_ms = 300\nbank_ms = 0", write_bot(tmp_path, body.replace("CORE", str(core))))
    finally:
        for hog in hogs:
            hog.end()
    assert seat.late == 0


@linux
@pytest.mark.parametrize("then", ["pass", "os._exit(1)"])
def test_a_bots_children_end_with_it(tmp_path, then):
    seats_of(tmp_path, PATIENT, write_bot(tmp_path, BREEDS + then))
    assert [is_running(pid) for pid in (tmp_path / "pids").read_text().split()] == [False] * 4


@linux
def test_no_process_outlives_a_killed_runner(tmp_path):
    path = write_file(tmp_path, PATIENT, mine=write_bot(tmp_path, BREEDS + "time.sleep(120)"), a='bot = "steady"')
    with subprocess.Popen([*COMMAND, "tournament", "run", path, "--db", tmp_path / "x.db", "--workers", "1"]) as run:
        try:
            wait_until((tmp_path / "pids").exists)
            process_tree = {process.pid for process in psutil.Process(run.pid).children(recursive=True)}
        finally:
            run.kill()
    assert process_tree > set(map(int, (tmp_path / "pids").read_text().split()))
    wait_until(lambda: not any(map(is_running, process_tree)))
