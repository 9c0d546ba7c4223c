"""The frames that show a host's league."""

from typing import Literal, TypedDict


class LeagueRow(TypedDict):
    rank: int
    name: str
    version: int
    anchor: bool
    set_aside: bool
    games: int
    wins: float
    rating: float
    low: float
    high: float
    tied_with_next: bool


class LeagueGame(TypedDict):
    id: str
    number: int
    names: list[str]
    places: list[int]


class LeagueFrame(TypedDict):
    type: Literal["league"]
    name: str
    game: str
    players: int
    variants: list[str]
    pack: str
    opponents: bool
    game_count: int
    entrant_count: int
    rows: list[LeagueRow]
    games: list[LeagueGame]
