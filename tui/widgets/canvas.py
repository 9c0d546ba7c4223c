"""A grid of cells to draw cards on, and the widget that shows one.

A pen is a string such as "bold gold on felt" that names inks of the theme. With no "on", it keeps the background.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby

from rich.cells import cell_len, set_cell_size, split_graphemes
from rich.segment import Segment
from textual import events
from textual.filter import LineFilter
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from nightmarket.tui.i18n.prose import wrap as wrap
from nightmarket.tui.theme.filters import Recolour
from nightmarket.tui.theme.ink_styles import is_pixels, pen_style, pixels
from nightmarket.tui.theme.terminal import look_of

# Corners clockwise from the top left, then the horizontal and the vertical edge.
ROUND, HEAVY, DASHED = "╭╮╯╰─│", "┏┓┛┗━┃", "╭╮╯╰╌╎"

# A row's characters, inks (each with any "bold ") and backgrounds. The right half of a wide character is "".
_Row = tuple[list[str], list[str], list[str]]


def clip(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1).rstrip() + "…" if width > 0 else ""


@lru_cache(maxsize=1024)
def cells(text: str) -> tuple[str, ...]:
    """What each cell that `text` covers holds."""
    spans, _ = split_graphemes(text)
    return tuple(cell for start, end, width in spans for cell in (text[start:end], "")[:width])


def first_that_fits(width: int, *texts: str) -> str:
    """The first of `texts` that fits, or else the last."""
    return next((text for text in texts if cell_len(text) <= width), texts[-1])


@cache
def _read_pen(pen: str) -> tuple[str, str]:
    ink, _, background = pen.partition(" on ")
    return ink, background


@dataclass(frozen=True)
class Hotspot:
    """A click here presses `key`; the pointer resting here shows `hint`."""

    region: Region
    key: str = ""
    hint: str = ""


class Canvas:
    def __init__(self, width: int, height: int, is_ascii: bool = False) -> None:
        self.is_ascii = is_ascii  # each sign gets a stand-in anyway, but a picture may want to be drawn another way
        self.region = Region(0, 0, width, height)
        self.rows: list[_Row] = [([" "] * width, ["plain"] * width, ["night"] * width) for _ in range(height)]
        self.spots: list[Hotspot] = []

    def text(self, x: int, y: int, text: str, pen: str = "plain", width: int | None = None) -> int:
        """Write within `width` cells, and return the column after the text."""
        if not 0 <= y < len(self.rows):
            return x
        chars, inks, backgrounds = self.rows[y]
        new = cells(text if width is None else clip(text, width))
        after, edge = x + len(new), len(chars)
        if x < 0 or after > edge:
            start, stop = max(0, -x), max(0, edge - x)
            # A wide character that an edge would halve is left out.
            start += new[start : start + 1] == ("",)
            stop -= new[stop : stop + 1] == ("",)
            new, x = new[start:stop], x + start
        if not new:
            return after
        end = x + len(new)
        # Covering half of a wide character blanks the other half.
        if not chars[x]:
            chars[x - 1] = " "
        if end < edge and not chars[end]:
            chars[end] = " "
        ink, background = _read_pen(pen)
        chars[x:end] = new
        inks[x:end] = [ink] * len(new)
        if background:
            backgrounds[x:end] = [background] * len(new)
        return after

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
            self.text(x + 1, y, first_that_fits(width - 2, f" {title} ", title), title_pen or pen, width - 2)
        return inside

    def spot(self, region: Region, key: str = "", hint: str = "") -> None:
        self.spots.append(Hotspot(region, key, hint))

    def spot_at(self, x: int, y: int) -> Hotspot | None:
        return next((spot for spot in reversed(self.spots) if spot.region.contains(x, y)), None)

    def lines(self) -> list[str]:
        return ["".join(row[0]) for row in self.rows]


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
        super().__init__(classes="-canvas")
        self.canvas = Canvas(0, 0)
        self._paint = paint
        self._hint = ""

    def redraw(self) -> None:
        look = look_of(self.app)
        before, self.canvas = self.canvas, Canvas(*self.size, look.draws_in_ascii)
        self._paint(self.canvas)
        if before.region != self.canvas.region:
            self.refresh()
            return
        reach = int(look.rules_bands)  # whether a row is a band depends on its neighbours
        for y, row in enumerate(self.canvas.rows):
            if row != before.rows[y]:
                self.refresh(Region(0, y - reach, len(row[0]), 1 + 2 * reach).intersection(before.region))

    def get_line_filters(self) -> Sequence[LineFilter]:
        """The inks are known here by name, so they need no telling from their colours."""
        return [each for each in super().get_line_filters() if not isinstance(each, Recolour)]

    def render_line(self, y: int) -> Strip:
        look = look_of(self.app)
        if y >= len(self.canvas.rows):
            return Strip.blank(self.size.width, pen_style(look, "plain", "night"))
        chars, inks, backgrounds = self.canvas.rows[y]
        if look.rules_bands:
            backgrounds = self._bands(y)
        segments, x = [], 0
        for (ink, background), run in groupby(zip(inks, backgrounds, strict=True)):
            start, x, name = x, x + len(list(run)), ink.removeprefix("bold ")
            text = "".join(chars[start:x])
            if is_pixels(text, name):
                segments.append(pixels(look, text, name, background))
            else:
                segments.append(Segment(text, pen_style(look, name, background, name != ink)))
        return Strip(segments, len(chars))

    def _bands(self, y: int) -> list[str]:
        """A row's backgrounds, with "raised" kept only where it is one row high: a ruled panel would be all lines."""
        rows = self.canvas.rows
        beside = [rows[other][2] for other in (y - 1, y + 1) if 0 <= other < len(rows)]
        grounds: list[str] = []
        for ground, run in groupby(rows[y][2]):
            start, count = len(grounds), len(list(run))
            is_panel = ground == "raised" and any("raised" in row[max(0, start - 1) : start + count] for row in beside)
            grounds += ["felt" if is_panel else ground] * count
        return grounds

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
