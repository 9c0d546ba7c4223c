"""A knockout's or a Swiss's rounds, drawn side by side."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from textual.geometry import Region, clamp

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.definition import Tournament
from nightmarket.tournaments.formats.bracket import Round, RoundTable
from nightmarket.tui.i18n.language import _
from nightmarket.tui.widgets.canvas import Canvas
from nightmarket.tui.widgets.rating_chart import abridged, draw_right_aligned

GUTTER = 3
NARROWEST, WIDEST = 20, 40
LEFT, RIGHT, UP, DOWN = 1, 2, 4, 8
JOINTS = " ───│╯╰┴│╮╭┬│┤├┼"  # by the sum of the ways that a line leaves a cell


@dataclass
class _Box:
    title: str
    table: RoundTable
    y: int = 0

    @property
    def height(self) -> int:
        return len(self.table.entrants) + 2

    @property
    def middle(self) -> int:
        return self.y + (self.height - 1) // 2

    def feeds(self, later: _Box) -> bool:
        return not set(self.table.through).isdisjoint(later.table.entrants)


def draw_bracket(canvas: Canvas, tournament: Tournament, rounds: list[Round], first: int, top: int) -> tuple[int, int]:
    """Draw from round `first` and row `top`, and return the two as they were kept within the bracket."""
    width, height = canvas.region.size
    knockout = tournament.format == "knockout"
    names = [plain(entrant.name) for entrant in tournament.entrants]
    across = clamp((width - 2 + GUTTER) // (NARROWEST + GUTTER), 1, len(rounds))
    each = clamp(max(map(cell_len, names)) + 11, NARROWEST + 2, WIDEST)
    each = min(each, (width - 2 + GUTTER) // across - GUTTER)
    first = clamp(first, 0, len(rounds) - across)
    shown = rounds[first : first + across]
    columns = _arranged([_boxes(played, knockout) for played in shown])
    tallest = max((box.y + box.height for boxes in columns for box in boxes), default=0)
    top = clamp(top, 0, max(0, tallest - (height - 2)))

    for index, (played, boxes) in enumerate(zip(shown, columns, strict=True)):
        x = 1 + index * (each + GUTTER)
        is_final = knockout and len(played.tables) == 1 and not played.byes
        for box in boxes:
            if -box.height < box.y - top < height:
                _draw_box(canvas, Region(x, 1 + box.y - top, each, box.height), box, names, is_final)
        if index:
            _draw_joints(canvas, x - GUTTER, 1 - top, columns[index - 1], boxes)
        canvas.fill(Region(x - GUTTER, 0, each + GUTTER, 1), "plain")
        if played.finished:
            title = _("Final") if is_final else _("Round {number}")
        else:
            title = _("Final (so far)") if is_final else _("Round {number} (so far)")
        canvas.text(x + 2, 0, title.format(number=played.number + 1), "bold plain", each - 2)

    canvas.fill(Region(0, height - 1, width, 1), "plain")
    legend = _("% of opponents beaten") + f"   ▸ {_('went through')}" * knockout
    canvas.text(1, height - 1, legend, "quiet")
    x = width - 1
    for label, action, wanted in (
        (_("later →"), "slide(1)", first + across < len(rounds)),
        (_("← earlier"), "slide(-1)", first > 0),
        (_("↓ more"), "move(10)", top + height - 2 < tallest),
        ("↑", "move(-10)", top > 0),
    ):
        if wanted:
            x -= cell_len(label) + 2
            canvas.text(x + 2, height - 1, label, "gold")
            canvas.spot(Region(x + 2, height - 1, cell_len(label), 1), action)
    return first, top


def _boxes(played: Round, knockout: bool) -> list[_Box]:
    boxes = [_Box(_("Table {number}").format(number=n), table) for n, table in enumerate(played.tables, 1)]
    byes = RoundTable(played.byes, through=played.byes if knockout else ())
    return boxes + [_Box(_("Bye"), byes)] * bool(played.byes)


def _arranged(columns: list[list[_Box]]) -> list[list[_Box]]:
    """Tables that lead to the same table stand together, and that one stands midway beside them."""
    for index in reversed(range(len(columns) - 1)):
        later = columns[index + 1]
        columns[index].sort(key=lambda box: [n for n, other in enumerate(later) if box.feeds(other)])
    earlier: Sequence[_Box] = ()
    for boxes in columns:
        free, fed = 0, set()
        for box in boxes:
            feeders = [other.middle for other in earlier if other.feeds(box) and other.y not in fed]
            fed |= {other.y for other in earlier if other.feeds(box)}
            box.y = max(free, sum(feeders) // len(feeders) - (box.height - 1) // 2 if feeders else 0)
            free = box.y + box.height
        earlier = boxes
    return columns


def _draw_box(canvas: Canvas, region: Region, box: _Box, names: list[str], is_final: bool) -> None:
    table = box.table
    inside = canvas.box(
        region, "gold" if is_final else "outline", title="" if is_final else box.title, title_pen="quiet"
    )
    for place, entrant in enumerate(table.entrants):
        y, goes_on = inside.y + place, entrant in table.through
        pen = ("bold gold" if is_final else "good") if goes_on else "quiet" if table.through else "plain"
        canvas.text(inside.x, y, ("★" if is_final else "▸") * goes_on, pen)
        canvas.text(inside.x + 2, y, abridged(names[entrant], inside.width - (8 if table.games else 2)), pen)
        if table.games:
            draw_right_aligned(canvas, inside.right - 1, y, f"{table.scores[place]:.0%}", pen)
    if table.tie_break:
        why = {
            "wins": _("tie: by wins"),
            "places": _("tie: by places"),
            "forfeits": _("tie: by forfeits"),
            "seed": _("tie: by seed"),
        }[table.tie_break]
        canvas.text(inside.x, inside.bottom, f" {why} ", "quiet", inside.width)


def _draw_joints(canvas: Canvas, x: int, y: int, earlier: list[_Box], later: list[_Box]) -> None:
    ways: dict[int, int] = defaultdict(int)
    for start, end in ((one.middle, other.middle) for one in earlier for other in later if one.feeds(other)):
        ways[start] |= LEFT
        ways[end] |= RIGHT
        for row in range(min(start, end), max(start, end)):
            ways[row] |= DOWN
            ways[row + 1] |= UP
    for row, way in ways.items():
        canvas.text(x, y + row, ("─" if way & LEFT else " ") + JOINTS[way] + ("─" if way & RIGHT else " "), "quiet")
