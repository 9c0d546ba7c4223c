"""Turning frames that arrive at full speed into a pace that a person can follow."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from time import monotonic

from nightmarket.net.protocol.frames import Frame
from nightmarket.tui.games.board import Board, EventLine
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.messages import translated_error
from nightmarket.tui.screens.table.countdown import Countdown, Schedule, Stoppable

THINKING_SECONDS = (0.9, 2.8)
MOST_LAG_SECONDS = 5  # how far behind the game someone who only watches may be
_BRISK = 0.3  # scales waits while catching up
_CLOCK_SHARE, _MOST_CLOCK_SECONDS = 0.1, 2  # what queued events may cost of a decision's time
_LAST_SECONDS = 1.2


class Pacer:
    """Feeds a board from a queue of frames, and answers asks from a plan of moves. It starts paused."""

    def __init__(
        self,
        board: Board,
        send: Callable[[Frame], None],
        schedule: Schedule,
        changed: Callable[[], None],
        pace: float,
        has_others: bool,
        now: Callable[[], float] = monotonic,
    ) -> None:
        self.board = board
        self.has_others = has_others
        self.history: list[EventLine] = []
        self.event_line = EventLine()
        self.step: int | None = None
        self.ask: Frame | None = None
        self.result: Frame | None = None
        self.clock = Countdown(schedule, now, self._tick)
        self.ring: Callable[[], None] = lambda: None  # called when the player is wanted
        self.is_watching = board.seat is None
        self.animates = True
        self.notice = ""  # what the clock or a lost connection did
        self.error = ""
        self.failed = False
        self._send = send
        self._schedule = schedule
        self._changed = changed
        self._pace = pace
        self._now = now
        self._queue: deque[Frame] = deque()  # each frame with the time that it `arrived`
        self._plan: deque[str] = deque()
        self._answered: Frame | None = None
        self._unconfirmed: int | None = None  # the ask last answered, until an update follows
        self._wait: Stoppable | None = None
        self._thinking: Stoppable | None = None
        self._cutoff: Stoppable | None = None  # skips the events that stand before a timed ask
        self._paused = True
        self._is_clock_held = False
        self._is_mid_turn = False
        self._is_returning = False
        self._has_lost_steps = False
        self.may_be_resumed = True  # from another screen's game, until the first update

    @property
    def is_playing(self) -> bool:
        """Whether there is anything to skip."""
        return self._wait is not None

    @property
    def is_caught_up(self) -> bool:
        """Whether every frame received has been shown."""
        return self._wait is None and not self._queue

    @property
    def is_asking(self) -> bool:
        return self.ask is not None and self._thinking is None

    @property
    def is_committing(self) -> bool:
        """Whether a plan is half sent. Its draft should stay on show meanwhile, or it would flicker."""
        return bool(self._plan)

    @property
    def is_over(self) -> bool:
        """Whether the game has ended at the host, even if its end is not on show yet."""
        return self.failed or self.result is not None or any(frame["type"] == "result" for frame in self._queue)

    def receive(self, frame: Frame) -> None:
        self._queue.append(frame | {"arrived": self._now()})
        self._advance()
        if frame["type"] == "ask" and frame.get("ms") is not None and self._wait is not None and self._cutoff is None:
            seconds = min(_MOST_CLOCK_SECONDS, _CLOCK_SHARE * frame["ms"] / 1000)
            self._cutoff = self._schedule(max(seconds, 0.01), self.skip)

    def interrupt(self) -> None:
        """The host can no longer be answered."""
        self._has_lost_steps |= bool(self._plan) or self.board.has_draft()
        self._queue = deque(frame for frame in self._queue if frame["type"] != "ask")
        self._plan.clear()
        self._close(answered=False)
        self._answered, self._unconfirmed, self._is_mid_turn = None, None, False

    def restart(self) -> None:
        """The host is about to tell the whole game again."""
        self.interrupt()
        self._queue.clear()
        self._stop_waiting()
        self.history, self.event_line, self.step, self.error = [], EventLine(), None, ""
        self._is_returning, self.failed = True, False

    def hold_clock(self, is_held: bool, seconds: float | None) -> None:
        """The host stops its clocks at a paused table, and afterwards gives the full `seconds` again."""
        was_held, self._is_clock_held = self._is_clock_held, is_held
        if is_held:
            self.clock.stop()
        elif was_held and seconds and self.ask is not None:
            self.clock.start(self._now(), seconds)

    def rescue_draft(self) -> None:
        if self.is_asking and self.clock.is_within(_LAST_SECONDS) and (moves := self.board.drafted()):
            self.answer(moves)
            self.notice = _("Time was nearly up, so your steps were sent. Your turn goes on.")

    def translate_again(self) -> None:
        """The language has changed."""
        self.history, self.event_line = (
            list(map(self.board.translated_again, self.history)),
            self.board.translated_again(self.event_line),
        )
        self.notice, self.error = "", self.error if self.failed else ""

    def pause(self) -> None:
        self._paused = True

    def resume(self) -> None:
        self._paused = False
        self._advance()

    def skip(self) -> None:
        if self._wait is not None:
            self._stop_waiting()
            self._settle()
            self._advance(hurry=True)

    def answer(self, moves: Sequence[str]) -> None:
        """Answer the open ask with the first move, and the asks that follow with the rest."""
        if self.ask is not None:
            self._plan = deque(moves)
            self.error = ""
            self._is_mid_turn = self._thinking is None
            self._play_planned(self.ask)
            self._changed()

    def _tick(self) -> None:
        self.rescue_draft()
        self._changed()

    def _stop_waiting(self) -> None:
        for timer in (self._wait, self._cutoff):
            if timer is not None:
                timer.stop()
        self._wait = self._cutoff = None

    def _lag(self) -> float:
        return self._now() - self._queue[0]["arrived"] if self._queue and self.is_watching else 0.0

    def _scaled(self, seconds: float) -> float:
        is_late = self._cutoff is not None or self._lag() > MOST_LAG_SECONDS / 3
        return seconds * self._pace * (_BRISK if is_late else 1)

    def _advance(self, hurry: bool = False) -> None:
        if self._paused or self._wait is not None:
            return
        while self._queue and self._wait is None:
            is_late = self._lag() > MOST_LAG_SECONDS
            self._take(self._queue.popleft(), hurry or is_late)
        if self._wait is None:
            self._stop_waiting()
        self._changed()

    def _take(self, frame: Frame, hurry: bool) -> None:
        kind = frame["type"]
        if kind == "update":
            # Nothing happens while a decision is open, so this one was settled by others; its `cancel` follows.
            self._close(answered=False)
            self._unconfirmed = None
            self._begin(self._show(frame), hurry or self._is_returning)
            self._report_lost_draft(frame)
            self._is_returning = self.may_be_resumed = False
        elif kind == "ask":
            self._show(frame)
            self._open(frame)
        elif kind == "cancel" and self.ask is not None and self.ask["ask"] == frame["ask"]:
            if self.clock.is_within(_LAST_SECONDS / 2):
                self._report_default_move(_("Your time ran out, so a move was made for you."))
            self._close(answered=False)
        elif kind == "cancel" and self._unconfirmed == frame["ask"]:
            # The rest of a plan was meant to follow another move than the one that the host now makes.
            self._plan.clear()
            self._report_default_move(_("Your move came too late, so one was made for you."))
        elif kind == "result":
            self._close(answered=False)
            self._plan.clear()
            self._show(frame)
            self.result = frame
        elif kind == "error":
            self._refused(frame)

    def _report_default_move(self, notice: str) -> None:
        self.notice, self._is_mid_turn = notice, False
        self.history.append(EventLine(notice, ink="bad"))

    def _report_lost_draft(self, update: Frame) -> None:
        """Say that a draft is gone. A new screen that opens in mid-game cannot know if the old one had any."""
        is_mid_game = self.may_be_resumed and sum(event["kind"] == "turn" for event in update["events"]) > 1
        if (self._is_returning and self._has_lost_steps) or (is_mid_game and self.board.is_time_to_draft()):
            self.notice, self._has_lost_steps = (
                _("You are back. Any steps that you had not yet sent were undone."),
                False,
            )

    def _show(self, frame: Frame) -> EventLine:
        """Show a frame's view. Its last event is returned, to be played; earlier ones go straight to the history."""
        event_lines = self.board.show(frame["view"], frame["events"])
        if any(
            event["kind"] == "turn" or event.get("seat") not in (None, self.board.seat) for event in frame["events"]
        ):
            self._is_mid_turn = False
        last = event_lines.pop() if event_lines and frame["type"] == "update" else EventLine()
        self.history += [event_line for event_line in event_lines if event_line.text]
        return last

    def _begin(self, event_line: EventLine, hurry: bool) -> None:
        at_once = hurry or self._plan or not self._pace
        if event_line.text:
            self.event_line, self.step = event_line, 0
            if at_once:
                self._settle()
            else:
                self._animate(0)
        elif event_line.seconds and not at_once:
            self._wait = self._schedule(self._scaled(event_line.seconds), self._end_wait)

    def _animate(self, step: int) -> None:
        if step < self.event_line.steps and self.animates:
            self.step = step
            self._wait = self._schedule(self._scaled(self.event_line.step_seconds), partial(self._next_step, step + 1))
        else:
            self._settle()
            self._wait = (
                self._schedule(self._scaled(self.event_line.seconds), self._end_wait)
                if self.event_line.seconds
                else None
            )

    def _next_step(self, step: int) -> None:
        if self.step == step - 1:
            self._animate(step)
            self._changed()
            self._advance()

    def _end_wait(self) -> None:
        if self.step is None:
            self._wait = None
            self._advance()

    def _settle(self) -> None:
        if self.step is not None:
            self.step = None
            self.history.append(self.event_line)

    def _open(self, ask: Frame) -> None:
        if any(frame["type"] == "cancel" and frame["ask"] == ask["ask"] for frame in self._queue):
            self._plan.clear()
            return
        self._close(answered=False)
        if self._plan and self._plan[0] in ask["legal"]:
            self._play_planned(ask)
            return
        self._plan.clear()
        self.ask = ask
        self.board.open(ask["legal"])
        self._start_clock(ask)
        if not self.board.is_forced():
            if not self._is_mid_turn and (self.has_others or ask.get("ms") is not None):
                self.ring()
            return
        if self.has_others and self._pace:
            # A quick answer would tell the others that there was no choice.
            seconds, left = random.uniform(*THINKING_SECONDS), self.clock.left()
            if left is not None:
                seconds = max(0.01, seconds * min(1, left / 2 / THINKING_SECONDS[1]))
            self._thinking = self._schedule(seconds, partial(self.answer, ask["legal"]))
        else:
            self._close(answered=False)
            self._plan.extend(ask["legal"])
            self._play_planned(ask)

    def _start_clock(self, ask: Frame) -> None:
        if ask.get("ms") is not None and not self._is_clock_held:
            self.clock.start(ask["arrived"], ask["ms"] / 1000)

    def _play_planned(self, ask: Frame) -> None:
        self._close(answered=self._thinking is None)
        self._answered, self._unconfirmed = ask, ask["ask"]
        self.board.note_answer(self._plan[0])
        self._send({"type": "move", "table": ask["table"], "ask": ask["ask"], "move": self._plan.popleft()})

    def _close(self, answered: bool) -> None:
        self.clock.stop()
        if self._thinking is not None:
            self._thinking.stop()
            self._thinking = None
        if self.ask is not None:
            self.ask = None
            self.board.close(answered)

    def _refused(self, error: Frame) -> None:
        self._plan.clear()
        self.error = translated_error(error)
        if error.get("code") == "table_failed":
            self._close(answered=False)
            self.failed = True
        elif error.get("code") == "illegal_move" and self._answered is not None:
            self.ask = self._answered
            self.board.open(self.ask["legal"])
            self._start_clock(self.ask)
