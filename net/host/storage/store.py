"""The host's SQLite database: players, tables in play with every answer, and past games."""

from __future__ import annotations

import asyncio
import logging
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

from nightmarket.games.files.database import is_damage, lenient_text, read_database, write_database
from nightmarket.net.host.storage.profiles import Standing, standing_of
from nightmarket.net.host.storage.queries import ReadQueries, WriteQueries
from nightmarket.net.host.storage.schema import HOST_DATABASE
from nightmarket.net.host.storage.writer import CommitQueue, StoreError
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal

log = logging.getLogger(__name__)

_CONNECTION: dict[str, Any] = {"isolation_level": None, "timeout": 0.05, "check_same_thread": False}


class HostStore(ReadQueries):
    """Its reads see only what is on disk, and never wait for `writer`. With no path it is in memory."""

    def __init__(self, path: Path | None = None) -> None:
        """Raises `BadInput`, such as `DatabaseInUse`."""
        self.path = path
        self._told: set[str] = set()
        self.damaged_copy: Path | None = None  # if the database had to be rebuilt just now
        with ExitStack() as opened:
            writing = reading = opened.enter_context(write_database(path, HOST_DATABASE, self._salvaged, **_CONNECTION))
            if path is not None:
                reading = opened.enter_context(read_database(path, HOST_DATABASE, **_CONNECTION))
            reading.text_factory = writing.text_factory = lenient_text
            super().__init__(reading)
            self.id = "".join(self._ids("SELECT value FROM facts WHERE name = 'id'"))
            self.writer = opened.enter_context(closing(CommitQueue(writing, path is not None, self._note_bad_page)))
            self._opened = opened.pop_all()

    def _salvaged(self, kept: Path) -> None:
        self.damaged_copy = kept
        log.warning("%s was damaged, and is rebuilt from what could be read. The old file is %s", self.path, kept)

    def rows(self, query: str, *values: object) -> list[Any]:
        try:
            return super().rows(query, *values)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            self._note_bad_page()
            raise Refusal(ErrorReason.DAMAGED_DATABASE) from None

    def _note_bad_page(self) -> None:
        self._note_damage("a page; restart the host, which rebuilds the database from the rest")

    def _note_damage(self, what: str) -> None:
        if what not in self._told:
            self._told.add(what)
            log.warning("%s is damaged, and the host goes on without %s", self.path, what)

    def overdue_tables(self, stopped_before: float) -> list[str]:
        with suppress(Refusal):  # asked every second, with nobody to refuse
            return super().overdue_tables(stopped_before)
        return []

    def find_standing(self, reads: ReadQueries, player: int, game: str) -> Standing:
        """The rating that a game starts from. It is called inside a commit, in that thread."""
        return standing_of(reads, player, game)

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
