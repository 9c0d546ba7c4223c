"""What a host says of a player's profile, checked and made safe to show."""

from __future__ import annotations

import msgspec

from nightmarket.net.protocol.plain_text import plain


class RatedLine(msgspec.Struct):
    name: str
    rating: int
    games: int
    provisional: bool

    def __post_init__(self) -> None:
        self.name = plain(self.name)


class RivalLine(msgspec.Struct):
    name: str
    kind: str
    ahead: int
    behind: int
    tied: int

    def __post_init__(self) -> None:
        self.name = plain(self.name)


class StyleLine(msgspec.Struct):
    label: str
    share: bool
    own: float | None
    champion: float | None

    def __post_init__(self) -> None:
        self.label = plain(self.label)


class Level(msgspec.Struct):
    name: str
    rating: int


class ProfileInfo(msgspec.Struct):
    game: str
    rating: int
    rated_games: int
    provisional: bool
    owed: int
    played: int
    wins: int
    abandoned: int
    curve: list[int]
    rivals: list[RivalLine]
    style: list[StyleLine]
    ladder: list[Level]
    leaders: list[RatedLine]
    rank: int | None

    def __post_init__(self) -> None:
        self.game = plain(self.game)
