"""A seat whose entrant speaks the protocol, on the clock."""

from __future__ import annotations

from threading import Event
from time import monotonic

from nightmarket.games.base import not_legal
from nightmarket.games.match import Match
from nightmarket.net.protocol.frames import BadFrame, Frame, Refusal
from nightmarket.net.protocol.game_frames import SeatFeed
from nightmarket.tournaments.entrants.builtin_seat import Seat
from nightmarket.tournaments.entrants.channel import Wire, exchange
from nightmarket.tournaments.entrants.clock import LOOK_SECONDS, Clock, Stopwatch
from nightmarket.tournaments.entrants.local_process import Absent, Link, Stopped, frames_within, not_a_frame
from nightmarket.tournaments.formats.schedule import Fixture


class WiredSeat(Seat):
    """The referee calls `hear`, then `decide`."""

    def __init__(
        self, match: Match, fixture: Fixture, seat: int, names: list[str], link: Link, clock: Clock, stop: Event
    ) -> None:
        super().__init__(match, fixture, seat, names)
        self._link = link
        self._clock = clock
        self._stop = stop
        self._wire_feed = SeatFeed(match, fixture.table, seat)
        self._ask: Frame = {}
        self._watch = Stopwatch()
        self._move: str | None = None
        self._may_be_stuck = False
        self.wire: Wire | None = None
        self.never_began = False
        """It is remote, and its connection ended for good before its first decision."""
        try:
            self._start(link.open())
        except Absent as absent:
            self.forfeit(str(absent))

    def _start(self, wire: Wire) -> None:
        """Raises `Absent`."""
        while True:
            self.wire = wire
            wire.send(self.start_frame(self._wire_feed))
            try:
                self._catch_up(wire, "start")
                return
            except EOFError:
                wire = self._recover(" in `start`")

    def _catch_up(self, wire: Wire, step: str) -> None:
        """Wait, off the clock, until an entrant that can say so has dealt with all frames. Raises `EOFError` too."""
        if not wire.pongs:
            return
        mark = f"{self.fixture.table}/{step}"
        wire.send({"type": "ping", "id": mark})
        try:
            for frame in frames_within(wire, self._clock.start_ms / 1000, self._link.stopwatch(), self._stop):
                if frame["type"] == "pong" and frame.get("id") == mark:
                    return
        except BadFrame as refusal:
            raise Absent(self._throw_out(wire, refusal)) from None
        except TimeoutError:
            self._may_be_stuck = True
            raise Absent(f"spent over {self._clock.start_ms:,} ms (`start_ms`) in `{step}`") from None

    def _recover(self, when: str = "") -> Wire:
        self.wire = None
        try:
            return self._link.recover(has_played=self.decisions > 0)
        except Absent as absent:
            self.never_began = not self._link.is_local and not self.decisions
            raise Absent(f"{absent}{when}") from None

    def _throw_out(self, wire: Wire, refusal: BadFrame) -> str:
        why = not_a_frame(wire)
        wire.send(refusal.frame())
        self.wire = None
        self._link.drop()
        return why

    def ask(self, spent: float = 0.0) -> None:
        assert self.wire is not None
        self._ask = self._wire_feed.ask(self.decisions + 1, self._clock.ms(spent))
        self.wire.send(self._ask)
        self._watch = self._link.stopwatch()
        self._watch.carry(spent)

    def listen(self, checked_at: float) -> bool:
        """Take what had come in by `checked_at`. True once there is nothing more to wait for."""
        wire = self.wire
        assert wire is not None
        table, number = self.fixture.table, self._ask["ask"]
        try:
            while (frame := wire.take()) is not None:
                if frame["type"] == "move" and frame.get("ask") == number and frame.get("table") == table:
                    self._take_answer(wire, frame)
                    return True
            if wire.ended:
                self._start(self._recover())
                self.ask(self._watch.seconds)
                return False
        except BadFrame as refusal:
            self.forfeit(self._throw_out(wire, refusal))
            return True
        except Absent as absent:
            self.forfeit(str(absent))
            return True
        allowed = self._clock.seconds()
        if self._watch.look(checked_at) < allowed:
            return False
        wire.send({"type": "cancel", "table": table, "ask": number})
        self._clock.charge(allowed)
        self.count_decision(allowed)
        self.late += 1
        self._may_be_stuck = True
        self._move = self.fault(f"no answer to the open `ask` in {allowed * 1000:,.0f} ms (`move_ms` and its bank)")
        return True

    def _take_answer(self, wire: Wire, frame: Frame) -> None:
        self.count_decision(self._watch.about())
        self._clock.charge(self._watch.seconds)
        self._may_be_stuck = False
        move = frame.get("move", "")
        if move in self._ask["legal"]:
            self._move = move
            return
        why = str(not_legal(move if isinstance(move, str) else f"<{type(move).__name__}>", self._ask["legal"]))
        wire.send(Refusal("illegal_move", why).frame(frame))
        self.illegal += 1
        self._move = self.fault(f"illegal move: {why}")

    def forfeit(self, why: str) -> None:
        super().forfeit(why)
        if self.wire is not None:
            refused = self._ask or {"table": self.fixture.table}
            self.wire.send(Refusal("forfeit", f"This game is forfeited: {why}").frame(refused))
            # A process is stopped at once, lest it spin on the other entrants' time.
            if self._link.reset():
                self.wire = None

    def decide(self) -> str:
        move, self._move = self._move, None
        return super().decide() if move is None else move

    def finish(self, places: list[int]) -> None:
        if self.wire is not None:
            self.wire.send(self._wire_feed.result(places))
            if self._link.is_local and not self._may_be_stuck:
                self._see_off(self.wire)
            if self._may_be_stuck:
                self._link.reset()
        self.output = self._link.take_output() or None

    def _see_off(self, wire: Wire) -> None:
        """Trouble after the last move is noted with this game, and costs neither it nor the next."""
        try:
            self._catch_up(wire, "finish")
        except EOFError:
            self.trouble = f"{self._link.drop()} in `finish`"
        except Absent as absent:
            self.trouble = str(absent)


def hear(waiting: list[WiredSeat], stop: Event) -> None:
    """Ask these seats at once, and wait until each has a move."""
    for seat in waiting:
        seat.ask()
    while waiting:
        if stop.is_set():
            raise Stopped
        began = monotonic()
        moved = exchange([seat.wire for seat in waiting if seat.wire is not None], LOOK_SECONDS)
        # A moment before the wires were last read, so a delay of ours never makes a bot late.
        checked_at = began if moved else began + LOOK_SECONDS
        waiting = [seat for seat in waiting if not seat.listen(checked_at)]
