"""The standings and the notes, drawn. A sheet may be larger than the screen."""

from __future__ import annotations

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.stats.standings import Standing, Standings
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.messages import translated
from nightmarket.tui.i18n.prose import sentences
from nightmarket.tui.screens.tournaments.run_text import abridged, plain_lines
from nightmarket.tui.widgets.canvas import Canvas, first_that_fits, wrap

FOOT_ROWS = 4
OUTPUT_LINES = 8

StyledLine = tuple[str, str]
"""Text and its pen."""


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


def draw_standings(canvas: Canvas, standings: Standings, top: int, chosen: int) -> None:
    rows, (width, height) = standings.standings, canvas.region.size
    figures = _figures(width)
    figures_at = width - 1 - sum(size for _title, size in figures)
    longest = max(cell_len(row.name) + 2 * row.withdrawn for row in rows)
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

    shown = rows[top : top + rows_shown(height)]
    pitch = 2 if 2 * len(rows) + 1 <= rows_shown(height) else 1  # a row of air between entrants, if all still fit
    for index, row in enumerate(shown, top):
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
        pen = "bad" if row.withdrawn else "bold gold" if index == 0 and row.games else "plain"
        canvas.text(7, y, abridged("✕ " * row.withdrawn + plain(row.name), plot_at - 8), pen)
        canvas.text(column(0), y, "┊", "outline")
        if row.games:
            start, end = column(row.low), column(row.high)
            canvas.text(start, y, "├" + "─" * (end - start - 1) + "┤" if end > start else "", "skill-ink")
            canvas.text(column(row.rating), y, "●", "gold")
        draw_figures(
            y, _values(row, width), ["bold plain", "quiet", "plain", "plain", "bad" if row.forfeits else "quiet"]
        )

    foot = pitch * (1 + len(shown))
    canvas.fill(Region(1, foot, width - 2, 1), "outline", "─")
    if len(shown) < len(rows):
        place = _("{first}–{last} of {count}").format(first=top + 1, last=top + len(shown), count=len(rows))
        draw_right_aligned(canvas, width - 2, foot, f" {place} ", "gold")
    canvas.paragraph(Region(1, foot + 1, width - 2, 2), _about(rows, chosen))
    legend = _("├─●─┤ rating and its 95% interval   │ joins neighbours too close to call")
    if standings.by_bracket:
        legend = first_that_fits(
            width - 2,
            f"{_('Ranked by the bracket.')}   {legend}",
            _("Ranked by the bracket.   ├─●─┤ rating, 95% interval   │ too close to call"),
        )
    canvas.text(1, foot + 3, legend, "quiet", width - 2)


def _figures(width: int) -> list[tuple[str, int]]:
    figures = [(_("Rating"), 6), ("95%", 6), (_("Games"), 8), (_("Wins"), 6), (_("Forfeits"), 10)]
    return figures if width < 110 else [(title, size + 3) for title, size in figures]


def _values(row: Standing, width: int) -> list[str]:
    if not row.games:
        return ["–", "", "0", "–", ""]
    wins = f"{row.wins / row.games:.{0 if width < 110 else 1}%}"
    return [f"{round(row.rating):+}", f"±{(row.high - row.low) / 2:.0f}", f"{row.games:,}", wins, f"{row.forfeits:,}"]


def _about(rows: list[Standing], chosen: int) -> str:
    row = rows[chosen]
    if not row.games:
        text = _("{name} has not played yet.")
    elif row.withdrawn:
        text = _("{name} was withdrawn: see Notes.")
    elif row.above_next is None:
        text = _("{name} is last.")
    elif row.tied_with_next:
        text = _("{name} is {chance} likely to be stronger than the next: too close to call.")
    else:
        text = _("{name} is {chance} likely to be stronger than the next.")
    chance = row.above_next or 0
    odds = ">99%" if chance > 0.99 else "<1%" if chance < 0.01 else f"{chance:.0%}"
    return sentences(text.format(name=plain(row.name), chance=odds), _faults(row))


def _faults(row: Standing) -> str:
    text = _("Forfeits: {forfeits:,}, late moves: {late:,}, illegal moves: {illegal:,}.")
    return text.format(**row._asdict()) if row.forfeits or row.late or row.illegal else ""


def note_lines(
    standings: Standings | None, keys: dict[str, str], places: dict[str, str], said: str, width: int
) -> list[StyledLine]:
    """`places` holds paths by what they are, and `said` is the run's own error output."""
    parts: list[StyledLine] = []
    if standings is not None:
        parts += [part for note in standings.notes for part in ((translated(note), "gold"), ("", "plain"))]
        faults = {row.name: _faults(row) for row in standings.standings}
        for name, trouble in standings.troubles.items():
            parts += [(plain(name), "bold bad"), (faults.get(name, ""), "plain")]
            parts += [
                (_("For example, {game}: {what}").format(game=trouble.game, what=translated(trouble.what)), "plain")
            ]
            parts += [(line, "quiet") for line in plain_lines(trouble.output or "").splitlines()[-OUTPUT_LINES:]]
            parts += [("", "plain")]
        parts = parts or [(_("No entrant has had any trouble."), "plain"), ("", "plain")]
    if keys:  # the database does not say who has a key in the file
        listing = [(f"  {plain(name)}  {key}", "gold") for name, key in keys.items()]
        parts[:0] = [
            (_("Keys for remote entrants that have no `key` in the file"), "bold plain"),
            *listing,
            ("", "plain"),
        ]
    for title, text in {**places, _("The last run started here said"): said}.items():
        if text:
            parts += [(title, "bold plain"), *((line, "quiet") for line in plain_lines(text).splitlines())]
            parts += [("", "plain")]
    return [(line, pen) for text, pen in parts[:-1] for line in wrap(text, width) or ("",)]
