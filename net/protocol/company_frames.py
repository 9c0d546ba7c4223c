"""The frames with which people find each other."""

from typing import Literal, NotRequired, TypedDict

InviteOutcome = Literal["declined", "gone", "unanswered"]
OfferOutcome = Literal["agreed", "missed", "declined", "gone", "unanswered"]


class InvitedFrame(TypedDict):
    type: Literal["invited"]
    table: str
    name: str
    game: str
    days: NotRequired[float]


class UninvitedFrame(TypedDict):
    type: Literal["uninvited"]
    table: str


class NotComingFrame(TypedDict):
    type: Literal["not_coming"]
    table: str
    name: str
    reason: InviteOutcome


class CompanyWantedFrame(TypedDict):
    type: Literal["company_wanted"]
    on: bool


class OfferFrame(TypedDict):
    type: Literal["offer"]
    id: int
    game: str
    names: list[str]
    accepted: list[str]


class OfferEndedFrame(TypedDict):
    type: Literal["offer_ended"]
    id: int
    reason: OfferOutcome
    name: str


class RecentPerson(TypedDict):
    name: str
    at: float


class RecentResult(TypedDict):
    game: str
    ended: float
    players: int
    daily: bool
    names: list[str]
    places: list[int]


class RecentFrame(TypedDict):
    type: Literal["recent"]
    people: list[RecentPerson]
    results: list[RecentResult]
