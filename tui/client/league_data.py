"""What a host says of its league, checked and made safe to show."""

from __future__ import annotations

from typing import Annotated

import msgspec

from nightmarket.net.protocol.plain_text import plain

Figure = Annotated[float, msgspec.Meta(ge=-1e12, le=1e12)]


class LeagueEntrant(msgspec.Struct):
    rank: int
    name: str
    version: int
    anchor: bool
    set_aside: bool
    games: int
    wins: Figure
    rating: Figure
    low: Figure
    high: Figure
    tied_with_next: bool

    def __post_init__(self) -> None:
        self.name = plain(self.name)

    @property
    def title(self) -> str:
        return self.name if self.anchor and self.version == 1 else f"{self.name} v{self.version}"


class RecentGame(msgspec.Struct):
    id: str
    number: int
    names: list[str]
    places: list[int]

    def __post_init__(self) -> None:
        self.names = list(map(plain, self.names))


class LeagueInfo(msgspec.Struct):
    name: str
    game: str
    players: int
    variants: list[str]
    pack: str
    opponents: bool
    game_count: int
    entrant_count: int
    rows: list[LeagueEntrant]
    games: list[RecentGame]

    def __post_init__(self) -> None:
        self.name = plain(self.name)

    @property
    def on_offer(self) -> list[LeagueEntrant]:
        """As opponents."""
        return [row for row in self.rows if self.opponents and not row.set_aside]


class LeagueRecord(msgspec.Struct):
    record: dict[str, object]
