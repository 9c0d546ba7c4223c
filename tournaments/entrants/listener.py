"""The tournament's ports, at which remote entrants say `hello` and `enter`."""

from __future__ import annotations

import asyncio
import logging
import secrets
import socket
from collections.abc import Awaitable
from contextlib import ExitStack, suppress
from hmac import compare_digest
from pathlib import Path
from threading import Event
from time import monotonic
from typing import TYPE_CHECKING

from nightmarket.games.errors import BadInput
from nightmarket.games.names import typed_form
from nightmarket.net.admission.control import Peer
from nightmarket.net.admission.settings import HostSettings, Limits
from nightmarket.net.client.connection_reasons import cause_of
from nightmarket.net.listener import Handshake, Listener
from nightmarket.net.loop_thread import LoopThread
from nightmarket.net.protocol.connection import Connection
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import BadFrame, Frame, Refusal, decode, with_header
from nightmarket.net.protocol.host_frames import DoneFrame, EnteredFrame, HostFrame, PongFrame
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.definition import Tournament
from nightmarket.tournaments.entrants import channel
from nightmarket.tournaments.entrants.remote import EntrantSocket, RemoteEntrant
from nightmarket.tournaments.formats.schedule import entrant_key

if TYPE_CHECKING:
    from nightmarket.net.ssh.server import SshServer

log = logging.getLogger(__name__)

ENTER_SECONDS = 30
MAX_WAITING = 128
LAST_WORDS_SECONDS = 1


class EntrantListener(Listener):
    """It runs in a thread of its own. Games have no event loop, so each entrant's frames are relayed to a socket."""

    too_slow = Refusal(ErrorReason.ENTER_TOO_LATE, seconds=ENTER_SECONDS)
    goodbye = Refusal(ErrorReason.TOURNAMENT_STOPPED)

    def __init__(
        self, tournament: Tournament, secret: str, bind: str | None, stop: Event, data: Path, allow_plain_tcp: bool
    ) -> None:
        """`data` keeps the SSH key, which is the host's."""
        self.entrants = {number: RemoteEntrant(stop, tournament.start_ms) for number in sorted(tournament.remotes())}
        limits = Limits(
            hello_seconds=ENTER_SECONDS,
            # However many entrants there are, they may all come from one address.
            connections_per_address=Limits.connections_per_address + len(self.entrants),
            visitors=Limits.visitors + len(self.entrants),
        )
        super().__init__(HostSettings(limits, allows_plain_tcp=allow_plain_tcp))
        keyless = [entrant.name for entrant in tournament.entrants if entrant.remote and not entrant.key]
        self.generated_keys = {name: entrant_key(secret, name) for name in keyless}
        """They come from the database's secret, so they last through a resume."""
        self._tournament = tournament
        self._relays: set[asyncio.Task[None]] = set()
        self._ssh: SshServer | None = None
        self._thread = LoopThread()
        with ExitStack() as unless_open:
            unless_open.callback(self.stop, finished=False)
            self._thread.submit(self._open_ports(bind, data)).result()
            unless_open.pop_all()

    def away(self) -> frozenset[int]:
        return frozenset(number for number, entrant in self.entrants.items() if entrant.is_away())

    def stop(self, finished: bool) -> None:
        """Tell the entrants how the run ended, and close. No game may be in play."""
        last_word = DoneFrame(type="done", tournament=self._tournament.name) if finished else self.goodbye.frame()
        self._thread.submit(self._close_with(last_word)).result()
        self._thread.close()

    def check_peer(self, peer: Peer) -> None:
        super().check_peer(peer)
        if len(self._open) - len(self._relays) > MAX_WAITING:
            raise Refusal(ErrorReason.TOO_MANY_ENTERING)

    def outage_seconds(self) -> float:
        return channel.SILENT_SECONDS

    def needs_ssh(self, reached_at: str) -> Refusal:
        line = f"ssh://{f'[{reached_at}]' if ':' in reached_at else reached_at}:{self.ssh_port or 'PORT'}"
        reason = ErrorReason.ENTRANT_USE_SSH if self.ssh_port else ErrorReason.ENTRANT_PLAIN_TCP_AND_NO_SSH
        return Refusal(reason, address=line)

    async def talk(self, handshake: Handshake, hello: Frame) -> None:
        connection, is_ssh = handshake.connection, not handshake.peer.is_plain_tcp
        name, token = hello.get("name"), hello.get("token")
        if not (isinstance(token, str) and any(entrant.has_token(token, is_ssh) for entrant in self.entrants.values())):
            token = secrets.token_hex(16)
        welcome = channel.welcome_frame(plain(name[:200]) if isinstance(name, str) else "", token)
        welcome["heartbeat"] = self.outage_seconds() / 3
        connection.send(welcome)
        while (enter := await handshake.receive())["type"] == "ping":
            await _answer_ping(connection)
        entrant = self._find_entrant(enter)
        ours, theirs = socket.socketpair()
        with ExitStack() as undo:
            undo.enter_context(theirs)
            games = await Connection.over(ours)
            undo.callback(games.abort)
            if self.is_stopping:
                connection.send(self.goodbye.frame())
                return
            arrival = EntrantSocket(theirs, channel.Channel(theirs.fileno(), theirs.fileno()), is_ssh, token)
            arrival.channel.pongs = hello.get("pongs") is True
            if hello.get("heartbeat") is True:
                arrival.channel.heard_at = monotonic()
            entrant.offer(arrival)
            undo.pop_all()
        if enter.get("confirm") is True:
            connection.send(EnteredFrame(type="entered", tournament=self._tournament.name))
        await self._relay(connection, games, arrival.channel)

    async def _open_ports(self, bind: str | None, data: Path) -> None:
        port, ssh_port = self._tournament.port, self._tournament.ssh_port
        if ssh_port is not None:
            from nightmarket.net.ssh.server import SshServer

            self._ssh = SshServer(self, data)
            self.ssh_port = await _listening(self._ssh.listen(bind, ssh_port), ssh_port, "ssh_port")
        self.port = await _listening(self.listen(bind, port), port, "port")
        if self._ssh is not None:
            log.warning("SSH port %d has the key %s", self.ssh_port, self._ssh.key.get_fingerprint())

    async def _close_with(self, last_word: HostFrame) -> None:
        self.stop_accepting()
        for entrant in self.entrants.values():
            await asyncio.to_thread(entrant.close, last_word)
        if self._relays:
            await asyncio.wait(self._relays, timeout=LAST_WORDS_SECONDS)
        await self.close()
        if self._ssh is not None:
            await self._ssh.close(LAST_WORDS_SECONDS)

    def _find_entrant(self, enter: Frame) -> RemoteEntrant:
        tournament = self._tournament
        if enter["type"] != "enter":
            raise Refusal(ErrorReason.ENTER_FIRST)
        if not _is_called(enter.get("tournament"), tournament.name):
            raise Refusal(ErrorReason.OTHER_TOURNAMENT)
        given = str(enter.get("key", "")).strip().encode()
        for number, remote in self.entrants.items():
            entrant = tournament.entrants[number]
            key = entrant.key or self.generated_keys[entrant.name]
            if compare_digest(given, key.encode()) and _is_called(enter.get("entrant"), entrant.name):
                return remote
        raise Refusal(ErrorReason.BAD_KEY)

    async def _relay(self, entrant: Connection, games: Connection, games_end: channel.Channel) -> None:
        """Pass frames both ways, until either end closes."""
        relay = asyncio.current_task()
        assert relay is not None
        self._relays.add(relay)
        inward = asyncio.create_task(_pass_to_games(entrant, games, games_end))
        try:
            while (body := await games.receive_body()) is not None:
                entrant.send_encoded(with_header(body))
                await entrant.drain()
        finally:
            games.abort()
            inward.cancel()
            try:
                with suppress(asyncio.CancelledError):
                    await inward
            finally:
                self._relays.discard(relay)  # any sooner, and `stopped` could follow `done`


async def _pass_to_games(entrant: Connection, games: Connection, games_end: channel.Channel) -> None:
    try:
        while (body := await entrant.receive_body()) is not None:
            if games_end.heard_at is not None:
                games_end.heard_at = monotonic()
            if decode(body)["type"] == "ping":  # answered here, since nobody reads between games
                await _answer_ping(entrant)
            else:
                games.send_encoded(with_header(body))
                await games.drain()
            await asyncio.sleep(0)  # buffered frames would otherwise keep the loop from everyone else
    except BadFrame as bad:
        games.send_encoded(bad.data)  # the game refuses these bytes too, and counts the forfeit
    else:
        games.close()


async def _answer_ping(connection: Connection) -> None:
    connection.send(PongFrame(type="pong"))
    await connection.drain()


async def _listening(listen: Awaitable[int], port: int, key: str) -> int:
    try:
        return await listen
    except OSError as error:
        raise BadInput(f"cannot listen on port {port} ({cause_of(error)}); set another `{key}`") from None


def _is_called(given: object, name: str) -> bool:
    return isinstance(given, str) and typed_form(given[:200]) == typed_form(name)
