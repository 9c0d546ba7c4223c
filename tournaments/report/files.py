"""Writing the report's files."""

from __future__ import annotations

import os
import re
from pathlib import Path

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.report.page import render_page
from nightmarket.tournaments.report.sheet import standings_csv
from nightmarket.tournaments.standings import read_standings
from nightmarket.tournaments.store import open_to_read


def write_report(database: Path, page: Path = Path(), sheet: Path | None = None) -> tuple[Path, Path | None]:
    """Returns where the page and the CSV went. In a folder, each is named after the tournament."""
    with open_to_read(database) as store:
        standings = read_standings(database)
        stem = re.sub(r"\W+", "-", standings.name.lower())[:60].strip("-") or "tournament"
        page = _target(page, stem, (".html", ".htm"), database)
        sheet = _target(sheet, stem, (".csv",), database) if sheet else None
        if sheet == page:
            raise BadInput(f"{page}: the page and the CSV need a file each")
        _write(page, render_page(store, standings, database).encode())
    if sheet:
        _write(sheet, standings_csv(standings))
    return page, sheet


def _target(path: Path, stem: str, suffixes: tuple[str, ...], database: Path) -> Path:
    if os.path.isdir(path):
        path /= stem + suffixes[0]
    if os.path.isfile(path) and (path.suffix.lower() not in suffixes or path.samefile(database)):
        raise BadInput(f"{path}: the report would overwrite this file; give another name, ending in {suffixes[0]}")
    return path.absolute()


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise BadInput(f"{path}: cannot write there: {error.strerror}") from None
