"""A player's settings. "auto" leaves one to the terminal's environment."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache
from typing import Literal, get_args, get_type_hints

import msgspec

from nightmarket.games.base import Game
from nightmarket.tui.i18n.language import from_environment

FORMAT = 1
LEVELS = ("easy", "normal", "hard", "master")


class Preferences(msgspec.Struct, frozen=True):
    format: int = FORMAT
    language: Literal["auto", "en", "zh-TW"] = "auto"
    theme: Literal["dark", "light"] = "dark"
    colours: Literal["auto", "true", "256", "16", "none"] = "auto"
    symbols: Literal["auto", "unicode", "ascii", "narrow"] = "auto"
    mouse: bool = True
    motion: Literal["full", "reduced"] = "full"
    alerts: Literal["bell", "title", "off"] = "bell"  # "bell" changes the title too
    welcomed: bool = False  # whether the tutorials have been offered
    learnt: tuple[str, ...] = ()  # the games whose tutorial the player has finished
    # What was last chosen for a new game.
    game: str = ""
    seats: int = 0
    bots: Literal["auto", "easy", "normal", "hard", "master"] = "auto"

    def language_in(self, environment: Mapping[str, str]) -> str:
        return from_environment(environment) if self.language == "auto" else self.language

    def seats_in(self, game: Game) -> int:
        is_usable = game.name == self.game and game.min_players <= self.seats <= game.max_players
        return self.seats if is_usable else game.default_players

    def bot_among(self, offered: Collection[str], default: str | None) -> str | None:
        return self.bots if self.bots in offered else default


@cache
def choices(key: str) -> tuple[object, ...]:
    """The values that a setting may have; none if it is not a choice among a few."""
    kind = get_type_hints(Preferences)[key]
    return (True, False) if kind is bool else tuple(value for value in get_args(kind) if isinstance(value, str))


def kept_at_host(kept: object) -> Preferences:
    """What a host has kept for a player. Any program may have stored it, so what makes no sense is left out."""
    understood = {}
    for key, value in kept.items() if isinstance(kept, dict) else ():
        with suppress(msgspec.ValidationError):
            msgspec.convert({key: value}, Preferences)
            understood[key] = value
    return msgspec.convert(understood, Preferences)
