"""A grid of cells to draw cards on, and the widget that shows one.

A pen is a string such as "bold gold on felt" that names inks of the theme. With no "on", it keeps the background.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from nightmarket.tui.theme import INKS

# Corners clockwise from the top left, then the horizontal and the vertical edge.
ROUND, HEAVY, DASHED = "╭╮╯╰─│", "┏┓┛┗━┃", "╭╮╯╰╌╎"

_Look = tuple[str, str, bool]  # ink, background, bold
_Cell = tuple[str, _Look]  # the right half of a wide character is ""
_MEASURER = Console()


def clip(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1).rstrip() + "…" if width > 0 else ""


def wrap(text: str, width: int) -> list[str]:
    return [line.plain.rstrip() for line in Text(text).wrap(_MEASURER, max(2, width))]


def fitting(width: int, *texts: str) -> str:
    """The first of `texts` that fits, or else the last."""
    return next((text for text in texts if cell_len(text) <= width), texts[-1])


@cache
def _read_pen(pen: str) -> _Look:
    ink, _, background = pen.removeprefix("bold ").partition(" on ")
    return ink, background, pen.startswith("bold ")


@dataclass(frozen=True)
class Spot:
    """A click here presses `key`; the pointer resting here shows `hint`."""

    region: Region
    key: str = ""
    hint: str = ""


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.region = Region(0, 0, width, height)
        self.rows: list[list[_Cell]] = [[(" ", ("plain", "night", False))] * width for _ in range(height)]
        self.spots: list[Spot] = []

    def text(self, x: int, y: int, text: str, pen: str = "plain", width: int | None = None) -> int:
        """Write within `width` cells, and return the column after the text."""
        ink, background, bold = _read_pen(pen)
        if not 0 <= y < self.region.height:
            return x
        row = self.rows[y]
        for char in text if width is None else clip(text, width):
            size = cell_len(char)
            if size and x >= 0 and x + size <= len(row):
                # Covering half of a wide character blanks the other half.
                if not row[x][0]:
                    row[x - 1] = (" ", row[x - 1][1])
                if x + size < len(row) and not row[x + size][0]:
                    row[x + size] = (" ", row[x + size][1])
                look = (ink, background or row[x][1][1], bold)
                row[x : x + size] = [(char, look), ("", look)][:size]
            x += size
        return x

    def centre(self, region: Region, row: int, text: str, pen: str = "plain") -> None:
        text = clip(text, region.width)
        self.text(region.x + (region.width - cell_len(text)) // 2, region.y + row, text, pen)

    def paragraph(self, region: Region, text: str, pen: str = "plain", centred: bool = False) -> int:
        """Write wrapped text, and return the number of rows that it took."""
        lines = wrap(text, region.width)[: max(0, region.height)]
        for row, line in enumerate(lines):
            if centred:
                self.centre(region, row, line, pen)
            else:
                self.text(region.x, region.y + row, line, pen)
        return len(lines)

    def fill(self, region: Region, pen: str, char: str = " ") -> None:
        for y in region.line_range:
            self.text(region.x, y, char * region.width, pen)

    def box(self, region: Region, pen: str, edges: str = ROUND, title: str = "", title_pen: str = "") -> Region:
        """Draw an empty box, and return its inside."""
        x, y, width, height = region
        across = edges[4] * (width - 2)
        self.text(x, y, edges[0] + across + edges[1], pen)
        self.fill(Region(x, y + 1, 1, height - 2), pen, edges[5])
        self.text(x, y + height - 1, edges[3] + across + edges[2], pen)
        inside = region.shrink((1, 1, 1, 1))
        self.fill(inside, pen)
        self.fill(Region(x + width - 1, y + 1, 1, height - 2), pen, edges[5])
        if title:
            self.text(x + 1, y, fitting(width - 2, f" {title} ", title), title_pen or pen, width - 2)
        return inside

    def spot(self, region: Region, key: str = "", hint: str = "") -> None:
        self.spots.append(Spot(region, key, hint))

    def spot_at(self, x: int, y: int) -> Spot | None:
        return next((spot for spot in reversed(self.spots) if spot.region.contains(x, y)), None)

    def lines(self) -> list[str]:
        return ["".join(char for char, _ in row) for row in self.rows]


@cache
def _style(ink: str, background: str, bold: bool) -> Style:
    return Style(color=ink, bgcolor=background, bold=bold)


class CanvasView(Widget):
    """Shows what `paint` draws, and sends the terminal only the rows that change."""

    ALLOW_SELECT = False

    @dataclass
    class Pressed(Message):
        key: str

    @dataclass
    class Hovered(Message):
        hint: str

    def __init__(self, paint: Callable[[Canvas], None]) -> None:
        super().__init__()
        self.canvas = Canvas(0, 0)
        self._paint = paint
        self._hint = ""

    def redraw(self) -> None:
        before, self.canvas = self.canvas, Canvas(*self.size)
        self._paint(self.canvas)
        if before.region != self.canvas.region:
            self.refresh()
            return
        for y, row in enumerate(self.canvas.rows):
            if row != before.rows[y]:
                self.refresh(Region(0, y, len(row), 1))

    def render_line(self, y: int) -> Strip:
        if y >= len(self.canvas.rows):
            return Strip.blank(self.size.width)
        theme = self.app.current_theme.variables
        segments = []
        for (ink, background, bold), cells in groupby(self.canvas.rows[y], key=lambda cell: cell[1]):
            colours = [theme.get(f"ink-{name}", INKS[name]) for name in (ink, background)]
            segments.append(Segment("".join(char for char, _ in cells), _style(*colours, bold)))
        return Strip(segments)

    def on_resize(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        spot = self.canvas.spot_at(event.x, event.y)
        if spot and spot.key:
            self.post_message(self.Pressed(spot.key))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        spot = self.canvas.spot_at(event.x, event.y)
        hint = spot.hint if spot else ""
        if hint != self._hint:
            self._hint = hint
            self.post_message(self.Hovered(hint))
