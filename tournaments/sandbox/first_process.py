"""The sandbox's first process. It limits the bot, starts it, and ends with it, which ends all that the bot started.

It runs as a script, on the standard library alone: `first_process.py REPORT_FD PROCESSES FILTER FOLDERS COMMAND...`.
On the report socket it sends descriptors of those folders, then the errno of starting the bot, and last its status.
"""

import ctypes
import os
import resource
import select
import signal
import socket
import struct
import sys

NOBODY = 65534
OPEN_FILES = 256
PENDING_SIGNALS = 1024
REAP_SECONDS = 0.25
SYS_PIDFD_OPEN = 434
PR_SET_SECCOMP, PR_SET_SECUREBITS, PR_CAP_AMBIENT = 22, 28, 47
SECCOMP_MODE_FILTER, PR_CAP_AMBIENT_RAISE = 2, 2
SECBIT_NOROOT, SECBIT_NO_SETUID_FIXUP = 1, 4
CAP_DAC_OVERRIDE, CAPABILITY_VERSION = 1, 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)


def _check(result: int) -> None:
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _prctl(*arguments: int) -> None:
    _check(_libc.prctl(*map(ctypes.c_ulong, (*arguments, 0, 0, 0)[:5])))


def _leave_root() -> None:
    """No limit on processes binds root. The bot may still read what root has shown it, all of which is read-only."""
    _prctl(PR_SET_SECUREBITS, SECBIT_NOROOT | SECBIT_NO_SETUID_FIXUP)
    try:
        os.setgroups([])
        os.setresgid(NOBODY, NOBODY, NOBODY)
        os.setresuid(NOBODY, NOBODY, NOBODY)
    except OSError:
        pass  # a container with one user, whose root is seldom the machine's: `_limit_processes` finds out
    kept = 1 << CAP_DAC_OVERRIDE
    header = ctypes.create_string_buffer(struct.pack("Ii", CAPABILITY_VERSION, 0))
    _check(_libc.capset(header, struct.pack("6I", kept, kept, kept, 0, 0, 0)))
    _prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_DAC_OVERRIDE)


def _limit(which: int, most: int) -> None:
    hard = resource.getrlimit(which)[1]
    resource.setrlimit(which, (most if hard == resource.RLIM_INFINITY else min(most, hard),) * 2)


def _limit_processes(most: int) -> None:
    """The kernel counts them, and threads, for each user namespace."""
    resource.setrlimit(resource.RLIMIT_NPROC, (1, resource.getrlimit(resource.RLIMIT_NPROC)[1]))
    try:
        if os.fork() == 0:
            os._exit(0)
    except BlockingIOError:
        return _limit(resource.RLIMIT_NPROC, most)
    raise OSError("processes cannot be limited for this user; run as another user than root")


def _confine(processes: int, seccomp_filter: bytes) -> None:
    os.setsid()
    if os.getuid() == 0:
        _leave_root()
    _limit_processes(processes)
    _limit(resource.RLIMIT_NOFILE, OPEN_FILES)
    _limit(resource.RLIMIT_SIGPENDING, PENDING_SIGNALS)
    _limit(resource.RLIMIT_CORE, 1)  # unlike 0, this also keeps a dump from the machine's crash handler
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # which Python ignores
        signal.signal(number, signal.SIG_DFL)
    instructions = ctypes.create_string_buffer(seccomp_filter)
    program = ctypes.create_string_buffer(struct.pack("HP", len(seccomp_filter) // 8, ctypes.addressof(instructions)))
    _prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(program))


def _await_end(bot: int) -> int:
    """It does not sit in `wait`, which would wake it each time the bot is paused."""
    ended = _libc.syscall(*map(ctypes.c_long, (SYS_PIDFD_OPEN, bot, 0)))  # conda's Python has no `os.pidfd_open`
    while True:
        pid, status = os.waitpid(-1, os.WNOHANG)
        if pid == bot:
            return os.waitstatus_to_exitcode(status)
        if not pid:
            select.select([ended], [], [], REAP_SECONDS)


def main(report: socket.socket, processes: int, seccomp_filter: bytes, folders: list[str], command: list[str]) -> None:
    report.set_inheritable(False)
    os.closerange(3, report.fileno())
    os.closerange(report.fileno() + 1, os.sysconf("SC_OPEN_MAX"))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # with no handler, no signal from the bot reaches this process
    failure, failed = os.pipe()
    if (bot := os.fork()) == 0:
        _confine(processes, seccomp_filter)
        # The kernel adds this process's id, as it is known outside.
        socket.send_fds(report, [b"ready"], [os.open(folder, os.O_RDONLY) for folder in folders])
        try:
            os.execvp(command[0], command)
        except OSError as error:
            os.write(failed, b"%d" % (error.errno or 1))
        os._exit(127)
    os.close(failed)
    report.send(os.read(failure, 16) or b"0")
    report.send(b"%d" % _await_end(bot))


if __name__ == "__main__":
    _, report_fd, processes, filter_hex, folders, *command = sys.argv
    main(socket.socket(fileno=int(report_fd)), int(processes), bytes.fromhex(filter_hex), folders.split("\n"), command)
    os._exit(0)
