"""The ways to an entrant that speaks the protocol, and the one that is a local process."""

from __future__ import annotations

import sys
from time import monotonic
from typing import Protocol

from nightmarket.games.errors import quoted
from nightmarket.net.frames import BadFrame, Refusal
from nightmarket.tournaments.child import Child
from nightmarket.tournaments.definition import Entrant, Tournament
from nightmarket.tournaments.wire import Wire, expect_hello, welcome

START_SECONDS = 20
EXIT_SECONDS = 1.0


class Absent(Exception):
    """The entrant cannot be brought to the table."""


class Link(Protocol):
    def open(self) -> Wire:
        """Get the entrant ready for a game, or raise `Absent`."""

    def reset(self) -> bool:
        """The entrant may be stuck. Stop it if it is ours to stop, and say whether its wire is now closed."""

    def drop(self) -> str:
        """The wire has ended or cannot be trusted. Returns how it ended, in words."""

    def take_output(self) -> str: ...


def not_a_frame(wire: Wire) -> str:
    sent = quoted(bytes(wire.unread[:40]).decode(errors="replace"))
    return f"sent {sent}, which is not a frame (print to standard error, never to standard output)"


class ProcessLink:
    """One process plays game after game, and is started again after trouble."""

    def __init__(self, tournament: Tournament, entrant: Entrant) -> None:
        self._tournament = tournament
        self._entrant = entrant
        self._child: Child | None = None
        self._wire: Wire | None = None

    def _command(self) -> list[str]:
        if self._entrant.command is not None:
            return [sys.executable if word == "{python}" else word for word in self._entrant.command]
        return [sys.executable, "-P", "-m", "nightmarket.ai.stdio", str(self._entrant.bot)]

    def open(self) -> Wire:
        if self._wire is not None and self._child is not None and self._child.process.poll() is None:
            return self._wire
        self.reset()
        command = self._command()
        try:
            self._child = Child(command, self._tournament.folder)
        except OSError as error:
            raise Absent(f"cannot run {quoted(command[0], 200)}: {error.strerror}") from None
        wire = Wire(self._child.stdout.fileno(), self._child.stdin.fileno())
        try:
            expect_hello(wire, monotonic() + START_SECONDS)
        except EOFError:
            raise Absent(f"{self.drop()} before it said hello") from None
        except TimeoutError:
            self.reset()
            raise Absent(f"did not say hello within {START_SECONDS} seconds") from None
        except Refusal as refusal:
            wire.send(refusal.frame())
            self.reset()
            raise Absent(not_a_frame(wire) if isinstance(refusal, BadFrame) else f"was refused: {refusal}") from None
        welcome(wire, self._entrant.name)
        self._wire = wire
        return wire

    def _end(self, grace: float) -> int | None:
        self._wire = None
        return None if self._child is None else self._child.end(grace)

    def reset(self) -> bool:
        self._end(0)
        return True

    def drop(self) -> str:
        status = self._end(EXIT_SECONDS)
        if status is None:
            return "closed its standard output"
        return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"

    def take_output(self) -> str:
        return "" if self._child is None else self._child.take_output()

    def say_done(self) -> None:
        if self._wire is not None:
            self._wire.send({"type": "done", "tournament": self._tournament.name})

    def close(self) -> None:
        self._end(EXIT_SECONDS)
