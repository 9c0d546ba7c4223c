"""Pausing a sandbox's processes, which its filter keeps in one process group.

A pause wakes each of the bot's threads twice, which can take longer than a quick move. So it may be put off for a
moment, and is spared if the bot is asked again by then.
"""

from __future__ import annotations

import os
import signal
from threading import Lock, Thread
from time import monotonic, sleep

DELAY_SECONDS = 0.005
"""A pause that is put off comes after between one and two of these."""
IDLE_LOOKS = 200

_lock = Lock()


class ProcessGroup:
    def __init__(self, leader: int = 0) -> None:
        self._leader = leader
        self._is_paused = False
        self._asked_at: float | None = None
        self._overrun = 0.0

    def pause(self, may_wait: bool = False) -> None:
        with _lock:
            if self._asked_at is None:
                self._asked_at = monotonic()
                if not (may_wait and _DELAYED.add(self, self._asked_at)):
                    self.stop_now(self._asked_at)

    def stop_now(self, now: float) -> None:
        """With the lock held."""
        self._is_paused, self._overrun = True, now - (self._asked_at or now)
        self._signal(signal.SIGSTOP)

    def resume(self) -> float:
        """Returns for how many seconds it could still run after `pause`."""
        with _lock:
            asked_at, self._asked_at = self._asked_at, None
            if self._is_paused:
                self._is_paused = False
                self._signal(signal.SIGCONT)
                return self._overrun
            _DELAYED.remove(self)
            return 0.0 if asked_at is None else monotonic() - asked_at

    def forget(self) -> None:
        """It is ending, and its id may go to another."""
        with _lock:
            self._leader = 0

    def _signal(self, number: int) -> None:
        try:
            if self._leader:
                os.killpg(self._leader, number)
        except OSError:
            self._leader = 0


class _DelayedPauses:
    """One thread makes them all. Its methods need the lock held."""

    def __init__(self) -> None:
        self._asked_at: dict[ProcessGroup, float] = {}
        self._looks_left = 0

    def add(self, group: ProcessGroup, now: float) -> bool:
        if not self._looks_left:
            try:
                Thread(target=self._run, daemon=True).start()
            except RuntimeError:  # no thread can start
                return False
        self._asked_at[group], self._looks_left = now, IDLE_LOOKS
        return True

    def remove(self, group: ProcessGroup) -> None:
        self._asked_at.pop(group, None)

    def _run(self) -> None:
        while True:
            sleep(DELAY_SECONDS)
            with _lock:
                now = monotonic()
                for group in [group for group, at in self._asked_at.items() if now - at >= DELAY_SECONDS]:
                    self.remove(group)
                    group.stop_now(now)
                if not self._asked_at:
                    self._looks_left -= 1
                    if not self._looks_left:
                        return


_DELAYED = _DelayedPauses()
