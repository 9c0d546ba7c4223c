"""A league's bot at a host's table. A worker referees it, so nothing that the bot writes is read in the host."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from msgspec.structs import replace

from nightmarket.ai.workers.worker import Worker, WorkerDied
from nightmarket.net.host.league.source import OpponentFailed, OpponentSeat
from nightmarket.net.protocol.host_frames import StandInReason
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.definition import Tournament
from nightmarket.tournaments.entrants.child_process import SupervisedProcess
from nightmarket.tournaments.entrants.entrant_seat import STAND_IN
from nightmarket.tournaments.entrants.machine_limits import MachineTrouble

log = logging.getLogger(__name__)

MOST_START_MS = 20_000
# A bot's clock stops while it waits for a core, but people wait no longer than this many times its allowance.
WALL_CLOCK_FACTOR = 3
EXIT_SECONDS = 0.5


class Start(NamedTuple):
    tournament: Tournament
    """Its one entrant is the bot."""
    seat: int
    seed: int
    deal: str


class Moves(NamedTuple):
    """All of the game's so far. The bot is asked or, if they end the game, told the result."""

    moves: list[str]


class Failure(NamedTuple):
    reason: StandInReason
    cause: str
    """For the host's log. It never comes from a game under way, where it might name a hidden card."""


def at_a_table(tournament: Tournament, seat: OpponentSeat) -> Tournament:
    """Sandboxed whatever the league's file says, and within both its limits and the host's."""
    most_ms = max(1, round(seat.move_seconds * 1000))
    move_ms = min(tournament.move_ms, most_ms)
    return replace(
        tournament,
        entrants=tuple(replace(entrant, sandbox=True) for entrant in tournament.entrants),
        sandbox=True,
        aliases=True,
        fill=STAND_IN,
        move_ms=move_ms,
        bank_ms=min(tournament.bank_ms, most_ms - move_ms),
        start_ms=min(tournament.start_ms, MOST_START_MS),
        memory_mb=min(tournament.memory_mb or seat.memory_mb, seat.memory_mb),
    )


class WorkerOpponent:
    def __init__(self, seat: OpponentSeat, alone: Callable[[], Awaitable[Tournament]]) -> None:
        """`alone` gives the league with this bot as its one entrant, or raises `OpponentFailed`."""
        self._seat = seat
        self._alone = alone
        self._worker = Worker("nightmarket.tournaments.league.hosting.seat_worker", SupervisedProcess, EXIT_SECONDS)
        self._thread = ThreadPoolExecutor(1)

    async def start(self) -> None:
        seat = self._seat
        start = Start(at_a_table(await self._alone(), seat), seat.seat, seat.seed, seat.deal)
        await self._call(start, MOST_START_MS / 1000, "cannot_start", "cannot_start")

    async def answer(self, moves: list[str]) -> str:
        return await self._call(Moves(moves), self._seat.move_seconds, "late", "failed")

    async def finish(self, moves: list[str]) -> None:
        await self._call(Moves(moves), self._seat.move_seconds, "late", "failed")

    async def close(self) -> None:
        self._worker.interrupt()
        closing = asyncio.wrap_future(self._thread.submit(self._worker.close))
        self._thread.shutdown(wait=False)
        try:
            await asyncio.shield(closing)
        finally:
            await asyncio.wait([closing])  # even when cancelled, since it counts as running until then

    async def _call(self, job: Start | Moves, seconds: float, if_late: StandInReason, if_dead: StandInReason) -> str:
        answer: str | Failure
        try:
            async with asyncio.timeout(WALL_CLOCK_FACTOR * seconds):
                answer = await asyncio.wrap_future(self._thread.submit(self._worker.call, job))
        except TimeoutError:
            answer = Failure(if_late, "")
        except MachineTrouble as trouble:
            answer = Failure(if_dead, str(trouble))
        except WorkerDied:
            answer = Failure(if_dead, "the process that referees it has ended")
        if isinstance(answer, str):
            return answer
        if answer.cause:
            log.warning("The league's %s cannot play: %s", self._seat.bot.title, plain(answer.cause)[:500])
        raise OpponentFailed(answer.reason)
