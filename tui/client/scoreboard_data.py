"""What a host says of its scoreboard, checked and made safe to show."""

from __future__ import annotations

import msgspec

from nightmarket.net.protocol.plain_text import plain


class ScoreLine(msgspec.Struct):
    rank: int
    name: str
    games: int
    wins: int
    points: float
    scored: int
    guest: bool

    def __post_init__(self) -> None:
        self.name = plain(self.name)

    @property
    def is_leading(self) -> bool:
        return self.rank == 1 and self.scored > 0


class ScoreboardInfo(msgspec.Struct):
    rows: list[ScoreLine]
    evening: int
    game_count: int
    player_count: int
    over: bool
