"""The host: one event loop that serves connections, and passes on what they ask."""

from __future__ import annotations

import asyncio
import logging
import socket
from collections.abc import Callable, Iterable
from time import monotonic
from typing import cast

from nightmarket.games.base import Pack
from nightmarket.net.addresses import is_local_address
from nightmarket.net.admission.control import Peer
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.client.connect import Address
from nightmarket.net.host.bots import Bots
from nightmarket.net.host.company.service import CompanyService
from nightmarket.net.host.league.opponents import LeagueOpponents
from nightmarket.net.host.league.source import League
from nightmarket.net.host.league.standings import LeagueStandings
from nightmarket.net.host.players import Player, Players
from nightmarket.net.host.requests import Requests
from nightmarket.net.host.scoreboard import Scoreboard
from nightmarket.net.host.session import Session, TooManyFrames
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.host.table_manager import TableManager
from nightmarket.net.listener import Handshake, Listener
from nightmarket.net.protocol import client_frames
from nightmarket.net.protocol.connection import Connection
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import PROTOCOL, STOPPING, Frame, Refusal, check_nesting
from nightmarket.net.protocol.host_frames import WaysToJoin, WelcomeFrame

log = logging.getLogger(__name__)

UPKEEP_SECONDS = 1.0
SHORTEST_UPKEEP_SECONDS = 0.01


class Host(Listener):
    """Made inside a running loop. It takes up the tables that `store` holds, and closes the store when it closes."""

    too_slow = Refusal(ErrorReason.HELLO_TOO_LATE)
    goodbye = STOPPING

    def __init__(
        self,
        bots: Bots,
        packs: Iterable[Pack] = (),
        store: HostStore | None = None,
        settings: HostSettings | None = None,
        league: League | None = None,
    ) -> None:
        super().__init__(settings or HostSettings())
        self.store = store or HostStore()
        self.players = Players(self.store, self.settings)
        self.opponents = LeagueOpponents(league, self.settings)
        self.table_manager = TableManager(
            self.store, self.settings, self.players, self.admission, bots, self.opponents, packs
        )
        self.scoreboard = Scoreboard(self.store, self.settings)
        self.about: WaysToJoin = {}  # sent in `welcome`
        self._bots = bots
        self._league = league
        self._standings = LeagueStandings(league)
        self.company = CompanyService(self.table_manager, self.players, self.store, self.settings)
        self._requests = Requests(
            self.table_manager,
            self.store,
            self.players,
            self.settings,
            self.admission,
            bots,
            self.company,
            self.scoreboard,
            self._standings,
            self._welcome,
        )
        self._sessions: set[Session] = set()
        self._upkeep: asyncio.Task[None] | None = None
        self._closing = False
        self.table_manager.restore()
        self.players.delete_unused()

    async def listen(self, bind: str | None, port: int) -> int:
        port = await super().listen(bind, port)
        self._upkeep = self._upkeep or asyncio.create_task(self._do_upkeep())
        return port

    async def connect(self) -> Connection:
        """A connection for a client in this process."""
        ours, theirs = socket.socketpair()
        self.serve(await Connection.over(ours), Peer("local"))
        return await Connection.over(theirs)

    async def freeze(self) -> None:
        """Stop every game where it stands, take no more requests, and wait until all is saved and told."""
        self.stop_accepting()
        self.table_manager.freeze()
        await self.store.catch_up()

    async def close(self) -> None:
        """Tell everyone, and stop. Games stay in the store as they stand."""
        if self._closing:
            return
        self._closing = True
        await self.freeze()
        self.table_manager.close()
        self.scoreboard.close()
        if self._upkeep is not None:
            self._upkeep.cancel()
        await super().close()
        await asyncio.gather(self._bots.close(), self._standings.close(), self.opponents.close())
        if self._league is not None:
            await self._league.close()
        self.store.close()

    def needs_ssh(self, reached_at: str) -> Refusal:
        if self.ssh_port is None:
            return Refusal(ErrorReason.PLAIN_TCP_AND_NO_SSH)
        # Behind a router, the host does not know the address that the peer dialled.
        address = Address("HOST" if is_local_address(reached_at) else reached_at, self.ssh_port, "play")
        return Refusal(ErrorReason.USE_SSH, address=str(address))

    async def talk(self, handshake: Handshake, hello: Frame) -> None:
        request = client_frames.parse(hello)
        assert isinstance(request, client_frames.HelloRequest)
        session, player = Session(handshake.connection, handshake.peer, self.settings), None
        self._sessions.add(session)
        try:
            player = await self.players.admit(request, session)
            self._attach(player, session, request)
            await self._take_requests(player, session)
        except TooManyFrames:
            session.send(Refusal(ErrorReason.FLOODING).frame())
        finally:
            self._sessions.remove(session)
            self.scoreboard.forget(session)
            self._standings.forget(session)
            if player is not None and player.session is session:
                self._drop(player)

    async def _do_upkeep(self) -> None:
        duties: list[Callable[[], None]] = [
            self._reload_settings,
            self._drop_silent_sessions,
            self.admission.forget_old_guesses,
            self.company.keep_up,
            self.table_manager.suspended.end_overdue,
            self.table_manager.slow.keep_up,
            self.scoreboard.keep_up,
            self._standings.keep_up,
        ]
        while True:
            seconds = min(UPKEEP_SECONDS, self.settings.limits.silence_seconds / 3)
            await asyncio.sleep(max(SHORTEST_UPKEEP_SECONDS, seconds))
            for duty in duties:
                try:
                    duty()
                except Exception:
                    log.exception("Some of the host's periodic work failed, and will be tried again")

    def _reload_settings(self) -> None:
        for session in self._sessions if self.settings.reload() else ():
            try:
                self.admission.check_ban(session.peer)
            except Refusal as refusal:
                session.end(refusal)

    def _drop_silent_sessions(self) -> None:
        too_old = monotonic() - self.settings.limits.silence_seconds
        for session in self._sessions:
            if session.has_heartbeat and session.heard_at < too_old:
                session.connection.abort()

    def _attach(self, player: Player, session: Session, hello: client_frames.HelloRequest) -> None:
        if self.is_stopping or session.ended:  # while the player was being saved
            self.players.release(player)
            return
        if (earlier := player.session) is not None:
            earlier.end(Refusal(ErrorReason.REPLACED))
            player.session = None
            self.table_manager.dropped(player)
            self.company.dropped(player)
        player.session = session
        session.wants_updates = hello.updates
        session.has_heartbeat = hello.heartbeat
        session.lists_waiting_games = hello.waiting_games
        session.max_tables = min(hello.max_tables or 1, self.settings.limits.tables_per_player)
        log.info("%s came from %s with %s", player.name, session.peer.address, session.peer.key or "no key")
        last_known = (hello.tables or [])[: self.settings.limits.tables_per_player]  # each may cost a replay
        self.table_manager.arrived(player, last_known, lambda: self._welcome(player, session))
        self.company.arrived(player, session, hello)

    def _welcome(self, player: Player, session: Session) -> None:
        limits = self.settings.limits
        welcome: WelcomeFrame = {
            "type": "welcome",
            "protocol": PROTOCOL,
            "name": player.name,
            "token": session.token,
            "guest": player.guest,
            "tables": sorted(player.tables),
            "muted": list(player.muted.values()),
            "settings": self.store.settings(player.id),
            "motd": self.settings.motd,
            "heartbeat": limits.silence_seconds / 3,
            "chat_chars": limits.chat_chars,
            "company": True,
            "scoreboard": True,
            "ratings": True,
            "waiting_games": True,
            "daily": True,
            "grace_seconds": limits.grace_seconds,
            "resume_days": limits.resume_days,
        }
        welcome |= cast(WelcomeFrame, self.about)
        if self._league is not None:
            welcome["league"], welcome["league_bots"] = self._league.name, self._league.has_opponents
        session.send(welcome)

    def _drop(self, player: Player) -> None:
        player.session = None
        if not self.is_stopping:
            self.table_manager.dropped(player)
            self.company.dropped(player)
            self.players.release(player)

    async def _take_requests(self, player: Player, session: Session) -> None:
        connection = session.connection
        awaits_answers = self.store.writer.is_busy
        while (frame := await connection.receive()) is not None:
            session.heard_at = monotonic()
            # Requests are answered in order. Moves do not wait, so that a client's many tables share a commit.
            if awaits_answers and frame["type"] != "move":
                await self.store.catch_up()
                awaits_answers = False
            if session.ended:
                return
            if self.is_stopping:
                continue
            check_nesting(frame, self.settings.limits.nesting)
            try:
                if frame["type"] == "move":
                    self._move(player, session, frame)
                else:
                    session.charge(connection.last_size)
                    await self._requests.carry_out(player, session, client_frames.parse(frame))
            except Refusal as refusal:
                session.send(refusal.frame(frame))
            awaits_answers |= frame["type"] != "ping" and self.store.writer.is_busy
            await asyncio.sleep(0)  # buffered frames would otherwise keep the loop from everyone else

    def _move(self, player: Player, session: Session, frame: Frame) -> None:
        """An answer to an ask is never refused for its rate. Other moves are counted once they turn out so."""
        size = session.connection.last_size
        try:
            move = client_frames.parse(frame)
            assert isinstance(move, client_frames.MoveRequest)
            counted = self.table_manager.move(player, move)
        except Refusal:
            session.charge(size)
            raise
        is_free = counted or session.unanswered > 0
        session.unanswered = max(0, session.unanswered - 1)
        if not is_free:
            session.charge(size)
