"""The host's SQLite database: players, tables in play with every answer, and past games."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from nightmarket.games.files.database import read_database, write_database
from nightmarket.net.host.storage.queries import ReadQueries, WriteQueries
from nightmarket.net.host.storage.schema import HOST_DATABASE
from nightmarket.net.host.storage.writer import CommitQueue, StoreError

log = logging.getLogger(__name__)

_CONNECTION = {"isolation_level": None, "timeout": 0.05, "check_same_thread": False}


class HostStore(ReadQueries):
    """Its reads see only what is on disk, and never wait for `writer`. With no path it is in memory."""

    def __init__(self, path: Path | None = None) -> None:
        """Raises `BadInput`, such as `DatabaseInUse`."""
        with ExitStack() as opened:
            writing = reading = opened.enter_context(write_database(path, HOST_DATABASE, **_CONNECTION))
            if path is not None:
                reading = opened.enter_context(read_database(path, HOST_DATABASE, **_CONNECTION))
            super().__init__(reading)
            self.id: str = self._one("SELECT value FROM facts WHERE name = 'id'")[0]
            self.writer = opened.enter_context(closing(CommitQueue(writing, is_on_disk=path is not None)))
            self._opened = opened.pop_all()

    def try_to_write(self, write: Callable[[WriteQueries], None]) -> asyncio.Future[None]:
        """For a write that the host can do without while its disk is full."""
        done = self.writer.commit(write)
        done.add_done_callback(_log_fault)
        return done

    async def catch_up(self) -> None:
        """Wait for the outcome of every change made to a table so far."""
        for _ in range(2):  # a table has one commit under way at a time, and asks for its next when that ends
            await self.writer.wait()

    def close(self) -> None:
        self._opened.close()


def _log_fault(done: asyncio.Future[None]) -> None:
    if not done.cancelled() and (error := done.exception()) and not isinstance(error, StoreError):
        log.error("A write to the database failed", exc_info=error)
