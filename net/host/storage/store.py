"""The host's SQLite database: players, tables in play with every answer, and past games."""

from __future__ import annotations

import asyncio
import logging
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from filelock import FileLock, Timeout

from nightmarket.games.errors import BadInput
from nightmarket.games.files.private import hide_from_others, make_private_database
from nightmarket.net.client.connect import reason
from nightmarket.net.host.storage.queries import Reads, Writes
from nightmarket.net.host.storage.schema import prepare
from nightmarket.net.host.storage.writer import StoreError, Writer

log = logging.getLogger(__name__)


class InUse(BadInput):
    """Another host has this database."""


class HostStore(Reads):
    """Its reads see only what is on disk, and never wait for `writer`. With no path it is in memory."""

    def __init__(self, path: Path | None = None) -> None:
        with ExitStack() as undo:
            try:
                if path is not None:
                    make_private_database(path)  # it holds the seeds of games in play
                    undo.enter_context(FileLock(f"{path}.lock", timeout=0, mode=0o600, thread_local=False))
                    hide_from_others(Path(f"{path}.lock"))
                writing = undo.enter_context(closing(_connect(path)))
                prepare(writing, path)
                super().__init__(writing if path is None else undo.enter_context(closing(_connect(path))))
                self.id: str = self._one("SELECT value FROM facts WHERE name = 'id'")[0]
            except Timeout:
                raise InUse(
                    f"{path}: another host is using it; stop that one, or give this one its own --data"
                ) from None
            except (OSError, sqlite3.Error) as error:
                raise BadInput(f"{path}: cannot use it as the host's database: {reason(error)}") from None
            self.writer = undo.enter_context(closing(Writer(writing, is_on_disk=path is not None)))
            self._undo = undo.pop_all()

    def try_to_write(self, write: Callable[[Writes], None]) -> asyncio.Future[None]:
        """For a write that the host can do without while its disk is full."""
        done = self.writer.commit(write)
        done.add_done_callback(_log_fault)
        return done

    async def catch_up(self) -> None:
        """Wait for the outcome of every change made to a table so far."""
        for _ in range(2):  # a table has one commit under way at a time, and asks for its next when that ends
            await self.writer.wait()

    def close(self) -> None:
        self._undo.close()


def _connect(path: Path | None) -> sqlite3.Connection:
    return sqlite3.connect(path or ":memory:", isolation_level=None, timeout=0.05, check_same_thread=False)


def _log_fault(done: asyncio.Future[None]) -> None:
    if not done.cancelled() and (error := done.exception()) and not isinstance(error, StoreError):
        log.error("A write to the database failed", exc_info=error)
