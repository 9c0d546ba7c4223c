"""What a host says of its daily deals, typed. docs/bots/protocol.md explains it."""

from typing import Literal, TypedDict


class DailyRow(TypedDict):
    name: str
    place: int  # in the game
    rank: int | None  # on the leaderboard
    turns: int
    lead: int | None
    left: bool
    late: bool
    bot: bool


class OwnTry(TypedDict):
    table: str
    result: DailyRow | None  # None while the game is under way
    tries: int  # on the leaderboard


class DailyGame(TypedDict):
    game: str
    players: int
    bot: str
    has_score: bool
    daily: list[DailyRow]
    daily_yesterday: list[DailyRow]
    you: OwnTry | None
    you_yesterday: OwnTry | None


class DailyFrame(TypedDict):
    type: Literal["daily"]
    day: str
    zone: str
    seconds_left: float
    ranked: bool
    streak: int
    best_streak: int
    games: list[DailyGame]
