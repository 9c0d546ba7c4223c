"""Thinking bots, and hints, in a bounded pool of processes, so that neither a host nor an interface waits for them.

A worker is `python -m nightmarket.ai.workers.thinking`. It keeps the bots that it has thought for, so a job brings only
the events that this worker has not seen. Any worker can take any job, and only workers import NumPy.
"""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple

from nightmarket.ai.bots.bot import BotDriver
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.search.expert import CLOCK_SHARE, DEFAULT_MS, Expert
from nightmarket.ai.workers.async_worker import AsyncWorker
from nightmarket.ai.workers.worker import OnProgress, WorkerDied, lower_priority, serve
from nightmarket.net.protocol.frames import Frame
from nightmarket.net.ssh.worker_slots import OnWait, worker_slot

LEAST_MS = 5
STUCK_SECONDS = 30
RETRIES = 2  # for a bot that must repeat itself, since a default move would change its game
MOST_KEPT = 256  # bots in one worker; the one that has rested longest is dropped

_keys = count()


class Thinker:
    """A built-in bot in one seat of one game. Add to `events` what the seat sees."""

    def __init__(self, bot: str, start: Frame, is_timed: bool = True) -> None:
        """One that is not timed must have `iterations`, and thinks as much however busy the pool is."""
        self.key = next(_keys)
        self.is_timed = is_timed
        self.bot = bot
        self.start = start
        self.events: list[Frame] = []


class _MoveJob(NamedTuple):
    """It is sent as a plain tuple, since the worker runs this module under another name."""

    key: int
    newcomer: tuple[str, Frame] | None  # its bot and `start`, if the worker does not have it
    dropped: int | None
    events: list[Frame]
    view: Any
    seed: int
    ms: float | None


class _PoolWorker(AsyncWorker):
    def __init__(self) -> None:
        super().__init__(__name__, STUCK_SECONDS)
        self._told: dict[int, int] = {}  # how many events, by each kept bot's key, the latest to think last

    def move_job(self, thinker: Thinker, view: Any, ms: float) -> tuple[str, tuple[Any, ...]]:
        told, dropped = self._told.pop(thinker.key, None), None
        if len(self._told) == MOST_KEPT:
            del self._told[dropped := next(iter(self._told))]
        self._told[thinker.key] = len(thinker.events)
        newcomer = (thinker.bot, thinker.start) if told is None else None
        seed, limit = thinker.start["seed"] + len(thinker.events), ms if thinker.is_timed else None
        return "moves", tuple(_MoveJob(thinker.key, newcomer, dropped, thinker.events[told:], view, seed, limit))

    def forget(self, thinker: Thinker) -> None:
        self._told.pop(thinker.key, None)


class ThinkingPool:
    """Workers start when first needed. With a queue, each job gets less time, so that the wait stays about the same."""

    def __init__(self, size: int | None = None) -> None:
        self.size = size or min(8, max(1, (os.cpu_count() or 1) - 1))
        self._free = asyncio.Semaphore(self.size)
        self._idle: list[_PoolWorker] = []
        self._all: set[_PoolWorker] = set()
        self._jobs = 0
        self._shielded: set[asyncio.Task[list[str]]] = set()

    def time_for_a_job(self) -> float:
        return max(LEAST_MS, DEFAULT_MS * min(1, self.size / max(1, self._jobs)))

    async def hint(self, start: Frame, events: list[Frame], view: Any, on_wait: OnWait = lambda _: None) -> Frame:
        """What `advise` thinks. `events` are all that the seat has seen. Raises `WorkerDied`."""
        thought: Frame = await self._call(lambda _: ("hint", (start, events, view)), on_wait)
        return thought

    async def plan(self, thinker: Thinker, view: Any) -> list[str]:
        """The bot's next moves, or `WorkerDied`. Only `close` stops it, so a table that closes costs no worker."""
        job = asyncio.create_task(self._plan(thinker, view))
        self._shielded.add(job)
        job.add_done_callback(self._shielded.discard)
        return await asyncio.shield(job)

    async def _plan(self, thinker: Thinker, view: Any) -> list[str]:
        moves: list[str] | None = None
        retries = 0 if thinker.is_timed else RETRIES
        while moves is None:
            try:
                moves = await self._call(lambda worker: worker.move_job(thinker, view, self.time_for_a_job()))
            except WorkerDied:
                if (retries := retries - 1) < 0:
                    raise
            for worker in self._all if moves is None else ():
                worker.forget(thinker)
        return moves

    async def _call(self, job_for: Callable[[_PoolWorker], object], on_wait: OnWait = lambda _: None) -> Any:
        self._jobs += 1
        try:
            async with self._free, worker_slot("hints", on_wait):
                worker = self._idle.pop() if self._idle else _PoolWorker()
                self._all.add(worker)
                try:
                    result = await worker.call(job_for(worker))
                except BaseException:
                    self._all.discard(worker)
                    raise
                self._idle.append(worker)
                return result
        except OSError as error:
            raise WorkerDied(f"no slot for thinking: {error}") from error
        finally:
            self._jobs -= 1

    async def close(self) -> None:
        workers, self._all, self._idle = self._all, set(), []
        for job in self._shielded:
            job.cancel()
        await asyncio.gather(*self._shielded, *(worker.close() for worker in workers), return_exceptions=True)


_kept: dict[int | None, Expert] = {}


def _think(job: tuple[str, tuple[Any, ...]], _: OnProgress) -> object:
    kind, parts = job
    if kind == "moves":
        return _moves(_MoveJob(*parts))
    from nightmarket.ai.champion.advice import advise  # only a worker imports NumPy

    return advise(*parts)


def _moves(job: _MoveJob) -> list[str] | None:
    """None if the bot was lost, with a process that died while idle."""
    _kept.pop(job.dropped, None)
    if job.newcomer is not None:
        name, start = job.newcomer
        made = BotDriver(load_bot(name), start).bot
        assert isinstance(made, Expert)
        _kept[job.key] = made
    if (bot := _kept.get(job.key)) is None:
        return None
    bot.observe(job.events)
    bot.rng.seed(job.seed)
    bot.ms = None if job.ms is None else round(job.ms / CLOCK_SHARE)
    return bot.choose(bot.weigh(job.view))


if __name__ == "__main__":
    lower_priority()
    serve(_think)
