"""Textual's driver for the platform, with switches for the mouse and title, our reading of keys, and a clean end."""

from __future__ import annotations

import io
import os
import re
import select
import sys
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import TextIO

from textual.driver import Driver

from nightmarket.net.protocol.plain_text import plain
from nightmarket.net.protocol.window_title import RESTORE_TITLE, SAVE_TITLE, set_title
from nightmarket.tui.apps.keystrokes import KeystrokeReader

ESCAPE_SECONDS = 0.05
IDLE_POLL_SECONDS = 0.1
MOST_TITLE_CHARS = 80

_REPORTS = ("\x1b[?1000h", "\x1b[?1003h")  # clicks, and movement. The other modes only say how reports are spelt.
# The kitty keyboard protocol breaks input methods, and no key needs it. Textual's own switch for it is missing from
# 8.2.4, and does nothing on Windows.
_KITTY_REQUEST = re.compile(r"\x1b\[[<>]\d*u")


class MouseSwitch:
    """While it is off, the terminal keeps the mouse, and so text can be selected."""

    def __init__(self) -> None:
        self.is_on = True
        self.write: Callable[[str], None] | None = None  # to the terminal, while the app has it

    def turn(self, on: bool) -> None:
        was_on, self.is_on = self.is_on, on
        if self.write is not None and on != was_on:
            self.write("".join(_REPORTS).replace("h", "h" if on else "l"))


class TitleSwitch:
    """Lends the terminal's title to a piece of news, and gives it back."""

    def __init__(self) -> None:
        self.write: Callable[[str], None] | None = None  # to the terminal, while the app has it
        self._title = ""

    def show(self, title: str) -> None:
        """An empty one brings back the terminal's own."""
        title = plain(title)[:MOST_TITLE_CHARS]
        if self.write is not None and title != self._title:
            self.write((SAVE_TITLE * (not self._title) + set_title(title)) if title else RESTORE_TITLE)
            self._title = title


class _Output:
    """A failed write would end Textual's writing thread, and the app would then wait for that thread for ever."""

    def __init__(self, file: TextIO) -> None:
        self._file = file

    def write(self, text: str) -> None:
        with suppress(OSError):
            self._file.write(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._file.flush()


def adapt_driver(stock: type[Driver], mouse: MouseSwitch, title: TitleSwitch) -> type[Driver]:
    class AdaptedDriver(stock):  # type: ignore[valid-type, misc]
        def start_application_mode(self) -> None:
            if isinstance(terminal := sys.__stderr__, io.TextIOWrapper):
                terminal.reconfigure(errors="replace")  # an escape such as \u591c would take too many cells
                if hasattr(stock, "run_input_thread"):  # on Linux and macOS
                    self._file = _Output(terminal)
            super().start_application_mode()
            mouse.write = title.write = self._write_now

        def stop_application_mode(self) -> None:
            title.show("")
            mouse.write = title.write = None
            super().stop_application_mode()

        def write(self, data: str) -> None:
            if (mouse.is_on or data not in _REPORTS) and not _KITTY_REQUEST.fullmatch(data):
                super().write(data)

        def _write_now(self, data: str) -> None:
            self.write(data)
            self.flush()

        def run_input_thread(self) -> None:
            """In place of the loop that Linux and macOS have, which spins once the terminal has closed."""
            reader, last_read, wait = KeystrokeReader(), monotonic(), IDLE_POLL_SECONDS
            while not self.exit_event.is_set():
                if not select.select([self.fileno], [], [], wait)[0]:
                    messages, wait = reader.idle(monotonic() - last_read), IDLE_POLL_SECONDS
                elif data := _read(self.fileno):
                    messages, wait, last_read = reader.feed(data), ESCAPE_SECONDS, monotonic()
                else:
                    _discard_output()
                    self._loop.call_soon_threadsafe(self._app.exit)
                    return
                for message in messages:
                    self.process_message(message)

    return AdaptedDriver


def _read(terminal: int) -> bytes:
    """Nothing, if it has closed."""
    try:
        return os.read(terminal, 4096)
    except OSError:
        return b""


def _discard_output() -> None:
    """Or Python would fail to flush it at exit."""
    with open(os.devnull, "wb") as nowhere:
        for stream in (1, 2):
            os.dup2(nowhere.fileno(), stream)
