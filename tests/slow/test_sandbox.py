import os
import signal
import subprocess
from pathlib import Path

from nightmarket.tournaments.config.definition import Entrant
from nightmarket.tournaments.entrants.supervisor import descendants, stat_fields
from tests.sandboxing import needs_sandbox
from tests.tournaments.helpers import COMMAND, wait_until, write_bot, write_file
from tests.tournaments.sandbox.rig import HELLO, cup, manifest, play_one, write

pytestmark = needs_sandbox


def state(pid):
    return (stat_fields(f"/proc/{pid}/stat") or [b"Z"])[0]


def test_nothing_outlives_a_killed_runner_not_even_a_paused_bot(tmp_path):
    write_bot(tmp_path, "pass")
    (tmp_path / "mine.py").rename(tmp_path / "quick.py")
    bot = write_bot(tmp_path, "subprocess.Popen(['setsid', '--fork', 'sleep', '100'])\ntime.sleep(100)")
    path = write_file(tmp_path, "deals = 1\nsandbox = true\nmove_ms = 60000", ann=bot, bob='bot = "quick.py"')
    command = [*COMMAND, "tournament", "run", path, "--db", tmp_path / "cup.db", "--workers", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as runner:
        try:

            def sleeper_runs():
                names = (Path(f"/proc/{pid}/comm") for pid in descendants(runner.pid))
                return "sleep" in subprocess.run(["cat", *names], input="", capture_output=True, text=True).stdout

            wait_until(sleeper_runs, 60)
            wait_until(lambda: b"T" in map(state, descendants(runner.pid)))
            started = descendants(runner.pid)
        finally:
            os.kill(runner.pid, signal.SIGKILL)
    wait_until(lambda: all(state(pid) == b"Z" for pid in started))


PLAYER = f"""\
import json, os, sys, time
def work(seconds):
    began = time.process_time()
    while time.process_time() - began < seconds:
        pass
for _ in range(int(sys.argv[1])):
    if os.fork() == 0:
        began = time.monotonic()
        while time.monotonic() - began < 60:
            pass
        os._exit(0)
print('{HELLO}', flush=True)
for frame in map(json.loads, sys.stdin):
    if frame['type'] == 'ask':
        work(0.04 if frame['ask'] <= 20 else 0)
        print(json.dumps(dict(type='move', table='t', ask=frame['ask'], move=frame['legal'][0])), flush=True)
"""


def test_a_bot_that_fills_the_cores_pays_for_it_and_its_neighbour_does_not(tmp_path):
    for name, children in (("hog", "12"), ("honest", "0")):
        toml = manifest(["{python}", "-S", "bot.py", children])
        write(tmp_path / name, {"bot.py": PLAYER, "bot.toml": toml})
    entrants = Entrant("hog", bot="hog"), Entrant("honest", bot="honest")
    hog, honest, _ = play_one(cup(tmp_path, *entrants, move_ms=80, bank_ms=0), (0, 1, -1))
    assert (honest.late, honest.trouble) == (0, None) and honest.decisions > 20
    assert hog.late or len(os.sched_getaffinity(0)) > 4  # with more cores its children cost it no time
