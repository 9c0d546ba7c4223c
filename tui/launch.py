"""The ways in which the command line opens the interface."""

from __future__ import annotations

import asyncio
import getpass
import sys
from pathlib import Path

from nightmarket.games.catalogue import Setup
from nightmarket.games.errors import BadInput
from nightmarket.net.client import Address
from nightmarket.tui.language import _
from nightmarket.tui.menu.app import LocalApp, reach
from nightmarket.tui.shell.pace import read_pace


def run_menu(data: Path) -> None:
    asyncio.run(_run(data, _login_name(), None))


def run_solo(setup: Setup, data: Path) -> None:
    """Straight into a game against bots. Leaving it leads to the menu."""
    asyncio.run(_run(data, _login_name(), setup))


def run_lobby(address: Address, name: str | None, data: Path) -> None:
    """Open a host's lobby, or raise `BadInput` with the terminal untouched."""
    asyncio.run(_run(data, name or _login_name(), address))


async def _run(data: Path, name: str, opening: Setup | Address | None) -> None:
    pace = read_pace()
    app = LocalApp(data, name, pace, await reach(opening, name) if isinstance(opening, Address) else opening)
    if not sys.stdin.isatty():
        raise BadInput(_("the interface needs a terminal, and standard input is not one"))
    await app.run_async()
    if app.return_code:
        raise SystemExit(app.return_code)


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a user with no name, as in some containers: the host picks one
        return ""
