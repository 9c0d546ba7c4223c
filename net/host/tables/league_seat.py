"""A league's bot at a seat: starting it, passing it the table's asks, and ending it."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, suppress
from functools import partial

from nightmarket.games.match import Match
from nightmarket.net.fault_log import log_fault
from nightmarket.net.host.league.opponents import LeagueOpponents
from nightmarket.net.host.league.source import Opponent, OpponentFailed
from nightmarket.net.protocol.host_frames import StandInReason

# A table that nobody plays at must not keep the bots from others. They start again with their next ask.
IDLE_SECONDS = 300.0
FINISH_SECONDS = 3.0

_Ask = tuple[int, int]
"""Its number, and how many moves came before it."""


class LeagueSeat:
    """As in a tournament, the bot is shown even an ask that has lapsed."""

    def __init__(
        self,
        opponents: LeagueOpponents,
        start: Callable[[], AbstractAsyncContextManager[Opponent]],
        match: Match,
        play: Callable[[int, str], None],
        fail: Callable[[StandInReason], None],
    ) -> None:
        self._opponents = opponents
        self._start = start
        self._match = match
        self._play = play
        self._fail = fail
        self._asks: asyncio.Queue[_Ask | None] = asyncio.Queue()  # None is the end of the game
        self._is_stopped = False
        self._task = asyncio.create_task(self._run(at_once=not match.moves))
        opponents.tasks.add(self._task)
        self._task.add_done_callback(opponents.tasks.discard)

    def asker(self, number: int) -> Callable[[], None]:
        """What will ask the bot about the position as it is now."""
        return partial(self._asks.put_nowait, (number, len(self._match.moves)))

    def stop(self) -> None:
        if self._is_stopped:
            return
        self._is_stopped = True
        self._opponents.ending.add(self._task)
        self._task.add_done_callback(self._opponents.ending.discard)
        if self._match.state.is_over():
            self._asks.put_nowait(None)
            asyncio.get_running_loop().call_later(FINISH_SECONDS, self._task.cancel)
        else:
            self._task.cancel()

    async def _run(self, at_once: bool) -> None:
        """In a game that was saved, the bot starts only when it is asked, since nobody may come back to it."""
        reason: StandInReason = "failed"
        try:
            if at_once:
                await self._play_until_idle(None)
            while not self._is_stopped and (ask := await self._asks.get()) is not None:
                await self._play_until_idle(ask)
        except OpponentFailed as failure:
            reason = failure.reason
        except Exception as error:
            log_fault("A league's bot could not be run", error)
        if not self._is_stopped:
            self._fail(reason)

    async def _play_until_idle(self, first: _Ask | None) -> None:
        async with self._start() as opponent:
            with suppress(TimeoutError):
                ask = first or await self._next_ask()
                while ask is not None:
                    number, moves = ask
                    self._play(number, await opponent.answer(self._match.moves[:moves]))
                    ask = await self._next_ask()
                await opponent.finish(self._match.moves)

    async def _next_ask(self) -> _Ask | None:
        async with asyncio.timeout(IDLE_SECONDS):
            return await self._asks.get()
