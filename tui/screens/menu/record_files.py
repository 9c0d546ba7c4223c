"""Keeping the records of finished games."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import Any

from nightmarket.games.files.private import make_private_folder
from nightmarket.games.records import write_record


def save_record(folder: Path, game: str, record: dict[str, Any], when: datetime) -> Path:
    """Write a record under a name that no file has."""
    make_private_folder(folder)
    stamp = f"{when:%Y-%m-%d-%H%M%S}"
    path, copies = folder / f"{stamp}-{game}.json", 1
    while True:
        try:
            write_record(path, record, private=True, replace=False)
            return path
        except FileExistsError:
            copies += 1
            path = folder / f"{stamp}.{copies}-{game}.json"
