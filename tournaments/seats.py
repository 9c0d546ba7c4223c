"""One entrant at one game: asking it, timing it, and counting its faults."""

from __future__ import annotations

import traceback
from time import monotonic

from nightmarket.ai.bot import BotDriver, BotFactory
from nightmarket.ai.registry import load_bot
from nightmarket.games.base import not_legal
from nightmarket.games.match import Match
from nightmarket.net.frames import BadFrame, Frame, Refusal
from nightmarket.net.game_frames import SeatFeed
from nightmarket.tournaments.links import Absent, Link, not_a_frame
from nightmarket.tournaments.schedule import Fixture
from nightmarket.tournaments.wire import Wire

FAULTS_TO_FORFEIT = 3
STAND_IN = "steady"


class Seat:
    """A built-in bot, called directly. It has no clock, so the machine's load never changes its play."""

    def __init__(self, match: Match, fixture: Fixture, seat: int, names: list[str]) -> None:
        self.match = match
        self.fixture = fixture
        self.seat = seat
        self.names = names
        self.feed = SeatFeed(match, fixture.table, seat)
        self.decisions = self.late = self.illegal = 0
        self.seconds = self.slowest = 0.0
        self.forfeited = False
        self.trouble: str | None = None
        self.output: str | None = None
        self._driver: BotDriver | None = None

    def start_frame(self, feed: SeatFeed) -> Frame:
        return feed.start(self.names, self.fixture.bot_seeds[self.seat])

    def seat_bot(self, factory: BotFactory) -> None:
        self._driver = BotDriver(factory, self.start_frame(self.feed))

    def decide(self) -> str:
        """A legal move, whatever the entrant does."""
        assert self._driver is not None
        if self.forfeited:
            return self._driver.answer(self.feed.ask(0, None))
        ask = self.feed.ask(self.decisions + 1, None)
        legal = ask["legal"].copy()
        began = monotonic()
        try:
            move = self._driver.answer(ask)
        except Exception:
            self.output = traceback.format_exc()
            self.forfeit("raised an exception")
            return self.decide()
        self.count_decision(monotonic() - began)
        if move in legal:
            return move
        self.illegal += 1
        return self.fault(f"illegal move: {not_legal(move, legal)}")

    def count_decision(self, seconds: float) -> None:
        self.decisions += 1
        self.seconds += seconds
        self.slowest = max(self.slowest, seconds)

    def fault(self, what: str) -> str:
        """Note a fault that has been counted, and return the move played in its place."""
        self.trouble = what
        if self.late + self.illegal >= FAULTS_TO_FORFEIT:
            self.forfeit(f"made {FAULTS_TO_FORFEIT} faults; the last: {what}")
        return self.match.state.default_move(self.seat)

    def forfeit(self, why: str) -> None:
        self.forfeited = True
        self.trouble = why
        self.seat_bot(load_bot(STAND_IN))

    def finish(self, places: list[int]) -> None:
        if self._driver is not None:
            self._driver.finish(self.feed.result(places))


class WiredSeat(Seat):
    """An entrant that speaks the protocol, on the clock. The referee calls `ask`, `listen`, then `decide`."""

    def __init__(self, match: Match, fixture: Fixture, seat: int, names: list[str], link: Link, move_ms: int) -> None:
        super().__init__(match, fixture, seat, names)
        self._link = link
        self._move_ms = move_ms
        self._wire_feed = SeatFeed(match, fixture.table, seat)
        self._ask: Frame = {}
        self._asked_at = self.deadline = 0.0
        self._move: str | None = None
        self._may_be_stuck = False
        self.wire: Wire | None = None
        try:
            self.wire = link.open()
        except Absent as absent:
            self.forfeit(str(absent))
        else:
            self.wire.send(self.start_frame(self._wire_feed))

    def ask(self) -> None:
        assert self.wire is not None
        self._ask = self._wire_feed.ask(self.decisions + 1, self._move_ms)
        self.wire.send(self._ask)
        self._asked_at = monotonic()
        self.deadline = self._asked_at + self._move_ms / 1000

    def listen(self, checked_at: float) -> bool:
        """Take what had come in by `checked_at`. True once there is nothing more to wait for."""
        wire = self.wire
        assert wire is not None
        try:
            while (frame := wire.take()) is not None:
                if self._is_answer(frame):
                    self._take_answer(wire, frame)
                    return True
        except BadFrame as refusal:
            wire.send(refusal.frame())
            self._lose(not_a_frame(wire))
            return True
        if wire.ended:
            self._lose()
            return True
        if checked_at < self.deadline:
            return False
        wire.send({"type": "cancel", "table": self.fixture.table, "ask": self._ask["ask"]})
        self.count_decision(self._move_ms / 1000)
        self.late += 1
        self._may_be_stuck = True
        self._move = self.fault(f"no `move` for the open `table` and `ask` within {self._move_ms} ms")
        return True

    def _is_answer(self, frame: Frame) -> bool:
        asked = self._ask
        return bool(
            frame["type"] == "move" and (frame.get("table"), frame.get("ask")) == (asked["table"], asked["ask"])
        )

    def _take_answer(self, wire: Wire, frame: Frame) -> None:
        self.count_decision(monotonic() - self._asked_at)
        self._may_be_stuck = False
        move = frame.get("move", "")
        if move in self._ask["legal"]:
            self._move = move
            return
        why = str(not_legal(move if isinstance(move, str) else f"<{type(move).__name__}>", self._ask["legal"]))
        wire.send(Refusal("illegal_move", why).frame(frame))
        self.illegal += 1
        self._move = self.fault(f"illegal move: {why}")

    def _lose(self, why: str | None = None) -> None:
        self.wire = None
        how = self._link.drop()
        self.forfeit(why or how)

    def forfeit(self, why: str) -> None:
        super().forfeit(why)
        if self.wire is not None:
            self.wire.send(Refusal("forfeit", f"This game is forfeited: {why}").frame(self._ask))
            # A process is stopped at once, lest it spin on the other entrants' time.
            if self._link.reset():
                self.wire = None

    def decide(self) -> str:
        move, self._move = self._move, None
        return super().decide() if move is None else move

    def finish(self, places: list[int]) -> None:
        if self.wire is not None:
            self.wire.send(self._wire_feed.result(places))
            if self._may_be_stuck:
                self._link.reset()
        output = self._link.take_output()
        if self.trouble is not None:
            self.output = output or None
