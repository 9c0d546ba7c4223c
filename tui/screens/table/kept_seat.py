"""How a seat is kept while its player is away: a slow table's deadline, a guest's code, or a game put aside."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from textual.content import Content

from nightmarket.net.protocol.frames import Frame
from nightmarket.tui.client.waiting_data import NEXT_TURN_KEY, days_a_turn, seat_code_notice, time_left, your_turn_at
from nightmarket.tui.games.board import Action, EventLine
from nightmarket.tui.i18n.language import _
from nightmarket.tui.screens.table.pages import StyledSections

KEPT_SEAT_KEY = "#"


class KeptSeat:
    def __init__(self, start: Frame) -> None:
        self.days: float | None = start.get("days") if start.get("seat") is not None else None
        self.code = ""  # a guest's
        self.turns_elsewhere: Callable[[], int] = lambda: 0
        self.put_aside: Callable[[], None] | None = None  # where there is a lobby to take the game up from
        self._deadline: float | None = None
        self._seen: int = start.get("seen", 0)  # the number of the last event before the player's last move
        self._has_missed_turns: bool | None = None  # not known until the first update

    def receive(self, frame: Frame) -> Frame:
        """The frame as the table should take it: a deadline days away is no countdown."""
        if frame["type"] == "table":
            self._deadline = frame.get("deadline")
        elif frame["type"] == "update" and self._has_missed_turns is None:
            turns = sum(event["kind"] == "turn" for event in frame["events"][self._seen :])
            self._has_missed_turns = self.days is not None and turns > 1
        return frame | {"ms": None} if frame["type"] == "ask" and self.days is not None else frame

    def take_missed_turns(self) -> bool:
        """True once, if others have played since the player's last visit."""
        has_missed, self._has_missed_turns = self._has_missed_turns, self._has_missed_turns and False
        return bool(has_missed)

    def missed_sections(self, history: Sequence[EventLine]) -> StyledSections:
        missed = (line for line in history if line.event is not None and line.event["n"] > self._seen)
        text = Content("\n").join(Content.styled(line.text, f"$ink-{line.ink}") for line in missed)
        return [(_("Since your last turn"), text)]

    def header_keys(self) -> list[tuple[str, str]]:
        label = self.code or (time_left(self._deadline) if self._deadline and self.days else "")
        return [(KEPT_SEAT_KEY, label)] * bool(label)

    def sections(self) -> StyledSections:
        if self.days is None:
            about = _(
                "A guest is new at each visit, so this code is your way back to this seat. Keep it to yourself. "
                "It works until the game ends, or is cleared because nobody is at it."
            )
            return [(_("Your seat's code"), f"{seat_code_notice(self.code)}\n\n{about}")]
        about = _(
            "This is a slow table: {pace}. The top line shows the time left for this turn. "
            "Press q or disconnect whenever you like; your seat is kept. "
            "If you miss a deadline, a bot plays that turn. If you miss two in a row, you lose the seat."
        )
        return [(_("A slow game"), about.format(pace=days_a_turn(self.days)))]

    def waiting_note(self) -> str:
        if self.days is None or self._deadline is None:
            return ""
        return _("They have {time}. Your seat is kept while you are away.").format(time=time_left(self._deadline))

    def ways_out(self, leave: Callable[[], None], go_on: Callable[[], None]) -> list[Action]:
        """For a slow table, while it is somebody else's turn."""
        if self.days is None:
            return []
        turns = self.turns_elsewhere()
        next_turn = [Action(NEXT_TURN_KEY, your_turn_at(turns), change=go_on)] * bool(turns)
        return [*next_turn, Action("q", _("Back to the lobby"), change=leave)]

    def keep_for_later(self, leave: Callable[[], None]) -> list[Action]:
        def keep() -> None:
            if self.put_aside is not None:
                self.put_aside()
            leave()

        return [Action("k", _("Keep for later"), change=keep)] * (self.put_aside is not None)
