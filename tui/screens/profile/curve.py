"""A rating's curve, drawn among the ratings of the bots' levels."""

from __future__ import annotations

from collections.abc import Sequence

from textual.content import Content

from nightmarket.tui.client.profile_data import Level
from nightmarket.tui.widgets.labels import bot_label, cut

AXIS_WIDTH, LEGEND_WIDTH = 6, 10
WIDEST_STEP = 8  # columns for one game


def curve_lines(curve: Sequence[int], ladder: Sequence[Level], width: int, height: int) -> list[Content]:
    """The scale takes in every level, so that the ladder shows even before the first game."""
    columns = width - AXIS_WIDTH - LEGEND_WIDTH
    curve = curve if len(curve) <= columns else _thinned(curve, columns)
    ratings = [*curve, *(level.rating for level in ladder)]
    if not ratings:
        return []
    low, high = min(ratings), max(ratings)
    high = max(high, low + height)

    def row_of(rating: int) -> int:
        return round((high - rating) * (height - 1) / (high - low))

    step = max(1, min(WIDEST_STEP, columns // max(1, len(curve))))
    cells = _line_cells([row_of(rating) for rating in curve for _ in range(step)])
    levels, rows = {row_of(level.rating): level for level in ladder}, []
    for row in range(height):
        level = levels.get(row)
        blank = ("┄" if level else " ", "$ink-quiet")
        drawn = [(cells[x, row], "bold $accent") if (x, row) in cells else blank for x in range(columns)]
        axis = level.rating if level else {0: high, height - 1: low}.get(row, "")
        legend = cut(Content(f" {bot_label(level.name)}" if level else ""), LEGEND_WIDTH)
        rows.append(Content.assemble((f"{axis:>{AXIS_WIDTH - 1}} ", "$ink-quiet"), *drawn, legend))
    return rows


def _thinned(curve: Sequence[int], count: int) -> list[int]:
    return [curve[round(index * (len(curve) - 1) / (count - 1))] for index in range(count)]


def _line_cells(rows: Sequence[int]) -> dict[tuple[int, int], str]:
    cells: dict[tuple[int, int], str] = {}
    for x, row in enumerate(rows):
        before = rows[max(0, x - 1)]
        cells |= {(x, between): "┃" for between in range(min(row, before), max(row, before))}
        cells[x, before], cells[x, row] = ("━", "━") if row == before else ("┛", "┏") if row < before else ("┓", "┗")
    if rows:
        cells[len(rows) - 1, rows[-1]] = "●"
    return cells
