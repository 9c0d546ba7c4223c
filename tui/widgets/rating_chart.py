"""Standings as a chart of ratings and their intervals, and the head of a page that shows one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.tui.i18n.language import _
from nightmarket.tui.widgets.canvas import Canvas, clip

FOOT_ROWS = 4


class Rated(Protocol):
    @property
    def rank(self) -> int: ...
    @property
    def games(self) -> int: ...
    @property
    def wins(self) -> float: ...
    @property
    def rating(self) -> float: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...
    @property
    def tied_with_next(self) -> bool: ...


class ChartRow(NamedTuple):
    rated: Rated
    name: str
    is_out: bool
    more: Sequence[tuple[str, str]] = ()
    """A text and its pen for each further column."""


def abridged(text: str, width: int) -> str:
    """Cut in the middle, since names and paths often differ only at their ends."""
    if cell_len(text) <= width:
        return text
    end = clip(text[::-1], width // 3 + 1)[-2::-1]
    return clip(text, width - cell_len(end)) + end


def draw_right_aligned(canvas: Canvas, end: int, y: int, text: str, pen: str = "plain") -> None:
    canvas.text(end - cell_len(text), y, text, pen)


def draw_title(canvas: Canvas, name: str, note: str) -> None:
    """The red bar that a table and a replay have too."""
    width = canvas.region.width
    canvas.fill(Region(0, 0, width, 1), "paper on lantern")
    canvas.text(1, 0, name, "bold paper", width - cell_len(note) - 4)
    draw_right_aligned(canvas, width - 1, 0, note, "bold paper")


def rows_shown(height: int) -> int:
    return max(1, height - 1 - FOOT_ROWS)


def draw_tabs(canvas: Canvas, y: int, titles: Sequence[str], shown: int) -> None:
    canvas.fill(Region(1, y, canvas.region.width - 2, 1), "outline", "─")
    x = 2
    for index, title in enumerate(titles):
        end = canvas.text(x, y, f" {index + 1} {title} ", "bold night on gold" if index == shown else "plain on raised")
        canvas.spot(Region(x, y, end - x, 1), f"tab({index})")
        x = end + 1


def chart_legend() -> str:
    return _("├─●─┤ rating and its 95% interval   │ joins neighbours too close to call")


def draw_rating_chart(
    canvas: Canvas,
    lines: Sequence[ChartRow],
    top: int,
    chosen: int,
    about: str,
    legend: str,
    more_columns: Sequence[tuple[str, int]] = (),
) -> None:
    """`about` is a sentence or two on the chosen row, and each further column has a title and a width."""
    rows, (width, height) = [line.rated for line in lines], canvas.region.size
    figures = [(_("Rating"), 6), ("95%", 6), (_("Games"), 8), (_("Wins"), 6), *more_columns]
    figures = figures if width < 110 else [(title, size + 3) for title, size in figures]
    figures_at = width - 1 - sum(size for _title, size in figures)
    longest = max(cell_len(line.name) + 2 * line.is_out for line in lines)
    plot_at = 7 + max(8, min(longest, (figures_at - 7) * 9 // 20)) + 1
    plot = max(2, figures_at - plot_at - 2)
    played = [row for row in rows if row.games] or rows
    low, high = min(-1, *(row.low for row in played)), max(1, *(row.high for row in played))

    def column(rating: float) -> int:
        return plot_at + round((min(max(rating, low), high) - low) / (high - low) * (plot - 1))

    def draw_figures(y: int, texts: list[str], pens: list[str]) -> None:
        end = figures_at
        for (_title, size), text, pen in zip(figures, texts, pens, strict=False):
            end += size
            draw_right_aligned(canvas, end, y, text, pen)

    canvas.text(3, 0, "#   " + _("Entrant"), "quiet")
    if any(row.games for row in rows):
        canvas.text(plot_at, 0, f"{low:+.0f}", "quiet")
        draw_right_aligned(canvas, plot_at + plot, 0, f"{high:+.0f}", "quiet")
        if plot_at + 6 < column(0) < plot_at + plot - 7:
            canvas.text(column(0), 0, "0", "quiet")
    draw_figures(0, [title for title, _size in figures], ["quiet"] * len(figures))

    shown = lines[top : top + rows_shown(height)]
    pitch = 2 if 2 * len(rows) + 1 <= rows_shown(height) else 1  # a row of air between entrants, if all still fit
    for index, (row, name, is_out, more) in enumerate(shown, top):
        y, tied_above = pitch * (1 + index - top), index > 0 and rows[index - 1].tied_with_next
        if index == chosen:
            canvas.fill(Region(0, y, width, 1), "plain on raised")
            canvas.text(0, y, "▶", "bold gold")
        if pitch > 1:
            canvas.text(5, y - 1, "│" * tied_above, "skill-ink")
            canvas.text(column(0), y - 1, "┊", "outline")
        canvas.spot(Region(0, y, width, 1), f"choose({index})")
        draw_right_aligned(canvas, 4, y, str(row.rank), "quiet")
        canvas.text(5, y, " ╭╰│"[row.tied_with_next + 2 * tied_above], "skill-ink")
        pen = "bad" if is_out else "bold gold" if index == 0 and row.games else "plain"
        canvas.text(7, y, abridged("✕ " * is_out + name, plot_at - 8), pen)
        canvas.text(column(0), y, "┊", "outline")
        if row.games:
            start, end = column(row.low), column(row.high)
            canvas.text(start, y, "├" + "─" * (end - start - 1) + "┤" if end > start else "", "skill-ink")
            canvas.text(column(row.rating), y, "●", "gold")
        pens = ["bold plain", "quiet", "plain", "plain", *(pen for _text, pen in more)]
        draw_figures(y, [*_values(row, width), *(text for text, _pen in more)], pens)

    foot = pitch * (1 + len(shown))
    canvas.fill(Region(1, foot, width - 2, 1), "outline", "─")
    if len(shown) < len(rows):
        place = _("{first}–{last} of {count}").format(first=top + 1, last=top + len(shown), count=len(rows))
        draw_right_aligned(canvas, width - 2, foot, f" {place} ", "gold")
    canvas.paragraph(Region(1, foot + 1, width - 2, 2), about)
    canvas.text(1, foot + 3, legend, "quiet", width - 2)


def _values(row: Rated, width: int) -> list[str]:
    if not row.games:
        return ["–", "", "0", "–"]
    wins = f"{row.wins / row.games:.{0 if width < 110 else 1}%}"
    return [f"{round(row.rating):+}", f"±{(row.high - row.low) / 2:.0f}", f"{row.games:,}", wins]
