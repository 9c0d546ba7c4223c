"""What many commands need: the values of `--data` and `--bind`, and checks of the terminal and the system."""

from __future__ import annotations

import ipaddress
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.private import make_private_folder

BOT_HELP = "A built-in bot, file.py:Class, or a folder with a bot.toml. Settings may follow, as in :depth=2,greed=0.4."


def need_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInput("the interface needs a terminal; do not pipe or redirect its input or output")


def need_tournaments(doing: str = "tournaments need") -> None:
    from nightmarket.tui.platforms import can_run_tournaments

    if not can_run_tournaments():
        raise BadInput(f"{doing} Linux or macOS; on Windows, run Night Market in WSL")


def refuse_broken_text(arguments: list[str]) -> None:
    """Python gives bytes that are not UTF-8 as lone surrogates. They may only name a file or folder that is there."""
    for argument in arguments:
        value = argument.partition("=")[2] if argument.startswith("--") and "=" in argument else argument
        broken = re.match(r"(?s).*[\ud800-\udfff][^/]*", value)
        if broken and not os.path.lexists(broken[0]):
            raise BadInput(f"{argument} is not UTF-8 text; set the terminal to UTF-8, and type it again")


def data_folder() -> Path:
    chosen = os.environ.get("NIGHTMARKET_DATA")
    folder = Path(os.path.expanduser(chosen)).absolute() if chosen else user_data_path("nightmarket", appauthor=False)
    with suppress(OSError):  # whatever writes there reports that it cannot
        make_private_folder(folder)
    return folder


def bind_address() -> str | None:
    """The one address to listen on, or None for all."""
    chosen = os.environ.get("NIGHTMARKET_BIND", "").strip()
    if not chosen:
        return None
    try:
        return str(ipaddress.ip_address("127.0.0.1" if chosen.lower() == "localhost" else chosen))
    except ValueError:
        raise BadInput(f"--bind takes one of this machine's IP addresses, not {quoted(chosen)}") from None
