"""A player's settings. "auto" leaves one to the terminal's environment."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

import msgspec

from nightmarket.tui.language import from_environment

FORMAT = 1


class Preferences(msgspec.Struct, frozen=True):
    format: int = FORMAT
    language: Literal["auto", "en", "zh-TW"] = "auto"
    theme: Literal["dark", "light"] = "dark"
    colours: Literal["auto", "true", "256", "16", "none"] = "auto"
    symbols: Literal["auto", "unicode", "ascii"] = "auto"
    mouse: bool = True
    motion: Literal["full", "reduced"] = "full"
    welcomed: bool = False  # whether the tutorials have been offered
    learnt: tuple[str, ...] = ()  # the games whose tutorial the player has finished

    def language_in(self, environment: Mapping[str, str]) -> str:
        return from_environment(environment) if self.language == "auto" else self.language
