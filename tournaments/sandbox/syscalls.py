"""The seccomp filter: the system calls with which a bot could get round its limits."""

from __future__ import annotations

import errno
import mmap
import signal
import socket
import struct
from typing import NamedTuple

MACHINES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
"""With the kernel's `AUDIT_ARCH` for each."""

# Classic BPF's instructions, seccomp's answers, and offsets in `struct seccomp_data`.
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_ALLOW, _FAIL, _KILL = 0x7FFF0000, 0x00050000, 0x80000000
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16
_FIRST_X32_CALL = 0x40000000

_CLONE_NEWUSER, _EXIT_SIGNAL, _F_SETSIG, _F_SETLEASE, _F_SETPIPE_SZ = 0x10000000, 0xFF, 10, 1024, 1031
_PR_SET_PDEATHSIG = 1
_SHARED_ANONYMOUS = mmap.MAP_SHARED | mmap.MAP_ANONYMOUS


class Argument(NamedTuple):
    """A test of an argument's low 32 bits."""

    position: int
    value: int
    mask: int = 0xFFFFFFFF
    is_equal: bool = True


class Refused(NamedTuple):
    name: str
    numbers: tuple[int, int]
    """In the order of `MACHINES`."""
    when: tuple[Argument, ...] = ()
    error: int = errno.ENOSYS
    """ENOSYS makes most libraries try an older way. 0 feigns success."""


REFUSED = (
    # A bot is paused as one process group, so nothing may leave the group or arrange for a SIGCONT.
    Refused("setsid", (112, 157), error=0),
    Refused("setpgid", (109, 154), error=0),
    Refused("kill", (62, 129), (Argument(1, signal.SIGCONT),), errno.EPERM),
    Refused("tkill", (200, 130), (Argument(1, signal.SIGCONT),), errno.EPERM),
    Refused("tgkill", (234, 131), (Argument(2, signal.SIGCONT),), errno.EPERM),
    Refused("rt_sigqueueinfo", (129, 138), (Argument(1, signal.SIGCONT),), errno.EPERM),
    Refused("rt_tgsigqueueinfo", (297, 240), (Argument(2, signal.SIGCONT),), errno.EPERM),
    Refused("pidfd_send_signal", (424, 424), (Argument(1, signal.SIGCONT),), errno.EPERM),
    Refused("prctl", (157, 167), (Argument(0, _PR_SET_PDEATHSIG), Argument(1, signal.SIGCONT)), errno.EPERM),
    Refused("clone", (56, 220), (Argument(0, signal.SIGCONT, _EXIT_SIGNAL),), errno.EPERM),
    Refused("fcntl", (72, 25), (Argument(1, _F_SETSIG),), errno.EPERM),
    Refused("timer_create", (222, 107)),
    # Waiting for a core is free, so a bot may not choose to wait.
    Refused("sched_setaffinity", (203, 122), error=0),
    Refused("sched_setscheduler", (144, 119), error=0),
    Refused("sched_setattr", (314, 274), error=0),
    Refused("setpriority", (141, 140), error=0),
    # Memory that no process would be seen to hold.
    Refused("mmap", (9, 222), (Argument(3, _SHARED_ANONYMOUS, _SHARED_ANONYMOUS),), errno.EPERM),
    Refused("fcntl", (72, 25), (Argument(1, _F_SETPIPE_SZ),), errno.EPERM),
    Refused("setsockopt", (54, 208), (Argument(1, socket.SOL_SOCKET), Argument(2, socket.SO_SNDBUF)), 0),
    Refused("memfd_create", (319, 279)),
    Refused("memfd_secret", (447, 447)),
    Refused("shmget", (29, 194)),
    Refused("semget", (64, 190)),
    Refused("msgget", (68, 186)),
    Refused("mq_open", (240, 180)),
    # In a user namespace of its own it could mount more temporary space. A filter cannot read clone3's flags.
    Refused("clone", (56, 220), (Argument(0, _CLONE_NEWUSER, _CLONE_NEWUSER),), errno.EPERM),
    Refused("clone3", (435, 435)),
    Refused("unshare", (272, 97), error=errno.EPERM),
    Refused("setns", (308, 268), error=errno.EPERM),
    # The sandbox's first process has no filter.
    Refused("ptrace", (101, 117), error=errno.EPERM),
    Refused("process_vm_writev", (311, 271)),
    Refused("pidfd_getfd", (438, 438)),
    # Namespaces do not separate these from the rest of the machine. A lease would hold up whoever opens the file.
    Refused("socket", (41, 198), (Argument(0, socket.AF_UNIX, is_equal=False),), errno.EAFNOSUPPORT),
    Refused("fcntl", (72, 25), (Argument(1, _F_SETLEASE),), errno.EPERM),
    Refused("add_key", (248, 217)),
    Refused("request_key", (249, 218)),
    Refused("keyctl", (250, 219)),
    Refused("syslog", (103, 116)),
    Refused("io_uring_setup", (425, 425)),
    Refused("bpf", (321, 280)),
    Refused("perf_event_open", (298, 241)),
    Refused("userfaultfd", (323, 282)),
)


def seccomp_filter(machine: str) -> bytes:
    column = list(MACHINES).index(machine)
    program = [
        (_LOAD, 0, 0, _ARCHITECTURE),
        (_IF_EQUAL, 1, 0, MACHINES[machine]),
        (_RETURN, 0, 0, _KILL),  # a 32-bit call has other numbers
        (_LOAD, 0, 0, _NUMBER),
        (_IF_AT_LEAST, 0, 1, _FIRST_X32_CALL),
        (_RETURN, 0, 0, _FAIL | errno.ENOSYS),
    ]
    for call in REFUSED:
        # Built from its end, since each test jumps over all that follows it.
        rule = [(_RETURN, 0, 0, _FAIL | call.error)]
        for test in reversed(call.when):
            jumps = (0, len(rule)) if test.is_equal else (len(rule), 0)
            load = (_LOAD, 0, 0, _ARGUMENTS + 8 * test.position)
            rule = [load, (_AND, 0, 0, test.mask), (_IF_EQUAL, *jumps, test.value), *rule]
        program += [(_LOAD, 0, 0, _NUMBER), (_IF_EQUAL, 0, len(rule), call.numbers[column]), *rule]
    program.append((_RETURN, 0, 0, _ALLOW))
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)
