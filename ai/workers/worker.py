"""Calling a worker process. Thinking, reviewing and playing a tournament's games all go through `Worker`.

A worker is a module that calls `serve` when it is run. Jobs and replies are pickled over its standard input and output.
`multiprocessing` is not used, since its workers import the caller's main module and outlive a killed parent.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, Any, Protocol, cast

OnProgress = Callable[[float], None]


class WorkerDied(Exception):
    """The worker could not start, ended during a job, or got stuck."""


class ChildProcess(Protocol):
    stdin: IO[bytes]
    stdout: IO[bytes]

    def terminate(self) -> None:
        """Make it end soon. Any thread may call this."""

    def end(self, grace: float) -> object:
        """Close its input, give it that many seconds to exit, and kill it."""

    def take_output(self) -> str:
        """The end of its error output, if that is kept."""


class BackgroundProcess:
    """A process away from the terminal, on any system. Its module should call `lower_priority` first."""

    def __init__(self, command: Sequence[str]) -> None:
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        on_windows = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0) | getattr(subprocess, "CREATE_NO_WINDOW", 0)
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=nowhere, start_new_session=True, creationflags=on_windows
        )
        self.stdin = cast(IO[bytes], self._process.stdin)
        self.stdout = cast(IO[bytes], self._process.stdout)

    def terminate(self) -> None:
        self._process.kill()

    def end(self, grace: float) -> None:
        with suppress(OSError):
            self.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(grace)
        self._process.kill()
        self._process.wait()
        self.stdout.close()

    def take_output(self) -> str:
        return ""  # a traceback might name a hidden card


class Worker:
    """Takes one job at a time. Its process starts with the first job, and again with the next after it has died."""

    def __init__(
        self, module: str, start: Callable[[Sequence[str]], ChildProcess] = BackgroundProcess, exit_seconds: float = 0
    ) -> None:
        self._command = [sys.executable, "-P", "-m", module]
        self._start = start
        self._exit_seconds = exit_seconds
        self._process: ChildProcess | None = None
        self._is_busy = self._is_interrupted = False

    def call(self, job: object, on_progress: OnProgress = lambda _: None) -> Any:
        """Wait for the job's result. Raises `WorkerDied`."""
        message = pickle.dumps(job)
        self._is_busy = True
        try:
            replies = self._hand_over(message).stdout
            while True:
                is_result, reply = pickle.load(replies)
                if is_result:
                    return reply
                on_progress(reply)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            ended = self._process
            self.close()
            why = str(error) if ended is None else ended.take_output()
            raise WorkerDied(f"a worker ended unexpectedly\n{why}".strip()) from error
        finally:
            self._is_busy = False

    def _hand_over(self, message: bytes) -> ChildProcess:
        if self._process is not None:
            with suppress(OSError):  # a broken pipe: it died while idle, and never saw this job
                return self._write(self._process, message)
            self.close()
        self._process = self._start(self._command)
        return self._write(self._process, message)

    def _write(self, process: ChildProcess, message: bytes) -> ChildProcess:
        if self._is_interrupted:  # perhaps before there was a process to terminate
            raise EOFError
        process.stdin.write(message)
        process.stdin.flush()
        return process

    def interrupt(self) -> None:
        """From any thread: make the call under way, and every later one, raise `WorkerDied`."""
        self._is_interrupted = True
        if self._is_busy and (process := self._process) is not None:
            process.terminate()

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.end(self._exit_seconds)


def serve(do_job: Callable[[Any, OnProgress], object]) -> None:
    """The worker's side. It returns when its input ends, so it outlives its caller by one job at most."""
    replies, sys.stdout = sys.stdout.buffer, sys.stderr  # a stray `print` must not reach the caller

    def reply(is_result: bool, value: object) -> None:
        pickle.dump((is_result, value), replies)
        replies.flush()

    with suppress(EOFError):
        while True:
            reply(True, do_job(pickle.load(sys.stdin.buffer), lambda share: reply(False, share)))


def lower_priority() -> None:
    """People's moves come first."""
    if hasattr(os, "nice"):
        os.nice(10)
