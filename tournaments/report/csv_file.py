"""Standings and scoreboards as CSV."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.stats.standings import Standing, Standings

FORMULA_STARTS = tuple("=+-@＝＋－＠")


def standings_csv(standings: Standings) -> bytes:
    """Has the columns of `--json`."""
    return csv_bytes(Standing._fields, standings.standings)


def csv_bytes(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> bytes:
    """No text becomes a formula. Without the byte-order mark, Excel would not read it as UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(headings)
    writer.writerows([_not_a_formula(plain(cell)) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _not_a_formula(text: str) -> str:
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text
