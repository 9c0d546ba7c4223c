"""Keeping keys that were meant for one screen from starting something on the next."""

from __future__ import annotations

from time import monotonic

from nightmarket.tui.widgets.small_window import QUIT_KEYS

PAUSE_SECONDS = 0.6


class TypeAheadGuard:
    """After a change of screen, Enter and the key last pressed count only once the player has paused."""

    def __init__(self, pace: float) -> None:
        self._pause = PAUSE_SECONDS * min(pace, 1)
        self._until = 0.0
        self._last = ""
        self._was_typing = self._insists = False

    def screen_changed(self, was_typing: bool = False, insist: bool = True) -> None:
        """The rest of a line being typed is all dropped. Unless it is to `insist`, a held key soon gets through."""
        self._until = monotonic() + self._pause
        self._was_typing, self._insists = was_typing, insist or was_typing

    def lets_through(self, key: str) -> bool:
        is_stale = self._was_typing or key in ("enter", "space", self._last)
        if is_stale and key not in QUIT_KEYS and monotonic() < self._until:
            if self._insists:
                self._until = monotonic() + self._pause
            return False
        self._last, self._until = key, 0
        return True
