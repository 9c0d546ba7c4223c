"""What a host says of a game's best players, checked and made safe to show."""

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


class LeaderboardInfo(msgspec.Struct):
    game: str
    rated: list[RatedLine]
    you: RatedLine | None
