"""The `League` of net/host/league/source.py."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from msgspec.structs import replace

from nightmarket.ai.workers.worker import Worker, WorkerDied
from nightmarket.games.errors import BadInput
from nightmarket.net.fault_log import log_fault
from nightmarket.net.host.league.source import Opponent, OpponentFailed, OpponentSeat
from nightmarket.net.host.storage.saved import LeagueBot
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.host_frames import GameRecord
from nightmarket.net.protocol.league_frames import LeagueFrame
from nightmarket.tournaments.config.definition import Tournament
from nightmarket.tournaments.league.home import LeagueHome
from nightmarket.tournaments.league.hosting.opponent import WorkerOpponent
from nightmarket.tournaments.league.hosting.readings import read_playing, read_record, read_version
from nightmarket.tournaments.sandbox.availability import require_sandbox

log = logging.getLogger(__name__)


class HostedLeague:
    """Ratings take seconds of Python in a large league, so a process works them out. Short readings have a thread."""

    def __init__(self, home: LeagueHome) -> None:
        """Raises `BadInput` if its bots are on offer and there is no sandbox."""
        self.name = home.league.tournament.name
        self.setup = home.league.tournament.setup()
        self.has_opponents = home.league.opponents
        if self.has_opponents:
            require_sandbox()
        self._home = home
        self._worker = Worker("nightmarket.tournaments.league.hosting.standings_worker")
        self._worker_thread, self._reader_thread = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._logged = ""
        self._is_closed = False

    async def standings(self) -> LeagueFrame:
        frame: LeagueFrame = await self._read(self._worker_thread, self._call_worker)
        return frame

    async def record(self, game: str) -> GameRecord:
        record: GameRecord | None = await self._read(self._reader_thread, read_record, game)
        if record is None:
            raise Refusal(ErrorReason.NO_LEAGUE_GAME)
        return record

    async def playing(self) -> list[LeagueBot]:
        bots: list[LeagueBot] = await self._read(self._reader_thread, read_playing)
        return bots

    def opponent(self, seat: OpponentSeat) -> Opponent:
        async def alone() -> Tournament:
            try:
                version = await self._read(self._reader_thread, read_version, seat.bot)
            except Refusal:
                raise OpponentFailed("no_league") from None
            if version is None:
                raise OpponentFailed("removed")
            entrants, folder = (version.as_entrant(),), str(self._home.folder.absolute())
            return replace(self._home.league.tournament, entrants=entrants, folder=folder)

        return WorkerOpponent(seat, alone)

    async def close(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        self._worker.interrupt()
        await asyncio.wrap_future(self._worker_thread.submit(self._worker.close))
        for thread in (self._worker_thread, self._reader_thread):
            thread.shutdown(wait=False, cancel_futures=True)

    def _call_worker(self, home: LeagueHome) -> object:
        answer = self._worker.call(home)
        if isinstance(answer, str):
            raise BadInput(answer)
        return answer

    async def _read(self, thread: ThreadPoolExecutor, read: Callable[..., object], *more: object) -> Any:
        """The cause of a failure may hold the host's paths, so only the log has it."""
        try:
            return await asyncio.wrap_future(thread.submit(read, self._home, *more))
        except (BadInput, WorkerDied) as error:
            if str(error) != self._logged:
                self._logged = str(error)
                log.warning("The league cannot be read: %s", error)
        except Exception as error:
            log_fault("The league cannot be read", error)
        raise Refusal(ErrorReason.LEAGUE_UNREADABLE)
