"""What a tournament is, once its file has been checked."""

from __future__ import annotations

from typing import Any, Final

from msgspec import Struct

from nightmarket.games.catalogue import Setup, make_setup

FILL: Final = -1
"""Stands for the unranked `fill` bot wherever entrants go by their position in the file."""


class Entrant(Struct, frozen=True):
    """Has exactly one of `bot`, `command` and `remote`."""

    name: str
    bot: str | None = None
    command: tuple[str, ...] | None = None
    remote: bool = False
    key: str | None = None


class Tournament(Struct, frozen=True, kw_only=True):
    """Databases keep this, so a new field needs a default that leaves old tournaments as they were."""

    name: str
    game: str
    players: int
    entrants: tuple[Entrant, ...]
    variants: tuple[str, ...] = ()
    pack: dict[str, Any] | None = None
    format: str = "round-robin"
    deals: int = 50
    seed: int = 1
    move_ms: int = 1000
    fill: str = "steady"
    fresh_deals: bool = False
    port: int = 7421
    folder: str = "."
    """Where the entrants' paths start from."""

    def setup(self) -> Setup:
        return make_setup(self.game, self.players, self.variants, self.pack)

    def entrant(self, number: int) -> Entrant:
        return Entrant("(fill)", bot=self.fill) if number == FILL else self.entrants[number]

    def names(self, seats: tuple[int, ...]) -> list[str]:
        """A table's names by seat, all different."""
        return [
            f"(fill {seats[: seat + 1].count(FILL)})" if number == FILL else self.entrants[number].name
            for seat, number in enumerate(seats)
        ]

    def remotes(self) -> frozenset[int]:
        return frozenset(number for number, entrant in enumerate(self.entrants) if entrant.remote)
