"""One line across the top of whichever screen is on show. It takes no focus, so the screen goes on underneath."""

from __future__ import annotations

from collections.abc import Callable

from textual import events
from textual.app import App
from textual.content import Content
from textual.widget import Widget


class BannerLine(Widget):
    SCOPED_CSS = False
    DEFAULT_CSS = """
    BannerLine {
        layer: banner;
        overlay: screen;
        dock: top;
        width: 100vw;
        height: 1;
        background: $accent;
        color: $background;
        text-style: bold;
        text-wrap: nowrap;
    }
    .-no-colour BannerLine { background: $background; color: $foreground; text-style: bold reverse; }
    """

    def __init__(self, draw: Callable[[int], Content]) -> None:
        super().__init__(classes="-overlay")
        self._draw = draw

    def render(self) -> Content:
        return self._draw(self.app.size.width)

    def on_click(self, event: events.Click) -> None:
        event.stop()
        if action := event.style.meta.get("action"):
            self.app.call_later(self.app.run_action, action)


class Banner:
    """`draw` is given the width, and returns nothing while there is nothing to say."""

    def __init__(self, app: App[str], draw: Callable[[int], Content]) -> None:
        self._app = app
        self._draw = draw
        self._line: BannerLine | None = None
        self._shown = ""

    def update(self) -> None:
        """Called when the text may have changed, and after each drawing, since a new screen causes one."""
        app, line = self._app, self._line
        text = self._draw(app.size.width).plain if app.screen_stack else ""
        if line is not None and not (text and line.parent is app.screen):
            self._line, line.display = None, False
            app.call_later(line.remove)
        if text and self._line is None and app.screen.is_attached and app.screen.is_running:
            self._line = BannerLine(self._draw)
            app.screen.mount(self._line)
        elif self._line is not None and text != self._shown:
            self._line.refresh()
        self._shown = text
