"""The standings as CSV."""

from __future__ import annotations

import csv
import io

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.stats.standings import Standing, Standings

FORMULA_STARTS = tuple("=+-@＝＋－＠")


def standings_csv(standings: Standings) -> bytes:
    """Has the columns of `--json`. Without the byte-order mark, Excel would not read it as UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(Standing._fields)
    writer.writerows(row._replace(name=_not_a_formula(plain(row.name))) for row in standings.standings)
    return text.getvalue().encode("utf-8-sig")


def _not_a_formula(text: str) -> str:
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text
