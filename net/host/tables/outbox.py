"""Saving first and telling after. All that a table does goes through its outbox."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from nightmarket.net.host.players import Player
from nightmarket.net.host.session import Session
from nightmarket.net.host.storage.queries import WriteQueries
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.host.storage.writer import StoreError
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.host_frames import HostFrame
from nightmarket.net.protocol.parts import encode_in_parts

log = logging.getLogger(__name__)

RETRY_SECONDS = 1.0


class Outbox:
    """An action waits until every write before it is on disk. While writes fail, the table is paused."""

    def __init__(self, store: HostStore, on_pause: Callable[[], None], on_fault: Callable[[Exception], None]) -> None:
        self.paused: StoreError | None = None
        self.store = store
        self._on_pause = on_pause
        self._on_fault = on_fault
        self._writes: list[Callable[[WriteQueries], None]] = []
        self._actions: list[Callable[[], None]] = []
        self._commit: asyncio.Future[None] | None = None  # one at a time, so that a failure leaves no gap
        self._retry: asyncio.TimerHandle | None = None

    @property
    def is_saved(self) -> bool:
        return not self._writes

    def write(self, write: Callable[[WriteQueries], None]) -> None:
        """It runs later, in another thread, so it must hold its values already."""
        self._writes.append(write)

    def then(self, action: Callable[[], None]) -> None:
        self._actions.append(action)

    def tell(self, player: Player, frame: HostFrame) -> None:
        if player.session is not None:
            self.then(partial(player.session.send, frame))

    def tell_all(self, players: Iterable[Player], frame: HostFrame) -> None:
        self.then(partial(_send_to_all, [player.session for player in players if player.session is not None], frame))

    @contextmanager
    def step(self) -> Iterator[None]:
        """One change to the table. A refusal passes through; any other error stops this table alone."""
        try:
            yield
            self._go_on()
        except Refusal:
            raise
        except Exception as error:
            self.stop()
            self._on_fault(error)

    def later(self, seconds: float, change: Callable[[], None]) -> asyncio.TimerHandle:
        def run() -> None:
            with self.step():
                change()

        return asyncio.get_running_loop().call_later(seconds, run)

    def stop(self) -> None:
        self._writes.clear()
        self._actions.clear()
        self._commit = None
        if self._retry is not None:
            self._retry.cancel()
            self._retry = None

    def _try_again(self) -> None:
        self._retry = None

    def _go_on(self) -> None:
        while self._commit is None and self._retry is None and (self._writes or self._actions):
            if self._writes:
                self._commit = self.store.writer.commit(partial(_write_all, self._writes.copy()))
                self._commit.add_done_callback(partial(self._committed, len(self._writes), len(self._actions)))
            else:
                self._act(len(self._actions))

    def _committed(self, writes: int, actions: int, commit: asyncio.Future[None]) -> None:
        error = commit.exception()
        if commit is not self._commit:  # the table has stopped meanwhile
            return
        self._commit = None
        with self.step():
            if isinstance(error, StoreError):
                self._retry = self.later(RETRY_SECONDS, self._try_again)
                self._set_paused(error)
                return
            commit.result()
            del self._writes[:writes]
            self._act(actions)
            self._set_paused(None)

    def _act(self, count: int) -> None:
        actions, self._actions = self._actions[:count], self._actions[count:]
        for action in actions:
            action()

    def _set_paused(self, why: StoreError | None) -> None:
        if (why is None) != (self.paused is None):
            log.warning("A table is %s", f"paused. {why}" if why else "going on again")
            self.paused = why
            self._on_pause()


def _send_to_all(sessions: list[Session], frame: HostFrame) -> None:
    data = encode_in_parts(frame)
    for session in sessions:
        session.send_encoded(data)


def _write_all(writes: list[Callable[[WriteQueries], None]], db: WriteQueries) -> None:
    for write in writes:
        write(db)
