"""The table's chat: what has been said, and the line being typed."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from textual.geometry import Offset, Region

from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.games.board import NAME_WIDTH
from nightmarket.tui.games.table_parts import seat_ink
from nightmarket.tui.games.words import labelled
from nightmarket.tui.i18n.language import _
from nightmarket.tui.screens.table.presence import TablePresence
from nightmarket.tui.widgets.canvas import Canvas, cells, clip, wrap

CHAT_KEY = "/"
_KEPT_LINES = 200
_SCROLLS = {"up": 1, "down": -1, "pageup": 10, "pagedown": -10}


class Chat:
    def __init__(self, presence: TablePresence, names: Sequence[str]) -> None:
        self.is_typing = False
        self.is_whole = False  # whether the page with every line is open
        self.most_chars = 300
        self._presence = presence
        self._inks = {name: seat_ink(seat) for seat, name in enumerate(names)}
        self._said: deque[tuple[str, str]] = deque(maxlen=_KEPT_LINES)
        self._before = self._after = ""  # the typed text on each side of the cursor
        self._sent = ""
        self._scroll = 0

    def lines(self) -> list[tuple[str, str]]:
        return [(name, text) for name, text in self._said if name not in self._presence.muted]

    def speakers(self) -> list[str]:
        return [name for name, _text in self._said]

    def hear(self, frame: Frame) -> None:
        self._said.append((plain(frame["name"]), plain(frame["text"])))

    def restore(self) -> None:
        """Keep a line that the host refused, for another try."""
        if not self._before + self._after:
            self._before = self._sent

    def insert(self, text: str) -> None:
        self._before += text[: max(0, self.most_chars - len(self._before + self._after))]

    def press(self, key: str) -> str:
        """Do what an editing key does, and return any line that is now to be sent."""
        before, after = self._before, self._after
        if key == "enter":
            self._sent, self._before, self._after, self._scroll = plain(before + after), "", "", 0
            self.is_typing = self.is_whole = self.is_whole and bool(self._sent)
            return self._sent
        if key == "escape":
            self.is_typing = self.is_whole = False
        elif key == "tab":
            self.is_whole, self._scroll = not self.is_whole, 0
        self._scroll = max(0, self._scroll + _SCROLLS.get(key, 0))
        self._before, self._after = {
            "backspace": (before[:-1], after),
            "delete": (before, after[1:]),
            "left": (before[:-1], before[-1:] + after),
            "right": (before + after[:1], after[1:]),
            "home": ("", before + after),
            "end": (before + after, ""),
            "ctrl+u": ("", after),
        }.get(key, (before, after))
        return ""

    def draw_input(self, canvas: Canvas, row: Region) -> Offset:
        """Draw the line being typed, and return where its cursor is."""
        canvas.fill(row, "plain on night")
        canvas.spot(row)
        right = row.right
        whole = _("Game") if self.is_whole else _("All chat")
        for key, name, label in (("escape", _("Esc"), _("Close")), ("tab", _("Tab"), whole)):
            width = len(cells(name + label)) + 3
            right -= width
            canvas.text(right, row.y, f" {name} {label} ", "plain on outline")
            canvas.text(right + 1, row.y, name, "bold gold")
            canvas.spot(Region(right, row.y, width, 1), key)
        x, shown = canvas.text(row.x, row.y, _("Say: "), "bold gold"), self._before
        while shown and len(cells(shown)) > right - x - 3:
            shown = shown[1:]
        cursor = canvas.text(x, row.y, shown)
        x = canvas.text(cursor, row.y, self._after[:1] or " ", "night on gold")
        canvas.text(x, row.y, self._after[1:], "plain", right - x)
        return Offset(cursor, row.y)

    def draw_latest(self, canvas: Canvas, area: Region) -> None:
        canvas.fill(area, "plain on felt")
        canvas.spot(area, CHAT_KEY)
        lines = self.lines()[-area.height :]
        if not lines:
            canvas.text(area.x + 1, area.bottom - 1, _("Press / to chat."), "quiet")
        for y, (name, text) in enumerate(lines, area.bottom - len(lines)):
            x = canvas.text(area.x + 1, y, _label(name), self._pen(name))
            canvas.text(x, y, text, "plain", area.right - x - 1)

    def draw_whole(self, canvas: Canvas, area: Region) -> None:
        inside = canvas.box(area, "gold on felt", title=_("Chat · ↑↓ scroll")).shrink((0, 1, 0, 1))
        rows = []
        for name, text in self.lines():
            indent = len(cells(_label(name)))
            parts = wrap(text, inside.width - indent)
            rows += [("" if index else name, indent, part) for index, part in enumerate(parts)]
        self._scroll = min(self._scroll, max(0, len(rows) - inside.height))
        for y, (name, indent, text) in enumerate(rows[: len(rows) - self._scroll][-inside.height :], inside.y):
            canvas.text(inside.x, y, name and _label(name), self._pen(name))
            canvas.text(inside.x + indent, y, text)
        if not rows:
            canvas.text(inside.x, inside.y, _("Nobody has said anything yet."), "quiet")

    def _pen(self, name: str) -> str:
        return f"bold {self._inks.get(name, 'quiet')}"


def _label(name: str) -> str:
    return labelled(clip(name, NAME_WIDTH), "")
