"""The interface for a stranger who comes by SSH: the lobby and its tables, and nothing of this machine.

A parent imports this module once and forks a child for each visit, so all that a visit needs is imported here.
"""

from __future__ import annotations

import asyncio
import contextlib
import importlib
import io
import logging
import os
import select
import socket
import sys
import threading
from functools import partial
from pathlib import PurePath
from typing import ClassVar

import msgspec
from rich.cells import cell_len
from rich.console import Console
from textual import constants, events, on
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message
from textual.messages import InBandWindowResize

from nightmarket.games.catalogue import house_pack, installed_games
from nightmarket.net.client.connect import Unreachable
from nightmarket.net.protocol.connection import Connection
from nightmarket.tui.apps.app import STYLESHEET, NightMarket
from nightmarket.tui.client.host_client import HostClient, Lost
from nightmarket.tui.i18n.language import LANGUAGES, _, from_environment, speak
from nightmarket.tui.i18n.refusals import from_host
from nightmarket.tui.preferences.pace import read_pace
from nightmarket.tui.preferences.values import Preferences, kept_at_host
from nightmarket.tui.screens.lobby.chat import LOBBY_STYLESHEET

log = logging.getLogger(__name__)

SETTINGS_SECONDS = 0.25


def _preload() -> None:
    """Load what would otherwise be loaded on first use, once for every visitor."""
    for module in ("drivers.headless_driver", "layouts.factory", "pilot", "scrollbar"):
        importlib.import_module(f"textual.{module}")
    for module in (
        "lobby.screen",
        "lobby.waiting_room",
        "settings.dialog",
        "tutorial.game_picker",
        "table.screen",
        "tutorial.screen",
        "replay.screen",
    ):
        importlib.import_module(f"nightmarket.tui.screens.{module}")
    for language in reversed(LANGUAGES):
        speak(language)
        _("Help")
    cell_len("夜")  # Rich's table of character widths
    for game in installed_games():
        house_pack(game)


_preload()


class VisitorDriver(LinuxDriver):
    """The stock driver, for input that may be anything."""

    @property
    def can_suspend(self) -> bool:
        return False

    def run_input_thread(self) -> None:
        while not self.exit_event.is_set():
            # Bytes that are no UTF-8, or an escape that is no key, are dropped, and reading starts afresh.
            with contextlib.suppress(ValueError, ArithmeticError, LookupError):
                super().run_input_thread()

    def process_message(self, message: Message) -> None:
        # The size comes from the pty alone, where the SSH front caps it.
        if not isinstance(message, InBandWindowResize | events.Resize):
            super().process_message(message)


class VisitorApp(NightMarket):
    CSS_PATH: ClassVar[list[str | PurePath]] = [STYLESHEET, LOBBY_STYLESHEET]

    def __init__(self, link: HostClient, pace: float = 1.0, table: str = "") -> None:
        super().__init__(kept_at_host(link.welcome.get("settings")), pace, VisitorDriver)
        self.keeps_settings = not link.welcome.get("guest")
        self.farewell = ""
        self.crash_report = io.StringIO()
        self.error_console = Console(file=self.crash_report, color_system=None)
        self._opening = link
        self._wanted_table = table
        self._has_unsent_settings = False

    def on_mount(self) -> None:
        self.enter_lobby(self._opening)
        if self._wanted_table and self._opening.is_free:
            self._opening.join(self._wanted_table)
        elif self._wanted_table:
            self.notify(_("You are back at the table where you had a seat."), markup=False)

    def keep(self, preferences: Preferences) -> None:
        # A held key would otherwise run into the host's rate limit, and the last change would be refused.
        if not self._has_unsent_settings:
            self._has_unsent_settings = True
            asyncio.get_running_loop().call_later(SETTINGS_SECONDS, self._send_settings)

    def _send_settings(self) -> None:
        if self._has_unsent_settings and self.link is not None:
            self._has_unsent_settings = False
            self.link.send({"type": "settings", "settings": msgspec.to_builtins(self.preferences)})

    def hang_up(self) -> None:
        self._send_settings()
        super().hang_up()

    async def action_quit(self) -> None:
        link = self._opening
        if link.playing and not link.watching and not link.welcome.get("guest"):
            self.farewell = _("Your seat is kept for a while. Connect again to play on.")
        self.exit()

    @on(Lost)
    def _on_lost(self, message: Lost) -> None:
        gone = _("The host has gone, so the market is closed for now. Please come back later.")
        self.farewell = from_host(message.ending) or gone
        self.exit()

    def open_url(self, url: str, *, new_tab: bool = True) -> None:
        """A link would open on the host's machine."""

    def action_screenshot(self, filename: str | None = None, path: str | None = None) -> None:
        """A screenshot would land on the host's disk."""


def run_visitor(sock: socket.socket, name: str, address: str | None = None, table: str = "") -> None:
    """Run one visit in a process of its own, whose standard streams are the visitor's pty.

    `address` is the host's TCP address, which the waiting room shows to bot authors. `table` is a code to go to.
    """
    _adopt_terminal()
    speak(from_environment(os.environ))
    _keep_faults_off_the_terminal()
    threading.Thread(target=_exit_with_terminal, daemon=True).start()
    try:
        farewell = asyncio.run(_visit(sock, name, address, table))
    except Unreachable as error:
        log.info("A visitor was not let in: %s", error)
        farewell = _("Night Market cannot let you in just now. Please try again later.")
    except Exception:
        log.exception("A visitor's interface failed")
        farewell = _apology()
    with contextlib.suppress(OSError):
        print(farewell, flush=True)


async def _visit(sock: socket.socket, name: str, address: str | None, table: str) -> str:
    app = VisitorApp(await HostClient.open(partial(Connection.over, sock), name, address), read_pace(), table)
    await app.run_async()
    if app.return_code or app.crash_report.getvalue():
        log.error("A visitor's interface failed:\n%s", app.crash_report.getvalue())
        return _apology()
    return app.farewell or _("Thanks for visiting Night Market.")


def _apology() -> str:
    return _("Sorry, something went wrong on our side. Please connect again.")


def _adopt_terminal() -> None:
    """Drop what this process learnt about the parent's terminal."""
    for number, stream in enumerate(("stdin", "stdout", "stderr")):
        file = os.fdopen(number, "w" if number else "r", encoding="utf-8", errors="replace", closefd=False)
        setattr(sys, stream, file)
        setattr(sys, f"__{stream}__", file)
    for variable in ("COLUMNS", "LINES", "TEXTUAL", "TEXTUAL_ALLOW_SIGNALS"):
        os.environ.pop(variable, None)
    # Textual reads this one when it is imported. On "auto", each app looks at TERM and COLORTERM.
    constants.COLOR_SYSTEM = "auto"  # type: ignore[misc]


def _keep_faults_off_the_terminal() -> None:
    root = logging.getLogger()
    for handler in list(root.handlers):
        with contextlib.suppress(OSError, ValueError):
            if isinstance(handler, logging.StreamHandler) and handler.stream and handler.stream.fileno() <= 2:
                root.removeHandler(handler)
    root.addHandler(logging.NullHandler())  # with no handler at all, logging writes to standard error
    logging.captureWarnings(True)
    threading.excepthook = lambda fault: log.error("A thread failed", exc_info=fault.exc_value)
    sys.unraisablehook = lambda fault: log.error("A clean-up failed", exc_info=fault.exc_value)


def _exit_with_terminal() -> None:
    """On a closed pty Textual spins or blocks for ever, and there is no terminal left to restore."""
    hang_up = select.poll()
    hang_up.register(0, select.POLLHUP)
    if not any(event & select.POLLNVAL for _terminal, event in hang_up.poll()):  # some systems cannot poll a terminal
        os._exit(0)
