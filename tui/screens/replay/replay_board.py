"""One step of a timeline, through somebody's eyes, on the game's own board."""

from __future__ import annotations

from functools import reduce

from textual.geometry import Region

from nightmarket.tui.games.board import Beat, Scene
from nightmarket.tui.games.replay_adapter import Eyes
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import listed, sentences
from nightmarket.tui.screens.replay.timeline import ReplayTimeline
from nightmarket.tui.widgets.canvas import Canvas

HISTORY_STEPS = 60  # enough to fill the tallest panel


class ReplayBoard:
    def __init__(self, timeline: ReplayTimeline) -> None:
        self.timeline = timeline
        self.step = 0
        self.eyes = Eyes(timeline.seat, all_up=timeline.seat is None)
        self.show(0)

    def show(self, step: int, eyes: Eyes | None = None) -> None:
        timeline, board = self.timeline, self.timeline.board
        self.step = step = max(0, min(step, timeline.last))
        self.eyes = eyes = eyes or self.eyes
        # A board remembers the view before and the turn so far, so it is given both, from whichever way we came.
        before = max(0, step - 1)
        lead_up = [event for past in range(timeline.previous_turn(step), step) for event in timeline.told(past, eyes)]
        board.look_at(timeline.replay_adapter.view(timeline.state(before), eyes), lead_up)
        board.look_at(timeline.replay_adapter.view(timeline.state(step), eyes), timeline.told(step, eyes))
        self._history = self.history(max(0, step - HISTORY_STEPS))
        self.beats = self._beats(step)

    def history(self, first: int = 0) -> list[Beat]:
        return [beat for step in range(first, self.step + 1) for beat in self._beats(step)]

    def _beats(self, step: int) -> list[Beat]:
        return [
            beat for beat in map(self.timeline.replay_adapter.tell, self.timeline.told(step, self.eyes)) if beat.text
        ]

    def caption(self) -> Beat:
        """What has just happened."""
        timeline, state = self.timeline, self.timeline.state(self.step)
        beats = self.beats[-2:]
        texts, ink = [beat.text for beat in beats], beats[-1].ink if beats else "plain"
        mark = timeline.marks.get(self.step)
        # A mark tells of hidden cards, and of what came next.
        if mark is not None and self.step < timeline.last and (self.eyes.all_up or self.eyes.seat == mark.seat):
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
        return Beat(reduce(sentences, texts), ink=ink)

    def draw(self, canvas: Canvas, area: Region, frame: int | None = None) -> None:
        """`frame` counts the frames of the step's animation."""
        history = self._history if frame is None else self._history[:-1]
        self.timeline.replay_adapter.draw(
            canvas, area, Scene(history, step=frame), self.timeline.state(self.step), self.eyes
        )
