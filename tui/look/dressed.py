"""An app that looks as the player's settings and terminal say."""

from __future__ import annotations

from textual.app import App

from nightmarket.tui.settings.preferences import Preferences
from nightmarket.tui.theme import THEME


class DressedApp(App[None]):
    def dress(self, preferences: Preferences) -> None:
        """Called before the app runs, and again whenever a setting changes."""
        self.register_theme(THEME)
        self.theme = THEME.name
