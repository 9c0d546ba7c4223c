"""Turning frames that arrive at full speed into beats that a person can follow."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from nightmarket.net.frames import Frame
from nightmarket.net.text import plain
from nightmarket.tui.table.board import Beat, Board

THINKING_SECONDS = (0.9, 2.8)


class Stoppable(Protocol):
    def stop(self) -> None: ...


Schedule = Callable[[float, Callable[[], None]], Stoppable]


class Pacer:
    """Feeds a board from a queue of frames, and answers asks from a plan of moves. It starts paused."""

    def __init__(
        self,
        board: Board,
        send: Callable[[Frame], None],
        schedule: Schedule,
        changed: Callable[[], None],
        pace: float,
        has_company: bool,
    ) -> None:
        self.board = board
        self.has_company = has_company
        self.history: list[Beat] = []
        self.beat = Beat()
        self.step: int | None = None
        self.ask: Frame | None = None
        self.result: Frame | None = None
        self.error = ""
        self.failed = False
        self._send = send
        self._schedule = schedule
        self._changed = changed
        self._pace = pace
        self._queue: deque[Frame] = deque()
        self._plan: deque[str] = deque()
        self._answered: Frame | None = None
        self._wait: Stoppable | None = None
        self._thinking: Stoppable | None = None
        self._paused = True

    @property
    def is_playing(self) -> bool:
        """Whether there is anything to skip."""
        return self._wait is not None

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
        self._queue.append(frame)
        self._advance()

    def pause(self) -> None:
        self._paused = True

    def resume(self) -> None:
        self._paused = False
        self._advance()

    def skip(self) -> None:
        if self._wait is not None:
            self._wait.stop()
            self._wait = None
            self._settle()
            self._advance(hurry=True)

    def answer(self, moves: Sequence[str]) -> None:
        """Answer the open ask with the first move, and the asks that follow with the rest."""
        if self.ask is not None:
            self._plan = deque(moves)
            self.error = ""
            self._play_planned(self.ask)
            self._changed()

    def _advance(self, hurry: bool = False) -> None:
        if self._paused or self._wait is not None:
            return
        while self._queue and self._wait is None:
            self._take(self._queue.popleft(), hurry)
        self._changed()

    def _take(self, frame: Frame, hurry: bool) -> None:
        kind = frame["type"]
        if kind == "update":
            # Nothing happens while a decision is open, so this one was settled by others; its `cancel` follows.
            self._close(answered=False)
            self._begin(self._show(frame), hurry)
        elif kind == "ask":
            self._show(frame)
            self._open(frame)
        elif kind == "cancel" and self.ask is not None and self.ask["ask"] == frame["ask"]:
            self._close(answered=False)
        elif kind == "result":
            self._close(answered=False)
            self._plan.clear()
            self._show(frame)
            self.result = frame
        elif kind == "error":
            self._refused(frame)

    def _show(self, frame: Frame) -> Beat:
        """Show a frame's view. Its last event is returned, to be played; earlier ones go straight to the history."""
        beats = self.board.show(frame["view"], frame["events"])
        last = beats.pop() if beats and frame["type"] == "update" else Beat()
        self.history += [beat for beat in beats if beat.text]
        return last

    def _begin(self, beat: Beat, hurry: bool) -> None:
        at_once = hurry or self._plan or not self._pace
        if beat.text:
            self.beat, self.step = beat, 0
            if at_once:
                self._settle()
            else:
                self._animate(0)
        elif beat.seconds and not at_once:
            self._wait = self._schedule(beat.seconds * self._pace, self._end_wait)

    def _animate(self, step: int) -> None:
        if step < self.beat.steps:
            self.step = step
            self._wait = self._schedule(self.beat.step_seconds * self._pace, partial(self._next_step, step + 1))
        else:
            self._settle()
            self._wait = self._schedule(self.beat.seconds * self._pace, self._end_wait) if self.beat.seconds else None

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
            self.history.append(self.beat)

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
        if not self.board.is_forced():
            return
        if self.has_company and self._pace:
            # A quick answer would tell the others that there was no choice.
            self._thinking = self._schedule(random.uniform(*THINKING_SECONDS), partial(self.answer, ask["legal"]))
        else:
            self._close(answered=False)
            self._plan.extend(ask["legal"])
            self._play_planned(ask)

    def _play_planned(self, ask: Frame) -> None:
        self._close(answered=self._thinking is None)
        self._answered = ask
        self._send({"type": "move", "table": ask["table"], "ask": ask["ask"], "move": self._plan.popleft()})

    def _close(self, answered: bool) -> None:
        if self._thinking is not None:
            self._thinking.stop()
            self._thinking = None
        if self.ask is not None:
            self.ask = None
            self.board.close(answered)

    def _refused(self, error: Frame) -> None:
        self._plan.clear()
        self.error = plain(str(error.get("message", "")))
        if error.get("code") == "table_failed":
            self._close(answered=False)
            self.failed = True
        elif error.get("code") == "illegal_move" and self._answered is not None:
            self.ask = self._answered
            self.board.open(self.ask["legal"])
