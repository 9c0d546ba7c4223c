"""An app that follows its player's settings, and lets them be changed on any screen."""

from __future__ import annotations

import os
from typing import ClassVar, Protocol, runtime_checkable

from msgspec.structs import replace
from textual.binding import Binding, BindingType
from textual.driver import Driver

from nightmarket.tui.apps.themed import DressedApp
from nightmarket.tui.i18n.language import speak, spoken
from nightmarket.tui.preferences.values import Preferences


@runtime_checkable
class Adopter(Protocol):
    def adopt(self, preferences: Preferences) -> None:
        """Draw again as the settings now say."""


class PersonalApp(DressedApp):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("f2", "settings", show=False, priority=True)]

    keeps_settings = True

    def __init__(self, preferences: Preferences, driver_class: type[Driver] | None = None) -> None:
        super().__init__(driver_class)
        self.preferences = preferences
        self._follow_preferences()

    def prefer(self, preferences: Preferences) -> None:
        if preferences != self.preferences:
            self.preferences = preferences
            self._follow_preferences()
            for screen in self.screen_stack:
                if isinstance(screen, Adopter):
                    screen.adopt(preferences)
            self.keep(preferences)

    def keep(self, preferences: Preferences) -> None:
        """Store the settings for the player's next visit."""
        raise NotImplementedError

    def _follow_preferences(self) -> None:
        speak(self.preferences.language_in(os.environ))
        self.dress(self.preferences)

    async def action_settings(self) -> None:
        from nightmarket.tui.screens.settings.dialog import SettingsDialog

        if isinstance(self.screen, SettingsDialog):
            self.screen.action_close()
        else:
            await self.push_screen(SettingsDialog(self.preferences, self.prefer, self.keeps_settings))

    def action_other_language(self) -> None:
        self.prefer(replace(self.preferences, language="zh-TW" if spoken() == "en" else "en"))
