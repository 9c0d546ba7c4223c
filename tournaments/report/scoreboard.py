"""Exporting a host's scoreboard, as a page in the report's style and as CSV."""

from __future__ import annotations

import os
from datetime import datetime
from itertools import count
from pathlib import Path

from nightmarket.games.errors import BadInput
from nightmarket.games.files.writing import write_whole
from nightmarket.net.host.storage.scoreboard_access import Scores
from nightmarket.net.protocol.host_frames import ScoreRow
from nightmarket.tournaments.report.csv_file import csv_bytes
from nightmarket.tournaments.report.page import template_environment


def export_scoreboard(scores: Scores, folder: Path) -> tuple[Path, Path]:
    """Returns the page and the CSV, which are named after the evening's date. No file is ever replaced."""
    evening, rows = scores
    if evening.began is None or evening.ended is None:
        raise BadInput(f"evening {evening.number} has no finished game, so there is nothing to export")
    began, ended = (datetime.fromtimestamp(when).astimezone() for when in (evening.began, evening.ended))
    winners = [row for row in rows if row["rank"] == 1 and row["scored"]]
    template = template_environment().get_template("scoreboard.html.jinja")
    page = template.render(evening=evening, rows=rows, winners=winners, began=began, ended=ended).encode()
    sheet = csv_bytes(ScoreRow.__annotations__, (row.values() for row in rows))
    stems = (f"scoreboard-{began:%Y-%m-%d}{f'.{number}' * (number > 1)}" for number in count(1))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        choices = ({folder / f"{stem}.html": page, folder / f"{stem}.csv": sheet} for stem in stems)
        files = next(files for files in choices if all(map(_is_free_or_holds, files, files.values())))
        for path, content in files.items():
            if not os.path.lexists(path):
                write_whole(path, content, replace=False)
    except OSError as error:
        raise BadInput(f"{folder}: cannot write there: {error.strerror}") from None
    page_path, sheet_path = files
    return page_path.absolute(), sheet_path.absolute()


def _is_free_or_holds(path: Path, content: bytes) -> bool:
    if not os.path.lexists(path):
        return True
    return os.path.isfile(path) and path.stat().st_size == len(content) and path.read_bytes() == content
