"""The frames that a host or a tournament's runner sends, typed. docs/bots/protocol.md explains them.

Each is a plain dict at run time, as it is on the wire and in a bot.
"""

from typing import Any, Literal, NotRequired, Required, TypedDict

from nightmarket.games.base import View
from nightmarket.games.event_log import Event
from nightmarket.net.protocol.company_frames import (
    CompanyWantedFrame,
    InvitedFrame,
    NotComingFrame,
    OfferEndedFrame,
    OfferFrame,
    RecentFrame,
    UninvitedFrame,
)
from nightmarket.net.protocol.daily_frames import DailyFrame, DailyRow
from nightmarket.net.protocol.league_frames import LeagueFrame
from nightmarket.net.protocol.rating_frames import HintedFrame, ProfileFrame, RatedRow, RatingChange

GameRecord = dict[str, Any]
LeftReason = Literal["left", "removed", "away", "closed", "abandoned", "suspended", "put_aside", "deadline"]
Ending = Literal["finished", "left", "removed", "deadline", "all_left", "abandoned", "fault", "no_rules"]
WaitingState = Literal["your_turn", "their_turn", "needs_players", "put_aside", "no_rules", "over"]
DeclineReason = Literal["declined", "taken", "over"]
StandInReason = Literal["failed", "late", "cannot_start", "removed", "busy", "no_league"]


class WaysToJoin(TypedDict, total=False):
    """The commands with which others reach a host."""

    join: str
    ssh: str | None
    fingerprint: str | None


class WelcomeFrame(WaysToJoin):
    """Of the optional keys, a runner sends only `heartbeat`."""

    type: Literal["welcome"]
    protocol: int
    name: str
    token: str
    heartbeat: NotRequired[float]
    guest: NotRequired[bool]
    tables: NotRequired[list[str]]
    muted: NotRequired[list[str]]
    settings: NotRequired[dict[str, Any]]
    motd: NotRequired[str]
    chat_chars: NotRequired[int]
    company: NotRequired[bool]
    scoreboard: NotRequired[bool]
    ratings: NotRequired[bool]
    waiting_games: NotRequired[bool]
    daily: NotRequired[bool]
    league: NotRequired[str]
    league_bots: NotRequired[bool]
    grace_seconds: NotRequired[float]
    resume_days: NotRequired[float]


class ErrorFrame(TypedDict):
    """Only `Refusal.frame` builds one. The optional keys repeat those of the frame that is refused."""

    type: Literal["error"]
    code: str
    message: str
    reason: str
    params: dict[str, Any]
    table: NotRequired[str | int]
    ask: NotRequired[str | int]
    id: NotRequired[str | int]


class PongFrame(TypedDict):
    type: Literal["pong"]


class PartFrame(TypedDict):
    type: Literal["part"]
    data: bytes


# A game


class StartFrame(TypedDict):
    type: Literal["start"]
    table: str
    game: str
    seat: int | None
    names: list[str]
    variants: list[str]
    pack: dict[str, Any]
    seed: int
    settings: NotRequired[dict[str, Any]]
    humans: NotRequired[list[int]]
    over: NotRequired[bool]
    rated: NotRequired[bool]
    free_hint_moves: NotRequired[int]
    days: NotRequired[float]
    seen: NotRequired[int]
    daily: NotRequired[str]


class AskFrame(TypedDict):
    type: Literal["ask"]
    table: str
    ask: int
    game: str
    seat: int
    view: View
    events: list[Event]
    legal: list[str]
    ms: int | None


class CancelFrame(TypedDict):
    type: Literal["cancel"]
    table: str
    ask: int


class UpdateFrame(TypedDict):
    type: Literal["update"]
    table: str
    view: View
    events: list[Event]


class ResultFrame(TypedDict):
    type: Literal["result"]
    table: str
    seat: int | None
    places: list[int]
    view: View
    events: list[Event]
    record: NotRequired[GameRecord]
    rating: NotRequired[RatingChange]


# A table


class JoinedFrame(TypedDict):
    type: Literal["joined"]
    table: str
    code: NotRequired[str]
    seat_code: NotRequired[str]


class WatchingFrame(TypedDict):
    type: Literal["watching"]
    table: str


class LeftFrame(TypedDict):
    type: Literal["left"]
    table: str
    reason: LeftReason


class SeatSummary(TypedDict):
    name: str
    kind: str
    bot: str | None
    away: bool
    stand_in: bool
    grace_ms: NotRequired[int]
    slow: NotRequired[bool]
    lent: NotRequired[bool]
    stand_in_reason: NotRequired[StandInReason]


class TableFrame(TypedDict):
    type: Literal["table"]
    table: str
    game: str
    players: int
    variants: list[str]
    pack: str
    clock: float | None
    bot: str
    code: str | None
    creator: str | None
    started: bool
    paused: str | None
    seated: list[SeatSummary]
    spectators: int
    spectator_names: NotRequired[list[str]]
    in_charge: NotRequired[str]
    daily: NotRequired[str]
    asking: NotRequired[list[str]]
    next_game: NotRequired[list[str]]
    invited: NotRequired[list[str]]
    days: NotRequired[float]
    turn: NotRequired[int]
    deadline: NotRequired[float]
    league_bots: NotRequired[bool]


class SeatRequestedFrame(TypedDict):
    type: Literal["seat_requested"]
    table: str
    name: str


class SeatDeclinedFrame(TypedDict):
    type: Literal["seat_declined"]
    table: str
    reason: DeclineReason


class NudgedFrame(TypedDict):
    type: Literal["nudged"]
    table: str
    name: str
    by: str


class ResumedFrame(TypedDict):
    type: Literal["resumed"]
    table: str


class RematchFrame(TypedDict):
    type: Literal["rematch"]
    table: str
    name: str
    game: str
    players: int


class RematchBeganFrame(TypedDict):
    type: Literal["rematch_began"]
    table: str
    watch: str


# The lobby


class ChatFrame(TypedDict):
    type: Literal["chat"]
    table: str | None
    name: str
    text: str
    from_lobby: NotRequired[bool]
    at: NotRequired[float]


class MutedFrame(TypedDict):
    type: Literal["muted"]
    names: list[str]


class PersonSummary(TypedDict):
    name: str
    kind: str
    guest: bool
    seated: bool
    wants_company: NotRequired[bool]


class LobbyFrame(TypedDict):
    type: Literal["lobby"]
    tables: list[TableFrame]
    people: list[PersonSummary]
    table_count: int
    people_count: int
    bots: list[str]
    default_bot: str
    packs: dict[str, list[str]]
    chat: NotRequired[list[ChatFrame]]


class PastGame(TypedDict):
    table: str
    game: str
    variants: list[str]
    ended: float | None
    names: list[str]
    seat: int
    left: bool
    ending: Ending
    rating_change: NotRequired[int]
    daily: NotRequired[bool]


class FinishedGame(PastGame):
    places: list[int]
    place: int


class HistoryFrame(TypedDict):
    type: Literal["history"]
    played: int
    wins: int
    games: list[FinishedGame]
    unfinished: list[PastGame]
    undecided: list[PastGame]


class WaitingGame(TypedDict, total=False):
    table: Required[str]
    game: Required[str]
    players: Required[int]
    names: Required[list[str]]
    seat: Required[int]
    state: Required[WaitingState]
    days: float
    turn: int
    deadline: float
    ending: Ending
    place: int


class WaitingGamesFrame(TypedDict):
    type: Literal["waiting_games"]
    games: list[WaitingGame]


class ScoreRow(TypedDict):
    rank: int
    name: str
    games: int
    wins: int
    points: float
    scored: int
    guest: bool


class ScoreboardFrame(TypedDict):
    type: Literal["scoreboard"]
    rows: list[ScoreRow]
    evening: int
    game_count: int
    player_count: int
    over: bool


class RecordFrame(TypedDict):
    type: Literal["record"]
    table: str
    seat: int
    record: GameRecord


# Ratings


class LeaderboardFrame(TypedDict):
    type: Literal["leaderboard"]
    game: str
    daily: list[DailyRow]
    daily_yesterday: NotRequired[list[DailyRow]]
    rated: list[RatedRow]
    you: RatedRow | None


# A league


class LeagueRecordFrame(TypedDict):
    type: Literal["league_record"]
    id: str
    record: GameRecord


# A tournament


class EnteredFrame(TypedDict):
    type: Literal["entered"]
    tournament: str


class PingFrame(TypedDict):
    type: Literal["ping"]
    id: str


class DoneFrame(TypedDict):
    type: Literal["done"]
    tournament: str


HostFrame = (
    WelcomeFrame
    | ErrorFrame
    | PongFrame
    | PartFrame
    | StartFrame
    | AskFrame
    | CancelFrame
    | UpdateFrame
    | ResultFrame
    | JoinedFrame
    | WatchingFrame
    | LeftFrame
    | TableFrame
    | SeatRequestedFrame
    | SeatDeclinedFrame
    | NudgedFrame
    | ResumedFrame
    | RematchFrame
    | RematchBeganFrame
    | InvitedFrame
    | UninvitedFrame
    | NotComingFrame
    | CompanyWantedFrame
    | OfferFrame
    | OfferEndedFrame
    | RecentFrame
    | ChatFrame
    | MutedFrame
    | LobbyFrame
    | HistoryFrame
    | WaitingGamesFrame
    | ScoreboardFrame
    | RecordFrame
    | LeaderboardFrame
    | ProfileFrame
    | HintedFrame
    | DailyFrame
    | LeagueFrame
    | LeagueRecordFrame
    | EnteredFrame
    | PingFrame
    | DoneFrame
)
