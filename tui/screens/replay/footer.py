"""The three rows under the board: what has happened, the timeline, and the keys."""

from __future__ import annotations

from textual.geometry import Region

from nightmarket.tui.games.table_parts import key_name
from nightmarket.tui.i18n.language import _, pgettext
from nightmarket.tui.i18n.prose import sentences
from nightmarket.tui.screens.replay.autoplay import Autoplay
from nightmarket.tui.screens.replay.chart import draw_timeline
from nightmarket.tui.screens.replay.controls import Control, draw_keys
from nightmarket.tui.screens.replay.replay_board import ReplayBoard
from nightmarket.tui.screens.replay.review import TRY_KEY, SeatReview, mistakes_on_view
from nightmarket.tui.screens.replay.review_sheet import MistakeText, mistake_text, summary
from nightmarket.tui.widgets.canvas import Canvas, wrap

ROWS = 3


class ReplayFooter:
    def __init__(self, canvas: Canvas, area: Region) -> None:
        canvas.fill(area, "plain on raised")
        self._canvas = canvas
        self._first, self._second, self._keys = (Region(1, y, area.width - 2, 1) for y in area.line_range)

    def draw_review(self, seat_review: SeatReview) -> None:
        self._write(self._first, summary(seat_review) if seat_review.steps else "", "bold gold")
        fairness = _("Judged only on what this seat could know at the time.")
        if seat_review.review is not None and not seat_review.review.by_champion:
            fairness = _("Judged by the expert bot: the champion cannot read this game.")
        self._write(self._second, sentences(fairness, _("± is the margin.") if seat_review.steps else ""), "quiet")
        escape = {key_name("escape"): "escape"}
        controls: list[Control] = [(escape, _("Watch the game"))]
        if seat_review.is_running:
            controls = [({"r": "r"}, _("Watch the game meanwhile")), (escape, _("Cancel"))]
        if seat_review.chosen_step() is not None:
            controls[:0] = [({key_name("enter"): "enter"}, _("Go there")), ({TRY_KEY: TRY_KEY}, _("Try it again"))]
        if seat_review.entries[1:]:
            controls.insert(0, ({"↑": "up", "↓": "down"}, _("Choose")))
        draw_keys(self._canvas, self._keys, controls)

    def draw_explanation(self, text: str, is_by_keys: bool) -> None:
        """Of something on the board, which may need the timeline's row too."""
        self._canvas.paragraph(self._first.union(self._second), text, "skill-ink")
        if is_by_keys:
            self._write(self._keys, _("Arrows or Tab: look around · Esc: back to the game"), "gold")

    def draw_step(
        self, replay_board: ReplayBoard, autoplay: Autoplay, seat_review: SeatReview | None, hint: str
    ) -> None:
        mistakes = mistakes_on_view(seat_review, replay_board)
        if seat_review is not None and replay_board.step in mistakes and not hint:
            self._draw_verdict(mistake_text(seat_review.timeline, seat_review.steps[replay_board.step]))
        else:
            caption = replay_board.caption()
            if hint:
                self._write(self._first, hint, "skill-ink")
            elif autoplay.frame is not None:
                self._write(self._first, autoplay.event_line.lead_in, "bold plain")
            else:
                self._write(self._first, caption.text, f"bold {caption.ink}")
            draw_timeline(self._canvas, self._second, replay_board, mistakes)

    def draw_step_keys(self, replay_board: ReplayBoard, autoplay: Autoplay, seat_review: SeatReview | None) -> None:
        play = (
            _("Pause") if autoplay.is_running else pgettext("start a replay moving", "Play")
        ) + f" {autoplay.speed:g}×" * (autoplay.speed != 1)
        review = _("Review") + (
            f" {seat_review.share:.0%}" if seat_review is not None and seat_review.is_running else ""
        )
        controls = [
            ({"←": "left", "→": "right"}, _("Step")),
            ({"↑": "up", "↓": "down"}, _("Turn")),
            ({key_name("space"): "space"}, play),
            (
                {"b": "b", "n": "n"},
                replay_board.timeline.replay_adapter.find_mark_label(),
            ),
            ({"r": "r"}, review),
            ({"p": "p"}, _("Play from here")),
        ]
        draw_keys(self._canvas, self._keys, controls)

    def _draw_verdict(self, verdict: MistakeText) -> None:
        if len(wrap(verdict.better, self._first.width)) > 1:  # the next steps show what was played
            self._canvas.paragraph(self._first.union(self._second), verdict.better, "bold good")
        else:
            self._write(self._first, verdict.played, "bold bad")
            self._write(self._second, verdict.better, "bold good")

    def _write(self, row: Region, text: str, pen: str) -> None:
        self._canvas.text(row.x, row.y, text, pen, row.width)
