"""Textual's driver for the platform, with a switch for the mouse."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable
from encodings import utf_8
from functools import partial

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


def with_mouse_switch(stock: type[Driver], mouse: MouseSwitch) -> type[Driver]:
    if linux_driver := sys.modules.get("textual.drivers.linux_driver"):
        # Textual has no setting for this, and its strict decoder would end the app at one byte that is no UTF-8.
        vars(linux_driver)["getincrementaldecoder"] = lambda _name: partial(utf_8.IncrementalDecoder, "ignore")

    class SwitchedDriver(stock):  # type: ignore[valid-type, misc]
        def start_application_mode(self) -> None:
            if isinstance(sys.__stderr__, io.TextIOWrapper):
                sys.__stderr__.reconfigure(errors="replace")  # an escape such as \u591c would take too many cells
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

    return SwitchedDriver
