"""The host: one event loop that serves connections, and hands what they ask to the table manager and the lobby."""

from __future__ import annotations

import asyncio
import logging
import socket
from collections.abc import Callable, Iterable
from time import monotonic

from nightmarket.games.base import Pack
from nightmarket.games.errors import quoted
from nightmarket.net.admission.control import AdmissionControl, Peer
from nightmarket.net.admission.settings import HostSettings
from nightmarket.net.host.bots import Bots
from nightmarket.net.host.players import Player, Players
from nightmarket.net.host.session import Flood, Session
from nightmarket.net.host.storage.store import HostStore
from nightmarket.net.host.table_manager import TableManager
from nightmarket.net.host.tables.outbox import log_fault
from nightmarket.net.protocol import client_frames
from nightmarket.net.protocol.connection import Connection
from nightmarket.net.protocol.frames import PROTOCOL, STOPPING, BadFrame, Frame, Refusal, check_nesting

log = logging.getLogger(__name__)

ROUNDS_SECONDS = 1.0
SHORTEST_ROUND_SECONDS = 0.01
HISTORY_SHOWN = 50


class Host:
    """Made inside a running loop. It takes up the tables that `store` holds, and closes the store when it closes."""

    def __init__(
        self,
        bots: Bots,
        packs: Iterable[Pack] = (),
        store: HostStore | None = None,
        settings: HostSettings | None = None,
    ) -> None:
        self.store = store or HostStore()
        self.settings = settings or HostSettings()
        self.admission = AdmissionControl(self.settings)
        self.players = Players(self.store, self.settings)
        self.table_manager = TableManager(self.store, self.settings, self.players, self.admission, bots, packs)
        self.about: Frame = {}
        """More keys for `welcome`, such as the ways to reach this host."""
        self.ssh_port: int | None = None
        """Where a refused plain TCP peer is sent."""
        self._bots = bots
        self._servers: list[asyncio.Server] = []
        self._serving: dict[Session, asyncio.Task[None]] = {}
        self._rounds: asyncio.Task[None] | None = None
        self._frozen = self._closing = False
        self.table_manager.restore()
        self.players.forget_passers_by()

    async def listen(self, bind: str | None, port: int) -> int:
        server = await asyncio.start_server(self._accept, bind, port, backlog=1024)
        self._servers.append(server)
        self._rounds = self._rounds or asyncio.create_task(self._do_rounds())
        return int(server.sockets[0].getsockname()[1])

    async def connect(self) -> Connection:
        """A connection for a client in this process."""
        ours, theirs = socket.socketpair()
        self.serve(await Connection.over(ours), Peer("local"))
        return await Connection.over(theirs)

    def serve(self, connection: Connection, peer: Peer, reached_at: str = "") -> None:
        """Talk to a client. Unless it came by plain TCP, whoever brings it has counted it at the admission."""
        session = Session(connection, peer, self.settings)
        task = self._serving[session] = asyncio.create_task(self._serve(session, reached_at))
        task.add_done_callback(lambda _: self._serving.pop(session))

    def freeze(self) -> None:
        """Stop every game where it stands, and take no more requests."""
        self._frozen = True
        for server in self._servers:
            server.close()
        self.table_manager.freeze()

    async def close(self) -> None:
        """Tell everyone, and stop. Games stay in the store as they stand."""
        if self._closing:
            return
        self._closing = True
        self.freeze()
        await self.store.catch_up()
        self.table_manager.close()
        tasks = [*self._serving.values(), *filter(None, [self._rounds])]
        for session in self._serving:
            session.send(STOPPING.frame())
        await asyncio.sleep(0)  # a task must have begun, to hang up when it is cancelled
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._bots.close()
        self.store.close()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connection = Connection(reader, writer)
        connection.keep_alive(self.settings.limits.silence_seconds)
        theirs, ours = ((writer.get_extra_info(end) or ["?"])[0] for end in ("peername", "sockname"))
        self.serve(connection, Peer(theirs, is_plain_tcp=True), ours)

    async def _do_rounds(self) -> None:
        duties: list[Callable[[], None]] = [
            self._reload_settings,
            self._drop_silent_sessions,
            self.admission.forget_old_guesses,
            self.table_manager.suspended.end_overdue,
        ]
        while True:
            seconds = min(ROUNDS_SECONDS, self.settings.limits.silence_seconds / 3)
            await asyncio.sleep(max(SHORTEST_ROUND_SECONDS, seconds))
            for duty in duties:
                try:
                    duty()
                except Exception:
                    log.exception("Some of the host's periodic work failed, and will be tried again")

    def _reload_settings(self) -> None:
        for session in list(self._serving) if self.settings.reload() else []:
            try:
                self.admission.check_ban(session.peer)
            except Refusal as refusal:
                session.end(refusal)

    def _drop_silent_sessions(self) -> None:
        too_old = monotonic() - self.settings.limits.silence_seconds
        for session in list(self._serving):
            if session.has_heartbeat and session.heard_at < too_old:
                session.connection.abort()

    async def _serve(self, session: Session, reached_at: str) -> None:
        player = hello = None
        admitted = False
        try:
            self.admission.check_ban(session.peer)
            if session.peer.is_plain_tcp:
                self.admission.admit(session.peer)
                admitted = True
                self.admission.check_plain_tcp(session.peer, reached_at, self.ssh_port)
            async with asyncio.timeout(self.settings.limits.hello_seconds):
                hello = await session.connection.receive(self.settings.limits.hello_bytes)
            if hello is not None and not self._frozen:
                message = self._read_hello(hello)
                player = await self.players.admit(message, session)
                self._greet(player, session, message)
                await self._talk(player, session)
        except TimeoutError:
            session.send(Refusal("hello_first", "No `hello` came in time.").frame())
        except Flood:
            session.send(Refusal("rate_limited", "Too many frames; the connection is closed.").frame())
        except Refusal as refusal:
            session.send(refusal.frame(None if isinstance(refusal, BadFrame) else hello))
        except Exception as error:
            log_fault(f"A connection from {session.peer.address} failed", error)
            session.send(Refusal("internal", "A fault in the host has ended this connection. Sorry.").frame())
        finally:
            if player is not None and player.session is session:
                self._drop(player)
            if admitted:
                self.admission.release(session.peer)
            await session.connection.hang_up()

    def _read_hello(self, frame: Frame) -> client_frames.Hello:
        check_nesting(frame, self.settings.limits.nesting)
        if frame["type"] != "hello":
            raise Refusal("hello_first", "The first frame must be `hello`.")
        if frame.get("protocol") != PROTOCOL:
            raise Refusal("protocol", f"This host speaks protocol {PROTOCOL}, not {quoted(frame.get('protocol'))}.")
        hello = client_frames.parse(frame)
        assert isinstance(hello, client_frames.Hello)
        return hello

    def _greet(self, player: Player, session: Session, hello: client_frames.Hello) -> None:
        if self._frozen or session.ended:  # while the player was being saved
            self.players.release(player)
            return
        if (earlier := player.session) is not None:
            earlier.end(Refusal("replaced", "You have connected again from somewhere else."))
            player.session = None
            self.table_manager.dropped(player)
        player.session = session
        session.wants_updates = hello.updates
        session.has_heartbeat = hello.heartbeat
        session.max_tables = min(hello.max_tables or 1, self.settings.limits.tables_per_player)
        log.info("%s came from %s with %s", player.name, session.peer.address, session.peer.key or "no key")
        self.table_manager.arrived(player, hello.tables or [], lambda: self._welcome(player, session))

    def _welcome(self, player: Player, session: Session) -> None:
        limits = self.settings.limits
        welcome = {"type": "welcome", "protocol": PROTOCOL, "name": player.name, "token": session.token}
        own = {"guest": player.guest, "tables": sorted(player.tables), "muted": list(player.muted.values())}
        own["settings"] = self.store.settings(player.id)
        house = {"motd": self.settings.motd, "heartbeat": limits.silence_seconds / 3, "chat_chars": limits.chat_chars}
        session.send(self.about | welcome | own | house)

    def _drop(self, player: Player) -> None:
        player.session = None
        if not self._frozen:
            self.table_manager.dropped(player)
            self.players.release(player)

    async def _talk(self, player: Player, session: Session) -> None:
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
            if self._frozen:
                continue
            check_nesting(frame, self.settings.limits.nesting)
            try:
                if frame["type"] == "move":
                    self._move(player, session, frame)
                else:
                    session.charge(connection.last_size)
                    await self._obey(player, session, client_frames.parse(frame))
            except Refusal as refusal:
                session.send(refusal.frame(frame))
            awaits_answers |= frame["type"] != "ping" and self.store.writer.is_busy
            await asyncio.sleep(0)  # buffered frames would otherwise keep the loop from everyone else

    def _move(self, player: Player, session: Session, frame: Frame) -> None:
        """An answer to an ask is never refused for its rate. Other moves are counted once they turn out so."""
        size = session.connection.last_size
        try:
            move = client_frames.parse(frame)
            assert isinstance(move, client_frames.Move)
            counted = self.table_manager.move(player, move)
        except Refusal:
            session.charge(size)
            raise
        is_free = counted or session.unanswered > 0
        session.unanswered = max(0, session.unanswered - 1)
        if not is_free:
            session.charge(size)

    async def _obey(self, player: Player, session: Session, message: client_frames.Message) -> None:
        table_manager = self.table_manager
        match message:
            case client_frames.Ping():
                session.send({"type": "pong"})
            case client_frames.Create():
                table_manager.create(player, session, message)
            case client_frames.Join():
                table_manager.join(player, session, message.table)
            case client_frames.Watch():
                table_manager.watch(player, session, message.table)
            case client_frames.AddBot() | client_frames.Begin():
                table_manager.add_bots(
                    player, message.table, message.bot, fill=isinstance(message, client_frames.Begin)
                )
            case client_frames.Remove():
                table_manager.remove(player, message.table, message.name)
            case client_frames.Leave():
                table_manager.leave(player, message.table)
            case client_frames.Back():
                table_manager.take_back(player, message.table)
            case client_frames.Rematch():
                table_manager.rematch(player, session, message.table)
            case client_frames.Lobby():
                table_manager.lobby.show(player, message.watch)
            case client_frames.Chat():
                at_table = [] if message.table is None else table_manager.listeners(player, message.table)
                table_manager.lobby.say(player, session, message.text, message.table, at_table)
            case client_frames.Mute():
                await self.players.mute(player, message.name, message.on)
                session.send({"type": "muted", "names": list(player.muted.values())})
            case client_frames.Settings():
                settings = message.settings
                await self.store.writer.commit(lambda db: db.keep_settings(player.id, settings))
            case client_frames.History():
                session.send({"type": "history", **self.store.history(player.id, HISTORY_SHOWN)})
            case client_frames.Record():
                seat, record = table_manager.past_game(player, message.table)
                session.send({"type": "record", "table": message.table, "seat": seat, "record": record})
            case client_frames.Rename():
                if player.tables:
                    raise Refusal("already_seated", "Leave your table before you change your name.")
                await self.players.rename(player, message.name)
                self._welcome(player, session)
                table_manager.lobby.changed()
            case client_frames.Enter():
                raise Refusal("no_tournament", "This is a host. A tournament listens at the `port` in its file.")
            case _:
                raise Refusal("bad_message", "You have already said `hello`.")
