"""Making the app look as the player's settings and terminal say."""

from __future__ import annotations

import os

from rich.console import Console
from textual import constants
from textual.app import App
from textual.filter import LineFilter
from textual.widgets import Input

from nightmarket.tui.apps.driver import MouseSwitch, TitleSwitch, adapt_driver
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.theme.colours import LIGHT_THEME, THEME
from nightmarket.tui.theme.filters import Recolour, StandIns
from nightmarket.tui.theme.terminal import Look, choose_look


class Appearance:
    def __init__(self, app: App[str]) -> None:
        self.look = Look()
        self.filters: list[LineFilter] = []
        self.title_switch = TitleSwitch()
        self._app = app
        self._is_motion_reduced = False
        self._mouse_switch = MouseSwitch()
        app.driver_class = adapt_driver(app.driver_class, self._mouse_switch, self.title_switch)
        # Textual settles on its colours once, so it is told to pass all of them on, and the filters choose.
        app.no_color = False
        app.console = Console(
            file=app.console.file,
            color_system="truecolor",
            no_color=False,
            force_terminal=True,
            legacy_windows=False,
            highlight=False,
            emoji=False,
            safe_box=False,
        )
        for theme in (THEME, LIGHT_THEME):
            app.register_theme(theme)
        # Set in the usual way, the theme would have every stylesheet parsed twice before the first frame.
        app.set_reactive(App.theme, THEME.name)
        app.stylesheet.set_variables(app.get_css_variables())

    def apply(self, preferences: Preferences) -> None:
        """Called before the app runs, and again whenever a setting changes."""
        self._is_motion_reduced = preferences.motion == "reduced"
        self._mouse_switch.turn(preferences.mouse)
        self._app.animation_level = "none" if self._is_motion_reduced else constants.TEXTUAL_ANIMATIONS
        look = choose_look(preferences, os.environ)
        if look != self.look:
            self._change_to(look)
        if self._app.screen_stack:
            self.stop_cursor_blinking()

    def stop_cursor_blinking(self) -> None:
        """Where motion is reduced."""
        if self._is_motion_reduced and isinstance(self._app.focused, Input):
            self._app.focused.cursor_blink = False

    def _change_to(self, look: Look) -> None:
        app, self.look = self._app, look
        self.filters = [Recolour(look)] if look.is_light or look.colours != "true" else []
        if look.draws_in_ascii:
            self.filters.append(StandIns(look))
        app.theme = (LIGHT_THEME if look.is_light else THEME).name
        classes = {"-few-colours": look.colours in ("16", "none"), "-no-colour": look.colours == "none"}
        app.update_classes(classes, update=False)
        if app.screen_stack:
            app.refresh_css(animate=False)
        for screen in app.screen_stack:
            from nightmarket.tui.widgets.canvas import CanvasView  # the menu opens sooner without it

            for widget in (screen, *screen.query("*")):
                widget.refresh()
            for view in screen.query(CanvasView):
                view.redraw()
