"""The legal moves as a list in columns, with a cursor and a search."""

from __future__ import annotations

import re
from collections.abc import Callable

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.games.base import PASS
from nightmarket.tui.i18n.language import _
from nightmarket.tui.widgets.canvas import Canvas

FIND_KEY = "f"
_TABLES_KEYS = "qhi" + FIND_KEY  # any other letter or digit begins a search
_LONGEST_SEARCH = 40


def move_key(move: str) -> str:
    return f"move {move}"


class MoveList:
    def __init__(self, legal: list[str], text_of: Callable[[str], str]) -> None:
        self.legal = legal
        self.matches = legal
        self.search: str | None = None
        self._text_of = text_of
        self._cursor = legal.index(PASS) if PASS in legal else 0
        self._rows = self._page = 1  # as last drawn

    @property
    def chosen(self) -> str | None:
        return self.matches[self._cursor] if self.matches else None

    def point_at(self, move: str | None) -> None:
        """End any search, with the cursor on this move if it is legal."""
        self.search, self.matches = None, self.legal
        self._cursor = self.legal.index(move) if move in self.legal else 0

    def find(self, search: str = "") -> None:
        """Keep the moves that have the words of `search`, in order. The cursor goes to the closest of them."""
        self.search = search[:_LONGEST_SEARCH]
        words = self.search.casefold().split()
        self.matches = [move for move in self.legal if _has(move, words) or _has(self._text_of(move), words)]

        def whole_words(index: int) -> tuple[int, int]:
            parts = re.split(r"\W+", self.matches[index].casefold())
            return sum(word in parts for word in words), -len(parts) * bool(words)

        self._cursor = max(range(len(self.matches)), key=whole_words, default=0)

    def press(self, key: str) -> bool:
        """Do what a key does to the cursor or the search. False for any other key."""
        count, character = len(self.matches), " " if key == "space" else key
        across = self._rows if self._page > self._rows and count > self._rows else 1
        steps = {"up": -1, "down": 1, "left": -across, "right": across, "pageup": -self._page, "pagedown": self._page}
        steps |= {"home": -count, "end": count}
        if key in steps:
            self._cursor = max(0, min(self._cursor + steps[key], count - 1))
        elif self.search is None:
            if not (len(key) == 1 and key.isalnum()) or key in _TABLES_KEYS:
                return False
            self.find(key)
        elif key == "backspace" and self.search:
            self.find(self.search[:-1])
        elif key == "backspace":
            self.point_at(self.chosen)
        elif len(character) == 1:
            self.find(self.search + character)
        else:
            return False
        return True

    def rows_wanted(self, width: int) -> int:
        """For every legal move, so that the list keeps its place during a search."""
        return -(-len(self.legal) // self._columns(width))

    def draw(self, canvas: Canvas, area: Region, focus: str) -> None:
        title = _("Your moves") if self.search is None else _("Find: {text}").format(text=f"{self.search}_")
        inside = canvas.box(area, "gold", title=title, title_pen="bold gold")
        columns = self._columns(inside.width)
        self._rows, self._page, width = inside.height, inside.height * columns, inside.width // columns
        first = self._cursor // self._page * self._page
        shown = self.matches[first : first + self._page]
        for index, move in enumerate(shown):
            column, row = divmod(index, self._rows)
            at, text = Region(inside.x + column * width, inside.y + row, width, 1), self._text_of(move)
            is_chosen = move_key(move) == focus
            pen = "bold night on gold" if is_chosen else "plain"
            canvas.fill(at, pen)
            canvas.text(at.x, at.y, ("›" if is_chosen else " ") + text, pen, width)
            canvas.spot(at, move_key(move), text if cell_len(text) >= width else "")
        if not shown:
            canvas.text(inside.x + 1, inside.y, _("No move has that in it."), "quiet", inside.width - 1)
        elif len(shown) < len(self.matches):
            self._draw_paging(canvas, area, first, first + len(shown))

    def _draw_paging(self, canvas: Canvas, area: Region, first: int, end: int) -> None:
        place = _("{first}-{last} of {count}").format(first=first + 1, last=end, count=len(self.matches))
        parts = [(" ‹ PgUp" * (first > 0), "pageup"), (f" {place} ", "")]
        parts.append(("PgDn › " * (end < len(self.matches)), "pagedown"))
        x, y = area.right - 2 - sum(cell_len(text) for text, _key in parts), area.bottom - 1
        for text, key in parts:
            canvas.spot(Region(x, y, cell_len(text), 1), key)
            x = canvas.text(x, y, text, "bold gold" if key else "plain")

    def _columns(self, width: int) -> int:
        return max(1, width // (max(cell_len(self._text_of(move)) for move in self.legal) + 2))


def _has(text: str, words: list[str]) -> bool:
    rest = text.casefold()
    for word in words:
        _before, found, rest = rest.partition(word)
        if not found:
            return False
    return True
