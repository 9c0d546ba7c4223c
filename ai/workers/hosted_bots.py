"""The built-in bots, as a host seats them."""

from __future__ import annotations

import asyncio
from concurrent.futures import Executor, ThreadPoolExecutor

from nightmarket.ai.bots.bot import BotDriver, BotFactory
from nightmarket.ai.bots.levels import NAMES
from nightmarket.ai.bots.registry import BUILTINS, load_bot, plays_at_random
from nightmarket.ai.search.kept_plan import KeptPlan
from nightmarket.ai.workers.thinking import Thinker, ThinkingPool
from nightmarket.net.protocol.frames import Frame

REPEATABLE_PLAYOUTS = 100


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


class PooledBot:
    """A bot that searches. It plans several moves at once, and the rest of the plan waits here."""

    def __init__(self, pool: ThinkingPool, name: str, start: Frame, is_timed: bool = True) -> None:
        self._pool = pool
        self._thinker = Thinker(name, start, is_timed)
        self._plan = KeptPlan()

    async def answer(self, ask: Frame) -> str:
        self._thinker.events += ask["events"]
        self._plan.observe(ask["events"])
        if move := self._plan.next_move(ask["legal"]):
            return move
        return self._plan.begin(await self._pool.plan(self._thinker, ask["view"]))


class HostedBots:
    default = "normal"

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(max_workers=4, thread_name_prefix="bot")
        self.thinking_pool = ThinkingPool()

    def names(self) -> list[str]:
        return list(BUILTINS)

    def seat(self, name: str, start: Frame) -> ThreadedBot | PooledBot:
        if "ms" in BUILTINS[name].settings:
            return PooledBot(self.thinking_pool, name, start)
        return ThreadedBot(self._pool, load_bot(name), start)

    def repeatable_bot(self, game: str) -> str:
        return "expert" if plays_at_random(self.default, game) else self.default

    def seat_repeatable(self, name: str, start: Frame) -> ThreadedBot | PooledBot:
        if "iterations" in BUILTINS[name].settings:
            return PooledBot(self.thinking_pool, f"{name}:iterations={REPEATABLE_PLAYOUTS}", start, is_timed=False)
        return self.seat(name, start)

    def nicknames(self) -> list[list[str]]:
        return list(NAMES.values())

    async def close(self) -> None:
        await self.thinking_pool.close()
        self._pool.shutdown(wait=False, cancel_futures=True)
