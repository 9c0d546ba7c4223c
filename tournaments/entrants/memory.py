"""Stopping a program that, with its descendants, uses more memory than it may. It needs Linux's `/proc`.

No `ulimit` can do this: those count each process alone, and count what Java, Go and JavaScript only reserve.
"""

from __future__ import annotations

import os
import re
import signal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Lock, Thread
from time import sleep

from nightmarket.tournaments.entrants.supervisor import stat_fields, tree_below

LOOK_SECONDS = 0.1
# Mapped files are left out, since the system can drop their pages at will.
_RESIDENT = re.compile(rb"^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)", re.MULTILINE)
_OWN_SHARE = re.compile(rb"^(?:Pss_Anon|Pss_Shmem|SwapPss):\s*(\d+)", re.MULTILINE)


@dataclass(eq=False)
class MemoryCap:
    supervisor: int
    megabytes: int
    was_exceeded: bool = False
    processes: set[int] = field(default_factory=set)
    other_bytes: Callable[[], int] = int
    """Memory that is theirs without being in any process, such as a sandbox's temporary files."""

    def enforce(self) -> None:
        most = (self.megabytes << 10) - (self.other_bytes() >> 10)
        resident = {pid: _resident(pid) for pid in self.processes}
        # Only then the slower count, in which a page that forked processes share counts once.
        if sum(resident.values()) > most and sum(_own_share(*each) for each in resident.items()) > most:
            self.was_exceeded = True
            for pid in self.processes:
                with suppress(OSError):
                    os.kill(pid, signal.SIGKILL)


def _resident(pid: int) -> int:
    if sizes := _kilobytes(pid, "status", _RESIDENT):
        return sum(sizes)
    with suppress(OSError):  # once its first thread has ended, only the others tell
        for thread in os.listdir(f"/proc/{pid}/task"):
            if sizes := _kilobytes(pid, f"task/{thread}/status", _RESIDENT):
                return sum(sizes)
    return 0


def _own_share(pid: int, resident: int) -> int:
    shares = _kilobytes(pid, "smaps_rollup", _OWN_SHARE)
    # An old kernel does not say, and nor does a process that has just ended.
    return sum(shares) if len(shares) == 3 else min(resident, _resident(pid))


def _kilobytes(pid: int, file: str, lines: re.Pattern[bytes]) -> list[int]:
    with suppress(OSError), open(f"/proc/{pid}/{file}", "rb", buffering=0) as opened:
        return [int(number) for number in lines.findall(opened.read())]
    return []


class MemoryWatch:
    """One thread enforces all of this process's caps, so `/proc` is listed once however many there are."""

    def __init__(self) -> None:
        self._caps: set[MemoryCap] = set()
        self._parents: dict[int, int] = {}
        self._lock = Lock()
        self._is_running = False

    def add(self, cap: MemoryCap) -> None:
        with self._lock:
            if not self._is_running and os.path.isdir("/proc/self"):
                Thread(target=self._run, daemon=True).start()
                self._is_running = True
            self._caps.add(cap)

    def remove(self, cap: MemoryCap) -> None:
        with self._lock:
            self._caps.discard(cap)

    def _run(self) -> None:
        while True:
            sleep(LOOK_SECONDS)
            with self._lock:
                if not self._caps:
                    self._is_running, self._parents = False, {}
                    return
                with suppress(OSError):  # no file can be opened just now
                    self._find_processes()
                for cap in self._caps:
                    cap.enforce()

    def _find_processes(self) -> None:
        """Only a new process or an orphan is asked for its parent."""
        alive = {int(name) for name in os.listdir("/proc") if name.isdecimal()}
        if alive == self._parents.keys() and all(cap.processes for cap in self._caps):
            return
        gone = self._parents.keys() - alive
        self._parents = {pid: parent for pid, parent in self._parents.items() if gone.isdisjoint((pid, parent))}
        for pid in alive - self._parents.keys():
            if fields := stat_fields(f"/proc/{pid}/stat"):
                self._parents[pid] = int(fields[1])
        children: dict[int, list[int]] = {}
        for pid, parent in self._parents.items():
            children.setdefault(parent, []).append(pid)
        for cap in self._caps:
            cap.processes = set(tree_below(cap.supervisor, children))


MEMORY_WATCH = MemoryWatch()
