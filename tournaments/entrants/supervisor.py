"""Runs a program, and kills it and all its descendants once it has ended, or our parent has.

It runs as a script, on the standard library alone: `supervisor.py CONTROL_FD[,FD...] COMMAND...`. On the control
socket it writes the program's id (or minus the errno that kept it from starting), and later its status. The other
descriptors go to the program.
"""

import os
import select
import signal
import subprocess
import sys
from contextlib import suppress

PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36


def stat_fields(path: str) -> list[bytes]:
    """The fields of a `/proc/…/stat` from the state onwards; none if the process has gone."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(1024).rpartition(b")")[2].split()
    except OSError:
        return []


def descendants(ancestor: int) -> list[int]:
    """Empty where there is no `/proc`."""
    children: dict[int, list[int]] = {}
    with suppress(OSError):
        for name in filter(str.isdecimal, os.listdir("/proc")):
            if fields := stat_fields(f"/proc/{name}/stat"):
                children.setdefault(int(fields[1]), []).append(int(name))
    return tree_below(ancestor, children)


def tree_below(ancestor: int, children: dict[int, list[int]]) -> list[int]:
    """Takes them out of `children`."""
    found = children.pop(ancestor, [])
    for pid in found:
        found += children.pop(pid, [])
    return found


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0)))


def _kill_all(group: int) -> None:
    with suppress(OSError):
        os.killpg(group, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            for pid in descendants(os.getpid()):
                with suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
            os.wait()


def _await_end(program: int, control: int, woken: int) -> int | None:
    """The program's status, or None if the control socket closes first, as it does even after `kill -9`."""
    poll = select.poll()
    poll.register(control, select.POLLIN)
    poll.register(woken, select.POLLIN)
    while True:
        pid, status = os.waitpid(-1, os.WNOHANG)
        if pid == program:
            return os.waitstatus_to_exitcode(status)
        if not pid:
            if control in dict(poll.poll()):
                return None
            os.read(woken, 4096)


def _tell(control: int, number: int) -> None:
    with suppress(OSError):
        os.write(control, b"%d\n" % number)


def main(control: int, passed: list[int], command: list[str]) -> None:
    # Orphans come to us, so not even a child that calls setsid gets away.
    _prctl(PR_SET_CHILD_SUBREAPER, 1)
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    for number in (signal.SIGCHLD, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, lambda *_: None)
    try:
        program = subprocess.Popen(
            command, process_group=0, pass_fds=passed, preexec_fn=lambda: _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        )
    except OSError as error:
        _tell(control, -(error.errno or 1))
        return
    try:
        signal.signal(signal.SIGTERM, lambda *_: os.kill(program.pid, signal.SIGTERM))
        for fd in (0, 1, *passed):
            os.close(fd)
        _tell(control, program.pid)
        if (status := _await_end(program.pid, control, woken)) is not None:
            _tell(control, status)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        _kill_all(program.pid)


if __name__ == "__main__":
    control, *passed = map(int, sys.argv[1].split(","))
    main(control, passed, sys.argv[2:])
    os._exit(0)
