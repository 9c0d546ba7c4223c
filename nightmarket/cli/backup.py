"""`nightmarket backup`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from nightmarket.cli.options import data_folder
from nightmarket.cli.output import say


def backup(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")]) -> None:
    """Copy a host's database, SSH key and settings, also while it runs."""
    from nightmarket.net.host.storage.backup import back_up

    data = data_folder()
    say(f"Copied {', '.join(back_up(data, folder))} from {data} to {folder}")
