"""Calling the worker processes that do the slow parts of members' commands."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeVar, cast

from nightmarket.ai.workers.async_worker import AsyncWorker

STUCK_SECONDS = 1800  # well past a bot's build and its check
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Workers:
    """There are as many as have been busy at once, which their callers limit. No bot's code runs in one."""

    def __init__(self) -> None:
        self._idle: list[AsyncWorker] = []

    async def call(self, job: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        """Raises the job's `BadInput`, `RuntimeError` for its other errors, or `WorkerDied`."""
        worker = self._idle.pop() if self._idle else AsyncWorker(f"{__package__}.worker", STUCK_SECONDS)
        result = await worker.call(partial(job, *args, **kwargs))
        self._idle.append(worker)
        if isinstance(result, Exception):
            raise result
        return cast(Result, result)

    async def close(self) -> None:
        idle, self._idle = self._idle, []
        await asyncio.gather(*(worker.close() for worker in idle))
