"""The form in which the store keeps a table."""

from __future__ import annotations

from typing import Any

import msgspec


class SavedSeat(msgspec.Struct):
    name: str
    player: int | None
    bot: str | None
    left_by: int | None
    seed: int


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
