"""Who is at the table, and how things stand with the host."""

from __future__ import annotations

from nightmarket.net.frames import Frame
from nightmarket.net.text import plain
from nightmarket.tui.language import _


class Company:
    def __init__(self, start: Frame) -> None:
        self.table: str = start["table"]
        self.seat: int | None = start.get("seat")
        self.name = "" if self.seat is None else plain(start["names"][self.seat])
        self.has_others = any(seat != self.seat for seat in start.get("humans", []))
        self.seated: list[Frame] = []
        self.creator = ""
        self.spectators = 0
        self.clock: float | None = None
        self.code = ""
        self.muted: set[str] = set()
        self.paused = ""  # why, while the host cannot save the game
        self.offline = ""  # why, while the connection is lost
        self.parted = ""  # why this player is no longer at the table
        self.inviter = ""  # who has opened a rematch

    def receive(self, frame: Frame) -> None:
        match frame["type"]:
            case "table":
                self.seated = [seat | {"name": plain(seat["name"])} for seat in frame["seated"]]
                self.creator, self.code = plain(frame.get("creator") or ""), plain(frame.get("code") or "")
                self.spectators, self.clock = frame.get("spectators", 0), frame.get("clock")
            case "muted":
                self.muted = set(map(plain, frame["names"]))
            case "welcome":
                self.offline = self.paused = ""  # the host says so again if it is still paused
                self.name = plain(frame.get("name", self.name))
                self.muted = set(map(plain, frame.get("muted", self.muted)))
            case "reconnecting":
                self.offline = plain(frame.get("message") or _("The connection was lost."))
            case "error" if frame.get("code") == "paused":
                self.paused = plain(frame.get("message") or _("The host cannot save the game."))
            case "resumed":
                self.paused = ""
            case "rematch":
                self.inviter = plain(frame["name"])
            case "left":
                self.parted = {
                    "removed": _("The table's creator removed you."),
                    "away": _("You were away too long, and lost your seat."),
                    "closed": _("The table closed, because every player left."),
                    "abandoned": _("The table closed, because nobody came back to it."),
                }.get(frame.get("reason", ""), _("You are no longer at this table."))

    @property
    def is_stood_in(self) -> bool:
        """Whether a bot is playing this player's seat."""
        return self.seat is not None and self.seat < len(self.seated) and bool(self.seated[self.seat].get("stand_in"))

    def marks(self) -> dict[int, str]:
        """A word for each seat that no person is playing just now."""
        return {index: mark for index, seat in enumerate(self.seated) if (mark := _mark(seat))}


def _mark(seat: Frame) -> str:
    if seat.get("stand_in"):
        return _("stand-in")
    if seat.get("away"):
        return _("away")
    return _("bot") if seat.get("bot") or seat.get("kind") == "bot" else ""
