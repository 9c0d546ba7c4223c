"""An interface on the player's own machine, where the settings are a file."""

from __future__ import annotations

from pathlib import Path

from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import reason
from nightmarket.tui.apps.app import NightMarket
from nightmarket.tui.i18n.language import _
from nightmarket.tui.preferences.file import read_settings, write_settings
from nightmarket.tui.preferences.values import Preferences


class OwnApp(NightMarket):
    def __init__(self, data: Path, pace: float) -> None:
        """Raises `BadInput` if the settings in `data` cannot be read."""
        super().__init__(read_settings(data), pace)
        self._data = data
        self._kept = self.preferences

    def keep(self, preferences: Preferences) -> None:
        try:
            write_settings(self._data, preferences, self._kept)
        except (OSError, BadInput) as error:
            text = _("Your settings were not saved in {folder}: {reason}")
            self.warn(text.format(folder=self._data, reason=reason(error)))
        else:
            self._kept = preferences
