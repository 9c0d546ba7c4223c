"""A folder's `command` behind the `Bot` interface, so that whatever takes a `BotFactory` takes any language.

There is no clock here, and no cap on memory. Tournaments and `bot check` start their programs themselves.
"""

from __future__ import annotations

import os
import secrets
import select
import signal
from collections.abc import Callable
from contextlib import suppress
from math import inf
from subprocess import PIPE, Popen, TimeoutExpired
from time import monotonic
from typing import IO, Any, NoReturn, cast
from weakref import finalize

from nightmarket.ai.bots.bot import Bot
from nightmarket.ai.bots.bot_folder import HASH_SEED, BotFolder, with_python
from nightmarket.ai.programs.build import Build
from nightmarket.ai.programs.command_problems import command_problem
from nightmarket.games.errors import BadInput, quoted
from nightmarket.net.protocol.frames import PROTOCOL, BadFrame, Frame, Refusal, check_hello
from nightmarket.net.protocol.framing import FRAMINGS

HELLO_SECONDS = 120  # it may have to compile itself first
EXIT_SECONDS = 1.0


class CommandFailed(BadInput):
    """The program did not start, ended, or broke the protocol."""


class CommandBots:
    """A `BotFactory`. A process plays one game at a time, and ends once neither this nor a bot has use for it."""

    def __init__(self, home: BotFolder) -> None:
        self._home = home
        self._build = Build(home.path, with_python(home.build))
        self._idle = [self._start()]  # so that one that cannot start says so before it is seated

    def __call__(self, game: str) -> Bot:
        while self._idle:
            if (program := self._idle.pop()).is_running():
                return CommandBot(program, self._idle.append)
        return CommandBot(self._start(), self._idle.append)

    def _start(self) -> _Program:
        return _Program(self._home, self._build.ready(with_python(self._home.command or ())))


class CommandBot(Bot):
    def __init__(self, program: _Program, give_back: Callable[[_Program], None]) -> None:
        self._program = program
        self._give_back = finalize(self, give_back, program)  # also when its game is abandoned
        self._events: list[dict[str, Any]] = []
        self._asks = 0

    def start(self, info: dict[str, Any]) -> None:
        program = self._program
        # The id of an abandoned game is used again, so that the program drops what it kept for that one.
        self._table = program.table = program.table or info.get("table", "1")
        self._place = {"game": info["game"], "seat": info["seat"]}
        program.send({**info, "type": "start", "table": self._table, "settings": program.home.settings})
        program.catch_up()

    def observe(self, events: list[dict[str, Any]]) -> None:
        self._events += events

    def decide(self, view: Any, legal: list[str]) -> str:
        self._asks += 1
        which = {"table": self._table, "ask": self._asks}
        self._send({"type": "ask", **which, **self._place, "view": view, "legal": legal, "ms": self.ms})
        answer = self._program.wait_for("move")
        if any(answer.get(key) != value for key, value in which.items()):
            self._program.fail("sent a `move` whose `table` and `ask` are not those of the `ask`")
        if isinstance(note := answer.get("note"), str):
            self.note(note)
        move = answer.get("move")
        return move if isinstance(move, str) else f"<{type(move).__name__}>"

    def finish(self, result: dict[str, Any]) -> None:
        self._send({**result, "type": "result", "table": self._table})
        self._program.table = None
        self._program.catch_up()
        self._give_back()

    def _send(self, frame: Frame) -> None:
        events, self._events = self._events, []
        self._program.send(frame | {"events": events})


class _Program:
    """Its error output is ours."""

    def __init__(self, home: BotFolder, command: list[str]) -> None:
        self.home = home
        self.table: str | None = None  # of the game that it is in
        self._framing = FRAMINGS[home.frames]
        self._unread = bytearray()
        environment = {"PYTHONHASHSEED": HASH_SEED, **os.environ}
        try:
            self._process = Popen(command, 0, stdin=PIPE, stdout=PIPE, cwd=home.path, env=environment, process_group=0)
        except OSError as error:
            cause = command_problem(command[0], str(home.path)) or error.strerror
            raise CommandFailed(f"{home.path}: cannot run {quoted(command[0], 200)}: {cause}") from None
        self._end = finalize(self, _end, self._process, self._framing.encode({"type": "done", "tournament": ""}))
        hello = self._receive(monotonic() + HELLO_SECONDS)
        try:
            check_hello(hello)
        except Refusal as refusal:
            self.fail(f"was refused: {refusal}")
        self._pongs = hello.get("pongs") is True
        self.send({"type": "welcome", "protocol": PROTOCOL, "name": home.path.name, "token": secrets.token_hex(16)})

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"{self.home.path} plays in a process of its own, which cannot be copied or pickled")

    def is_running(self) -> bool:
        return self._process.poll() is None

    def send(self, frame: Frame) -> None:
        data = memoryview(self._framing.encode(frame))
        with suppress(BrokenPipeError):  # the next read tells how it ended
            while data:
                data = data[cast(IO[bytes], self._process.stdin).write(data) :]

    def catch_up(self) -> None:
        """Wait until a program that can say so has dealt with all frames."""
        if self._pongs:
            self.send({"type": "ping", "id": "caught up"})
            self.wait_for("pong")

    def wait_for(self, kind: str) -> Frame:
        while (frame := self._receive())["type"] != kind:
            pass
        return frame

    def _receive(self, deadline: float = inf) -> Frame:
        output = cast(IO[bytes], self._process.stdout)
        try:
            while (frame := self._framing.take(self._unread)) is None:
                if deadline < inf and not _is_readable(output, deadline - monotonic()):
                    self.fail(f"did not say hello within {HELLO_SECONDS} seconds")
                if not (data := output.read(65536)):
                    self._end()
                    status = self._process.returncode
                    self.fail(f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}")
                self._unread += data
        except BadFrame:
            sent = quoted(self._unread[:40].decode(errors="replace"))
            self.fail(f'sent {sent}, which is not a frame where frames = "{self.home.frames}"')
        return frame

    def fail(self, what: str) -> NoReturn:
        self._end()
        raise CommandFailed(f"{self.home.path}: the bot {what}; `nightmarket bot check` says more") from None


def _is_readable(pipe: IO[bytes], seconds: float) -> bool:
    poll = select.poll()
    poll.register(pipe, select.POLLIN)
    return bool(poll.poll(max(0.0, seconds) * 1000))


def _end(process: Popen[bytes], done: bytes) -> None:
    """Ask it to stop, and then kill it and whatever it has started."""
    source, sink = cast(IO[bytes], process.stdout), cast(IO[bytes], process.stdin)
    with suppress(OSError), sink:
        os.set_blocking(sink.fileno(), False)
        sink.write(done)
    with suppress(TimeoutExpired):
        process.wait(EXIT_SECONDS)
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    source.close()
