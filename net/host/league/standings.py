"""Serving a league's standings and recent games. The league is read only while somebody asks, and once for them all."""

from __future__ import annotations

import asyncio
from collections import deque
from math import inf
from time import monotonic

from nightmarket.net.host.broadcast import Broadcast
from nightmarket.net.host.league.source import League
from nightmarket.net.host.session import BYTES_PER_FRAME, Session
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Refusal
from nightmarket.net.protocol.host_frames import ErrorFrame
from nightmarket.net.protocol.league_frames import LeagueFrame

FRESH_SECONDS = 3.0
REST_FOR_EACH_SECOND = 5  # of reading, so that a large league takes a sixth of a core at most
GAMES_ON_OFFER = 2000  # of those last listed, since a client may still show an earlier list
MOST_WAITING_FOR_RECORDS = 32
COST_OF_REQUEST = 4 * BYTES_PER_FRAME  # against the rate of frames, since the answers are large


class LeagueStandings:
    """Answers come from tasks of their own, so a client's other requests never wait for them."""

    def __init__(self, league: League | None) -> None:
        self._league = league
        self._broadcast = Broadcast()
        self._watchers: set[Session] = set()
        self._waiting: set[Session] = set()
        self._frame: LeagueFrame | ErrorFrame | None = None
        self._fresh_until = -inf
        self._reading: asyncio.Task[None] | None = None
        self._listed_games: deque[str] = deque(maxlen=GAMES_ON_OFFER)
        self._record_tasks: dict[Session, asyncio.Task[None]] = {}

    def show(self, session: Session, watch: bool) -> None:
        """Whoever watches gets an old frame at once, since a new one will follow."""
        self._need_league()
        session.charge(COST_OF_REQUEST)
        self.forget(session)
        if watch:
            self._watchers.add(session)
        if self._frame is not None and (self._is_fresh() or (watch and self._frame["type"] == "league")):
            self._answer(session, self._frame)
        else:
            self._waiting.add(session)
        self.keep_up()

    def forget(self, session: Session) -> None:
        self._watchers.discard(session)
        self._waiting.discard(session)
        self._broadcast.discard(session)

    def keep_up(self) -> None:
        if (self._watchers or self._waiting) and self._reading is None and not self._is_fresh():
            self._reading = asyncio.create_task(self._read())

    def send_record(self, session: Session, game: str) -> None:
        self._need_league()
        session.charge(COST_OF_REQUEST)
        if game not in self._listed_games:
            raise Refusal(ErrorReason.NO_LEAGUE_GAME)
        if session in self._record_tasks or len(self._record_tasks) >= MOST_WAITING_FOR_RECORDS:
            raise Refusal(ErrorReason.JUST_ASKED)
        self._record_tasks[session] = asyncio.create_task(self._send_record(session, game))

    async def close(self) -> None:
        self._watchers.clear()
        self._waiting.clear()
        self._broadcast.close()
        tasks = [task for task in (self._reading, *self._record_tasks.values()) if task is not None]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _need_league(self) -> League:
        if self._league is None:
            raise Refusal(ErrorReason.NO_LEAGUE)
        return self._league

    def _is_fresh(self) -> bool:
        return monotonic() < self._fresh_until

    def _answer(self, session: Session, frame: LeagueFrame | ErrorFrame) -> None:
        session.send(frame)
        if session in self._watchers:
            self._broadcast.add(session)

    async def _read(self) -> None:
        began = monotonic()
        frame: LeagueFrame | ErrorFrame
        try:
            frame = await self._need_league().standings()
            self._listed_games += [game["id"] for game in frame["games"] if game["id"] not in self._listed_games]
        except Refusal as refusal:
            frame = refusal.frame()
        finally:
            self._reading = None
            self._fresh_until = monotonic() + max(FRESH_SECONDS, REST_FOR_EACH_SECOND * (monotonic() - began))
        if frame != self._frame:
            self._frame = frame
            self._broadcast.publish(frame)
        while self._waiting:
            self._answer(self._waiting.pop(), frame)

    async def _send_record(self, session: Session, game: str) -> None:
        try:
            session.send({"type": "league_record", "id": game, "record": await self._need_league().record(game)})
        except Refusal as refusal:
            session.send(refusal.frame({"id": game}))
        finally:
            del self._record_tasks[session]
