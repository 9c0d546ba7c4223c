"""A whole screen outside a game."""

from textual.screen import Screen

from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.widgets.panels import Panel


class BaseScreen(Screen[None]):
    """The stylesheet gives a `-tall` screen larger pictures and more air."""

    VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]  # noqa: RUF012 (Textual declares it without ClassVar)

    def apply_preferences(self, preferences: Preferences) -> None:
        """Follow the player's settings, which may have changed the language."""
        for panel in self.query(Panel):
            panel.redraw()
        for widget in self.query("*"):
            widget.refresh()

    def action_back(self) -> None:
        if self.is_active:
            self.dismiss()
