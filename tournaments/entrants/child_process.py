"""A child process that cannot outlive this one, and whose own children cannot either."""

from __future__ import annotations

import os
import select
import socket
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from subprocess import PIPE, Popen, TimeoutExpired
from threading import Lock, Thread
from typing import IO, cast

from nightmarket.ai.bots.bot_folder import HASH_SEED
from nightmarket.net.protocol.plain_text import shown_lines
from nightmarket.tournaments.entrants import supervisor
from nightmarket.tournaments.entrants.clock import ProcessTree
from nightmarket.tournaments.entrants.machine_limits import NO_PROCESSES, SHORTAGES, MachineTrouble, shortage
from nightmarket.tournaments.entrants.memory import MEMORY_WATCH, MemoryCap

KEPT_OUTPUT_BYTES = 4000
KILL_SECONDS = 10
FILES_FOR_EACH = 4  # its three streams and the control socket


def shown_output(output: str) -> str:
    return "\n".join(shown_lines(output))[-KEPT_OUTPUT_BYTES:]


class _OutputTail:
    """Reads a pipe as fast as it is written, and keeps the end, or with `is_shown` prints it."""

    def __init__(self, pipe: IO[bytes], is_shown: bool = False) -> None:
        self._is_shown = is_shown
        os.set_blocking(pipe.fileno(), False)
        self._pipe = pipe
        self._kept = b""
        self._total = 0
        self._lock = Lock()
        self._unread = select.poll()  # `take`'s own, since two threads cannot share one
        self._unread.register(pipe, select.POLLIN)
        self.thread = Thread(target=self._drain, daemon=True)
        self.thread.start()

    def _drain(self) -> None:
        poll = select.poll()
        poll.register(self._pipe, select.POLLIN)
        while poll.poll():
            with self._lock:
                if not self._read():
                    self._pipe.close()
                    return

    def _read(self) -> bool:
        try:
            data = os.read(self._pipe.fileno(), 65536)
        except BlockingIOError:
            return True
        if self._is_shown and data:
            print(*shown_lines(data.decode(errors="replace")), sep="\n", file=sys.stderr, flush=True)
            return True
        self._kept = (self._kept + data)[-KEPT_OUTPUT_BYTES:]
        self._total += len(data)
        return bool(data)

    def take(self) -> str:
        with self._lock:
            if not self._pipe.closed and self._unread.poll(0):
                self._read()
            if not self._total:
                return ""
            kept, dropped = self._kept, self._total - len(self._kept)
            self._kept, self._total = b"", 0
        note = f"[{dropped:,} earlier bytes were not kept]\n" if dropped else ""
        return note + shown_output(kept.decode(errors="replace"))


class SupervisedProcess:
    """`process` is the program's supervisor, which passes SIGTERM on and ends with it. `pid` is the program's own."""

    def __init__(
        self,
        command: Sequence[str],
        folder: str | None = None,
        memory_mb: int = 0,
        show_output: bool = False,
        environment: Mapping[str, str] | None = None,
        passed_fds: Sequence[int] = (),
    ) -> None:
        """Raises `OSError` if the program is at fault, and otherwise `MachineTrouble`.

        With an `environment` it gets nothing of ours: no variable, and not our error output, which may be a terminal.
        """
        try:
            self._start_supervisor(command, folder, show_output and environment is None, environment, passed_fds)
        except OSError as error:
            if error.errno in SHORTAGES:
                raise shortage(SHORTAGES[error.errno]) from None
            raise MachineTrouble(f"no process can be started: {error}") from None
        self.stdin = cast(IO[bytes], self.process.stdin)
        self.stdout = cast(IO[bytes], self.process.stdout)
        self._reports = self._control.makefile("rb")
        self._status: int | None = None
        self._tail: _OutputTail | None = None
        self.memory_cap = MemoryCap(self.process.pid, memory_mb)
        try:
            if self.process.stderr is not None:
                self._tail = _OutputTail(self.process.stderr, show_output)
            if memory_mb:
                MEMORY_WATCH.add(self.memory_cap)
        except RuntimeError:  # no thread can start
            self.end()
            raise shortage(NO_PROCESSES) from None
        self.pid = int(self._reports.readline() or 0)
        if self.pid <= 0:
            self.end()
            if not self.pid:
                raise MachineTrouble(f"no process can be started: its supervisor ended\n{self.take_output()}".strip())
            if -self.pid in SHORTAGES:
                raise shortage(SHORTAGES[-self.pid])
            raise OSError(-self.pid, os.strerror(-self.pid))

    def _start_supervisor(
        self,
        command: Sequence[str],
        folder: str | None,
        shares_output: bool,
        environment: Mapping[str, str] | None,
        passed_fds: Sequence[int],
    ) -> None:
        """It has its own process group, so Ctrl-C reaches only the runner."""
        self._control, theirs = socket.socketpair()
        fds = [theirs.fileno(), *passed_fds]
        with theirs:
            try:
                self.process = Popen(
                    [sys.executable, "-I", "-S", supervisor.__file__, ",".join(map(str, fds)), *command],
                    stdin=PIPE,
                    stdout=PIPE,
                    stderr=None if shares_output else PIPE,
                    cwd=folder,
                    env={"PYTHONHASHSEED": HASH_SEED, **os.environ} if environment is None else environment,
                    process_group=0,
                    pass_fds=fds,
                )
            except BaseException:
                self._control.close()
                raise

    def process_tree(self) -> ProcessTree:
        return ProcessTree(self.process.pid)

    def take_output(self) -> str:
        """The end of the error output since the last call, safe to show."""
        return "" if self._tail is None else self._tail.take()

    def terminate(self) -> None:
        self.process.terminate()

    def end(self, grace: float = 0.0) -> int | None:
        """Close its input, wait that long, and kill it and its descendants. Returns its status if it ended itself."""
        if self._reports.closed:
            return self._status
        with suppress(OSError):
            self.stdin.close()
        with suppress(TimeoutExpired):
            self.process.wait(grace)
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_WR)
        self._control.settimeout(KILL_SECONDS)
        with self._control, self._reports, suppress(OSError, ValueError):
            self._status = int(self._reports.read())
        MEMORY_WATCH.remove(self.memory_cap)
        self.process.kill()
        self.process.wait()
        if self._tail is not None:
            self._tail.thread.join(1)
        self.stdout.close()
        return self._status
