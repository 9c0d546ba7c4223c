"""Textual's driver for the platform, with a mouse that can be let go and no fear of other charsets."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from textual.driver import Driver

_REPORTS = ("\x1b[?1000h", "\x1b[?1003h")  # clicks, and movement. The other modes only say how reports are spelt.


class MouseSwitch:
    """While it is off, the terminal keeps the mouse, and so text can be selected."""

    def __init__(self) -> None:
        self.is_on = True
        self.write: Callable[[str], None] | None = None  # to the terminal, while the app has it

    def turn(self, on: bool) -> None:
        was_on, self.is_on = self.is_on, on
        if self.write is not None and on != was_on:
            self.write("".join(_REPORTS).replace("h", "h" if on else "l"))


def with_switch(stock: type[Driver], mouse: MouseSwitch) -> type[Driver]:
    class SwitchedDriver(stock):  # type: ignore[valid-type, misc]
        def start_application_mode(self) -> None:
            _allow_any_text(sys.__stderr__)
            super().start_application_mode()
            mouse.write = self._write_now

        def stop_application_mode(self) -> None:
            mouse.write = None
            super().stop_application_mode()

        def write(self, data: str) -> None:
            if mouse.is_on or data not in _REPORTS:
                super().write(data)

        def _write_now(self, data: str) -> None:
            self.write(data)
            self.flush()

        def run_input_thread(self) -> None:
            # Textual reads only UTF-8, so a key such as a Latin-1 é is dropped, and reading starts afresh.
            while not self.exit_event.is_set():
                with suppress(UnicodeDecodeError):
                    super().run_input_thread()
                    return

    return SwitchedDriver


def _allow_any_text(stream: Any) -> None:
    """Under a charset with no Chinese, only a player who overrules it gets more than ASCII, and they mean UTF-8."""
    if isinstance(stream, io.TextIOWrapper):
        has_chinese = bool("夜".encode(stream.encoding, "ignore"))
        stream.reconfigure(encoding=stream.encoding if has_chinese else "utf-8", errors="replace")
