"""Thinking bots in a bounded pool of processes, so that neither a host nor an interface waits for them.

A worker is `python -m nightmarket.ai.workers.thinking`. It keeps nothing between jobs, so any worker can take any job.
"""

from __future__ import annotations

import asyncio
import os
import subprocess
import sys
from contextlib import suppress
from typing import Any

from nightmarket.ai.bots.bot import BotDriver
from nightmarket.ai.bots.registry import load_bot
from nightmarket.ai.search.expert import DEFAULT_MS, Expert
from nightmarket.net.protocol.frames import HEADER_BYTES, Frame, body_length, decode, encode

LEAST_MS = 5
STUCK_SECONDS = 30


async def start_worker(module: str) -> asyncio.subprocess.Process:
    """Run a module with pipes to it, away from the terminal. It should call `give_way` first."""
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    on_windows = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0) | getattr(subprocess, "CREATE_NO_WINDOW", 0)
    command = [sys.executable, "-P", "-m", module]
    return await asyncio.create_subprocess_exec(
        *command, stdin=pipe, stdout=pipe, stderr=nowhere, start_new_session=True, creationflags=on_windows
    )


def give_way() -> None:
    """People's moves come first."""
    if hasattr(os, "nice"):
        os.nice(10)


class ThinkingPool:
    """Workers start when first needed. With a queue, each job gets less time, so that the wait stays about the same."""

    def __init__(self, size: int | None = None) -> None:
        self.size = size or min(8, max(1, (os.cpu_count() or 1) - 1))
        self._room = asyncio.Semaphore(self.size)
        self._idle: list[asyncio.subprocess.Process] = []
        self._all: set[asyncio.subprocess.Process] = set()
        self._jobs = 0
        self._shielded: set[asyncio.Task[Frame]] = set()

    def time_for_a_job(self) -> float:
        return max(LEAST_MS, DEFAULT_MS * min(1, self.size / max(1, self._jobs)))

    async def think(self, bot: str, start: Frame, events: list[Any], view: Any) -> Frame:
        """The `moves` that the bot plans, and all the `plans` that it weighed. `events` are all of the game's."""
        self._jobs += 1
        try:
            async with self._room:
                job = {"type": "think", "bot": f"{bot}:ms={self.time_for_a_job()}", "start": start}
                return await self._ask(job | {"events": events, "view": view})
        finally:
            self._jobs -= 1

    async def think_through(self, bot: str, start: Frame, events: list[Any], view: Any) -> Frame:
        """Like `think`, but only `close` stops the job, so that a table that closes does not cost the pool a worker."""
        job = asyncio.create_task(self.think(bot, start, events, view))
        self._shielded.add(job)
        job.add_done_callback(self._shielded.discard)
        return await asyncio.shield(job)

    async def _ask(self, job: Frame) -> Frame:
        worker = self._idle.pop() if self._idle else await self._start()
        assert worker.stdin is not None and worker.stdout is not None
        try:
            async with asyncio.timeout(STUCK_SECONDS):
                worker.stdin.write(encode(job))
                length = body_length(await worker.stdout.readexactly(HEADER_BYTES))
                answer = decode(await worker.stdout.readexactly(length))
        except BaseException:
            self._end(worker)
            raise
        self._idle.append(worker)
        return answer

    async def _start(self) -> asyncio.subprocess.Process:
        worker = await start_worker(__name__)
        self._all.add(worker)
        return worker

    def _end(self, worker: asyncio.subprocess.Process) -> None:
        self._all.discard(worker)
        with suppress(ProcessLookupError):
            worker.kill()

    async def close(self) -> None:
        workers, self._idle = list(self._all), []
        for job in self._shielded:
            job.cancel()
        for worker in workers:
            self._end(worker)
        await asyncio.gather(*self._shielded, return_exceptions=True)
        await asyncio.gather(*(worker.wait() for worker in workers))


def _work() -> None:
    """Ends when its input does, so it never outlives its parent by more than one job."""
    give_way()
    while header := sys.stdin.buffer.read(HEADER_BYTES):
        job = decode(sys.stdin.buffer.read(int.from_bytes(header, "big")))
        bot = BotDriver(load_bot(job["bot"]), job["start"] | {"seed": job["start"]["seed"] + len(job["events"])}).bot
        assert isinstance(bot, Expert)
        bot.observe(job["events"])
        plans = bot.weigh(job["view"])
        sys.stdout.buffer.write(encode({"type": "thought", "moves": bot.choose(plans), "plans": plans}))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _work()
