"""Going on after the terminal has closed."""

from __future__ import annotations

import errno
import io
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO


class _Output(io.FileIO):
    """Drops what is written once nobody is left to read it."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in (errno.EIO, errno.EPIPE):
                raise
            return len(data)


def _unfailing(stream: TextIO) -> TextIO:
    if stream is None or stream not in (sys.__stdout__, sys.__stderr__):
        return stream
    stream.flush()
    output = io.BufferedWriter(_Output(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(output, stream.encoding, stream.errors, line_buffering=True)


@contextmanager
def outliving_terminal() -> Iterator[None]:
    """Within this, neither SIGHUP nor printing to a closed terminal or pipe ends the program."""
    before = signal.signal(signal.SIGHUP, lambda *_: None)  # children would inherit SIG_IGN
    try:
        with redirect_stdout(_unfailing(sys.stdout)), redirect_stderr(_unfailing(sys.stderr)):
            yield
    finally:
        signal.signal(signal.SIGHUP, before)
