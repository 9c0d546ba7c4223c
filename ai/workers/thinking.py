"""Thinking bots in a bounded pool of processes, so that neither a host nor an interface waits for them.

A worker is `python -m nightmarket.ai.workers.thinking`. It keeps nothing between jobs, so any worker can take any job.
"""

from __future__ import annotations

import asyncio
import os
from typing import Any

from nightmarket.ai.bots.bot import BotDriver
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.search.expert import DEFAULT_MS, Expert
from nightmarket.ai.workers.async_worker import AsyncWorker
from nightmarket.ai.workers.worker import OnProgress, WorkerDied, lower_priority, serve
from nightmarket.net.protocol.frames import Frame
from nightmarket.net.ssh.worker_slots import OnWait, worker_slot

LEAST_MS = 5
STUCK_SECONDS = 30

_Job = tuple[str, Frame, list[Any], Any]


class ThinkingPool:
    """Workers start when first needed. With a queue, each job gets less time, so that the wait stays about the same."""

    def __init__(self, size: int | None = None) -> None:
        self.size = size or min(8, max(1, (os.cpu_count() or 1) - 1))
        self._free = asyncio.Semaphore(self.size)
        self._idle: list[AsyncWorker] = []
        self._all: set[AsyncWorker] = set()
        self._jobs = 0
        self._shielded: set[asyncio.Task[Frame]] = set()

    def time_for_a_job(self) -> float:
        return max(LEAST_MS, DEFAULT_MS * min(1, self.size / max(1, self._jobs)))

    async def think(
        self, bot: str, start: Frame, events: list[Any], view: Any, on_wait: OnWait = lambda _: None
    ) -> Frame:
        """The `moves` that the bot plans. `events` are all of the game's so far. Raises `WorkerDied`."""
        self._jobs += 1
        try:
            async with self._free, worker_slot("hints", on_wait):
                return {"moves": await self._call((f"{bot}:ms={self.time_for_a_job()}", start, events, view))}
        except OSError as error:
            raise WorkerDied(f"no slot for thinking: {error}") from error
        finally:
            self._jobs -= 1

    async def think_through(self, bot: str, start: Frame, events: list[Any], view: Any) -> Frame:
        """Like `think`, but only `close` stops the job, so that a table that closes does not cost the pool a worker."""
        job = asyncio.create_task(self.think(bot, start, events, view))
        self._shielded.add(job)
        job.add_done_callback(self._shielded.discard)
        return await asyncio.shield(job)

    async def _call(self, job: _Job) -> Any:
        worker = self._idle.pop() if self._idle else AsyncWorker(__name__, STUCK_SECONDS)
        self._all.add(worker)
        try:
            moves = await worker.call(job)
        except BaseException:
            self._all.discard(worker)
            raise
        self._idle.append(worker)
        return moves

    async def close(self) -> None:
        workers, self._all, self._idle = self._all, set(), []
        for job in self._shielded:
            job.cancel()
        await asyncio.gather(*self._shielded, *(worker.close() for worker in workers), return_exceptions=True)


def _think(job: _Job, _: OnProgress) -> list[str]:
    name, start, events, view = job
    bot = BotDriver(load_bot(name), start | {"seed": start["seed"] + len(events)}).bot
    assert isinstance(bot, Expert)
    bot.observe(events)
    return bot.choose(bot.weigh(view))


if __name__ == "__main__":
    lower_priority()
    serve(_think)
