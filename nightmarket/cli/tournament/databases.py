"""Which database a command means: `--db`, a tournament file's own, or the latest."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from nightmarket.cli.options import data_folder
from nightmarket.cli.output import say
from nightmarket.games.errors import BadInput

Database = Annotated[
    Path | None,
    typer.Option("--db", metavar="FILE", help="The database that `run` wrote.", show_default="FILE's, or the latest"),
]
Source = Annotated[Path | None, typer.Argument(metavar="[FILE]", help="The tournament's file.", show_default=False)]


def databases_folder() -> Path:
    return data_folder() / "tournaments"


def find_database(file: Path | None, db: Path | None) -> Path:
    if db is not None:
        return db
    folder = databases_folder()
    if file is not None:
        from nightmarket.tournaments.storage.default_database import find_latest_run

        warn = partial(say, err=True)
        found = file if file.suffix.lower() == ".db" else find_latest_run(folder, file, warn)
        if found is None:
            raise BadInput(f"{file} has no run in {folder}; run it, or give its --db")
        return found
    latest = max(folder.glob("*.db"), key=_last_written, default=None)
    if latest is None:
        raise BadInput(f"{folder} holds no tournament yet; run one, or give its --db")
    say(f"Reading {latest}", err=True)
    return latest


def _last_written(database: Path) -> float:
    """A run under way writes to the log beside its database. A reader leaves that empty."""
    try:
        log = Path(f"{database}-wal").stat()
    except OSError:
        return database.stat().st_mtime
    return log.st_mtime if log.st_size else database.stat().st_mtime
