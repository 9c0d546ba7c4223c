"""What a host says of invitations, offers of company and recent events, checked and made safe to show."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated

import msgspec

from nightmarket.games.catalogue import Setup
from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.plain_text import plain

COMPANY_FRAMES = ("invited", "uninvited", "not_coming", "company_wanted", "offer", "offer_ended", "recent")
MOST_WAITING = 8  # invitations and offers


class Invitation(msgspec.Struct):
    table: str
    name: str
    game: str = ""
    days: float | None = None  # at a slow table

    def __post_init__(self) -> None:
        self.name = plain(self.name)


class Offer(msgspec.Struct):
    id: int
    game: str
    names: Annotated[list[str], msgspec.Meta(min_length=2)]  # whoever asked for company first
    accepted: list[str]

    def __post_init__(self) -> None:
        self.names, self.accepted = list(map(plain, self.names)), list(map(plain, self.accepted))


class PastVisitor(msgspec.Struct):
    name: str
    at: float

    def __post_init__(self) -> None:
        self.name = plain(self.name)


class ResultInfo(msgspec.Struct):
    game: str
    ended: float
    players: int
    names: list[str]
    places: list[int]
    daily: bool = False

    def __post_init__(self) -> None:
        self.names = list(map(plain, self.names))


class RecentInfo(msgspec.Struct):
    people: list[PastVisitor] = []
    results: list[ResultInfo] = []


class CompanyClient:
    """The part of a `HostClient` that finds other people."""

    def __init__(self, send: Callable[[Frame], None]) -> None:
        self.is_wanted = False
        self.waiting: list[Invitation | Offer] = []  # for the player's answer, the oldest first
        self.recent = RecentInfo()
        self._send = send
        self._wish: Frame | None = None  # to be made again on a new connection
        self._has_lost_host = False
        self._next_invitee = ""

    def follow(self, frame: Frame) -> bool:
        """Take any frame into account. True if it is for this part alone."""
        match frame["type"]:
            case "invited":
                self._forget_invitation(frame.get("table"))
                self.waiting = [*self.waiting, msgspec.convert(frame, Invitation)][:MOST_WAITING]
            case "uninvited":
                self._forget_invitation(frame.get("table"))
            case "offer":
                offer = msgspec.convert(frame, Offer)
                if not any(isinstance(each, Offer) for each in self.waiting):
                    self.waiting.append(offer)
                self.waiting = [offer if isinstance(each, Offer) else each for each in self.waiting]
            case "offer_ended":
                self.waiting = [each for each in self.waiting if not isinstance(each, Offer)]
            case "company_wanted":
                self.is_wanted = frame.get("on") is True
            case "recent":
                self.recent = msgspec.convert(frame, RecentInfo)
            case "joined":
                self._forget_invitation(frame.get("table"))
                if self._next_invitee:
                    self.invite(str(frame.get("table")), self._next_invitee)
            case "error":
                self._next_invitee = ""
            case "reconnecting":
                self._next_invitee, self.waiting, self._has_lost_host = "", [], True
            case "welcome" if self._has_lost_host:
                was_wanted, self.is_wanted, self._has_lost_host = self.is_wanted, False, False
                if was_wanted and self._wish is not None:
                    self._send(self._wish)
        return frame["type"] in COMPANY_FRAMES

    def want(self, setup: Setup, bot: str | None) -> None:
        self._wish = {"type": "want_company", "game": setup.game.name, "players": setup.players, "bot": bot}
        self._send(self._wish)

    def stop_wanting(self) -> None:
        self._send({"type": "want_company", "on": False})

    def invite(self, table: str, name: str) -> None:
        self._next_invitee = ""
        self._send({"type": "invite", "table": table, "name": name})

    def invite_to_next_table(self, name: str) -> None:
        """For a table that has been asked for, and has no id yet."""
        self._next_invitee = name

    def accept(self, request: Invitation | Offer) -> None:
        if isinstance(request, Offer):
            self._send({"type": "answer_offer", "id": request.id, "accept": True})
        else:
            self._send({"type": "join", "table": request.table})

    def decline(self, request: Invitation | Offer) -> None:
        self.waiting.remove(request)
        if isinstance(request, Offer):
            self._send({"type": "answer_offer", "id": request.id, "accept": False})
        else:
            self._send({"type": "decline_invitation", "table": request.table})

    def _forget_invitation(self, table: object) -> None:
        self.waiting = [each for each in self.waiting if not (isinstance(each, Invitation) and each.table == table)]
