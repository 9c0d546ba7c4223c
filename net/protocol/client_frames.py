"""The frames that a client may send to a host, typed. docs/bots/protocol.md explains them."""

from __future__ import annotations

import re
from typing import Annotated, Literal

import msgspec

from nightmarket.games.errors import quoted
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import Frame, Refusal

LEAGUE_PREFIX = "league:"
"""Before an entrant's name, where a bot is asked for."""

Short = Annotated[str, msgspec.Meta(max_length=256)]
Few = Annotated[list[Short], msgspec.Meta(max_length=16)]
Word = Annotated[str, msgspec.Meta(max_length=32)]
Words = Annotated[list[Word], msgspec.Meta(max_length=16)]
ClockSeconds = Annotated[float, msgspec.Meta(ge=0.1, le=3600)]
Days = Annotated[float, msgspec.Meta(gt=0, le=30)]


class Request(msgspec.Struct, frozen=True):
    pass


class HelloRequest(Request, frozen=True):
    protocol: int
    name: Short
    kind: Literal["human", "bot"]
    token: Short | None = None
    earlier_tokens: Annotated[list[Short], msgspec.Meta(max_length=16)] | None = None
    max_tables: Annotated[int, msgspec.Meta(ge=1)] | None = None
    updates: bool = False
    any_name: bool = False
    random_name: bool = False
    heartbeat: bool = False
    company: bool = False
    waiting_games: bool = False
    tables: list[Short] | None = None


class CreateRequest(Request, frozen=True):
    game: Short
    players: int | None = None  # only a daily deal does without
    daily: bool = False
    variants: Few | None = None
    bots: Few | None = None
    pack: Short | None = None
    bot: Short | None = None
    clock: ClockSeconds | None = None
    private: bool = False
    days: Days | None = None


class JoinRequest(Request, frozen=True):
    table: Short


class MoveRequest(Request, frozen=True):
    table: Short
    ask: int
    move: str


class EnterRequest(Request, frozen=True):
    pass


class LobbyRequest(Request, frozen=True):
    watch: bool = True


class AddBotRequest(Request, frozen=True):
    table: Short
    bot: Short | None = None


class BeginRequest(Request, frozen=True):
    table: Short
    bot: Short | None = None


class RemoveRequest(Request, frozen=True):
    table: Short
    name: Short


class WatchRequest(Request, frozen=True):
    table: Short


class LeaveRequest(Request, frozen=True):
    table: Short


class PutAsideRequest(Request, frozen=True):
    table: Short


class WaitingGamesRequest(Request, frozen=True):
    pass


class BackRequest(Request, frozen=True):
    table: Short


class RequestSeatRequest(Request, frozen=True):
    table: Short
    on: bool = True


class GiveSeatRequest(Request, frozen=True):
    table: Short
    name: Short


class DeclineSeatRequest(Request, frozen=True):
    table: Short
    name: Short


class NextGameRequest(Request, frozen=True):
    table: Short
    on: bool = True


class NudgeRequest(Request, frozen=True):
    table: Short
    name: Short


class LendSeatRequest(Request, frozen=True):
    table: Short
    name: Short


class SetClockRequest(Request, frozen=True):
    table: Short
    clock: ClockSeconds | None


class InviteRequest(Request, frozen=True):
    table: Short
    name: Short


class DeclineInvitationRequest(Request, frozen=True):
    table: Short


class WantCompanyRequest(Request, frozen=True):
    on: bool = True
    game: Short | None = None
    players: int | None = None
    bot: Short | None = None


class AnswerOfferRequest(Request, frozen=True):
    id: int
    accept: bool


class RematchRequest(Request, frozen=True):
    """What is left out stays as it was."""

    table: Short
    game: Short | None = None
    players: int | None = None
    variants: Few | None = None
    bots: Few | None = None
    pack: Short | None = None
    bot: Short | None = None
    clock: Annotated[float, msgspec.Meta(ge=0.1, le=3600)] | msgspec.UnsetType | None = msgspec.UNSET
    private: bool | msgspec.UnsetType = msgspec.UNSET
    days: Days | msgspec.UnsetType | None = msgspec.UNSET


class RecordRequest(Request, frozen=True):
    table: Short


class RenameRequest(Request, frozen=True):
    name: Short


class ChatRequest(Request, frozen=True):
    text: str
    table: Short | None = None


class MuteRequest(Request, frozen=True):
    name: Short
    on: bool = True


class SettingsRequest(Request, frozen=True):
    settings: Annotated[dict[Word, bool | int | Word | Words], msgspec.Meta(max_length=32)]


class HistoryRequest(Request, frozen=True):
    pass


class ScoreboardRequest(Request, frozen=True):
    watch: bool = False


class DailyRequest(Request, frozen=True):
    pass


class ProfileRequest(Request, frozen=True):
    game: Short | None = None


class HintedRequest(Request, frozen=True):
    table: Short


class LeaderboardRequest(Request, frozen=True):
    game: Short


class LeagueRequest(Request, frozen=True):
    watch: bool = False


class LeagueRecordRequest(Request, frozen=True):
    id: Short


class PingRequest(Request, frozen=True):
    pass


# Each type is its class's name: `AddBotRequest` is `add_bot`.
TYPES = {
    re.sub(r"\B(?=[A-Z])", "_", kind.__name__).lower().removesuffix("_request"): kind
    for kind in Request.__subclasses__()
}


def parse(frame: Frame) -> Request:
    kind = TYPES.get(frame["type"])
    if kind is None:
        raise Refusal(ErrorReason.UNKNOWN_TYPE, type=quoted(frame["type"]))
    try:
        return msgspec.convert(frame, kind)
    except msgspec.ValidationError as error:
        raise Refusal(ErrorReason.BAD_MESSAGE, type=frame["type"], detail=str(error)[:200]) from None
