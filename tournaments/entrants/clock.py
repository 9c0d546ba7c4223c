"""Timing an entrant so that the machine's load, and our own delays, cost it nothing."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import suppress
from math import inf
from time import monotonic

from nightmarket.tournaments.entrants.supervisor import descendants, stat_fields

LOOK_SECONDS = 0.01
LONGEST_GAP_SECONDS = 3 * LOOK_SECONDS
RECOUNT_SECONDS = 0.5


class ProcessTree:
    """The processes under one supervisor."""

    def __init__(self, supervisor: int, members: Callable[[], set[str]] | None = None) -> None:
        """`members` is a quick way to tell that they have changed. A new one is then charged from its start."""
        self._list_members = members
        self._members: set[str] = set()
        self._supervisor = supervisor
        self._used: dict[int, float | None] = {}
        self._counted_at = -inf

    def is_busy(self) -> bool:
        """Whether any thread is running or waiting for a core."""
        if self._list_members is None:
            if monotonic() - self._counted_at > RECOUNT_SECONDS:
                self._recount(None)
        elif (members := self._list_members()) != self._members:
            self._recount(0.0 if self._members else None)
            self._members = members
        return any(map(_has_busy_thread, self._used))

    def _recount(self, used_by_new: float | None) -> None:
        self._used = {pid: self._used.get(pid, used_by_new) for pid in descendants(self._supervisor)}
        self._counted_at = monotonic()

    def cpu_seconds(self) -> float:
        """Used since the last call."""
        used = 0.0
        for pid, before in self._used.items():
            try:
                # Linux's number for a process's CPU clock. The 10 ms ticks in `/proc` are too coarse.
                now = self._used[pid] = time.clock_gettime(~pid << 3 | 2)
            except OSError:
                continue
            used += 0.0 if before is None else now - before
        return used


def _has_busy_thread(pid: int) -> bool:
    with suppress(OSError):
        threads = os.listdir(f"/proc/{pid}/task")
        return any(stat_fields(f"/proc/{pid}/task/{thread}/stat")[:1] == [b"R"] for thread in threads)
    return False


class Stopwatch:
    """Counts only time in which the entrant was seen not to have answered, and was not waiting for a core."""

    def __init__(self, process_tree: ProcessTree | None = None, head_start: float = 0.0) -> None:
        """`head_start` is how long the entrant could run before its turn. It is charged for as much as it used."""
        self._process_tree = process_tree
        self._idle = 0.0  # charged at the next look, since it may have gone to sleep after answering
        self.began = self._looked_at = monotonic()
        self.seconds = 0.0
        if process_tree is not None:
            self.carry(min(process_tree.cpu_seconds(), head_start))

    def carry(self, seconds: float) -> None:
        """Begin with time that has already been spent."""
        self.began -= seconds
        self.seconds += seconds

    def likely_seconds(self) -> float:
        """How long an answer that has just come probably took. It may be a little more than is charged."""
        return self.seconds + self._idle + min(monotonic() - self._looked_at, LONGEST_GAP_SECONDS)

    def look(self, checked_at: float) -> float:
        """There was no answer by `checked_at`. Returns the seconds charged so far."""
        gap = checked_at - self._looked_at
        if gap >= LOOK_SECONDS / 2:
            waited = min(gap, LONGEST_GAP_SECONDS)  # a longer gap between looks is our own delay
            if self._process_tree is None:
                spent = waited
            else:
                is_busy, cpu = self._process_tree.is_busy(), self._process_tree.cpu_seconds()
                spent, self._idle = (self._idle + cpu, 0.0) if is_busy else (self._idle, waited)
            self.seconds = min(self.seconds + spent, checked_at - self.began)
            self._looked_at = checked_at
        return self.seconds


class MoveClock:
    """One seat's time for one game: `move_ms` for each decision, and a bank for those that take longer."""

    def __init__(self, move_ms: float = inf, bank_ms: float = 0, start_ms: float = inf) -> None:
        self.start_ms = start_ms
        self._move_ms = move_ms
        self._bank_ms = bank_ms

    def seconds(self) -> float:
        """All the time that the next decision may take."""
        return (self._move_ms + self._bank_ms) / 1000

    def ms(self, spent: float = 0.0) -> int | None:
        return None if self._move_ms == inf else max(0, int(self._move_ms + self._bank_ms - spent * 1000))

    def charge(self, seconds: float) -> None:
        if (over := seconds * 1000 - self._move_ms) > 0:
            self._bank_ms = max(0.0, self._bank_ms - over)
