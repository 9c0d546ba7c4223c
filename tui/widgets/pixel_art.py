"""Pictures of the market, painted in half blocks: two square pixels to a cell. With no pixels, in lines."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from textual.content import Content
from textual.widget import Widget

from nightmarket.tui.theme.terminal import Look, look_of
from nightmarket.tui.widgets.panels import lines

# Each is one of the 256 standard colours, so the pictures look the same over SSH.
PAINTS = {
    "d": "#870000",
    "r": "#d70000",
    "o": "#ff5f00",
    "a": "#ff8700",
    "g": "#ffaf00",
    "y": "#ffd75f",
    "c": "#ffffaf",
    "b": "#af8700",
    "w": "#585858",
}
_AMONG_16 = {
    "d": "ansi_red",
    "r": "ansi_bright_red",
    "o": "ansi_bright_red",
    "a": "ansi_yellow",
    "g": "ansi_bright_yellow",
    "y": "ansi_bright_yellow",
    "c": "ansi_bright_white",
    "b": "ansi_yellow",
    "w": "ansi_bright_black",
}
# A pen stroke needs more contrast than a patch of paint.
_AS_LINES = dict.fromkeys("dro", "$ink-bad") | dict.fromkeys("agycb", "$ink-gold") | {"w": "$ink-outline"}
LANTERN = ("  bbbb  ", " drrrrd ", "drroorrd", "droggord", "droggord", "drroorrd", " drrrrd ", "  bbbb  ", "   gg   ")
SMALL_LANTERN = (" bb ", "drrd", "rggr", "drrd", " bb ")
LINE_LANTERN = ("  _||_  ", " / || \\ ", "( (  ) )", " \\_||_/ ", "   ''   ")
SMALL_LINE_LANTERN = (" .-. ", "(|||)", " `+' ")
LANTERN_WORDS = "夜市"


def paints(look: Look) -> dict[str, str]:
    if not look.has_pixels:
        return _AS_LINES
    return _AMONG_16 if look.colours == "16" else PAINTS | {"w": "$ink-outline"}


class Picture:
    def __init__(self, width: int, rows: int, look: Look | None = None) -> None:
        self._look = look or Look()
        self._paints = paints(self._look)
        self._width = width
        self._rows = rows
        self._pixels: dict[tuple[int, int], str] = {}
        self._words: dict[tuple[int, int], tuple[str, str]] = {}

    def paint(self, left: int, top: int, picture: Sequence[str], scale: int = 1) -> None:
        """Each letter of `picture` is one of `PAINTS`, and a space is clear."""
        for y in range(len(picture) * scale):
            for x in range(len(picture[y // scale]) * scale):
                if (paint := picture[y // scale][x // scale]) != " ":
                    self._pixels[left + x, top + y] = self._paints[paint]

    def inscribe(self, left: int, row: int, wide_character: str, style: str) -> None:
        self._words[left, row] = (wide_character, style)
        self._words[left + 1, row] = ("", style)

    def sketch(self, left: int, top: int, drawing: Sequence[str], paint: str) -> None:
        """Characters, a cell each, from the row `top` down."""
        for row, line in enumerate(drawing, top):
            for x, character in enumerate(line, left):
                if character != " ":
                    self._words[x, row] = (character, self._paints[paint])

    def content(self) -> Content:
        return lines(self._row(row) for row in range(self._rows))

    def _row(self, row: int) -> Content:
        runs = groupby((self._cell(x, row) for x in range(self._width)), key=lambda cell: cell[1])
        return Content.assemble(*(("".join(text for text, _style in run), style) for style, run in runs))

    def _cell(self, x: int, row: int) -> tuple[str, str]:
        if (x, row) in self._words:
            return self._words[x, row]
        upper, lower = self._pixels.get((x, 2 * row)), self._pixels.get((x, 2 * row + 1))
        if upper and lower:
            return ("▀", f"{upper} on {lower}") if self._look.has_pixels else ("█", upper)
        return ("▀", upper) if upper else ("▄", lower) if lower else (" ", "")


class Lanterns(Widget):
    """A string of lanterns, which are large where the widget is tall enough."""

    def render(self) -> Content:
        width, rows = self.size
        look = look_of(self.app)
        scene = Picture(width, rows, look)
        if not look.has_pixels:
            return _lanterns_in_lines(scene, width, rows)
        large = 2 * rows > len(LANTERN) + 2
        lantern = LANTERN if large else SMALL_LANTERN
        sag = max(0, 2 * rows - len(lantern) - 2)

        def wire(x: int) -> int:
            return round(sag * (1 - (2 * x / max(1, width - 1) - 1) ** 2))

        for x in range(width):
            scene.paint(x, wire(x), "w")
        size = len(lantern[0])
        count = max(1, width // (size + 5) // 2) * 2
        for index in range(count):
            middle = round(width * (index + 0.5) / count)
            left, top = middle - size // 2, wire(middle) + 1
            if large and top % 2 == 0:  # a character needs a whole cell, so its lantern hangs a pixel lower
                scene.paint(middle - 1, top, ["ww"])
                top += 1
            scene.paint(left, top, lantern)
            if large:
                word = LANTERN_WORDS[(index - count // 2 + 1) % 2]
                scene.inscribe(middle - 1, (top + 3) // 2, word, "bold {d} on {g}".format_map(paints(look)))
        return scene.content()


def _lanterns_in_lines(scene: Picture, width: int, rows: int) -> Content:
    lantern = LINE_LANTERN if rows > len(LINE_LANTERN) else SMALL_LINE_LANTERN
    size, top = len(lantern[0]), int(rows > len(lantern))
    scene.sketch(0, 0, ["─" * width], "w")
    count = max(1, width // (size + 6) // 2) * 2
    for index in range(count):
        left = round(width * (index + 0.5) / count) - size // 2
        drop = min(index, count - 1 - index, max(0, rows - len(lantern) - top - 1))
        scene.sketch(left + (size - 1) // 2, 0, ["┬", *"│" * drop], "w")
        scene.sketch(left, top + drop, lantern, "r")
    return scene.content()
