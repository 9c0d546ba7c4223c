"""How often a member may submit, and how much work may be under way for all of them."""

from __future__ import annotations

import asyncio
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Literal

import msgspec

from nightmarket.games.errors import BadInput
from nightmarket.games.files.writing import write_whole
from nightmarket.games.names import typed_form

HOUR = 3600
MAX_WAITING = 50  # a class, just before a deadline


class _Stored(msgspec.Struct):
    format: Literal[1]
    times: dict[str, list[float]]


class HourlyLimit:
    """Kept in a file, so that a restart forgets nothing. Any thread may call it."""

    def __init__(self, path: Path, most: int) -> None:
        self._path = path
        self._most = most
        self._lock = Lock()

    def check(self, name: str) -> None:
        """Raises `BadInput`."""
        times = sorted(self._recent().get(typed_form(name), []))
        if len(times) >= self._most:
            minutes = math.ceil((times[-self._most] + HOUR - time.time()) / 60)
            raise BadInput(
                f"you have reached the limit of submissions an hour, which is {self._most}; "
                f"try again in {minutes} min. `nightmarket bot check` tries a bot on your own machine"
            )

    def count(self, name: str) -> None:
        with self._lock:
            recent = self._recent()
            recent.setdefault(typed_form(name), []).append(time.time())
            write_whole(self._path, msgspec.json.encode(_Stored(1, recent)), private=True)

    def _recent(self) -> dict[str, list[float]]:
        try:
            stored = msgspec.json.decode(self._path.read_bytes(), type=_Stored).times
        except FileNotFoundError:
            return {}
        except (msgspec.MsgspecError, UnicodeError):
            raise BadInput(f"{self._path} is damaged, so nobody can submit until the organiser deletes it") from None
        now = time.time()  # the clock may have been put back
        return {name: kept for name, times in stored.items() if (kept := [t for t in times if abs(now - t) < HOUR])}


class WorkQueue:
    """A few jobs at once and a few more waiting, with one place for each member."""

    def __init__(self, at_once: int, what: str) -> None:
        self.turn = asyncio.Semaphore(at_once)
        self._most = at_once + MAX_WAITING
        self._what = what
        self._names: set[str] = set()

    def check_room(self, name: str) -> None:
        """Raises `BadInput`."""
        if typed_form(name) in self._names:
            raise BadInput(f"your last {self._what} is still under way; wait for its answer")
        if len(self._names) >= self._most:
            raise BadInput("the host is busy with other members; try again in a minute")

    @contextmanager
    def place(self, name: str) -> Iterator[None]:
        self.check_room(name)
        self._names.add(typed := typed_form(name))
        try:
            yield
        finally:
            self._names.remove(typed)
