import os
import re
import time
from pathlib import Path

import pytest

from nightmarket.tournaments.config.definition import Entrant
from nightmarket.tournaments.entrants import local_process
from nightmarket.tournaments.entrants.machine_limits import MachineTrouble
from nightmarket.tournaments.entrants.protocol_seat import ProtocolSeat
from nightmarket.tournaments.entrants.supervisor import descendants, stat_fields
from nightmarket.tournaments.reasons import TroubleReason
from nightmarket.tournaments.sandbox import pausing
from nightmarket.tournaments.sandbox.syscalls import REFUSED
from tests.sandboxing import needs_sandbox
from tests.tournaments.helpers import receive, wait_until
from tests.tournaments.sandbox.rig import HELLO, cup, manifest, obedient, obedient_folder, play_one, write

pytestmark = needs_sandbox

HOGS = {
    "children": """
        for _ in range(3):
            if os.fork() == 0:
                kept = b'x' * (20 << 20); time.sleep(60); os._exit(0)""",
    "temporary files": "open('/tmp/x', 'wb').write(bytes(40 << 20)); kept = b'x' * (20 << 20)",
    "empty files": "for n in range(60_000): os.mknod(f'/tmp/{n}')",
    "a process whose first thread has ended": """
        def grow():
            while open('/proc/self/stat').read().split()[2] != 'Z': time.sleep(0.01)
            kept = b'x' * (60 << 20); time.sleep(60)
        threading.Thread(target=grow).start(); libc.pthread_exit(0)""",
}


@pytest.mark.parametrize("hog", HOGS)
def test_memory_is_capped_for_the_bot_as_a_whole(tmp_path, hog):
    with obedient(cup(tmp_path, obedient_folder(tmp_path), memory_mb=50)) as bot:
        assert bot.run("result = 1") == 1
        bot.send(HOGS[hog])
        with pytest.raises(EOFError):
            receive(bot.channel), receive(bot.channel)
        assert bot.connection.drop().reason is TroubleReason.OVER_MEMORY


@pytest.mark.parametrize("move_ms", [100, 1000])
def test_a_pause_stops_every_process_and_thread(tmp_path, move_ms):
    with obedient(cup(tmp_path, obedient_folder(tmp_path), move_ms=move_ms)) as bot:
        bot.run("""
            threading.Thread(target=time.sleep, args=[60], daemon=True).start()
            subprocess.run(['setsid', '--fork', 'sleep', '60']); subprocess.Popen(['sleep', '60'], process_group=0)""")

        def states():
            own = descendants(bot.connection.child.process.pid)[2:]  # after bwrap and the first process
            threads = [thread for pid in own for thread in Path(f"/proc/{pid}/task").iterdir()]
            return [stat_fields(f"{thread}/stat")[0] for thread in threads]

        bot.connection.pause()
        wait_until(lambda: states() == [b"T"] * 4)
        bot.connection.stopwatch()
        wait_until(lambda: states() == [b"S"] * 4)


# A child of its own works for as long as it can run.
PONDERER = f"""
    import json, os, sys, time
    if os.fork() == 0:
        os.close(1)
        for _ in range(20_000):
            time.sleep(0.002)
        os._exit(0)
    print('{HELLO}', flush=True)
    for frame in map(json.loads, sys.stdin):
        if frame['type'] == 'ask':
            print(json.dumps(dict(type='move', table='t', ask=frame['ask'], move=frame['legal'][0])), flush=True)
"""


@pytest.mark.parametrize("sandbox", [False, True])
def test_a_bot_does_not_run_between_its_turns(tmp_path, monkeypatch, sandbox):
    write(tmp_path, {"ann/bot.py": PONDERER, "ann/bot.toml": manifest(["{python}", "-S", "bot.py"])})
    decide, seen = ProtocolSeat.decide, []

    def look_after_its_turn(seat):
        if seat.decisions <= 3:
            child = descendants(seat._connection.child.pid)[0]
            if sandbox:
                wait_until(lambda: stat_fields(f"/proc/{child}/stat")[0] == b"T")
            else:
                before = time.clock_gettime(cpu_clock := ~child << 3 | 2)
                wait_until(lambda: time.clock_gettime(cpu_clock) > before)
            seen.append(child)
        return decide(seat)

    monkeypatch.setattr(ProtocolSeat, "decide", look_after_its_turn)
    seat = play_one(cup(tmp_path, Entrant("ann", bot="ann"), sandbox=sandbox))[0]
    assert (len(seen), seat.trouble) == (3, None)


@pytest.mark.parametrize("sandbox", [False, True])
def test_work_before_a_pause_takes_hold_is_charged_to_the_next_move(tmp_path, monkeypatch, sandbox):
    monkeypatch.setattr(pausing._DELAYED, "add", lambda *_: True)  # the pause never comes
    with obedient(cup(tmp_path, obedient_folder(tmp_path), sandbox=sandbox)) as bot:
        bot.connection.pause()
        work = "began = time.process_time()\nwhile time.process_time() - began < 0.05: pass"
        bot.channel.send({"type": "ask", "code": work})
        receive(bot.channel)
        assert (bot.connection.stopwatch().seconds > 0.04) is sandbox
        bot.connection.pause()
        assert bot.connection.stopwatch().seconds < 0.04


def test_work_handed_to_new_processes_is_charged(tmp_path):
    with obedient(cup(tmp_path, obedient_folder(tmp_path))) as bot:
        tree = bot.connection.child.process_tree()
        tree.is_busy(), tree.cpu_seconds()
        bot.run("""
            done, say = os.pipe()
            if os.fork() == 0:
                while time.process_time() < 0.1: pass
                os.write(say, b'.'); time.sleep(60); os._exit(0)
            os.read(done, 1)""")
        tree.is_busy()
        assert tree.cpu_seconds() >= 0.1


def test_a_sandboxed_bots_end_is_never_the_machines_fault(tmp_path, monkeypatch):
    def short_of_everything(*_):
        raise MachineTrouble("short")

    monkeypatch.setattr(local_process, "check_machine", short_of_everything)
    for code, told in (("os.kill(os.getpid(), 9)", "was killed by signal 9"), ("os._exit(137)", "status 137")):
        with obedient(cup(tmp_path, obedient_folder(tmp_path))) as bot:
            bot.send(code)
            with pytest.raises(EOFError):
                receive(bot.channel)
            assert told in bot.connection.drop()


def test_ending_it_leaves_no_process_or_descriptor(tmp_path):
    tournament = cup(tmp_path, obedient_folder(tmp_path))
    before = set(os.listdir("/proc/self/fd"))
    with obedient(tournament) as bot:
        bot.run("subprocess.Popen(['sleep', '60'])")
        processes = descendants(bot.connection.child.process.pid)
        bot.connection.pause()
        bot.connection.reset()
    wait_until(lambda: not any(os.path.exists(f"/proc/{pid}") for pid in processes))
    assert len(processes) == 4 and len(os.listdir("/proc/self/fd")) <= len(before)


@pytest.mark.parametrize("column, header", [(0, "x86_64-linux-gnu/asm/unistd_64.h"), (1, "asm-generic/unistd.h")])
def test_the_filter_has_the_kernels_numbers(column, header):
    if not (file := Path("/usr/include", header)).exists():
        pytest.skip(f"{file} is not installed")
    numbers = {name: int(n) for name, n in re.findall(r"#define __NR(?:3264)?_(\w+)\s+(\d+)", file.read_text())}
    assert [call.numbers[column] for call in REFUSED] == [numbers[call.name] for call in REFUSED]
