"""Who is at the table, what they have said, and how things stand with the host."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from time import monotonic

from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.client.host_client import CHAT_KEPT
from nightmarket.tui.client.lobby_data import ChatLine
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.messages import translated_error
from nightmarket.tui.theme.colours import seat_ink


class TablePresence:
    def __init__(self, start: Frame, now: Callable[[], float] = monotonic) -> None:
        self.table: str = start["table"]
        self.seat: int | None = start.get("seat")
        self.name = "" if self.seat is None else plain(start["names"][self.seat])
        self.has_others = any(seat != self.seat for seat in start.get("humans", []))
        self.is_daily = bool(start.get("daily"))
        self.seated: list[Frame] = []
        self.names = [plain(name) for name in start["names"]]  # by seat. A latecomer brings a new one.
        self.creator = ""
        self.in_charge = ""  # an older host names nobody, and takes no requests for seats, nudges or clocks
        self.spectators = 0
        self.spectator_names: list[str] = []  # the first few
        self.asking: list[str] = []  # for a bot's seat
        self.next_game: list[str] = []
        self._now = now
        self._described_at = 0.0
        self.clock: float | None = None
        self.is_slow = bool(start.get("days"))
        self.code = ""
        self.muted: set[str] = set()
        self.said: deque[ChatLine] = deque(maxlen=CHAT_KEPT)
        self.inviter = ""  # who has opened a rematch
        self.invited_to = ("", 0)  # its game and seats
        self.missed_rematch = ""  # the id or code of one that has begun without this player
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
                self.in_charge, self._described_at = plain(frame.get("in_charge", "")), self._now()
                self.spectator_names, self.asking, self.next_game = (
                    list(map(plain, frame.get(key, []))) for key in ("spectator_names", "asking", "next_game")
                )
                if frame.get("started") and len(self.seated) == len(self.names):
                    self.names = [seat["name"] for seat in self.seated]
                    self.has_others |= any(seat["kind"] == "human" for seat in self.other_seats())
            case "start":
                self._loss = self._left_frame = None
            case "chat":
                self.said.append(ChatLine(frame["name"], frame["text"], bool(frame.get("from_lobby"))))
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
                self.inviter, self.missed_rematch = plain(frame["name"]), ""
                self.invited_to = (plain(frame.get("game", "")), frame.get("players", 0))
            case "rematch_began":
                self.inviter, self.missed_rematch = "", plain(frame["watch"])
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
            "put_aside": _("Its player has put that game aside for later."),
            "deadline": _("You missed two deadlines in a row, and lost your seat."),
            "closed": _("The table closed, because every player left."),
            "abandoned": _("The table closed, because nobody came back to it."),
        }.get(self._left_frame.get("reason", ""), _("You are no longer at this table."))

    @property
    def is_stood_in(self) -> bool:
        """Whether a bot is playing this player's seat."""
        return self.seat is not None and self.seat < len(self.seated) and bool(self.seated[self.seat].get("stand_in"))

    @property
    def is_lent(self) -> bool:
        """Whether that is because the table has lent it to the bot."""
        return self.seat is not None and self.is_stood_in and bool(self.seated[self.seat].get("lent"))

    @property
    def is_in_charge(self) -> bool:
        can_rule = self.seat is not None and bool(self.in_charge) and not self.is_slow
        return can_rule and self.name in (self.in_charge, self.creator)

    @property
    def is_shared(self) -> bool:
        """Whether there is anybody to talk to."""
        company = self.has_others or self.seat is None or self.spectators or self.said or self.asking or self.next_game
        return bool(company) and not self.left_reason

    def other_seats(self) -> list[Frame]:
        """Those that no built-in bot has to itself."""
        return [seat for index, seat in enumerate(self.seated) if index != self.seat and seat["kind"] != "built-in"]

    def stand_in_notes(self, who: Callable[[int], str]) -> list[str]:
        """For the results: a sentence on each seat that a bot finished for somebody who had left, or another bot."""
        left = _("{name} left, and a bot finished the game in that seat.")
        failed = _("A built-in bot finished the game for {name}.")
        return [
            (failed if "stand_in_reason" in seat else left).format(name=who(index))
            for index, seat in enumerate(self.seated)
            if seat["kind"] == "built-in" and seat.get("stand_in")
        ]

    def grace_left(self, name: str) -> float | None:
        """The seconds until a bot stands in for a player who is away."""
        ms = next((seat.get("grace_ms") for seat in self.seated if seat["name"] == name), None)
        return None if ms is None else max(0.0, self._described_at + ms / 1000 - self._now())

    def most_pressing(self) -> str:
        """Whom the table should see to first, if anybody."""
        away = [seat["name"] for seat in self.other_seats() if "grace_ms" in seat]
        if self.seat is None:
            return next(iter(away), "")
        slow = [seat["name"] for seat in self.other_seats() if seat.get("slow")]
        asking = [name for name in self.asking if name not in self.muted]
        return next(iter([*asking, *away, *slow] if self.is_in_charge else [*away, *slow, *asking]), "")

    def unmuted_lines(self) -> list[ChatLine]:
        return [line for line in self.said if line.name not in self.muted]

    def ink_of(self, name: str) -> str:
        return seat_ink(self.names.index(name)) if name in self.names else "quiet"

    def marks(self) -> dict[int, str]:
        """A word for each seat that no person is playing just now."""
        return {index: mark for index, seat in enumerate(self.seated) if (mark := _mark(seat))}


def _mark(seat: Frame) -> str:
    if seat.get("stand_in"):
        return _("stand-in")
    if seat.get("away"):
        return _("away")
    return _("bot") if seat.get("bot") or seat.get("kind") == "bot" else ""
