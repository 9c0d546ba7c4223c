"""The form in which the store keeps a table."""

from __future__ import annotations

from typing import Any

import msgspec


class SavedTakeover(msgspec.Struct):
    """A latecomer took a seat from a built-in bot."""

    name: str  # the seat's, until then
    left_by: int | None  # the player who had it before the bot, if any
    answers: int  # how many the game had by then
    moves: int


class LeagueBot(msgspec.Struct, frozen=True):
    """One version of a league's entrant."""

    league: str
    name: str  # the entrant's
    version: int  # its id in the league
    title: str  # as the league's own games name it


class SavedSeat(msgspec.Struct):
    name: str
    player: int | None
    bot: str | None
    left_by: int | None
    seed: int
    takeovers: list[SavedTakeover] = []
    is_lent: bool = False
    league_bot: LeagueBot | None = None
    code: str | None = None
    missed_turns: int = 0


class SavedTable(msgspec.Struct):
    """Databases keep this, so a new field needs a default. `deal` and the stored answers replay the game."""

    game: str
    players: int
    variants: list[str]
    pack: dict[str, Any] | None
    bot: str
    clock: float | None
    code: str | None
    seats: list[SavedSeat]
    creator: int | None
    barred: list[int]
    deal: str | None
    rules_version: int = 1
    package: str | None = None
    days: float | None = None
    next_game: list[int] = []  # the players who wait for it
    daily: str | None = None
