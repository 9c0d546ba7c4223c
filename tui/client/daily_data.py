"""What a host says of its daily deals, checked and made safe to show."""

from __future__ import annotations

from time import monotonic
from typing import Annotated

import msgspec

from nightmarket.net.protocol.plain_text import plain

DAILY_KEY = "d"

Count = Annotated[int, msgspec.Meta(ge=0, le=10**6)]


class DailyResult(msgspec.Struct):
    name: str
    place: Count
    rank: Count | None
    turns: Count
    lead: int | None
    left: bool
    late: bool
    bot: bool

    def __post_init__(self) -> None:
        self.name = plain(self.name)


class OwnTryInfo(msgspec.Struct):
    table: str
    result: DailyResult | None  # None while the game is under way
    tries: Count


class DailyGameInfo(msgspec.Struct):
    game: str
    players: Annotated[int, msgspec.Meta(ge=1, le=100)]
    has_score: bool
    daily: list[DailyResult]
    daily_yesterday: list[DailyResult]
    you: OwnTryInfo | None
    you_yesterday: OwnTryInfo | None

    @property
    def result(self) -> DailyResult | None:
        """The player's own, if they played today's deal to its end."""
        result = self.you and self.you.result
        return result if result and not result.left else None

    @property
    def can_play(self) -> bool:
        return self.you is None or self.you.result is None


class DailyInfo(msgspec.Struct):
    day: str
    zone: str
    seconds_left: Annotated[float, msgspec.Meta(ge=0, le=2 * 24 * 3600)]
    ranked: bool
    streak: Count
    best_streak: Count
    games: list[DailyGameInfo]
    heard_at: float = 0

    def __post_init__(self) -> None:
        self.day, self.zone, self.heard_at = plain(self.day), plain(self.zone), monotonic()

    def seconds_left_now(self) -> float:
        return max(0.0, self.seconds_left - (monotonic() - self.heard_at))
