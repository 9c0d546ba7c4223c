"""The ways in which the command line opens the interface."""

from __future__ import annotations

import asyncio
import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from textual.app import App

from nightmarket.games.catalogue import Setup
from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import Address
from nightmarket.net.protocol.frames import Frame
from nightmarket.tournaments.storage.notes import Note
from nightmarket.tui.apps.app import NightMarketApp
from nightmarket.tui.apps.local import local_app
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.i18n.language import _, speak
from nightmarket.tui.preferences.file import read_settings
from nightmarket.tui.preferences.pace import read_pace
from nightmarket.tui.screens.menu.lan import LocalPlayer

ENDING_SIGNALS = ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGINT")
EXIT_SECONDS = 10


def run_menu(data: Path, bind: str | None) -> None:
    asyncio.run(_run(_player(data, bind), None))


def run_solo(setup: Setup, level: str, data: Path, bind: str | None) -> None:
    """Straight into a game against bots. Leaving it leads to the menu."""
    asyncio.run(_run(_player(data, bind), setup, level=level))


def run_lobby(
    address: Address,
    name: str | None,
    data: Path,
    bind: str | None,
    host_key: str | None = None,
    allow_plain_tcp: bool = False,
) -> None:
    """Open a host's lobby, or raise `BadInput` with the terminal untouched."""
    asyncio.run(_run(_player(data, bind, name), address, host_key, allow_plain_tcp))


def run_replays(records: list[tuple[str, Frame]], data: Path, skipped: int) -> None:
    """Open the viewer on records, each with a label. Closing it ends the program."""
    from nightmarket.tui.apps.replays import replay_app

    asyncio.run(_show(replay_app(records, data, read_pace(), skipped)))


def run_replay_at(record: Frame, notes: list[Note], move: int, seat: int, data: Path) -> None:
    from nightmarket.tui.apps.replays import move_app

    asyncio.run(_show(move_app(record, notes, move, seat, data, read_pace())))


async def _run(
    player: LocalPlayer,
    opening: Setup | Address | None,
    host_key: str | None = None,
    allow_plain_tcp: bool = False,
    level: str | None = None,
) -> None:
    pace = read_pace()
    told: list[str] = []
    begun: Setup | HostClient | None
    if isinstance(opening, Address):  # a refusal is put into words before there is an app to choose the language
        speak(read_settings(player.data).language_in(os.environ))
        begun = await player.reach(opening, told.append, host_key, allow_plain_tcp, sys.stdin.isatty())
    else:
        begun = opening
    app = local_app(player.data, player.name, pace, begun, player.bind, player.chosen, level)
    if not sys.stdin.isatty():
        raise BadInput(_("the interface needs a terminal, and standard input is not one"))
    for line in told:
        print(line, file=sys.stderr)  # still there to compare, once the interface has closed
        app.call_later(app.notify_from_host, line)
    await _show(app)


async def _show(app: NightMarketApp) -> None:
    app.call_later(app.call_after_refresh, _collect_garbage_again)
    with _exit_on_signals(app):
        farewell = app.last_words(await app.run_async())
    if farewell:
        print(farewell)
    if app.return_code:
        raise SystemExit(app.return_code)


@contextmanager
def _exit_on_signals(app: App[str]) -> Iterator[None]:
    """End as Ctrl-C does, but with no question asked. A signal that is ignored, as under `nohup`, stays so."""
    loop = asyncio.get_running_loop()

    def ask_to_exit(number: int, _frame: object) -> None:
        loop.call_soon_threadsafe(partial(app.exit, return_code=128 + number))
        # A terminal that takes no output would hold the app up for ever.
        deadline = threading.Timer(EXIT_SECONDS, os._exit, [128 + number])
        deadline.daemon = True
        deadline.start()

    numbers = [getattr(signal, name) for name in ENDING_SIGNALS if hasattr(signal, name)]
    with ExitStack() as handlers:
        for number in numbers:
            if signal.getsignal(number) != signal.SIG_IGN:
                handlers.callback(signal.signal, number, signal.signal(number, ask_to_exit))
        yield


def _collect_garbage_again() -> None:
    """What is loaded by the first frame stays for good, so the collector need never walk it."""
    gc.freeze()
    gc.enable()


def _player(data: Path, bind: str | None, name: str | None = None) -> LocalPlayer:
    return LocalPlayer(data, name or "", bind, chosen=bool(name))
