"""What a host says of its tables and people, checked and made safe to show."""

from __future__ import annotations

import time
from heapq import merge

import msgspec

from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.i18n.language import _

# A latecomer's keys, the same in the lobby and at a table
SEAT_KEY, NEXT_GAME_KEY = "b", "g"


def decline_reason(seat_declined: Frame) -> str:
    if seat_declined.get("reason") == "over":
        return _("That game ended before you were given a seat.")
    if seat_declined.get("reason") == "taken":
        return _("Someone else got the last seat. Press g for the next game.")
    return _("No seat for you this time. Press g for the next game.")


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
    asking: list[str] = []
    next_game: list[str] = []
    invited: list[str] = []  # and not yet seated
    days: float | None = None  # for each turn, at a slow table
    league_bots: bool = False  # whether they can be added

    def __post_init__(self) -> None:
        self.creator = plain(self.creator or "")
        self.code = plain(self.code or "") or None
        self.asking, self.next_game = list(map(plain, self.asking)), list(map(plain, self.next_game))
        self.invited = list(map(plain, self.invited))

    @property
    def has_bots_seat(self) -> bool:
        """Whether a latecomer could ask for one."""
        return self.started and not self.days and any(sitter.is_built_in for sitter in self.seated)

    @property
    def free_seats(self) -> int:
        return 0 if self.started else self.players - len(self.seated)

    @property
    def is_inviting(self) -> bool:
        """Whether somebody sits there now, waiting for other players."""
        return self.free_seats > 0 and self.is_attended and not self.days

    @property
    def is_attended(self) -> bool:
        return any(not (sitter.is_built_in or sitter.away) for sitter in self.seated)


class Person(msgspec.Struct):
    name: str
    kind: str = "human"
    seated: bool = False
    wants_company: bool = False

    def __post_init__(self) -> None:
        self.name = plain(self.name)


class ChatLine(msgspec.Struct):
    name: str
    text: str
    from_lobby: bool = False  # and heard at a table
    at: float = msgspec.field(default_factory=time.time)  # only a line from before the player came has its own

    def __post_init__(self) -> None:
        self.name, self.text = plain(self.name), plain(self.text)
        if self.from_lobby:
            self.text = _("(in the lobby) {text}").format(text=self.text)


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
    ended: float | None  # nil while it goes on
    names: list[str]
    seat: int
    place: int | None = None  # an unfinished game has none
    left: bool = False
    ending: str = ""
    rating_change: int | None = None
    daily: bool = False


class PastRecord(msgspec.Struct):
    seat: int
    record: dict[str, object]


class GameHistory(msgspec.Struct):
    played: int
    wins: int
    games: list[PastGame]
    unfinished: list[PastGame] = []
    undecided: list[PastGame] = []

    @property
    def listed(self) -> list[PastGame]:
        """The latest first."""
        return [*self.undecided, *merge(self.games, self.unfinished, key=lambda game: game.ended or 0, reverse=True)]
