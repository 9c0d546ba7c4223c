"""Commits, in a thread of their own. Writes that arrive during one commit share the next."""

from __future__ import annotations

import asyncio
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any, NamedTuple, TypeVar

from nightmarket.games.files.database import is_damage
from nightmarket.net.host.storage.queries import WriteQueries
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal

Returned = TypeVar("Returned")


class StoreError(Refusal):
    def __init__(self, cause: Exception) -> None:
        super().__init__(ErrorReason.CANNOT_SAVE, cause=str(cause))
        self.cause = str(cause)


class _Job(NamedTuple):
    write: Callable[[WriteQueries], Any]
    done: asyncio.Future[Any]


class CommitQueue:
    """Writes are committed, and reported, in the order in which they were asked for."""

    def __init__(self, db: sqlite3.Connection, is_on_disk: bool, on_damage: Callable[[], None]) -> None:
        self.db = db
        self._on_damage = on_damage
        self._writes = WriteQueries(db)
        self._is_on_disk = is_on_disk
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._thread: Thread | None = None
        self._unreported = 0
        self._waiters: list[tuple[int, asyncio.Future[None]]] = []
        self._reported = 0

    @property
    def is_busy(self) -> bool:
        return self._unreported > 0

    def commit(self, write: Callable[[WriteQueries], Returned]) -> asyncio.Future[Returned]:
        """The future has the outcome once that is on disk, or else the error, such as `StoreError`.

        `write` runs in another thread, and again if its group is rolled back, so it may change only the database.
        """
        loop = asyncio.get_running_loop()
        job = _Job(write, loop.create_future())
        self._unreported += 1
        if not self._is_on_disk:  # nothing to sync, and the one connection is also the reader's
            loop.call_soon(self._report, [job], self._commit([job]))
            return job.done
        if self._thread is None:
            self._thread = Thread(target=self._work, args=(loop,), name="commits", daemon=True)
            self._thread.start()
        self._jobs.put(job)
        return job.done

    async def wait(self) -> None:
        """Until every write asked for so far has been reported."""
        if self.is_busy:
            waiter = asyncio.get_running_loop().create_future()
            self._waiters.append((self._reported + self._unreported, waiter))
            await waiter

    def close(self) -> None:
        """Commit what is waiting, and stop."""
        if self._thread is not None:
            self._jobs.put(None)
            self._thread.join()

    def _work(self, loop: asyncio.AbstractEventLoop) -> None:
        while True:
            taken = [self._jobs.get()]
            while not self._jobs.empty():
                taken.append(self._jobs.get())
            if jobs := [job for job in taken if job is not None]:
                outcomes = self._commit(jobs)
                with suppress(RuntimeError):  # the loop has closed already
                    loop.call_soon_threadsafe(self._report, jobs, outcomes)
            if None in taken:
                return

    def _commit(self, jobs: list[_Job]) -> list[Any]:
        """Each job's outcome, or its error."""
        try:
            try:
                self.db.execute("BEGIN IMMEDIATE")
                outcomes = [job.write(self._writes) for job in jobs]
                self.db.execute("COMMIT")
                return outcomes
            finally:
                if self.db.in_transaction:
                    self.db.rollback()
        except sqlite3.OperationalError as error:
            return [StoreError(error) for _ in jobs]
        except Exception as error:
            if len(jobs) == 1 and is_damage(error):
                self._on_damage()
                return [StoreError(error)]
            if len(jobs) == 1:
                return [error]
        # Halve the group, so that one job's fault does not fail the others.
        middle = len(jobs) // 2
        return self._commit(jobs[:middle]) + self._commit(jobs[middle:])

    def _report(self, jobs: list[_Job], outcomes: list[Any]) -> None:
        self._unreported -= len(jobs)
        self._reported += len(jobs)
        for job, outcome in zip(jobs, outcomes, strict=True):
            if not job.done.cancelled():
                (job.done.set_exception if isinstance(outcome, Exception) else job.done.set_result)(outcome)
        while self._waiters and self._waiters[0][0] <= self._reported:
            if not (waiter := self._waiters.pop(0)[1]).cancelled():
                waiter.set_result(None)
