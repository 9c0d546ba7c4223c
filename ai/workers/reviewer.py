"""Reviews in a process of their own, `python -m nightmarket.ai.workers.reviewer`: one at a time, and each only once."""

from __future__ import annotations

import asyncio
import os
import sys
import threading
from hashlib import blake2b
from typing import Any

import msgspec

from nightmarket.ai.coach.findings import Review
from nightmarket.ai.workers.async_worker import AsyncWorker
from nightmarket.ai.workers.worker import OnProgress, WorkerDied, lower_priority, serve
from nightmarket.net.ssh.worker_slots import OnWait, worker_slot

MOST_KEPT = 32
STUCK_SECONDS = 120  # with no progress

_Job = tuple[dict[str, Any], int, int | None]


class Reviewer:
    def __init__(self, playouts: int | None = None) -> None:
        self._playouts = playouts
        self._kept: dict[bytes, Review] = {}
        self._running: asyncio.Task[Review] | None = None

    async def review(
        self, record: dict[str, Any], seat: int, progress: OnProgress, on_wait: OnWait = lambda _: None
    ) -> Review:
        """Raises `WorkerDied`. Cancelling this ends the process, and asking for another review cancels this one."""
        job = (record, seat, self._playouts)
        key = blake2b(msgspec.msgpack.encode(job)).digest()
        if key not in self._kept:
            if self._running is not None:
                self._running.cancel()
            task = self._running = asyncio.create_task(_call(job, progress, on_wait))
            try:
                self._kept[key] = await task
            finally:
                if self._running is task:
                    self._running = None
            if len(self._kept) > MOST_KEPT:
                del self._kept[next(iter(self._kept))]
        return self._kept[key]


async def _call(job: _Job, progress: OnProgress, on_wait: OnWait) -> Review:
    try:
        async with worker_slot("reviews", on_wait):
            worker = AsyncWorker(__name__, STUCK_SECONDS)
            result: Review = await worker.call(job, progress)
            await worker.close()
    except OSError as error:
        raise WorkerDied(f"no slot for a review: {error}") from error
    return result


def _end_with_parent() -> None:
    """Nothing follows the job, so this read returns only when the parent's end of the pipe closes."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _review(job: _Job, progress: OnProgress) -> Review:
    from nightmarket.ai.coach.review import review  # the interface itself has no need of NumPy

    threading.Thread(target=_end_with_parent, daemon=True).start()
    return review(*job, progress)


if __name__ == "__main__":
    lower_priority()
    serve(_review)
