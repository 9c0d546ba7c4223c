"""Where a player's settings are kept between visits: in a file, or at the host."""

from __future__ import annotations

import asyncio
from pathlib import Path
from typing import Protocol

import msgspec

from nightmarket.games.errors import BadInput
from nightmarket.net.client.connection_reasons import cause_of
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.messages import translated
from nightmarket.tui.preferences.file import read_settings, write_settings
from nightmarket.tui.preferences.values import Preferences, kept_at_host

SEND_DELAY_SECONDS = 0.25


class SettingsStore(Protocol):
    """`load` and `save` may raise `BadInput`."""

    is_lasting: bool  # whether the settings outlast this visit

    def load(self) -> Preferences: ...

    def save(self, preferences: Preferences) -> None: ...

    def flush(self) -> None:
        """Finish a save that was put off."""


class SettingsFile:
    is_lasting = True

    def __init__(self, data: Path) -> None:
        self._data = data
        self._saved = Preferences()

    def load(self) -> Preferences:
        self._saved = read_settings(self._data)
        return self._saved

    def save(self, preferences: Preferences) -> None:
        try:
            write_settings(self._data, preferences, self._saved)
        except (OSError, BadInput) as error:
            text = _("Your settings were not saved in {folder}: {reason}")
            raise BadInput(text.format(folder=self._data, reason=translated(cause_of(error)))) from None
        self._saved = preferences

    def flush(self) -> None:
        """Each save is written at once."""


class SettingsAtHost:
    def __init__(self, client: HostClient) -> None:
        self.is_lasting = not client.welcome.get("guest")
        self._client = client
        self._unsent: Preferences | None = None

    def load(self) -> Preferences:
        return kept_at_host(self._client.welcome.get("settings"))

    def save(self, preferences: Preferences) -> None:
        # Sent at once, a held key's changes would run into the host's rate limit, and the last would be refused.
        if self._unsent is None:
            asyncio.get_running_loop().call_later(SEND_DELAY_SECONDS, self.flush)
        self._unsent = preferences

    def flush(self) -> None:
        if self._unsent is not None:
            self._client.send({"type": "settings", "settings": msgspec.to_builtins(self._unsent)})
            self._unsent = None
