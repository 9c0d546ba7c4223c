"""A `Worker` for code on an event loop."""

from __future__ import annotations

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from nightmarket.ai.workers.worker import OnProgress, Worker, WorkerDied


class AsyncWorker:
    """All waiting for the process is done in a thread of its own."""

    def __init__(self, module: str, stuck_seconds: float) -> None:
        """A job that is silent for `stuck_seconds`, with neither progress nor a result, is given up."""
        self._worker = Worker(module)
        self._stuck_seconds = stuck_seconds
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="worker")

    async def call(self, job: object, on_progress: OnProgress = lambda _: None) -> Any:
        """The job's result, or `WorkerDied`. A call that fails or is cancelled closes the worker for good."""
        loop = asyncio.get_running_loop()
        news: asyncio.Queue[float | None] = asyncio.Queue()

        def post(share: float) -> None:
            loop.call_soon_threadsafe(news.put_nowait, share)

        result = loop.run_in_executor(self._thread, self._worker.call, job, post)
        result.add_done_callback(lambda _: news.put_nowait(None))
        try:
            while (share := await self._next(news)) is not None:
                on_progress(share)
            return result.result()
        except BaseException:
            result.cancel()  # or asyncio would log the error that closing causes
            await self.close()
            raise

    async def _next(self, news: asyncio.Queue[float | None]) -> float | None:
        try:
            async with asyncio.timeout(self._stuck_seconds):
                return await news.get()
        except TimeoutError:
            raise WorkerDied(f"a worker was silent for {self._stuck_seconds} seconds") from None

    async def close(self) -> None:
        self._worker.interrupt()
        await asyncio.shield(asyncio.get_running_loop().run_in_executor(self._thread, self._worker.close))
