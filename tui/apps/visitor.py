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
import socket
import sys
import threading
from functools import partial

from rich.cells import cell_len
from rich.console import Console
from textual import constants
from textual.drivers.linux_driver import LinuxDriver

from nightmarket.games.catalogue import house_pack, installed_plugins
from nightmarket.games.errors import BadInput
from nightmarket.games.plugin import GamePlugin
from nightmarket.net.client.connect import Unreachable
from nightmarket.net.protocol.connection import Connection
from nightmarket.tui.apps.app import NightMarketApp
from nightmarket.tui.apps.farewell import has_seat_in_game, visitor_farewell, way_back_for_guest
from nightmarket.tui.apps.flow import Flow
from nightmarket.tui.apps.settings_stores import SettingsAtHost
from nightmarket.tui.client.host_client import ConnectionLost, HostClient
from nightmarket.tui.i18n.language import LANGUAGES, _, from_environment, speak
from nightmarket.tui.i18n.messages import translated
from nightmarket.tui.preferences.default_names import draw_nickname
from nightmarket.tui.preferences.pace import read_pace
from nightmarket.tui.screens.lobby.chat_screen import LOBBY_STYLESHEET

log = logging.getLogger(__name__)


def _preload() -> None:
    """Load what would otherwise be loaded on first use, once for every visitor."""
    for module in ("drivers.headless_driver", "layouts.factory", "pilot", "scrollbar"):
        importlib.import_module(f"textual.{module}")
    for module in (
        "daily.dialog",
        "lobby.next_game",
        "lobby.scoreboard",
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
    for plugin in installed_plugins().values():
        _preload_game(plugin)


def _preload_game(plugin: GamePlugin) -> None:
    """A part that fails here fails again in a visit, where the general one stands in and the visitor is told."""
    house_pack(plugin.game.name)
    for part in filter(None, (plugin.board, plugin.replay, plugin.translations)):
        try:
            plugin.load(part)
        except (BadInput, SystemExit) as error:
            log.warning("A part of %s is left out for visitors: %s", plugin.game.name, error)


_preload()


class VisitorDriver(LinuxDriver):
    @property
    def can_suspend(self) -> bool:
        return False


def visitor_app(client: HostClient, pace: float = 1.0, table: str = "") -> NightMarketApp:
    flow = partial(VisitorFlow, client=client, table=table)
    return NightMarketApp(SettingsAtHost(client), flow, pace, [LOBBY_STYLESHEET], VisitorDriver)


class VisitorFlow(Flow):
    """Opens in the lobby, or at the `table` with that code. The app's result is its last line to the visitor."""

    def __init__(self, app: NightMarketApp, client: HostClient, table: str) -> None:
        super().__init__(app)
        self._client = client
        self._wanted_table = table

    def start(self) -> None:
        self.app.session.enter_lobby(self._client)
        if self._wanted_table and self._client.is_free:
            self._client.join(self._wanted_table)
        elif self._wanted_table:
            self.app.notify(_("You are back at the table where you had a seat."), markup=False)

    def quit(self) -> None:
        self.app.exit(visitor_farewell(self._client) if has_seat_in_game(self._client) else None)

    def connection_lost(self, lost: ConnectionLost) -> None:
        gone = _("The host has gone, so the market is closed for now. Please come back later.")
        self.app.exit(f"{translated(lost.ending) or gone}\n{way_back_for_guest(self._client)}".strip())


def run_visitor(sock: socket.socket, name: str, address: str | None = None, table: str = "") -> None:
    """Run one visit in a process of its own, whose standard streams are the visitor's pty.

    `address` is the host's TCP address, which the waiting room shows to bot authors. `table` is a code to go to.
    """
    _adopt_terminal()
    speak(from_environment(os.environ))
    _keep_faults_off_the_terminal()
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
    connector = partial(Connection.over, sock)
    client = await HostClient.open(connector, name or _(draw_nickname()), address, is_name_random=not name)
    app = visitor_app(client, read_pace(), table)
    crash_report = io.StringIO()
    app.error_console = Console(file=crash_report, color_system=None)
    farewell = await app.run_async()
    if app.return_code or crash_report.getvalue():
        log.error("A visitor's interface failed:\n%s", crash_report.getvalue())
        return _apology()
    return app.last_words(farewell or _("Thanks for visiting Night Market."))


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
