"""The ways to an entrant that speaks the protocol, and the one that is a local process."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from math import inf
from threading import Event
from time import monotonic
from typing import Protocol

from nightmarket.games.errors import quoted
from nightmarket.net.protocol.frames import BadFrame, Frame, Refusal
from nightmarket.tournaments.config.definition import Entrant, Tournament
from nightmarket.tournaments.entrants.channel import Wire, exchange, take_hello, welcome
from nightmarket.tournaments.entrants.child_process import Child
from nightmarket.tournaments.entrants.clock import LOOK_SECONDS, Family, Stopwatch

EXIT_SECONDS = 1.0
MAX_OUTPUT_CHARS = 4096
RETURN_SECONDS = 300
"""How long a remote entrant may be away."""


class Absent(Exception):
    """The entrant cannot be brought to the table."""


class Stopped(Exception):
    """The run was told to stop, and the game in play is void."""


class Link(Protocol):
    is_local: bool

    def is_ready(self) -> bool:
        """Whether a game with it can begin. If not, the game is put off, and nobody is shown its cards."""

    def open(self) -> Wire:
        """Get the entrant ready for a game, or raise `Absent`."""

    def recover(self, has_played: bool) -> Wire:
        """The wire has ended during a game. Returns a new one, or raises `Absent` saying how it ended."""

    def stopwatch(self) -> Stopwatch: ...

    def reset(self) -> bool:
        """The entrant may be stuck. Stop it if it is ours to stop, and say whether its wire is now closed."""

    def drop(self) -> str:
        """The wire has ended or cannot be trusted. Returns how it ended, in words."""

    def take_output(self) -> str: ...


def not_a_frame(wire: Wire) -> str:
    sent = quoted(bytes(wire.unread[:40]).decode(errors="replace"))
    return f"sent {sent}, which is not a frame (print to standard error, never to standard output)"


def frames_within(wire: Wire, seconds: float, watch: Stopwatch, stop: Event) -> Iterator[Frame]:
    """The frames that come in that time. Ends with `BadFrame`, `EOFError`, `TimeoutError` or `Stopped`."""
    checked_at = watch.began
    while not stop.is_set():
        yield from iter(wire.take, None)
        if wire.ended:
            raise EOFError
        if watch.look(checked_at) >= seconds:
            raise TimeoutError
        checked_at = monotonic()
        exchange([wire], LOOK_SECONDS)
    raise Stopped


class ProcessLink:
    """One process plays game after game, and is started again after trouble."""

    is_local = True

    def __init__(self, tournament: Tournament, entrant: Entrant, stop: Event | None = None, debug: bool = False):
        """To `debug`, it has no limits, and its error output is ours."""
        self._tournament = tournament
        self._entrant = entrant
        self._stop = stop or Event()
        self._debug = debug
        self.child: Child | None = None
        self._family: Family | None = None
        self._wire: Wire | None = None
        self._may_have_ended_earlier = False
        self._last_words = ""  # of a process that ended between games

    def _command(self) -> list[str]:
        if self._entrant.command is not None:
            return [sys.executable if word == "{python}" else word for word in self._entrant.command]
        return [sys.executable, "-P", "-m", "nightmarket.ai.stdio", str(self._entrant.bot)]

    def is_ready(self) -> bool:
        return True

    def open(self) -> Wire:
        if self._wire is not None and self.child is not None and self.child.process.poll() is None:
            self._may_have_ended_earlier = not self._wire.pongs
            return self._wire
        self.reset()
        tournament, command = self._tournament, self._command()
        memory_mb, start_ms = (0, inf) if self._debug else (tournament.memory_mb, tournament.start_ms)
        try:
            child = Child(command, tournament.folder, memory_mb, show_output=self._debug)
        except OSError as error:
            raise Absent(f"cannot run {quoted(command[0], 200)}: {error.strerror}") from None
        self._last_words = self.take_output()
        self.child, self._family = child, Family(child.process.pid)
        wire = Wire(child.stdout.fileno(), child.stdin.fileno())
        try:
            take_hello(wire, next(frames_within(wire, start_ms / 1000, self.stopwatch(), self._stop)))
        except EOFError:
            raise Absent(f"{self.drop()} before it said hello") from None
        except TimeoutError:
            self.reset()
            raise Absent(f"did not say hello within {start_ms:,} ms (`start_ms`)") from None
        except Refusal as refusal:
            wire.send(refusal.frame())
            self.reset()
            raise Absent(not_a_frame(wire) if isinstance(refusal, BadFrame) else f"was refused: {refusal}") from None
        welcome(wire, self._entrant.name)
        self._wire = wire
        return wire

    def recover(self, has_played: bool) -> Wire:
        # A program that cannot tell us when it is through with a `result` may have died of the last game's.
        blameless = self._may_have_ended_earlier and not has_played
        how = self.drop()
        if not blameless:
            raise Absent(how)
        return self.open()

    def stopwatch(self) -> Stopwatch:
        return Stopwatch(self._family)

    def _end(self, grace: float) -> int | None:
        self._wire = None
        self._may_have_ended_earlier = False
        return None if self.child is None else self.child.end(grace)

    def reset(self) -> bool:
        self._end(0)
        return True

    def drop(self) -> str:
        status = self._end(EXIT_SECONDS)
        if status is None:
            return "closed its standard output"
        return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"

    def take_output(self) -> str:
        earlier, self._last_words = self._last_words, ""
        output = "" if self.child is None else self.child.take_output()
        return f"{earlier}\n{output}".strip("\n")[-MAX_OUTPUT_CHARS:]

    def say_done(self) -> None:
        if self._wire is not None:
            self._wire.send({"type": "done", "tournament": self._tournament.name})

    def close(self) -> None:
        self._end(EXIT_SECONDS)
