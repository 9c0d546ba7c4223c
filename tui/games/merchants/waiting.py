"""Whom the table is waiting for, and what became of the player's own answer in a window.

An update shows the moment of its event, so its `phase` and `asked` may be those of a decision that is already over.
Only the seats that are asked next get a newer view. All of this is worked out on the player's own screen, from public
facts and their own answer, so it tells nobody who else has answered, or how.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len

from nightmarket.games.base import PASS
from nightmarket.games.event_log import Event
from nightmarket.games.merchants.view import MerchantsView
from nightmarket.tui.games.board import Board
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import listed, sentences

WINDOWS = ("challenge", "verdict")
_ROW = 78  # cells in the bar of the smallest window


def rivals_in_order(view: MerchantsView) -> list[int]:
    """The supplier's rivals still in the game, clockwise from its left."""
    players = len(view["seats"])
    seats = [(view["supplier"] + step) % players for step in range(1, players)]
    return [seat for seat in seats if seat not in view["out"]]


@dataclass
class _OwnAnswer:
    after: int  # the number of the last event before the window
    earlier: list[int]  # the seats whose answers count first
    verb: str = ""  # empty until the player has answered


class Waiting:
    def __init__(self) -> None:
        self.phase = ""
        self.asked: list[int] = []
        self.challenger = 0  # in the latest challenge
        self._namer: int | None = None  # the winner of the challenge to the latest batch
        self.inspected = 0  # the set that the die was last rolled for
        self._latest = 0
        self._own: _OwnAnswer | None = None
        self._void: dict[int, str] = {}  # the player's verb, by the number of the event that made it void

    def follow(self, view: MerchantsView, events: Sequence[Event]) -> None:
        for event in events:
            self._latest = event["n"]
            if self._own is not None and event["n"] > self._own.after:
                self._settle(self._own, event, view["seat"])
            match event["kind"]:
                case "batch":
                    self._namer = None
                case "challenge":
                    self.challenger = event["seat"]
                case "reveal":
                    self._namer = self.challenger if event["fakes"] else event["seat"]
                case "roll":
                    self.inspected = event["set"]
        self.phase, self.asked = self._next_decision(view, events[-1] if events else {})

    def open(self, view: MerchantsView) -> None:
        """The player is asked, and has a choice."""
        if view["phase"] in WINDOWS and view["seat"] in view["asked"]:
            self._own = _OwnAnswer(self._latest, view["asked"][: view["asked"].index(view["seat"])])

    def note_answer(self, move: str) -> None:
        if self._own is not None:
            self._own.verb = move.split()[0]

    def describe(self, board: Board, view: MerchantsView) -> str:
        seats, lead = [seat for seat in self.asked if seat != board.seat], ""
        if self._own is not None and self._own.verb not in ("", PASS):
            seats, lead = self._own.earlier, _("Sent. Earlier seats count first.")
        elif self.phase == "challenge" and board.seat is not None and view["guaranteed"] == board.seat:
            lead = _("You were guaranteed, so cannot challenge.")
        if not seats:
            return ""
        names = listed(map(board.who, seats)).removesuffix("…")  # a clipped name shares the sentence's ellipsis
        if len(seats) == 1:
            return sentences(lead, _("Waiting for {name}…").format(name=names))
        text = sentences(lead, _("Waiting for one or more of {names}…").format(names=names))
        return text if cell_len(text) <= _ROW else sentences(lead, _("Waiting for the table to answer…"))

    def void_note(self, event: Event) -> str:
        """What the event did to the player's own answer, if anything."""
        verb = self._void.get(event["n"])
        if verb is None:
            return ""
        again = _("Everyone is asked again.") if event["kind"] == "skill" else ""
        notes = {
            "": "" if again else _("That comes first, so you need not answer."),
            "challenge": _("That comes first, so your challenge did not count."),
            "skill": _("That comes first, so your skill was not played."),
        }
        return sentences(notes.get(verb, ""), again)

    def _settle(self, own: _OwnAnswer, event: Event, seat: int | None) -> None:
        self._own = None
        if event["kind"] in ("challenge", "guarantee", "skill") and event["seat"] in own.earlier:
            self._void[event["n"]] = own.verb
        elif event["kind"] == "skill" and event["seat"] != seat:
            self._void[event["n"]] = PASS

    def _next_decision(self, view: MerchantsView, last: Event) -> tuple[str, list[int]]:
        phase, supplier, sale = view["phase"], view["supplier"], view["sale"]
        if phase == "challenge" and self._namer is not None:
            return "name", [self._namer]
        if phase == "challenge" or (last.get("kind") == "batch" and not last["sells"]):
            return "challenge", [seat for seat in rivals_in_order(view) if seat != view["guaranteed"]]
        if phase == "verdict" and sale is not None and len(sale["passed"]) > self.inspected:
            return "effect", [supplier]
        if phase == "verdict":
            seats = [*rivals_in_order(view), supplier]
            return phase, [seat for seat in seats if view["seats"][seat]["skill_count"]]
        return phase, view["asked"]
