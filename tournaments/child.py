"""A child process that cannot outlive us, nor can its own children."""

from __future__ import annotations

import os
import signal
from collections.abc import Sequence
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from threading import Lock, Thread
from typing import IO, cast

from nightmarket.net.text import plain

KEPT_OUTPUT_BYTES = 4096

# Leads the child's process group, and kills it when our end of a pipe closes: even `kill -9` does that.
GUARD = ["/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"]


class Child:
    def __init__(self, command: Sequence[str], folder: str | None = None) -> None:
        """Raises `OSError`. The group is apart from ours, so Ctrl-C reaches only the runner."""
        self._guard = Popen(GUARD, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0)
        try:
            self.process = Popen(
                command, stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=folder, process_group=self._guard.pid
            )
        except BaseException:
            self._guard.communicate()
            raise
        self.stdin = cast(IO[bytes], self.process.stdin)
        self.stdout = cast(IO[bytes], self.process.stdout)
        self._output = b""
        self._lock = Lock()
        self._drainer = Thread(target=self._drain, daemon=True)
        self._drainer.start()

    def _drain(self) -> None:
        with cast(IO[bytes], self.process.stderr) as stderr:
            while data := os.read(stderr.fileno(), 65536):
                with self._lock:
                    self._output = (self._output + data)[-KEPT_OUTPUT_BYTES:]

    def take_output(self) -> str:
        """The end of the error output since the last call, safe to show."""
        with self._lock:
            output, self._output = self._output, b""
        lines = output.decode(errors="replace").rstrip().splitlines()
        return "\n".join(" " * (len(line) - len(line.lstrip())) + plain(line) for line in lines)

    def end(self, grace: float = 0.0) -> int | None:
        """Close its input, wait that long, and kill its group. Returns its status if it had ended by itself."""
        with suppress(OSError):
            self.stdin.close()
        status = None
        with suppress(TimeoutExpired):
            status = self.process.wait(grace)
        if self._guard.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._guard.pid, signal.SIGKILL)
            self._guard.communicate()
        self.process.kill()
        self.process.wait()
        self._drainer.join(1)
        self.stdout.close()
        return status
