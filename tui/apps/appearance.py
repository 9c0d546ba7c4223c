"""An app that looks as the player's settings and terminal say."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

from rich.console import Console
from textual import constants, events, on
from textual.app import App
from textual.filter import LineFilter
from textual.widgets import Input

from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.theme.colours import LIGHT_THEME, THEME
from nightmarket.tui.theme.driver import MouseSwitch, with_switch
from nightmarket.tui.theme.filters import AsciiOnly, Recolour
from nightmarket.tui.theme.terminal import Look, choose_look
from nightmarket.tui.widgets.small_window import MoreRoom, asks_by_itself, is_cramped

QUIT_KEYS = ("ctrl+c", "ctrl+q")


class DressedApp(App[None]):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.look = Look()
        self._dressed_by = Preferences()
        self._fitting: list[LineFilter] = []
        self._mouse_switch = MouseSwitch()
        self._more_room: MoreRoom | None = None
        self.driver_class = with_switch(self.driver_class, self._mouse_switch)
        # Textual settles on its colours once, so it is told to pass all of them on, and the filters choose.
        self.no_color = False
        self.console = Console(
            file=self.console.file,
            color_system="truecolor",
            no_color=False,
            force_terminal=True,
            legacy_windows=False,
            highlight=False,
            emoji=False,
            safe_box=False,
        )
        for theme in (THEME, LIGHT_THEME):
            self.register_theme(theme)
        # Set in the usual way, the theme would have every stylesheet parsed twice before the first frame.
        self.set_reactive(App.theme, THEME.name)
        self.stylesheet.set_variables(self.get_css_variables())

    def dress(self, preferences: Preferences) -> None:
        """Called before the app runs, and again whenever a setting changes."""
        self._dressed_by = preferences
        self._mouse_switch.turn(preferences.mouse)
        self.animation_level = "none" if preferences.motion == "reduced" else constants.TEXTUAL_ANIMATIONS
        look = choose_look(preferences, os.environ)
        if look != self.look:
            self._wear(look)
        if self.screen_stack:
            self._still_the_cursor()

    def _wear(self, look: Look) -> None:
        self.look = look
        self._fitting = [Recolour(look)] if look.is_light or look.colours != "true" else []
        if look.is_ascii:
            self._fitting.append(AsciiOnly(look.keeps_chinese))
        self.theme = (LIGHT_THEME if look.is_light else THEME).name
        classes = {"-few-colours": look.colours in ("16", "none"), "-no-colour": look.colours == "none"}
        self.update_classes(classes, update=False)
        if self.screen_stack:
            self.refresh_css(animate=False)
        for screen in self.screen_stack:
            from nightmarket.tui.widgets.canvas import CanvasView  # the menu opens sooner without it

            for widget in (screen, *screen.query("*")):
                widget.refresh()
            for view in screen.query(CanvasView):
                view.redraw()

    def get_line_filters(self) -> Sequence[LineFilter]:
        return self._fitting

    @on(events.DescendantFocus)
    def _still_the_cursor(self) -> None:
        if self._dressed_by.motion == "reduced" and isinstance(self.focused, Input):
            self.focused.cursor_blink = False

    async def on_event(self, event: events.Event) -> None:
        is_input = isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded
        if not (is_input and self._needs_room()) or (isinstance(event, events.Key) and event.key in QUIT_KEYS):
            await super().on_event(event)

    def _needs_room(self) -> bool:
        return is_cramped(self.size) and bool(self.screen_stack) and not asks_by_itself(self.screen)

    def post_display_hook(self) -> None:
        """Whatever calls for the notice, or sweeps it away, is drawn: a new size, a new screen, a recomposed one."""
        notice, is_needed = self._more_room, self._needs_room()
        if notice is not None and not (is_needed and notice.parent is self.screen):
            self._more_room = None
            notice.withdraw()
        if is_needed and self._more_room is None and self.screen.is_attached and self.screen.is_running:
            self._more_room = MoreRoom()
            self.screen.mount(self._more_room)
