"""The port at which remote entrants come in."""

from __future__ import annotations

import select
import socket
from contextlib import suppress
from hmac import compare_digest
from threading import Event, Lock, Thread
from time import monotonic
from typing import NamedTuple

from nightmarket.games.errors import BadInput, quoted
from nightmarket.net.client import reason
from nightmarket.net.frames import Frame, Refusal
from nightmarket.net.text import plain
from nightmarket.tournaments.definition import Tournament
from nightmarket.tournaments.links import Absent
from nightmarket.tournaments.wire import Wire, exchange, expect_hello, welcome

ENTER_SECONDS = 30
RETURN_SECONDS = 10
MAX_CALLERS = 128
TICK_SECONDS = 0.1


class Caller(NamedTuple):
    sock: socket.socket
    wire: Wire
    token: str = ""

    def is_there(self) -> bool:
        try:
            return not self.wire.ended and self.sock.recv(1, socket.MSG_PEEK) != b""
        except OSError as error:
            return isinstance(error, BlockingIOError)

    def hang_up(self, last_word: Frame | None = None) -> None:
        """Read on for a moment: closing on unread input resets the connection, which could lose the last word."""
        wire = self.wire
        if last_word is not None:
            wire.send(last_word)
        deadline = monotonic() + 0.5
        with self.sock, suppress(OSError):
            while not wire.ended and monotonic() < deadline:
                if not wire.unsent:
                    self.sock.shutdown(socket.SHUT_WR)
                exchange([wire], deadline - monotonic())
                wire.unread.clear()


REPLACED = Refusal("replaced", "This entrant has connected again elsewhere.")
STOPPED = Refusal("stopped", "The tournament was stopped. Connect again when it resumes.")


class RemoteLink:
    """The door offers connections from its threads; the one game in play takes them up."""

    def __init__(self, stop: Event) -> None:
        self._stop = stop
        self._lock = Lock()
        self._playing: Caller | None = None
        self._arrived: Caller | None = None
        self._wait_until = 0.0

    def is_present(self) -> bool:
        caller = self._arrived or self._playing
        return caller is not None and caller.is_there()

    def has_token(self, token: object) -> bool:
        caller = self._arrived or self._playing
        return caller is not None and caller.token == token

    def offer(self, caller: Caller) -> None:
        with self._lock:
            if self.is_present() and not self.has_token(caller.token):
                raise Refusal("name_taken", "That entrant is already connected.")
            earlier, self._arrived = self._arrived, caller
        if earlier is not None:
            earlier.hang_up(REPLACED.frame())

    def open(self) -> Wire:
        if self._playing is not None and (self._arrived is not None or not self._playing.is_there()):
            self._playing.wire.send(REPLACED.frame())
            self.drop()
        while self._playing is None:
            with self._lock:
                self._playing, self._arrived = self._arrived, None
            if self._playing is None and (monotonic() > self._wait_until or self._stop.wait(TICK_SECONDS)):
                raise Absent("was not connected")
        return self._playing.wire

    def reset(self) -> bool:
        """It keeps its connection, and may do better in the next game."""
        return False

    def drop(self) -> str:
        caller, self._playing = self._playing, None
        if caller is not None:
            caller.hang_up()
        self._wait_until = monotonic() + RETURN_SECONDS
        return "disconnected"

    def take_output(self) -> str:
        return ""

    def close(self, last_word: Frame) -> None:
        for caller in (self._playing, self._arrived):
            if caller is not None:
                caller.hang_up(last_word)


class Door:
    def __init__(self, tournament: Tournament, bind: str | None, stop: Event) -> None:
        self._tournament = tournament
        self.links = {number: RemoteLink(stop) for number in sorted(tournament.remotes())}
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
        self._porter = Thread(target=self._accept, daemon=True)
        self._porter.start()

    def missing(self) -> tuple[str, ...]:
        return tuple(self._tournament.entrants[n].name for n, link in self.links.items() if not link.is_present())

    def close(self, finished: bool) -> None:
        self._closed.set()
        self._porter.join()
        self._listener.close()
        for thread in self._callers:
            thread.join()
        for link in self.links.values():
            link.close({"type": "done", "tournament": self._tournament.name} if finished else STOPPED.frame())

    def _accept(self) -> None:
        while not self._closed.is_set():
            if not select.select([self._listener], [], [], TICK_SECONDS)[0]:
                continue
            with suppress(OSError):
                sock, _ = self._listener.accept()
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                sock.setblocking(False)
                caller = Caller(sock, Wire(sock.fileno(), sock.fileno()))
                self._callers = [thread for thread in self._callers if thread.is_alive()]
                if len(self._callers) >= MAX_CALLERS:
                    caller.hang_up(Refusal("busy", "Too many connections are waiting to enter.").frame())
                    continue
                self._callers.append(Thread(target=self._admit, args=(caller,), daemon=True))
                self._callers[-1].start()

    def _admit(self, caller: Caller) -> None:
        wire = caller.wire
        deadline = monotonic() + ENTER_SECONDS
        frame: Frame | None = None
        try:
            self._await_frame(wire, deadline)
            frame = expect_hello(wire, deadline)
            name, token = frame.get("name"), frame.get("token")
            known = any(link.has_token(token) for link in self.links.values())
            token = welcome(wire, plain(name[:200]) if isinstance(name, str) else "", token if known else None)
            self._await_frame(wire, deadline)
            frame = wire.receive(deadline)
            self._find_link(frame).offer(caller._replace(token=token))
        except Refusal as refusal:
            caller.hang_up(refusal.frame(frame))
        except TimeoutError:
            caller.hang_up(Refusal("enter_first", f"Send `hello` and `enter` within {ENTER_SECONDS} seconds.").frame())
        except EOFError:
            caller.hang_up()

    def _await_frame(self, wire: Wire, deadline: float) -> None:
        """Wait in short steps, so that a silent caller cannot hold up the end of the run."""
        while not (wire.has_frame() or wire.ended or monotonic() > deadline):
            if self._closed.is_set():
                raise Refusal(STOPPED.code, str(STOPPED))
            exchange([wire], TICK_SECONDS)

    def _find_link(self, enter: Frame) -> RemoteLink:
        tournament = self._tournament
        if enter["type"] != "enter":
            raise Refusal("enter_first", "This is a tournament's port: send `enter` (`bot run --tournament NAME`).")
        if not _is_called(enter.get("tournament"), tournament.name):
            raise Refusal("no_tournament", f"The tournament here is {tournament.name!r}.")
        for number, link in self.links.items():
            entrant = tournament.entrants[number]
            if _is_called(enter.get("entrant"), entrant.name):
                if entrant.key and not compare_digest(str(enter.get("key", "")).encode(), entrant.key.encode()):
                    raise Refusal("bad_key", "The `key` is missing or wrong.")
                return link
        names = ", ".join(tournament.entrants[number].name for number in self.links)
        raise Refusal("no_entrant", f"There is no remote entrant {quoted(enter.get('entrant'))}; choose from: {names}")


def _is_called(given: object, name: str) -> bool:
    return isinstance(given, str) and plain(given[:200]).casefold() == name.casefold()
