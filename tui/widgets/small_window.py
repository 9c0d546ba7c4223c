"""Asking for a bigger window."""

from __future__ import annotations

from textual.content import Content
from textual.geometry import Size
from textual.screen import Screen
from textual.widget import Widget

from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import wrap

LEAST = Size(80, 24)


def is_cramped(size: Size) -> bool:
    return size.width < LEAST.width or size.height < LEAST.height


def asks_by_itself(screen: Screen[object]) -> bool:
    """A screen that is one canvas says so in its own words, and knows which of its keys are still safe."""
    shown = [child for child in screen.children if child.display and not isinstance(child, MoreRoom)]
    return len(shown) == 1 and shown[0].has_class("-canvas")


class MoreRoom(Widget):
    """Covers a screen, which goes on underneath with its focus and its text."""

    SCOPED_CSS = False
    DEFAULT_CSS = """
    Screen.-covered { scrollbar-size: 0 0 !important; }
    MoreRoom {
        layer: more-room;
        overlay: screen;
        dock: top;
        width: 100vw;
        height: 100vh;
        background: $background;
        color: $accent;
        content-align: center middle;
        text-align: center;
    }
    """

    def on_mount(self) -> None:
        self.screen.add_class("-covered")  # a scrollbar would be drawn over the notice

    def withdraw(self) -> None:
        self.display = False
        if self.parent is not None:
            self.parent.remove_class("-covered")
        self.app.call_later(self.remove)

    def render(self) -> Content:
        width, height = self.app.size
        need, have = f"{LEAST.width}×{LEAST.height}", f"{width}×{height}"
        text = _("Please make the window bigger: Night Market needs {need} and has {have}. Nothing is lost.")
        rows = [*wrap(text.format(need=need, have=have), width - 2), "", _("Ctrl-C quits.")]
        if len(rows) > height:
            rows = list(wrap(_("Needs {need}").format(need=need), width))
        return Content("\n".join(rows))
