"""The connection to an entrant that speaks the protocol: its interface, and the kind that is a local process."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf
from threading import Event
from time import monotonic
from typing import Protocol

from nightmarket.ai.programs.build import BuildFailed
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.messages import Message
from nightmarket.net.protocol.frames import BadFrame, Frame, Refusal
from nightmarket.tournaments.config.definition import Entrant, Tournament
from nightmarket.tournaments.entrants.channel import Channel, exchange, take_hello, welcome
from nightmarket.tournaments.entrants.child_process import SupervisedProcess
from nightmarket.tournaments.entrants.clock import LOOK_SECONDS, ProcessTree, Stopwatch
from nightmarket.tournaments.entrants.entrant_program import EntrantProgram
from nightmarket.tournaments.entrants.frame_problems import not_a_frame, unfinished_frame
from nightmarket.tournaments.entrants.machine_limits import MachineTrouble, check_machine, out_of_memory_kills
from nightmarket.tournaments.entrants.sandboxed_process import SandboxedProcess
from nightmarket.tournaments.reasons import TroubleReason, english
from nightmarket.tournaments.sandbox.pausing import ProcessGroup

EXIT_SECONDS = 1.0
MAX_OUTPUT_CHARS = 4096
SHORT_MOVE_MS = 500
"""With less, a sandboxed bot is paused at once, since even a moment would be worth having."""
RETURN_SECONDS = 300
"""How long a remote entrant may be away."""


class EntrantUnavailable(Exception):
    """The entrant cannot start, or cannot go on with a game."""

    def __init__(self, why: Message) -> None:
        super().__init__(why)
        self.why = why


class RunStopped(Exception):
    """The run was told to stop, and the game in play is void."""


class EntrantConnection(Protocol):
    is_local: bool
    seconds_waited: float
    """So far, for it to start for the first time or to come back. That is not time spent playing."""

    def is_ready(self) -> bool:
        """Whether a game with it can begin. If not, the game is put off, and nobody is shown its cards."""

    def open(self) -> Channel:
        """Get the entrant ready for a game, or raise `EntrantUnavailable`."""

    def recover(self, has_played: bool) -> Channel:
        """The channel has ended during a game. Returns a new one, or raises `EntrantUnavailable`."""

    def stopwatch(self) -> Stopwatch:
        """We begin to wait for the entrant, so one that is paused runs again."""

    def pause(self) -> None:
        """We have stopped waiting for it. A sandboxed entrant is stopped, and charged for what it does until then."""

    def reset(self) -> bool:
        """The entrant may be stuck. Stop it if it is ours to stop, and say whether its channel is now closed."""

    def drop(self) -> Message:
        """The channel has ended or cannot be trusted. Returns how it ended, in words."""

    def take_output(self) -> str: ...


def frames_within(channel: Channel, seconds: float, watch: Stopwatch, stop: Event) -> Iterator[Frame]:
    """The frames that come in that time. Ends with `BadFrame`, `EOFError`, `TimeoutError` or `RunStopped`."""
    checked_at = watch.began
    while not stop.is_set():
        yield from iter(channel.take, None)
        if channel.ended:
            raise EOFError
        if watch.look(checked_at) >= seconds:
            raise TimeoutError
        checked_at = monotonic()
        exchange([channel], LOOK_SECONDS)
    raise RunStopped


class LocalProcess:
    """One process plays game after game, and is started again after trouble."""

    is_local = True

    def __init__(self, tournament: Tournament, entrant: Entrant, stop: Event | None = None, debug: bool = False):
        """With `debug`, it has no limits of memory or time to start, and its error output is shown."""
        self._tournament = tournament
        self._entrant = entrant
        self._stop = stop or Event()
        self._program: EntrantProgram | None = None
        self._build_failure: BuildFailed | None = None
        self._pausable: ProcessGroup | None = None
        self._debug = debug
        self.child: SupervisedProcess | None = None
        self._process_tree: ProcessTree | None = None
        self._channel: Channel | None = None
        self._may_have_ended_earlier = False
        self.seconds_waited = 0.0
        self._earlier_kills = 0
        self._earlier_output = ""  # of a process that ended between games

    def is_ready(self) -> bool:
        return True

    def open(self) -> Channel:
        if self._channel is not None and self.child is not None and self.child.process.poll() is None:
            self._may_have_ended_earlier = not self._channel.pongs
            return self._channel
        began, is_first = monotonic(), self.child is None
        try:
            return self._start()
        finally:
            if is_first:
                self.seconds_waited += monotonic() - began

    def _prepare(self) -> tuple[EntrantProgram, list[str]]:
        """The program and its command. No game could mend a `BadInput`, so it stops the run unless `skip_broken`."""
        try:
            if self._build_failure is not None:
                raise self._build_failure.with_traceback(None)
            self._program = self._program or EntrantProgram(self._tournament, self._entrant, self._stop)
            return self._program, self._program.command()
        except InterruptedError:
            raise RunStopped from None
        except BadInput as error:
            if isinstance(error, MachineTrouble) or not self._tournament.skip_broken:
                raise
            if not isinstance(error, BuildFailed):
                raise EntrantUnavailable(TroubleReason.NOT_A_BOT(cause=english(str(error)))) from None
            self._build_failure, self._earlier_output = error, error.output
            raise EntrantUnavailable(TroubleReason.NOT_BUILT(cause=error.cause)) from None

    def _start(self) -> Channel:
        self.reset()
        self._earlier_kills = out_of_memory_kills()
        tournament, (program, command) = self._tournament, self._prepare()
        memory_mb, start_ms = (0, inf) if self._debug else (tournament.memory_mb, tournament.start_ms)
        try:
            child = program.start(command, memory_mb, show_output=self._debug)
        except OSError as error:
            why = TroubleReason.CANNOT_RUN(command=quoted(command[0], 200), cause=str(error.strerror))
            raise EntrantUnavailable(_known_problem(program, command[0]) or why) from None
        self._earlier_output = self.take_output()
        self.child, self._process_tree = child, child.process_tree()
        self._pausable = child.group if isinstance(child, SandboxedProcess) and not self._debug else None
        channel = Channel(child.stdout.fileno(), child.stdin.fileno(), program.launch.frames, program.launch.settings)
        try:
            take_hello(channel, next(frames_within(channel, start_ms / 1000, self.stopwatch(), self._stop)))
        except EOFError:
            ended = TroubleReason.BEFORE_HELLO(trouble=self.drop())
            # A script may fail only in its interpreter, as with `#!/usr/bin/env python3` and CRLF.
            raise EntrantUnavailable(
                _known_problem(program, command[0]) or unfinished_frame(channel) or ended
            ) from None
        except TimeoutError:
            self.reset()
            silent = TroubleReason.NO_HELLO if program.launch.is_python else TroubleReason.NO_OUTPUT
            raise EntrantUnavailable(unfinished_frame(channel) or silent(ms=tournament.start_ms)) from None
        except Refusal as refusal:
            channel.send(refusal.frame())
            self.reset()
            if isinstance(refusal, BadFrame):
                raise EntrantUnavailable(not_a_frame(channel)) from None
            raise EntrantUnavailable(TroubleReason.REFUSED(refusal=english(str(refusal)))) from None
        welcome(channel, self._entrant.name)
        self.pause()
        self._channel = channel
        return channel

    def recover(self, has_played: bool) -> Channel:
        # A program that answers no `ping` may have died over the last game's `result`, unnoticed until now.
        blameless = self._may_have_ended_earlier and not has_played
        how = self.drop()
        if not blameless:
            raise EntrantUnavailable(how)
        return self.open()

    def stopwatch(self) -> Stopwatch:
        return Stopwatch(self._process_tree, 0.0 if self._pausable is None else self._pausable.resume())

    def pause(self) -> None:
        if self._pausable is not None and self._process_tree is not None:
            self._process_tree.cpu_seconds()  # what it uses from here on is charged to its next move
            self._pausable.pause(may_wait=self._tournament.move_ms >= SHORT_MOVE_MS)

    def _end(self, grace: float) -> int | None:
        self._channel = None
        self._may_have_ended_earlier = False
        status = None if self.child is None else self.child.end(grace)
        if isinstance(self.child, SandboxedProcess):
            self._process_tree = None
            self.child.close()
        return status

    def reset(self) -> bool:
        self._end(0)
        return True

    def drop(self) -> Message:
        """Raises `MachineTrouble` if the entrant may not be to blame."""
        status, tournament = self._end(EXIT_SECONDS), self._tournament
        if self.child is not None and self.child.memory_cap.was_exceeded:
            return TroubleReason.OVER_MEMORY(mb=tournament.memory_mb)
        # A sandboxed bot could bring about the signs of a shortage, and so stop the run.
        if not self._debug and not isinstance(self.child, SandboxedProcess):
            check_machine(status, tournament.memory_mb, tournament.folder, self._earlier_kills)
        if status is None:
            return TroubleReason.CLOSED_OUTPUT()
        return TroubleReason.EXITED(status=status) if status >= 0 else TroubleReason.KILLED(signal=-status)

    def take_output(self) -> str:
        earlier, self._earlier_output = self._earlier_output, ""
        output = "" if self.child is None else self.child.take_output()
        return f"{earlier}\n{output}".strip("\n")[-MAX_OUTPUT_CHARS:]

    def say_done(self) -> None:
        if self._channel is not None:
            self._channel.send({"type": "done", "tournament": self._tournament.name})

    def close(self) -> None:
        self._end(EXIT_SECONDS)


def _known_problem(program: EntrantProgram, name: str) -> Message | None:
    cause = program.known_problem(name)
    return None if cause is None else TroubleReason.CANNOT_RUN(command=quoted(name, 200), cause=cause)
