"""One step of a timeline, from one viewpoint, on the game's own board."""

from __future__ import annotations

from functools import reduce

from textual.geometry import Region

from nightmarket.tui.games.board import EventLine, Scene
from nightmarket.tui.games.replay_adapter import Viewpoint
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import listed, sentences
from nightmarket.tui.screens.replay.timeline import ReplayTimeline
from nightmarket.tui.widgets.canvas import Canvas

HISTORY_STEPS = 60  # enough to fill the tallest panel


class ReplayBoard:
    def __init__(self, timeline: ReplayTimeline) -> None:
        self.timeline = timeline
        self.step = 0
        self.viewpoint = Viewpoint(timeline.seat, all_up=timeline.seat is None)
        self.show(0)

    def show(self, step: int, viewpoint: Viewpoint | None = None) -> None:
        timeline, board = self.timeline, self.timeline.board
        self.step = step = max(0, min(step, timeline.last))
        self.viewpoint = viewpoint = viewpoint or self.viewpoint
        # A board remembers the view before and the turn so far, so it is given both, from whichever way we came.
        before = max(0, step - 1)
        lead_up = [
            event for past in range(timeline.previous_turn(step), step) for event in timeline.told(past, viewpoint)
        ]
        board.set_view(timeline.replay_adapter.view(timeline.state(before), viewpoint), lead_up)
        board.set_view(timeline.replay_adapter.view(timeline.state(step), viewpoint), timeline.told(step, viewpoint))
        self._history = self.history(max(0, step - HISTORY_STEPS))
        self.event_lines = self._event_lines(step)

    def history(self, first: int = 0) -> list[EventLine]:
        return [event_line for step in range(first, self.step + 1) for event_line in self._event_lines(step)]

    def _event_lines(self, step: int) -> list[EventLine]:
        return [
            event_line
            for event_line in map(self.timeline.replay_adapter.describe_event, self.timeline.told(step, self.viewpoint))
            if event_line.text
        ]

    def caption(self) -> EventLine:
        """What has just happened."""
        timeline, state = self.timeline, self.timeline.state(self.step)
        event_lines = self.event_lines[-2:]
        texts, ink = [event_line.text for event_line in event_lines], event_lines[-1].ink if event_lines else "plain"
        mark = timeline.marks.get(self.step)
        # A mark tells of hidden cards, and of what came next.
        if (
            mark is not None
            and self.step < timeline.last
            and (self.viewpoint.all_up or self.viewpoint.seat == mark.seat)
        ):
            texts, ink = [timeline.replay_adapter.describe(mark)], "gold"
        if self.step == timeline.last and not state.is_over():
            texts.append(_("The record ends here."))
        elif self.step == timeline.last:
            winners = [
                timeline.board.whom(seat) for seat, place in enumerate(timeline.match.state.places()) if place == 1
            ]
            texts, ink = [_("Game over. First place: {names}.").format(names=listed(winners))], "gold"
        elif not texts:
            texts = [_("Next to play: {name}.").format(name=timeline.board.whom(state.actor))]
        return EventLine(reduce(sentences, texts), ink=ink)

    def draw(self, canvas: Canvas, area: Region, frame: int | None = None) -> None:
        """`frame` counts the frames of the step's animation."""
        history = self._history if frame is None else self._history[:-1]
        self.timeline.replay_adapter.draw(
            canvas, area, Scene(history, step=frame), self.timeline.state(self.step), self.viewpoint
        )
