"""What a host says of its tables and people, checked and made safe to show."""

from __future__ import annotations

from heapq import merge

import msgspec

from nightmarket.net.protocol.plain_text import plain


class SeatInfo(msgspec.Struct):
    name: str
    kind: str
    bot: str | None = None
    away: bool = False
    stand_in: bool = False

    def __post_init__(self) -> None:
        self.name = plain(self.name)

    @property
    def is_built_in(self) -> bool:
        return self.kind == "built-in"


class TableInfo(msgspec.Struct):
    table: str
    game: str
    players: int
    variants: list[str]
    creator: str | None
    started: bool
    seated: list[SeatInfo]
    pack: str = "house"
    clock: float | None = None
    bot: str | None = None
    code: str | None = None
    spectators: int = 0

    def __post_init__(self) -> None:
        self.creator = plain(self.creator or "")
        self.code = plain(self.code or "") or None

    @property
    def free_seats(self) -> int:
        return 0 if self.started else self.players - len(self.seated)

    @property
    def is_inviting(self) -> bool:
        """Whether somebody sits there now, waiting for other players."""
        return self.free_seats > 0 and self.is_attended

    @property
    def is_attended(self) -> bool:
        return any(not (sitter.is_built_in or sitter.away) for sitter in self.seated)


class Person(msgspec.Struct):
    name: str
    kind: str = "human"
    seated: bool = False

    def __post_init__(self) -> None:
        self.name = plain(self.name)


class ChatLine(msgspec.Struct):
    name: str
    text: str

    def __post_init__(self) -> None:
        self.name, self.text = plain(self.name), plain(self.text)


class LobbyInfo(msgspec.Struct):
    tables: list[TableInfo] = []
    people: list[Person] = []
    people_count: int = 0
    bots: list[str] = []
    default_bot: str | None = None
    packs: dict[str, list[str]] = {}
    chat: list[ChatLine] | None = None


class PastGame(msgspec.Struct):
    table: str
    game: str
    variants: list[str]
    ended: float
    names: list[str]
    seat: int
    place: int | None = None  # an unfinished game has none
    left: bool = False


class PastRecord(msgspec.Struct):
    seat: int
    record: dict[str, object]


class GameHistory(msgspec.Struct):
    played: int
    wins: int
    games: list[PastGame]
    unfinished: list[PastGame] = []

    @property
    def listed(self) -> list[PastGame]:
        """The latest first."""
        return list(merge(self.games, self.unfinished, key=lambda game: game.ended, reverse=True))
