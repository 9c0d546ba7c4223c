"""The screen at which any record is watched."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from textual import events, on
from textual.app import ComposeResult
from textual.geometry import Region
from textual.screen import Screen

from nightmarket.tournaments.storage.notes import Note
from nightmarket.tui.games import table_parts
from nightmarket.tui.games.board import Prompt
from nightmarket.tui.games.replay_adapter import Viewpoint
from nightmarket.tui.i18n.language import _
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.replay import controls as key_controls
from nightmarket.tui.screens.replay import footer, notes, takeover
from nightmarket.tui.screens.replay.autoplay import Autoplay
from nightmarket.tui.screens.replay.chart import CHART_KEY, GO, ReplayChart
from nightmarket.tui.screens.replay.questions import FOCUS_STEPS, Question, which_bots, whose_seat
from nightmarket.tui.screens.replay.replay_board import ReplayBoard
from nightmarket.tui.screens.replay.review import ENTRY_KEY, TRY_KEY, SeatReview, mistakes_on_view
from nightmarket.tui.screens.replay.review_sheet import ReviewSheet
from nightmarket.tui.screens.replay.timeline import ReplayTimeline
from nightmarket.tui.screens.table.inspect_cursor import ARROWS, TABS, InspectCursor
from nightmarket.tui.screens.table.pages import TextPage, history_sections
from nightmarket.tui.widgets.canvas import Canvas, CanvasView, wrap
from nightmarket.tui.widgets.small_window import is_too_small

_CHART_ROWS, _BOARD_ROWS = 12, 20


class ReplayScreen(Screen[None]):
    DEFAULT_CSS = """
    ReplayScreen {
        overflow: hidden;
        CanvasView { width: 100%; height: 100%; }
    }
    """

    def __init__(
        self,
        record: dict[str, Any],
        seat: int | None,
        pace: float,
        review: bool = False,
        bot_notes: Sequence[Note] | None = None,
    ) -> None:
        """Raises `BadInput` for a bad record. `seat` is the player's own, and `review` starts its review at once.

        A tournament's game has `bot_notes`, even if none, and its moves are numbered as the commands number them.
        """
        super().__init__()
        self.timeline = ReplayTimeline(record, seat, numbers_moves=bot_notes is not None)
        self.replay_board = ReplayBoard(self.timeline)
        self.notes = notes.ReplayNotes(self.replay_board, bot_notes or ())
        self.autoplay = Autoplay(self.replay_board, self.set_timer, self._redraw, pace)
        self.chart = ReplayChart(self.replay_board, partial(self.run_worker, group="chart"), self._redraw)
        self.view = CanvasView(self._paint)
        self.inspect_cursor = InspectCursor()
        self.seat_review: SeatReview | None = None
        self._pace = pace
        self._preferences = Preferences()
        self._opens_review = review
        self._shows_review = self._shows_chart = self._is_taken_over = self._has_exited = False
        self._question: Question | None = None
        self._level = "master"  # of the bots against which a review's positions are tried
        self._hint = ""

    def apply_preferences(self, preferences: Preferences) -> None:
        """Follow the player's settings, which may have changed the language."""
        self._preferences, self._hint = preferences, ""
        self.autoplay.animates = preferences.motion == "full"
        self.timeline.translate_again()
        self.replay_board.show(self.replay_board.step)
        self._redraw()

    def show_move(self, move: int, seat: int) -> None:
        """The position from which that move was decided, as that seat saw it."""
        self.replay_board.show(self.timeline.step_before(move), Viewpoint(seat))
        self.notes.choose_move(move)

    def compose(self) -> ComposeResult:
        yield self.view

    def on_mount(self) -> None:
        for problem in self.timeline.board.problems:
            self.notify(problem, severity="warning", markup=False, timeout=12)
        if self._opens_review:
            self._with_seat(self._review)

    def on_screen_suspend(self) -> None:
        self.autoplay.stop()

    def on_screen_resume(self) -> None:
        self._redraw()

    def on_key(self, event: events.Key) -> None:
        character = event.character if event.is_printable and event.key != "space" else None
        if self.press(character.lower() if character else event.key):
            event.stop()
            event.prevent_default()

    @on(CanvasView.Pressed)
    def _clicked(self, message: CanvasView.Pressed) -> None:
        message.stop()
        self.press(message.key)

    @on(CanvasView.Hovered)
    def _hovered(self, message: CanvasView.Hovered) -> None:
        self._hint = message.hint
        self._redraw()

    @on(events.MouseScrollUp)
    @on(events.MouseScrollDown)
    def _on_wheel(self, event: events.MouseScrollUp | events.MouseScrollDown) -> None:
        self.press("left" if isinstance(event, events.MouseScrollUp) else "right")

    def press(self, key: str) -> bool:
        """Do what a key does. False if it means nothing here."""
        if self._has_exited or self._is_taken_over:
            return False
        handler: Callable[[], object] | None
        if self._is_too_small():
            handler = self._leave if key in ("q", "escape") else None
        elif self._question is not None:
            handler = self._question.handler(key, partial(self._ask, None))
        elif not self._shows_review and (key in TABS or (self.inspect_cursor.is_on and key in (*ARROWS, "escape"))):
            handler = partial(self._move_inspect_cursor, key)
        elif handler := (self._in_review(key) if self._shows_review else None) or self._at_table(key):
            self.inspect_cursor.stop()
        if handler is None:
            return False
        self._hint = ""
        handler()
        self._redraw()
        return True

    def _at_table(self, key: str) -> Callable[[], object] | None:
        timeline, step, viewpoint = self.timeline, self.replay_board.step, self.replay_board.viewpoint
        if key.startswith(GO):
            return partial(self._go, int(key.removeprefix(GO)))
        seats = {str(seat + 1): seat for seat in range(timeline.setup.players)}
        if key in seats or key == key_controls.SPECTATOR_KEY:
            return partial(self._set_viewpoint, Viewpoint(seats.get(key)))
        steps = {"left": step - 1, "right": step + 1, "home": 0, "end": timeline.last}
        steps |= dict.fromkeys(("up", "pageup"), timeline.previous_turn(step))
        steps |= dict.fromkeys(("down", "pagedown"), timeline.next_turn(step))
        if key in steps:
            return partial(self._go, steps[key])
        handlers: dict[str, Callable[[], object]] = {
            "space": self._toggle_autoplay,
            "+": partial(self._change_speed, 1),
            "=": partial(self._change_speed, 1),
            "-": partial(self._change_speed, -1),
            "n": partial(self._go_to_mark, 1),
            "b": partial(self._go_to_mark, -1),
            "a": partial(self._set_viewpoint, replace(viewpoint, all_up=not viewpoint.all_up)),
            "c": self._toggle_chart,
            CHART_KEY: self.chart.toggle,
            "r": partial(self._with_seat, self._review),
            "p": partial(self._with_seat, self._offer_takeover),
            "h": self._show_history,
            "?": self._show_help,
            "q": self._leave,
            "escape": self._toggle_chart if self._is_chart_over_board() else self._leave,
        }
        if self.notes.all:
            handlers[notes.PREVIOUS_KEY] = partial(self._go_to_note, -1)
            handlers[notes.NEXT_KEY] = partial(self._go_to_note, 1)
            handlers[notes.READ_KEY] = self._read_notes
        return handlers.get(key)

    def _go_to_note(self, way: int) -> None:
        if (step := self.notes.choose_next(way)) is None:
            self._hint = _("No notes from this viewpoint. Press a to see every seat's.")
        else:
            self._go(step)

    def _read_notes(self) -> None:
        if self.notes.here():
            self.app.push_screen(TextPage(self.notes.sections))
        else:
            self._hint = _("There is no note here. Press ] for the next one.")

    def _go(self, step: int) -> None:
        self.autoplay.stop()
        self._shows_review = False
        self.replay_board.show(step)

    def _go_to_mark(self, way: int) -> None:
        """Past the last one, it comes round to the first."""
        marked = sorted({*self.timeline.marks, *mistakes_on_view(self.seat_review, self.replay_board)})[::way]
        if marked:
            self._go(next((step for step in marked if (step - self.replay_board.step) * way > 0), marked[0]))
            mark, viewpoint = self.timeline.marks.get(self.replay_board.step), self.replay_board.viewpoint
            if mark is not None and not (
                viewpoint.all_up or viewpoint.seat == mark.seat
            ):  # asked for, so it spoils nothing
                self._hint = self.timeline.replay_adapter.describe(mark)
        else:
            self._hint = _("Nothing is marked in this game.")

    def _set_viewpoint(self, viewpoint: Viewpoint) -> None:
        self._shows_review = False
        self.replay_board.show(self.replay_board.step, viewpoint)

    def _move_inspect_cursor(self, key: str) -> None:
        self.autoplay.stop()
        if key == "escape":
            self.inspect_cursor.stop()
        else:
            self.inspect_cursor.move(key, "")

    def _toggle_autoplay(self) -> None:
        self._shows_review = False
        if self.autoplay.is_running:
            self.autoplay.stop()
        else:
            self.autoplay.start()

    def _change_speed(self, notches: int) -> None:
        self.autoplay.change_speed(notches)
        if not self.autoplay.is_running:
            self._hint = _("Space plays at {speed:g}× the table's speed.").format(speed=self.autoplay.speed)

    def _toggle_chart(self) -> None:
        self._shows_chart, self._shows_review = not self._shows_chart and not self._has_room_for_chart(), False

    def _show_history(self) -> None:
        self.app.push_screen(TextPage(lambda: history_sections(self.replay_board.history()), at_end=True))

    def _show_help(self) -> None:
        self.app.push_screen(
            TextPage(
                lambda: [
                    *key_controls.help_sections(self.timeline.replay_adapter, bool(self.notes.all)),
                    *self.timeline.board.rules(),
                ]
            )
        )

    def _leave(self) -> None:
        self._has_exited = True
        self.autoplay.stop()
        self.workers.cancel_node(self)
        self.dismiss()

    def _ask(self, prompt: Callable[[], Prompt] | None) -> None:
        self.autoplay.stop()
        self._question = prompt and Question(prompt)

    def _with_seat(self, handler: Callable[[int], None]) -> None:
        """Do it for the seat on view. A spectator is asked for one."""

        def take(seat: int) -> None:
            self._set_viewpoint(Viewpoint(seat))
            handler(seat)

        if self.replay_board.viewpoint.seat is None:
            self._ask(partial(whose_seat, self.timeline, handler == self._review, take))
        else:
            handler(self.replay_board.viewpoint.seat)

    def _review(self, seat: int) -> None:
        self.autoplay.stop()
        self._shows_review = True
        if self.seat_review is None or self.seat_review.seat != seat or self.seat_review.failed:
            self.seat_review = SeatReview(self.timeline, seat)
            self.run_worker(self.seat_review.run(self._redraw), group="review", exclusive=True)

    def _in_review(self, key: str) -> Callable[[], object] | None:
        seat_review = self.seat_review
        assert seat_review is not None
        if key in ("escape", "q") or (key == "r" and not seat_review.failed):
            return partial(self._close_review, cancel=key != "r")
        if not (count := len(seat_review.entries)):
            return None
        if key in FOCUS_STEPS:
            return partial(seat_review.choose, seat_review.chosen + FOCUS_STEPS[key])
        indexes = {name: index for index in range(count) for name in (str(index + 1), f"{ENTRY_KEY}{index}")}
        if (index := indexes.get(key, seat_review.chosen)) != seat_review.chosen:
            return partial(seat_review.choose, index)
        if key not in (*indexes, "enter", TRY_KEY):
            return None
        return partial(self._go_to_entry, seat_review, tries=key == TRY_KEY)

    def _close_review(self, cancel: bool) -> None:
        self._shows_review = False
        if cancel and self.seat_review is not None and self.seat_review.is_running:
            self.workers.cancel_group(self, "review")
            self.seat_review = None

    def _go_to_entry(self, seat_review: SeatReview, tries: bool) -> None:
        if (step := seat_review.chosen_step()) is None:
            return
        self._shows_chart = False
        self._set_viewpoint(Viewpoint(seat_review.seat))
        self._go(step)
        if tries:
            seat_review.note_try()
            self._take_over(seat_review.seat, self._level)
            self._shows_review = True  # for when the player comes back

    def _offer_takeover(self, seat: int) -> None:
        timeline, step = self.timeline, self.replay_board.step
        self._shows_review = False
        if not timeline.replay_adapter.is_playing(timeline.state(timeline.decision_after(step)), seat):
            self._hint = _("This seat's game is over by now. Go back a little, and press p again.")
            return
        self._ask(partial(which_bots, timeline, seat, partial(self._take_over, seat)))

    def _take_over(self, seat: int, level: str) -> None:
        async def play() -> None:
            exit_choice: str | None = "again"
            while exit_choice == "again":
                practice_host = takeover.practice_host_from(self.timeline, self.replay_board.step, seat)
                exit_choice = await takeover.play(self.app, practice_host, seat, level, self._pace, self._preferences)
            self._is_taken_over = False

        self._close_review(cancel=True)
        self._is_taken_over, self._level = True, level
        self.run_worker(play(), group="takeover")

    def _is_too_small(self) -> bool:
        return is_too_small(self.view.canvas.region.size)

    def _has_room_for_chart(self) -> bool:
        return self.view.canvas.region.height >= 1 + _BOARD_ROWS + _CHART_ROWS + footer.ROWS

    def _is_chart_over_board(self) -> bool:
        return self._shows_chart and not self._has_room_for_chart()

    def _redraw(self) -> None:
        if self.view.is_mounted and not self._has_exited:
            self.view.redraw()

    def _paint(self, canvas: Canvas) -> None:
        if self._is_too_small():
            self.autoplay.stop()
            table_parts.draw_too_small(canvas)
            return
        area, bottom = canvas.region.shrink((1, 0, 0, 0)).split_horizontal(-footer.ROWS)
        all_up = "[x] " if self.replay_board.viewpoint.all_up else "[ ] "
        controls = [({"a": "a"}, all_up + _("Cards up")), ({"?": "?"}, _("Help")), ({"q": "q"}, _("Back"))]
        if self._has_room_for_chart():
            area, chart = area.split_horizontal(-_CHART_ROWS)
            self.chart.draw(canvas, chart)
        else:
            controls.insert(1, ({"c": "c"}, _("Table") if self._shows_chart else _("Chart")))
        note_rows = min(notes.MOST_ROWS, area.height - _BOARD_ROWS) if self.notes.all else 0
        if note_rows > 0:
            area, note_area = area.split_horizontal(-note_rows)
            self.notes.draw(canvas, note_area)
        key_controls.draw_header(canvas, self.replay_board, controls)
        first_spot = len(canvas.spots)
        if self._shows_review and self.seat_review is not None:
            ReviewSheet(self.seat_review).draw(canvas, area)
        elif self._is_chart_over_board():
            self.chart.draw(canvas, area)
        else:
            self.replay_board.draw(canvas, area, self.autoplay.frame)
        self.inspect_cursor.survey(canvas.spots[first_spot:])
        self.inspect_cursor.draw(canvas)
        self._paint_foot(canvas, bottom, {spot.hint for spot in canvas.spots[first_spot:]}, has_note_rows=note_rows > 0)

    def _paint_foot(self, canvas: Canvas, area: Region, explanations: set[str], has_note_rows: bool) -> None:
        if self._question is not None:
            self._question.draw(canvas, area)
        elif self._shows_review and self.seat_review is not None:
            footer.ReplayFooter(canvas, area).draw_review(self.seat_review)
        elif seen := self.inspect_cursor.spot:
            footer.ReplayFooter(canvas, area).draw_explanation(seen.hint, is_by_keys=True)
        elif self._hint in explanations and len(wrap(self._hint, area.width - 2)) > 1:
            footer.ReplayFooter(canvas, area).draw_explanation(self._hint, is_by_keys=False)
        else:
            foot = footer.ReplayFooter(canvas, area)
            foot.draw_step(self.replay_board, self.autoplay, self.seat_review, self._hint)
            if self.notes.here() and not has_note_rows:  # in a small window, it takes the keys' row
                self.notes.draw(canvas, area.split_horizontal(-1)[1])
            else:
                foot.draw_step_keys(self.replay_board, self.autoplay, self.seat_review)
