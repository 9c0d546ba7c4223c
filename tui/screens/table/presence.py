"""Who is at the table, what they have said, and how things stand with the host."""

from __future__ import annotations

from collections import deque

from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.client.host_client import CHAT_KEPT
from nightmarket.tui.client.lobby_data import ChatLine
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.messages import translated_error
from nightmarket.tui.theme.colours import seat_ink


class TablePresence:
    def __init__(self, start: Frame) -> None:
        self.table: str = start["table"]
        self.seat: int | None = start.get("seat")
        self.name = "" if self.seat is None else plain(start["names"][self.seat])
        self.has_others = any(seat != self.seat for seat in start.get("humans", []))
        self.seated: list[Frame] = []
        self._inks = {plain(name): seat_ink(seat) for seat, name in enumerate(start["names"])}
        self.creator = ""
        self.spectators = 0
        self.clock: float | None = None
        self.code = ""
        self.muted: set[str] = set()
        self.said: deque[ChatLine] = deque(maxlen=CHAT_KEPT)
        self.inviter = ""  # who has opened a rematch
        self.invited_to = ("", 0)  # its game and seats
        # Frames, so that their words follow the language.
        self._pause: Frame | None = None
        self._loss: Frame | None = None
        self._left_frame: Frame | None = None

    def receive(self, frame: Frame) -> None:
        match frame["type"]:
            case "table":
                self.seated = [seat | {"name": plain(seat["name"])} for seat in frame["seated"]]
                self.creator, self.code = plain(frame.get("creator") or ""), plain(frame.get("code") or "")
                self.spectators, self.clock = frame.get("spectators", 0), frame.get("clock")
            case "start":
                self._loss = self._left_frame = None
            case "chat":
                self.said.append(ChatLine(frame["name"], frame["text"]))
            case "muted":
                self.muted = set(map(plain, frame["names"]))
            case "welcome":
                self._loss = self._pause = None  # the host says so again if it is still paused
                self.name = plain(frame.get("name", self.name))
                self.muted = set(map(plain, frame.get("muted", self.muted)))
            case "reconnecting":
                self._loss = frame
            case "error" if frame.get("code") == "paused":
                self._pause = frame
            case "resumed":
                self._pause = None
            case "rematch":
                self.inviter = plain(frame["name"])
                self.invited_to = (plain(frame.get("game", "")), frame.get("players", 0))
            case "left":
                self._left_frame = frame

    @property
    def paused(self) -> str:
        """Why, while the host cannot save the game."""
        return "" if self._pause is None else translated_error(self._pause) or _("The host cannot save the game.")

    @property
    def offline(self) -> str:
        """Why, while the connection is lost."""
        return "" if self._loss is None else translated_error(self._loss) or _("The connection was lost.")

    @property
    def left_reason(self) -> str:
        """Why this player is no longer at the table."""
        if self._left_frame is None:
            return ""
        return {
            "removed": _("The table's creator removed you."),
            "away": _("You were away too long, and lost your seat."),
            "closed": _("The table closed, because every player left."),
            "abandoned": _("The table closed, because nobody came back to it."),
        }.get(self._left_frame.get("reason", ""), _("You are no longer at this table."))

    @property
    def is_stood_in(self) -> bool:
        """Whether a bot is playing this player's seat."""
        return self.seat is not None and self.seat < len(self.seated) and bool(self.seated[self.seat].get("stand_in"))

    def unmuted_lines(self) -> list[ChatLine]:
        return [line for line in self.said if line.name not in self.muted]

    def ink_of(self, name: str) -> str:
        return self._inks.get(name, "quiet")

    def marks(self) -> dict[int, str]:
        """A word for each seat that no person is playing just now."""
        return {index: mark for index, seat in enumerate(self.seated) if (mark := _mark(seat))}


def _mark(seat: Frame) -> str:
    if seat.get("stand_in"):
        return _("stand-in")
    if seat.get("away"):
        return _("away")
    return _("bot") if seat.get("bot") or seat.get("kind") == "bot" else ""
