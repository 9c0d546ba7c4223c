"""The time that counts towards `hours`: that in which at least one game was being played."""

from __future__ import annotations

from time import monotonic

SUSPENDED_SECONDS = 1.0


class PlayClock:
    def __init__(self, seconds: float = 0.0) -> None:
        self.seconds = seconds
        self._settled: list[tuple[float, float]] = []  # spans that are counted already, or never will be
        self._ticked_at = monotonic()

    def tick(self) -> None:
        """Call this several times a second. A long gap means that the run was suspended."""
        before, self._ticked_at = self._ticked_at, monotonic()
        if self._ticked_at - before > SUSPENDED_SECONDS:
            self._settle(before, self._ticked_at)

    def count(self, seconds: float, ended_at: float) -> None:
        """Games were played for this long. What overlaps other games counts once."""
        self.seconds += self._settle(ended_at - seconds, ended_at)

    def forget_before(self, moment: float) -> None:
        """No game that is still to be counted began earlier."""
        self._settled = [span for span in self._settled if span[1] >= moment]

    def _settle(self, start: float, end: float) -> float:
        """Returns how much of the span is new."""
        touching = [span for span in self._settled if span[0] <= end and span[1] >= start]
        merged = min([start, *(span[0] for span in touching)]), max([end, *(span[1] for span in touching)])
        self._settled = [span for span in self._settled if span[0] > end or span[1] < start] + [merged]
        return max(0.0, merged[1] - merged[0] - sum(last - first for first, last in touching))
