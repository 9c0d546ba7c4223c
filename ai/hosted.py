"""The built-in bots, as a host seats them."""

from __future__ import annotations

import asyncio
from concurrent.futures import Executor, ThreadPoolExecutor

from nightmarket.ai.bot import BotDriver, BotFactory
from nightmarket.ai.registry import BUILTINS, load_bot
from nightmarket.net.frames import Frame


class ThreadedBot:
    def __init__(self, pool: Executor, factory: BotFactory, start: Frame) -> None:
        self._pool = pool
        self._factory = factory
        self._start = start
        self._driver: BotDriver | None = None

    async def answer(self, ask: Frame) -> str:
        return await asyncio.get_running_loop().run_in_executor(self._pool, self._think, ask)

    def _think(self, ask: Frame) -> str:
        if self._driver is None:
            self._driver = BotDriver(self._factory, self._start)
        return self._driver.answer(ask)


class HostedBots:
    default = "steady"

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(max_workers=4, thread_name_prefix="bot")

    def names(self) -> list[str]:
        return list(BUILTINS)

    def seat(self, name: str, start: Frame) -> ThreadedBot:
        return ThreadedBot(self._pool, load_bot(name), start)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
