"""The standings and the notes, drawn. A sheet may be larger than the screen."""

from __future__ import annotations

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.stats.standings import Standing, Standings
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.messages import translated
from nightmarket.tui.i18n.prose import sentences
from nightmarket.tui.screens.tournaments.run_text import plain_lines
from nightmarket.tui.widgets.canvas import Canvas, first_that_fits, wrap
from nightmarket.tui.widgets.rating_chart import ChartRow, chart_legend, draw_rating_chart

OUTPUT_LINES = 8

StyledLine = tuple[str, str]
"""Text and its pen."""


def draw_standings(canvas: Canvas, standings: Standings, top: int, chosen: int) -> None:
    def chart_row(row: Standing) -> ChartRow:
        forfeits = f"{row.forfeits:,}" if row.games else "", "bad" if row.forfeits else "quiet"
        return ChartRow(row, plain(row.name), row.withdrawn, [forfeits])

    rows, legend = standings.standings, chart_legend()
    if standings.by_bracket:
        legend = first_that_fits(
            canvas.region.width - 2,
            f"{_('Ranked by the bracket.')}   {legend}",
            _("Ranked by the bracket.   ├─●─┤ rating, 95% interval   │ too close to call"),
        )
    about = _about(rows, chosen)
    draw_rating_chart(canvas, list(map(chart_row, rows)), top, chosen, about, legend, [(_("Forfeits"), 10)])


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
