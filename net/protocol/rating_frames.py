"""The frames about ratings and profiles, typed. docs/bots/protocol.md explains them."""

from typing import Literal, TypedDict

UnratedReason = Literal["hint", "daily", "removed", "latecomer", "earlier", "game", "pack", "league", "no_rivals"]
RivalKind = Literal["player", "guest", "built-in", "league", "unknown"]


class RatedRow(TypedDict):
    name: str
    rating: int
    games: int
    provisional: bool


class RatingChange(TypedDict):
    """What one game did to a player's rating."""

    before: int
    after: int
    provisional: bool
    unrated: UnratedReason | None
    last: bool  # it counted as last place, whatever became of the seat
    rivals_last: int  # how many rivals counted so
    ceiling: int | None  # if that cut the gain short
    owed: int  # the change in what the player owes for losses with a hint


class HintedFrame(TypedDict):
    type: Literal["hinted"]
    table: str
    late: bool


class RivalRow(TypedDict):
    name: str
    kind: RivalKind
    ahead: int
    behind: int
    tied: int


class StyleRow(TypedDict):
    label: str
    share: bool
    own: float | None
    champion: float | None


class LevelRow(TypedDict):
    name: str
    rating: int


class ProfileFrame(TypedDict):
    type: Literal["profile"]
    game: str
    rating: int
    rated_games: int
    provisional: bool
    owed: int
    played: int
    wins: int
    abandoned: int
    curve: list[int]
    rivals: list[RivalRow]
    style: list[StyleRow]
    ladder: list[LevelRow]
    leaders: list[RatedRow]
    rank: int | None
