"""Reviews in a process of their own, `python -m nightmarket.ai.workers.reviewer`: one at a time, and each only once."""

from __future__ import annotations

import asyncio
import os
import sys
import threading
from contextlib import suppress
from hashlib import blake2b
from typing import Any

import msgspec

from nightmarket.ai.search.review import Progress, Review, review
from nightmarket.ai.workers.thinking import give_way, start_worker
from nightmarket.net.protocol.frames import HEADER_BYTES

MOST_KEPT = 32
STUCK_SECONDS = 120  # with no progress


class ReviewFailed(Exception):
    """The process could not start, died or got stuck."""


class Reviewer:
    def __init__(self, playouts: int | None = None) -> None:
        self._playouts = playouts
        self._kept: dict[bytes, Review] = {}
        self._running: asyncio.Task[Review] | None = None

    async def review(self, record: dict[str, Any], seat: int, progress: Progress) -> Review:
        """Cancelling this ends the process. So does asking for another review, which cancels this one."""
        job = msgspec.msgpack.encode([record, seat, self._playouts])
        key = blake2b(job).digest()
        if key not in self._kept:
            if self._running is not None:
                self._running.cancel()
            task = self._running = asyncio.create_task(_ask(job, progress))
            try:
                self._kept[key] = await task
            except (OSError, EOFError, msgspec.DecodeError) as error:
                raise ReviewFailed from error
            finally:
                if self._running is task:
                    self._running = None
            if len(self._kept) > MOST_KEPT:
                del self._kept[next(iter(self._kept))]
        return self._kept[key]


async def _ask(job: bytes, progress: Progress) -> Review:
    worker = await start_worker(__name__)
    assert worker.stdin is not None and worker.stdout is not None
    try:
        worker.stdin.write(_framed(job))
        while True:
            async with asyncio.timeout(STUCK_SECONDS):
                length = int.from_bytes(await worker.stdout.readexactly(HEADER_BYTES), "big")
                news = msgspec.msgpack.decode(await worker.stdout.readexactly(length), type=Review | float)
            if isinstance(news, Review):
                return news
            progress(news)
    finally:
        with suppress(ProcessLookupError):
            worker.kill()
        worker.stdin.close()
        await worker.wait()


def _framed(body: bytes) -> bytes:
    """As on the wire, though a record may be larger than a frame."""
    return len(body).to_bytes(HEADER_BYTES, "big") + body


def _tell(news: Review | float) -> None:
    sys.stdout.buffer.write(_framed(msgspec.msgpack.encode(news)))
    sys.stdout.buffer.flush()


def _end_with_parent() -> None:
    """Nothing follows the job, so this read returns only when the parent's end of the pipe closes."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _work() -> None:
    give_way()
    job = sys.stdin.buffer.read(int.from_bytes(sys.stdin.buffer.read(HEADER_BYTES), "big"))
    record, seat, playouts = msgspec.msgpack.decode(job)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _tell(review(record, seat, playouts, _tell))


if __name__ == "__main__":
    _work()
