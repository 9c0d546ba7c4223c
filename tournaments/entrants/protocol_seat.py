"""A seat whose entrant speaks the protocol, on the clock."""

from __future__ import annotations

from threading import Event
from time import monotonic

from nightmarket.games.base import not_legal
from nightmarket.games.match import Match
from nightmarket.games.messages import Message
from nightmarket.net.protocol.error_reasons import ErrorReason
from nightmarket.net.protocol.frames import BadFrame, Frame, Refusal
from nightmarket.net.protocol.game_frames import SeatFrames
from nightmarket.net.protocol.host_frames import AskFrame
from nightmarket.tournaments.entrants.channel import Channel, exchange
from nightmarket.tournaments.entrants.clock import LOOK_SECONDS, MoveClock, Stopwatch
from nightmarket.tournaments.entrants.entrant_seat import EntrantSeat, illegal_move, move_text
from nightmarket.tournaments.entrants.frame_problems import no_answer, not_a_frame
from nightmarket.tournaments.entrants.local_process import (
    EntrantConnection,
    EntrantUnavailable,
    RunStopped,
    frames_within,
)
from nightmarket.tournaments.entrants.note_keeper import NoteKeeper
from nightmarket.tournaments.formats.schedule import Fixture
from nightmarket.tournaments.reasons import TroubleReason, english
from nightmarket.tournaments.storage.notes import Fault, Note, pack_notes


class ProtocolSeat(EntrantSeat):
    """The referee calls `await_answers`, then `decide`."""

    def __init__(
        self,
        match: Match,
        fixture: Fixture,
        seat: int,
        names: list[str],
        connection: EntrantConnection,
        clock: MoveClock,
        stop: Event,
    ) -> None:
        super().__init__(match, fixture, seat, names)
        self._connection = connection
        self._waited_before = connection.seconds_waited
        self._clock = clock
        self._stop = stop
        self._frames = SeatFrames(match, fixture.table, seat)
        self._ask: AskFrame | None = None
        self._watch = Stopwatch()
        self._move: str | None = None
        self._may_be_stuck = False
        self._seconds_carried = 0.0  # of this decision, from earlier connections
        self._stall_excused = False  # one for each decision, since a bot can be too busy even for a heartbeat
        self._keeper = NoteKeeper(seat)
        self._late_notes: list[tuple[int, Note]] = []  # with the asks whose answers may still come
        self._follows_late = False
        self._last_note: object = None
        self.channel: Channel | None = None
        self.never_began = False
        """It is remote, and its connection ended for good before its first decision."""
        try:
            self._start(connection.open())
        except EntrantUnavailable as absent:
            self.forfeit(absent.why)
        connection.pause()
        # An entrant that answers no `ping` may not have begun, so its output goes with its first decision.
        if (self.channel is None or self.channel.pongs) and (output := connection.take_output()):
            self._keeper.add_output(self._keeper.at(None), output)

    def seconds_waited(self) -> float:
        return self._connection.seconds_waited - self._waited_before

    def _start(self, channel: Channel) -> None:
        """Raises `EntrantUnavailable`."""
        while True:
            self.channel = channel
            start = self._frames.start(self.names, self.fixture.bot_seeds[self.seat])
            if settings := self.fixture.settings.get(self.fixture.seats[self.seat]):
                start["settings"] = dict(settings)
            channel.send(start, more_follows=channel.pongs)
            try:
                self._catch_up(channel, "start")
                return
            except EOFError:
                channel = self._recover("start")

    def _catch_up(self, channel: Channel, step: str) -> None:
        """Wait, off the clock, until an entrant that can say so has dealt with all frames. Raises `EOFError` too."""
        if not channel.pongs:
            return
        mark = f"{self.fixture.table}/{step}"
        channel.send({"type": "ping", "id": mark})
        try:
            for frame in frames_within(channel, self._clock.start_ms / 1000, self._connection.stopwatch(), self._stop):
                if frame["type"] == "pong" and frame.get("id") == mark:
                    return
                self._take_other_note(frame)
        except BadFrame as refusal:
            raise EntrantUnavailable(self._refuse_bad_frame(channel, refusal)) from None
        except TimeoutError:
            if self._excuses_stall(channel):
                raise EOFError from None
            self._may_be_stuck = True
            raise EntrantUnavailable(TroubleReason.SLOW_STEP(ms=int(self._clock.start_ms), step=step)) from None

    def _excuses_stall(self, channel: Channel) -> bool:
        """Whether time has run out because the connection went silent, which then counts as cut."""
        if self._stall_excused:
            return False
        self._stall_excused = channel.has_stalled(self._stop)
        return self._stall_excused

    def _recover(self, step: str | None = None) -> Channel:
        self.channel = None
        try:
            return self._connection.recover(has_played=self.decisions > 0)
        except EntrantUnavailable as absent:
            self.never_began = not self._connection.is_local and not self.decisions
            if step is None:
                raise
            raise EntrantUnavailable(TroubleReason.IN_STEP(trouble=absent.why, step=step)) from None

    def _refuse_bad_frame(self, channel: Channel, refusal: BadFrame) -> Message:
        why = not_a_frame(channel)
        channel.send(refusal.frame())
        self.channel = None
        self._connection.drop()
        return why

    def ask(self, spent: float = 0.0) -> None:
        assert self.channel is not None
        self._ask = self._frames.ask(self.decisions + 1, self._clock.ms(spent))
        self.channel.send(self._ask)
        self._watch = self._connection.stopwatch()
        self._watch.carry(spent)
        self._seconds_carried = spent

    def listen(self, checked_at: float) -> bool:
        """Take what had come in by `checked_at`. True once there is nothing more to wait for."""
        channel, ask, allowed = self.channel, self._ask, self._clock.seconds()
        assert channel is not None and ask is not None
        try:
            while (frame := channel.take()) is not None:
                if frame["type"] == "move" and frame.get("ask") == ask["ask"] and frame.get("table") == ask["table"]:
                    self._take_answer(channel, frame, ask["legal"])
                    return True
                self._take_other_note(frame)
            if not channel.ended and self._watch.look(checked_at) < allowed:
                return False
            if channel.ended or self._excuses_stall(channel):
                spent = self._seconds_until_lost(channel)
                self._start(self._recover())
                self.ask(spent)
                return False
        except BadFrame as refusal:
            self.forfeit(self._refuse_bad_frame(channel, refusal))
            self._keep_decision(fault="forfeit")
            return True
        except EntrantUnavailable as absent:
            self.forfeit(absent.why)
            self._keep_decision(fault="forfeit")
            return True
        self._connection.pause()
        channel.send(self._frames.cancel(ask["ask"]))
        self._clock.charge(allowed)
        self.count_decision(allowed)
        self.late += 1
        self._may_be_stuck = True
        self._move = self.fault(no_answer(channel, round(allowed * 1000)))
        self._late_notes.append((ask["ask"], self._keep_decision(fault="late")))
        self._follows_late = True
        return True

    def _keep_decision(
        self, answer: str | None = None, text: object = None, fault: Fault | None = None, output: str = ""
    ) -> Note:
        note = self._keeper.at(len(self.match.moves), answer, fault)
        note.follows_late = self._follows_late
        self._keeper.write(note, self._last_note if text is None else text)
        self._last_note = None
        self._keeper.add_output(note, output or self._connection.take_output())
        return note

    def _take_other_note(self, frame: Frame) -> None:
        """From an answer that came too late, or the `note` frame of a bot that is about to crash."""
        if frame["type"] not in ("move", "note") or frame.get("table") != self.fixture.table:
            return
        for number, note in self._late_notes:
            if frame.get("ask") == number:
                self._keeper.write(note, frame.get("note"))
        if self._ask is not None and frame.get("ask") == self._ask["ask"] == self.decisions + 1 and not self.forfeited:
            self._last_note = frame.get("note")

    def _seconds_until_lost(self, channel: Channel) -> float:
        """The time that this decision had taken when the entrant was last heard."""
        if channel.heard_at is None:
            return self._watch.seconds
        return min(self._watch.seconds, max(self._seconds_carried, channel.heard_at - self._watch.began))

    def count_decision(self, seconds: float) -> None:
        super().count_decision(seconds)
        self._stall_excused = False

    def _take_answer(self, channel: Channel, frame: Frame, legal: list[str]) -> None:
        self._connection.pause()
        self.count_decision(self._watch.likely_seconds())
        self._clock.charge(self._watch.seconds)
        self._may_be_stuck = False
        move = frame.get("move", "")
        if move in legal:
            self._move = move
            if (output := self._connection.take_output()) or "note" in frame or self._last_note is not None:
                self._keep_decision(move, frame.get("note"), output=output)
            self._follows_late = False
            return
        move = move_text(move)
        self._keep_decision(move, frame.get("note"), "illegal")
        self._follows_late = False
        why = str(not_legal(move, legal))
        channel.send(Refusal(ErrorReason.ILLEGAL_MOVE, detail=why).frame(frame))
        self.illegal += 1
        self._move = self.fault(illegal_move(move, legal))

    def forfeit(self, why: Message) -> None:
        super().forfeit(why)
        if self.channel is not None:
            refused = self._ask or {"table": self.fixture.table}
            self.channel.send(Refusal(ErrorReason.FORFEIT, detail=english(why)).frame(refused))
            # A process is stopped at once, lest it spin on the other entrants' time.
            if self._connection.reset():
                self.channel = None

    def decide(self) -> str:
        move, self._move = self._move, None
        return super().decide() if move is None else move

    def finish(self, places: list[int]) -> None:
        if self.channel is not None:
            is_awaited = self._connection.is_local and not self._may_be_stuck
            self.channel.send(self._frames.result(places), more_follows=is_awaited and self.channel.pongs)
            if is_awaited:
                self._await_finish(self.channel)
            if self._may_be_stuck:
                self._connection.reset()
            self._connection.pause()
        self._keeper.add_output(None, self._connection.take_output())
        notes, output = self._keeper.close(self.match.moves)
        self.notes, self.output = pack_notes(notes), output or None

    def _await_finish(self, channel: Channel) -> None:
        """Trouble after the last move is noted with this game, and costs neither it nor the next."""
        try:
            self._catch_up(channel, "finish")
        except EOFError:
            self.trouble = TroubleReason.IN_STEP(trouble=self._connection.drop(), step="finish")
        except EntrantUnavailable as absent:
            self.trouble = absent.why


def await_answers(waiting: list[ProtocolSeat], stop: Event) -> None:
    """Ask these seats at once, and wait until each has a move."""
    for seat in waiting:
        seat.ask()
    while waiting:
        if stop.is_set():
            raise RunStopped
        began = monotonic()
        moved = exchange([seat.channel for seat in waiting if seat.channel is not None], LOOK_SECONDS)
        # A moment before the channels were last read, so a delay of ours never makes a bot late.
        checked_at = began if moved else began + LOOK_SECONDS
        waiting = [seat for seat in waiting if not seat.listen(checked_at)]
