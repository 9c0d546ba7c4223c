"""The port at which remote entrants come in."""

from __future__ import annotations

import select
import socket
from contextlib import suppress
from hmac import compare_digest
from pathlib import Path
from threading import Event, Lock, Thread
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from nightmarket.games.errors import BadInput
from nightmarket.net.addresses import is_local_address
from nightmarket.net.client.connect import reason
from nightmarket.net.protocol.frames import BadFrame, Frame, Refusal
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.definition import Tournament
from nightmarket.tournaments.entrants import local_process
from nightmarket.tournaments.entrants.channel import Channel, exchange, take_hello, welcome
from nightmarket.tournaments.entrants.clock import Stopwatch
from nightmarket.tournaments.entrants.local_process import Absent, Stopped, frames_within
from nightmarket.tournaments.formats.schedule import derive

if TYPE_CHECKING:
    from nightmarket.tournaments.entrants.ssh_listener import EntrantSshListener

ENTER_SECONDS = 30
SILENT_SECONDS = 5
"""A connection whose packets go unanswered this long counts as cut, so that an outage is not taken for thinking."""
MAX_CALLERS = 128
TICK_SECONDS = 0.1


class Caller(NamedTuple):
    sock: socket.socket
    channel: Channel
    is_ssh: bool
    token: str = ""

    def is_there(self) -> bool:
        try:
            return not self.channel.ended and self.sock.recv(1, socket.MSG_PEEK) != b""
        except OSError as error:
            return isinstance(error, BlockingIOError)

    def hang_up(self, last_word: Frame | None = None) -> None:
        """Read on for a moment: closing on unread input resets the connection, which could lose the last word."""
        channel = self.channel
        if last_word is not None:
            channel.send(last_word)
        deadline = monotonic() + 0.5
        with self.sock, suppress(OSError):
            while not channel.ended and monotonic() < deadline:
                if not channel.unsent:
                    self.sock.shutdown(socket.SHUT_WR)
                exchange([channel], deadline - monotonic())
                channel.unread.clear()


REPLACED = Refusal("replaced", "This entrant has connected again elsewhere.")
BUSY = Refusal("busy", "Too many connections are waiting to enter.")
STOPPED = Refusal("stopped", "The tournament was stopped. Connect again when it resumes.")


class RemoteEntrant:
    """The listener offers connections from its threads; the one game in play takes them up."""

    is_local = False

    def __init__(self, stop: Event, start_ms: int) -> None:
        self._stop = stop
        self._start_ms = start_ms
        self._lock = Lock()
        self._playing: Caller | None = None
        self._arrived: Caller | None = None
        self._token: str | None = None
        self._is_token_ssh = False
        self._is_silent = False
        self._patience = 0.0  # what is left of this game's

    def is_present(self) -> bool:
        caller = self._arrived or self._playing
        return caller is not None and caller.is_there()

    def is_away(self) -> bool:
        return self._is_silent or not self.is_present()

    def has_token(self, token: object, is_ssh: bool) -> bool:
        """A token that was given over SSH never works over plain TCP."""
        return self._token is not None and self._token == token and (is_ssh or not self._is_token_ssh)

    def offer(self, caller: Caller) -> None:
        with self._lock:
            if self.is_present() and not self.has_token(caller.token, caller.is_ssh):
                raise Refusal("name_taken", "That entrant is already connected.")
            earlier, self._arrived, self._token = self._arrived, caller, caller.token
            self._is_token_ssh = caller.is_ssh
            if self._playing is not None:
                self._playing.channel.ended = True  # a cut connection can look open for a long time
        if earlier is not None:
            earlier.hang_up(REPLACED.frame())

    def is_ready(self) -> bool:
        if self._playing is not None and not self._playing.is_there():
            self.drop()
        with self._lock:
            if self._playing is None:
                self._playing, self._arrived = self._arrived, None
        if self._playing is not None and self._playing.channel.pongs and not self._answers_ping(self._playing.channel):
            self.drop()
        return self._playing is not None

    def _answers_ping(self, channel: Channel) -> bool:
        """A cut connection can look open. So can an entrant that is stuck, and it counts as away after a while."""
        channel.send({"type": "ping", "id": "ready"})
        try:
            for seconds in (min(SILENT_SECONDS, self._start_ms / 1000), self._start_ms / 1000):
                with suppress(TimeoutError):
                    frames = frames_within(channel, seconds, Stopwatch(), self._stop)
                    return any(frame["type"] == "pong" and frame.get("id") == "ready" for frame in frames)
                self._is_silent = True
        except (BadFrame, EOFError):
            pass
        finally:
            self._is_silent = False
        return False

    def open(self) -> Channel:
        self._patience = local_process.RETURN_SECONDS
        return self._await_caller("was not connected")

    def recover(self, has_played: bool) -> Channel:
        self._patience -= TICK_SECONDS  # so that no game goes on for ever, however quick the returns
        return self._await_caller(self.drop())

    def _await_caller(self, otherwise: str) -> Channel:
        while self._playing is None:
            if self._patience < 0:
                raise Absent(otherwise)
            with self._lock:
                self._playing, self._arrived = self._arrived, None
            if self._playing is None:
                self._patience -= TICK_SECONDS
                if self._stop.wait(TICK_SECONDS):
                    raise Stopped
        return self._playing.channel

    def stopwatch(self) -> Stopwatch:
        return Stopwatch()

    def reset(self) -> bool:
        """It keeps its connection, and may do better in the next game."""
        return False

    def drop(self) -> str:
        caller, self._playing = self._playing, None
        if caller is not None:
            caller.hang_up(None if self._arrived is None else REPLACED.frame())
        return "disconnected"

    def take_output(self) -> str:
        return ""

    def close(self, last_word: Frame) -> None:
        for caller in (self._playing, self._arrived):
            if caller is not None:
                caller.hang_up(last_word)


class EntrantListener:
    def __init__(
        self, tournament: Tournament, secret: str, bind: str | None, stop: Event, data: Path, allow_plain_tcp: bool
    ) -> None:
        """`data` keeps the SSH key, which is the host's."""
        self._tournament = tournament
        self._allow_plain_tcp = allow_plain_tcp
        self.connections = {number: RemoteEntrant(stop, tournament.start_ms) for number in sorted(tournament.remotes())}
        keyless = [entrant.name for entrant in tournament.entrants if entrant.remote and not entrant.key]
        self.generated_keys = {name: derive("key", secret, name)[:24] for name in keyless}
        """They come from the database's secret, so they last through a resume."""
        both = bind is None and socket.has_dualstack_ipv6()
        family = socket.AF_INET6 if both or ":" in (bind or "") else socket.AF_INET
        try:
            self._listener = socket.create_server((bind or "", tournament.port), family=family, dualstack_ipv6=both)
        except OSError as error:
            raise BadInput(f"cannot listen on port {tournament.port} ({reason(error)}); set another `port`") from None
        self._listener.setblocking(False)
        self.port: int = self._listener.getsockname()[1]
        self._closed = Event()
        self._callers: list[Thread] = []
        self._greeting = Lock()
        self._ssh: EntrantSshListener | None = None
        if tournament.ssh_port is not None:
            from nightmarket.tournaments.entrants import ssh_listener

            try:
                self._ssh = ssh_listener.EntrantSshListener(self._greet, bind, tournament.ssh_port, data)
            except BadInput:
                self._listener.close()
                raise
        self.ssh_port = None if self._ssh is None else self._ssh.port
        self.fingerprint = None if self._ssh is None else self._ssh.fingerprint
        self._acceptor = Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def away(self) -> frozenset[int]:
        return frozenset(number for number, connection in self.connections.items() if connection.is_away())

    def close(self, finished: bool) -> None:
        self._closed.set()
        self._acceptor.join()
        self._listener.close()
        with self._greeting:
            for thread in self._callers:
                thread.join()
        for connection in self.connections.values():
            connection.close({"type": "done", "tournament": self._tournament.name} if finished else STOPPED.frame())
        if self._ssh is not None:
            self._ssh.close()

    def _accept(self) -> None:
        while not self._closed.is_set():
            if not select.select([self._listener], [], [], TICK_SECONDS)[0]:
                continue
            with suppress(OSError):
                sock, _ = self._listener.accept()
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                notice_outages(sock)
                self._greet(sock, is_ssh=False)

    def _greet(self, sock: socket.socket, is_ssh: bool = True) -> None:
        caller = Caller(sock, Channel(sock.fileno(), sock.fileno()), is_ssh)
        with self._greeting:
            self._callers = [thread for thread in self._callers if thread.is_alive()]
            if len(self._callers) < MAX_CALLERS and not self._closed.is_set():
                self._callers.append(Thread(target=self._admit, args=(caller,), daemon=True))
                self._callers[-1].start()
                return
        caller.hang_up((STOPPED if self._closed.is_set() else BUSY).frame())

    def _admit(self, caller: Caller) -> None:
        channel = caller.channel
        deadline = monotonic() + ENTER_SECONDS
        frame: Frame | None = None
        try:
            self._refuse_plain_from_afar(caller)
            self._await_frame(channel, deadline)
            frame = channel.receive(deadline)
            take_hello(channel, frame)
            name, token = frame.get("name"), frame.get("token")
            known = any(connection.has_token(token, caller.is_ssh) for connection in self.connections.values())
            token = welcome(channel, plain(name[:200]) if isinstance(name, str) else "", token if known else None)
            self._await_frame(channel, deadline)
            frame = channel.receive(deadline)
            self._find_connection(frame).offer(caller._replace(token=token))
        except Refusal as refusal:
            caller.hang_up(refusal.frame(frame))
        except TimeoutError:
            caller.hang_up(Refusal("enter_first", f"Send `hello` and `enter` within {ENTER_SECONDS} seconds.").frame())
        except (EOFError, OSError):
            caller.hang_up()

    def _refuse_plain_from_afar(self, caller: Caller) -> None:
        if caller.is_ssh or self._allow_plain_tcp or is_local_address(caller.sock.getpeername()[0]):
            return
        here = caller.sock.getsockname()[0].removeprefix("::ffff:")
        line = f"ssh://{f'[{here}]' if ':' in here else here}:{self.ssh_port or 'PORT'}"
        advice = "Connect to" if self.ssh_port else "Ask the organiser to set `ssh_port`, and connect to"
        raise Refusal("needs_ssh", f"Plain TCP is not encrypted, so it is only for local networks. {advice} {line}")

    def _await_frame(self, channel: Channel, deadline: float) -> None:
        """Wait in short steps, so that a silent caller cannot hold up the end of the run."""
        while not (channel.has_frame() or channel.ended or monotonic() > deadline):
            if self._closed.is_set():
                raise Refusal(STOPPED.code, str(STOPPED))
            exchange([channel], TICK_SECONDS)

    def _find_connection(self, enter: Frame) -> RemoteEntrant:
        tournament = self._tournament
        if enter["type"] != "enter":
            raise Refusal("enter_first", "This is a tournament's port: send `enter` (`bot run --tournament NAME`).")
        if not _is_called(enter.get("tournament"), tournament.name):
            raise Refusal("no_tournament", "The tournament here has another name; ask its organiser.")
        given = str(enter.get("key", "")).strip().encode()
        for number, connection in self.connections.items():
            entrant = tournament.entrants[number]
            key = entrant.key or self.generated_keys[entrant.name]
            if compare_digest(given, key.encode()) and _is_called(enter.get("entrant"), entrant.name):
                return connection
        raise Refusal("bad_key", "The entrant's name or its `key` is missing or wrong. The organiser has both.")


def notice_outages(sock: socket.socket) -> None:
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
    for name, value in (("TCP_KEEPIDLE", 1), ("TCP_KEEPINTVL", 1), ("TCP_USER_TIMEOUT", SILENT_SECONDS * 1000)):
        if hasattr(socket, name):
            sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def _is_called(given: object, name: str) -> bool:
    return isinstance(given, str) and plain(given[:200]).casefold() == name.casefold()
