"""Stepping by itself, at the table's pace. It holds a timer only while it runs."""

from __future__ import annotations

from collections.abc import Callable

from nightmarket.tui.games.board import EventLine
from nightmarket.tui.screens.replay.replay_board import ReplayBoard
from nightmarket.tui.screens.table.countdown import Schedule, Stoppable

SPEEDS = (0.5, 1.0, 2.0, 4.0, 8.0)
LEAST_SECONDS = 0.7  # for a step, since the table gives none to the player's own
LEAST_WAIT = 0.03  # even with a pace of 0, so that each step is drawn and keys are heard


class Autoplay:
    def __init__(self, replay_board: ReplayBoard, schedule: Schedule, changed: Callable[[], None], pace: float) -> None:
        self.animates = True
        self.speed = 1.0
        self.frame: int | None = None  # of the step's animation
        self._replay_board = replay_board
        self._schedule = schedule
        self._changed = changed
        self._pace = pace
        self._timer: Stoppable | None = None

    @property
    def is_running(self) -> bool:
        return self._timer is not None

    @property
    def event_line(self) -> EventLine:
        return self._replay_board.event_lines[-1] if self._replay_board.event_lines else EventLine()

    def start(self) -> None:
        """From the end, it starts again."""
        self.stop()
        if self._replay_board.step == self._replay_board.timeline.last:
            self._replay_board.show(0)
            self._wait(LEAST_SECONDS)
        else:
            self._advance()

    def stop(self) -> None:
        if self._timer is not None:
            self._timer.stop()
        self._timer = self.frame = None

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[max(0, min(SPEEDS.index(self.speed) + notches, len(SPEEDS) - 1))]

    def _wait(self, seconds: float) -> None:
        def tick() -> None:
            if self._timer is timer:  # one that was stopped may have been on its way
                self._advance()
                self._changed()

        timer = self._timer = self._schedule(max(LEAST_WAIT, seconds * self._pace / self.speed), tick)

    def _advance(self) -> None:
        replay_board = self._replay_board
        if self.frame is None:
            replay_board.show(replay_board.step + 1)
        frame = 0 if self.frame is None else self.frame + 1
        self.frame = frame if frame < self.event_line.steps and self.animates and self._pace else None
        if self.frame is not None:
            self._wait(self.event_line.step_seconds)
        elif replay_board.step < replay_board.timeline.last:
            self._wait(max(LEAST_SECONDS, self.event_line.seconds))
        else:
            self._timer = None
