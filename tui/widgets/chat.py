"""The chat of the lobby, the waiting room and the table: what has been said, and the line being typed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from zlib import crc32

from rich.cells import cell_len
from textual import events
from textual.containers import Vertical
from textual.geometry import Offset, Region

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.client.lobby_data import ChatLine
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import labelled
from nightmarket.tui.theme.colours import seat_ink
from nightmarket.tui.widgets.canvas import Canvas, CanvasView, clip, wrap
from nightmarket.tui.widgets.labels import NAME_WIDTH, short_age

CHAT_KEY = "/"
AGE_WIDTH = 5
_SCROLLS = {"up": 1, "down": -1, "pageup": 10, "pagedown": -10}
_SAME_KEYS = {"ctrl+a": "home", "ctrl+e": "end", "ctrl+d": "delete"}


def name_ink(name: str) -> str:
    """Away from a game, a name always has the same colour."""
    return seat_ink(crc32(name.encode()))


class ChatPanel:
    """It draws on any canvas. `lines` gives what is to be shown, and `ink_of` each speaker's colour."""

    def __init__(self, lines: Callable[[], Iterable[ChatLine]], ink_of: Callable[[str], str] = name_ink) -> None:
        self.lines = lines
        self.most_chars = 300
        self.shows_ages = False
        self._ink_of = ink_of
        self._before = self._after = ""  # the typed text on each side of the cursor
        self._sent = ""
        self._rows_back = 0

    @property
    def typed(self) -> str:
        return self._before + self._after

    def insert(self, text: str) -> None:
        self._before += text[: max(0, self.most_chars - len(self.typed))]

    def edit(self, key: str) -> bool:
        """Do what an editing or scrolling key does. False for any other key."""
        before, after = self._before, self._after
        edited = {
            "backspace": (before[:-1], after),
            "delete": (before, after[1:]),
            "left": (before[:-1], before[-1:] + after),
            "right": (before + after[:1], after[1:]),
            "home": ("", before + after),
            "end": (before + after, ""),
            "ctrl+u": ("", after),
            "ctrl+k": (before, ""),
            "ctrl+w": (before[: before.rstrip().rfind(" ") + 1], after),
        }.get(_SAME_KEYS.get(key, key))
        self._before, self._after = edited or (before, after)
        self.scroll(_SCROLLS.get(key, 0))
        return edited is not None or key in _SCROLLS

    def take_line(self) -> str:
        """Empty the line being typed, and return it to be sent."""
        self._sent, self._before, self._after, self._rows_back = plain(self.typed), "", "", 0
        return self._sent

    def restore(self) -> None:
        """Bring back a line that the host refused, for another try."""
        if not self.typed:
            self._before = self._sent

    def scroll(self, rows: int) -> None:
        self._rows_back = max(0, self._rows_back + rows)

    def scroll_to_latest(self) -> None:
        self._rows_back = 0

    def draw_input(self, canvas: Canvas, row: Region, keys: Sequence[tuple[str, str, str]] = ()) -> Offset:
        """Draw the line being typed, and return where its cursor is. `keys` are buttons: a key, its name, its label."""
        canvas.fill(row, "plain on night")
        canvas.spot(row)
        right = row.right
        for key, name, label in keys:
            width = cell_len(name + label) + 3
            right -= width
            canvas.text(right, row.y, f" {name} {label} ", "plain on outline")
            canvas.text(right + 1, row.y, name, "bold gold")
            canvas.spot(Region(right, row.y, width, 1), key)
        x, shown = canvas.text(row.x, row.y, labelled(_("Say"), ""), "bold gold"), self._before
        while shown and cell_len(shown) > right - x - 3:
            shown = shown[1:]
        cursor = canvas.text(x, row.y, shown)
        x = canvas.text(cursor, row.y, self._after[:1] or " ", "night on gold")
        canvas.text(x, row.y, self._after[1:], "plain", right - x)
        return Offset(cursor, row.y)

    def draw_latest(self, canvas: Canvas, area: Region) -> None:
        """A row for each of the last lines, cut short where it is long."""
        canvas.fill(area, "plain on felt")
        canvas.spot(area, CHAT_KEY)
        lines = list(self.lines())[-area.height :]
        if not lines:
            canvas.text(area.x + 1, area.bottom - 1, _("Press / to chat."), "quiet")
        for y, line in enumerate(lines, area.bottom - len(lines)):
            x = canvas.text(area.x + 1, y, _label(line.name, NAME_WIDTH), f"bold {self._ink_of(line.name)}")
            canvas.text(x, y, line.text, "plain", area.right - x - 1)

    def draw_log(self, canvas: Canvas, area: Region) -> None:
        """Whole lines, with the latest at the bottom unless the player has scrolled back."""
        ages, area = area.split_vertical(AGE_WIDTH if self.shows_ages else 0)
        rows: list[tuple[ChatLine, str, str]] = []  # a line, its label or as many spaces, and a part of its text
        for line in reversed(list(self.lines())):
            if len(rows) >= area.height + self._rows_back:
                break
            label = _label(line.name, area.width // 2)
            parts = wrap(line.text, area.width - cell_len(label))
            rows[:0] = [(line, " " * cell_len(label) if at else label, part) for at, part in enumerate(parts)]
        self._rows_back = max(0, min(self._rows_back, len(rows) - area.height))
        shown = rows[: len(rows) - self._rows_back][-area.height :]
        for y, (line, label, text) in enumerate(shown, area.bottom - len(shown)):
            if self.shows_ages and label.strip():
                canvas.text(ages.x, y, short_age(line.at), "quiet", ages.width)
            canvas.text(canvas.text(area.x, y, label, f"bold {self._ink_of(line.name)}"), y, text)


def _label(name: str, width: int) -> str:
    return labelled(clip(name, width), "")


class ChatBox(Vertical, can_focus=True):
    """A `ChatPanel` among other widgets. While it has the focus, keys go to its line, and Enter calls `send`."""

    def __init__(self, chat: ChatPanel, send: Callable[[], None]) -> None:
        self._view = CanvasView(self._draw)
        super().__init__(self._view, classes="box")
        self._send = send
        self.chat = chat

    def redraw(self) -> None:
        if self._view.is_mounted:
            self._view.redraw()

    def _draw(self, canvas: Canvas) -> None:
        if canvas.region.height < 2:
            return
        log, row = canvas.region.split_horizontal(-1)
        self.chat.draw_log(canvas, log)
        if self.has_focus:
            cursor = self.chat.draw_input(canvas, row)
            self.app.cursor_position = self.content_region.offset + cursor  # where an input method opens
            if not self.chat.typed:
                canvas.text(cursor.x + 2, row.y, _("Enter sends · Esc stops typing"), "quiet")
        else:
            canvas.fill(row, "plain on felt")
            canvas.text(row.x, row.y, self.chat.typed or _("Press / to talk"), "quiet", row.width)

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        self.redraw()

    def check_consume_key(self, key: str, character: str | None) -> bool:
        # Textual knows no character for the name "slash", and would leave that key to the screen's binding.
        return key == "slash" or (character is not None and character.isprintable())

    def on_key(self, event: events.Key) -> None:
        # As a binding, Enter would be looked up later, by when Esc may have moved the focus to Play now.
        if event.key == "enter":
            self._send()
        elif event.is_printable and event.character:
            self.chat.insert(event.character)
        elif not self.chat.edit(event.key):
            return
        event.stop()
        event.prevent_default()
        self.redraw()

    def on_paste(self, event: events.Paste) -> None:
        self.chat.insert(plain(event.text))
        self.redraw()

    def on_mouse_scroll_up(self) -> None:
        self.scroll_chat(1)

    def on_mouse_scroll_down(self) -> None:
        self.scroll_chat(-1)

    def scroll_chat(self, rows: int) -> None:
        self.chat.scroll(rows)
        self.redraw()
