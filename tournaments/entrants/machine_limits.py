"""The machine's limits on files, processes, memory and disk. Reaching one stops the run, and costs no entrant."""

from __future__ import annotations

import errno
import os
import re
import resource
import shutil
import signal
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

from nightmarket.games.errors import BadInput

AMPLE_FILES = 10_240  # the most that macOS allows, and some programs start slowly with millions
SPARE_THREADS = 32
SPARE_DISK_BYTES = 1 << 20
NO_PROCESSES = "no more processes or threads can start; raise `ulimit -u` or the container's limit"
NO_MEMORY = "the machine ran out of memory; free some, or lower `memory_mb`"
SHORTAGES = {
    errno.EMFILE: "too many files are open; raise `ulimit -n`",
    errno.ENFILE: "too many files are open on this machine; close other programs",
    errno.EAGAIN: NO_PROCESSES,
    errno.ENOMEM: NO_MEMORY,
}


class MachineTrouble(BadInput):
    """The run cannot go on, through no fault of an entrant. The games in play are void."""


def shortage(what: str) -> MachineTrouble:
    return MachineTrouble(f"{what}, or use fewer --workers. No entrant has lost a game by this.")


def raise_limits(files_needed: int = 0, fewer_workers_help: bool = False) -> None:
    """Lift the soft limits, for this process and those that it starts. Raises `MachineTrouble` if files are short."""
    for limit in (resource.RLIMIT_NPROC, resource.RLIMIT_AS, resource.RLIMIT_DATA, resource.RLIMIT_CPU):
        with suppress(ValueError, OSError):
            resource.setrlimit(limit, (resource.getrlimit(limit)[1],) * 2)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = min(max(AMPLE_FILES, files_needed), _finite(hard))
    if _finite(soft) < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    if (allowed := _limit(resource.RLIMIT_NOFILE)) < files_needed:
        what = f"this run needs {files_needed:,} open files, and may have {allowed:,}; raise `ulimit -n`"
        raise shortage(what) if fewer_workers_help else MachineTrouble(f"{what}.")


def _finite(limit: int) -> int:
    return 2**63 if limit == resource.RLIM_INFINITY else limit


def _limit(which: int) -> int:
    return _finite(resource.getrlimit(which)[0])


def out_of_memory_kills() -> int:
    """How many processes Linux has killed for want of memory."""
    with suppress(OSError):
        return sum(map(int, re.findall(r"^oom_kill (\d+)", Path("/proc/vmstat").read_text(), re.MULTILINE)))
    return 0


def check_machine(status: int | None, memory_mb: int, folder: str, earlier_kills: int) -> None:
    """For when an entrant's process has ended unasked. Raises `MachineTrouble` if the machine may be the cause."""
    if status in (None, -signal.SIGKILL) and out_of_memory_kills() > earlier_kills:
        raise shortage(NO_MEMORY)
    if status in (-signal.SIGKILL, -signal.SIGXCPU) and _limit(resource.RLIMIT_CPU) < 2**63:
        raise MachineTrouble("an entrant was killed under this machine's limit on processor time; lift `ulimit -t`")
    for limit, flag in ((resource.RLIMIT_AS, "-v"), (resource.RLIMIT_DATA, "-d")):
        if (allowed := _limit(limit) >> 20) < memory_mb:
            raise MachineTrouble(
                f"an entrant ended, and `ulimit {flag}` allows it only {allowed:,} of its {memory_mb:,} MB; "
                "raise that limit, or lower `memory_mb`"
            )
    for place in (os.environ.get("TMPDIR") or "/tmp", folder):
        with suppress(OSError):
            disk = shutil.disk_usage(place)
            if os.access(place, os.W_OK) and disk.total and disk.free < SPARE_DISK_BYTES:
                raise MachineTrouble(f"an entrant ended, and the disk that holds {place} is full; make room on it")
    _check_spare_threads()


def _check_spare_threads() -> None:
    """Threads count against every limit on processes, and trying is the one way to ask them all."""
    done = Event()
    try:
        for _ in range(SPARE_THREADS):
            Thread(target=done.wait, daemon=True).start()
    except RuntimeError:
        raise shortage(NO_PROCESSES) from None
    finally:
        done.set()
