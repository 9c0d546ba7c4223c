"""Asking for a bigger window."""

from __future__ import annotations

from textual import events
from textual.app import App
from textual.content import Content
from textual.geometry import Size
from textual.screen import Screen
from textual.widget import Widget

from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import wrap

SMALLEST_WINDOW = Size(80, 24)
QUIT_KEYS = ("ctrl+c", "ctrl+q")


def is_too_small(size: Size) -> bool:
    return size.width < SMALLEST_WINDOW.width or size.height < SMALLEST_WINDOW.height


def draws_own_notice(screen: Screen[object]) -> bool:
    """A screen that is one canvas says so in its own words, and knows which of its keys are still safe."""
    shown = [child for child in screen.children if child.display and not child.has_class("-overlay")]
    return len(shown) == 1 and shown[0].has_class("-canvas")


class SmallWindowNotice(Widget):
    """Covers a screen, which goes on underneath with its focus and its text."""

    DEFAULT_CLASSES = "-overlay"
    SCOPED_CSS = False
    DEFAULT_CSS = """
    Screen.-covered { scrollbar-size: 0 0 !important; }
    SmallWindowNotice {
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
        need, have = f"{SMALLEST_WINDOW.width}×{SMALLEST_WINDOW.height}", f"{width}×{height}"
        text = _("Please make the window bigger: Night Market needs {need} and has {have}. Nothing is lost.")
        rows = [*wrap(text.format(need=need, have=have), width - 2), "", _("Ctrl-C quits.")]
        if len(rows) > height:
            rows = list(wrap(_("Needs {need}").format(need=need), width))
        return Content("\n".join(rows))


class SmallWindowGuard:
    """While the window is too small, it covers the screen with a notice and holds back all input but quitting."""

    def __init__(self, app: App[str]) -> None:
        self._app = app
        self._notice: SmallWindowNotice | None = None

    def lets_through(self, event: events.Event) -> bool:
        is_input = isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded
        return not (is_input and self._needs_room()) or (isinstance(event, events.Key) and event.key in QUIT_KEYS)

    def update_notice(self) -> None:
        """Called after each drawing, since a new size, a new screen and a recomposed one all cause one."""
        app, notice, is_needed = self._app, self._notice, self._needs_room()
        if notice is not None and not (is_needed and notice.parent is app.screen):
            self._notice = None
            notice.withdraw()
        if is_needed and self._notice is None and app.screen.is_attached and app.screen.is_running:
            self._notice = SmallWindowNotice()
            app.screen.mount(self._notice)

    def _needs_room(self) -> bool:
        app = self._app
        return is_too_small(app.size) and bool(app.screen_stack) and not draws_own_notice(app.screen)
