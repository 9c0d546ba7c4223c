"""The time left for a decision."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

_URGENT_SECONDS = 10


class Stoppable(Protocol):
    def stop(self) -> None: ...


Schedule = Callable[[float, Callable[[], None]], Stoppable]


class Countdown:
    """Calls `tick` at each whole second left, and holds no timer unless it is running."""

    def __init__(self, schedule: Schedule, now: Callable[[], float], tick: Callable[[], None]) -> None:
        self._schedule = schedule
        self._now = now
        self._tick = tick
        self._deadline: float | None = None
        self._seconds = 0.0
        self._timer: Stoppable | None = None

    def left(self) -> float | None:
        return None if self._deadline is None else max(0.0, self._deadline - self._now())

    def is_within(self, seconds: float) -> bool:
        left = self.left()
        return left is not None and left <= seconds

    @property
    def is_urgent(self) -> bool:
        return self.is_within(min(_URGENT_SECONDS, self._seconds / 2))

    def start(self, since: float, seconds: float) -> None:
        self.stop()
        self._deadline, self._seconds = since + seconds, seconds
        self._schedule_tick()

    def stop(self) -> None:
        if self._timer is not None:
            self._timer.stop()
        self._deadline = self._timer = None

    def _schedule_tick(self) -> None:
        if self._timer is not None:
            self._timer.stop()
        left = self.left()
        self._timer = self._schedule(left % 1 or 1, self._on_timer) if left else None

    def _on_timer(self) -> None:
        self._schedule_tick()
        self._tick()
