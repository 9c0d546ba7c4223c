"""Saving first and telling after. All that a table does goes through its ledger."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from nightmarket.net.frames import Frame, Refusal
from nightmarket.net.host.players import Player
from nightmarket.net.host.store import Store, StoreError

log = logging.getLogger(__name__)

RETRY_SECONDS = 1.0


class Ledger:
    """While the store cannot be written, the writes and all that follows from them wait: the table is paused."""

    def __init__(self, store: Store, on_pause: Callable[[], None], on_fault: Callable[[], None]) -> None:
        self.paused: str | None = None  # why
        self._store = store
        self._on_pause = on_pause
        self._on_fault = on_fault
        self._writes: list[Callable[[], None]] = []
        self._actions: list[Callable[[], None]] = []
        self._retry: asyncio.TimerHandle | None = None

    def write(self, write: Callable[[], None]) -> None:
        self._writes.append(write)

    def then(self, action: Callable[[], None]) -> None:
        self._actions.append(action)

    def tell(self, player: Player, frame: Frame) -> None:
        if player.session is not None:
            self.then(partial(player.session.send, frame))

    @contextmanager
    def step(self) -> Iterator[None]:
        """One change to the table. A refusal passes through; any other error ends this table alone."""
        try:
            yield
            if self._retry is None:
                self._commit()
        except Refusal:
            raise
        except Exception:
            log.exception("A table failed")
            self.stop()
            self._on_fault()

    def later(self, seconds: float, change: Callable[[], None]) -> asyncio.TimerHandle:
        def run() -> None:
            with self.step():
                change()

        return asyncio.get_running_loop().call_later(seconds, run)

    def stop(self) -> None:
        self._writes.clear()
        self._actions.clear()
        if self._retry is not None:
            self._retry.cancel()
            self._retry = None

    def _try_again(self) -> None:
        self._retry = None

    def _commit(self) -> None:
        while self._writes or self._actions:
            try:
                if self._writes:
                    with self._store.transaction():
                        for write in self._writes:
                            write()
            except StoreError as error:
                self._retry = self.later(RETRY_SECONDS, self._try_again)
                self._set_paused(f"{error} The game waits, and nothing is lost.")
                return
            actions, self._writes, self._actions = self._actions, [], []
            for action in actions:
                action()
            self._set_paused(None)

    def _set_paused(self, why: str | None) -> None:
        if (why is None) != (self.paused is None):
            log.warning("A table is %s", f"paused. {why}" if why else "going on again")
            self.paused = why
            self._on_pause()
