"""Pictures of the market, painted in half blocks: two square pixels to a cell."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from textual.content import Content
from textual.widget import Widget

from nightmarket.tui.shell.keys import lines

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
LANTERN = ("  bbbb  ", " drrrrd ", "drroorrd", "droggord", "droggord", "drroorrd", " drrrrd ", "  bbbb  ", "   gg   ")
SMALL_LANTERN = (" bb ", "drrd", "rggr", "drrd", " bb ")
LANTERN_WORDS = "夜市"


class Picture:
    def __init__(self, width: int, rows: int) -> None:
        self._width = width
        self._rows = rows
        self._pixels: dict[tuple[int, int], str] = {}
        self._words: dict[tuple[int, int], tuple[str, str]] = {}

    def paint(self, left: int, top: int, picture: Sequence[str], scale: int = 1) -> None:
        """Each letter of `picture` is one of `PAINTS`, and a space is clear."""
        for y in range(len(picture) * scale):
            for x in range(len(picture[y // scale]) * scale):
                if (paint := picture[y // scale][x // scale]) != " ":
                    self._pixels[left + x, top + y] = PAINTS[paint]

    def inscribe(self, left: int, row: int, wide_character: str, style: str) -> None:
        self._words[left, row] = (wide_character, style)
        self._words[left + 1, row] = ("", style)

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
            return "▀", f"{upper} on {lower}"
        return ("▀", upper) if upper else ("▄", lower) if lower else (" ", "")


class Lanterns(Widget):
    """A string of lanterns, which are large where the widget is tall enough."""

    def render(self) -> Content:
        width, rows = self.size
        scene = Picture(width, rows)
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
                scene.inscribe(middle - 1, (top + 3) // 2, word, f"bold {PAINTS['d']} on {PAINTS['g']}")
        return scene.content()
