"""The game at a glance: the timeline, and the chart of each seat's chances or score. A click on either goes there."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Collection, Coroutine, Sequence
from contextlib import suppress
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple, cast

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.ai.champion.stand_ins import network_fits
from nightmarket.ai.workers.charting import Turns, chances_by_turn
from nightmarket.ai.workers.worker import WorkerDied
from nightmarket.tui.i18n.language import _
from nightmarket.tui.screens.replay.replay_board import ReplayBoard
from nightmarket.tui.screens.replay.timeline import ReplayTimeline
from nightmarket.tui.theme.colours import seat_ink
from nightmarket.tui.widgets.canvas import Canvas

GO = "go "  # and a step's number, as a spot's key
MISTAKE = "?"
CHART_KEY = "v"  # chances or scores
_AXIS_WIDTH, _LEGEND_WIDTH = 5, 19
_LABELS_APART = 18  # columns
# Level, upright, then the corners at which a rise and a fall begin and end.
_THIN, _THICK = "─│╯╭╮╰", "━┃┛┏┓┗"


class StepScale:
    """Steps along a row of columns."""

    def __init__(self, timeline: ReplayTimeline, area: Region) -> None:
        self.area = area
        self._last, self._span = max(1, timeline.last), max(1, area.width - 1)
        self._most = timeline.last

    def column(self, step: int) -> int:
        return self.area.x + round(step * self._span / self._last)

    def step(self, column: int) -> int:
        return min(self._most, round((column - self.area.x) * self._last / self._span))

    def make_clickable(self, canvas: Canvas) -> None:
        for x in self.area.column_range:
            canvas.spot(Region(x, self.area.y, 1, self.area.height), f"{GO}{self.step(x)}")


def draw_timeline(canvas: Canvas, row: Region, replay_board: ReplayBoard, mistakes: Collection[int]) -> None:
    timeline = replay_board.timeline
    text, turn, turns = _("Turn {turn}/{turns}"), timeline.steps[replay_board.step].turn, timeline.steps[-1].turn
    if rounds := timeline.replay_adapter.round_of(timeline.match.state):
        text, turns = _("Round {turn}/{turns}"), rounds
        turn = timeline.replay_adapter.round_of(timeline.state(replay_board.step)) or 0
    label = text.format(turn=turn, turns=turns)
    canvas.text(row.right - cell_len(label), row.y, label, "quiet")
    row = row.shrink((0, cell_len(text.format(turn=turns, turns=turns)) + 1, 0, 0))
    if timeline.numbers_moves:
        text = _("Move {move}")
        row, moves = row.split_vertical(row.width - cell_len(text.format(move=len(timeline.moves))) - 2)
        canvas.text(moves.x + 1, row.y, text.format(move=timeline.move_ahead(replay_board.step)), "quiet")
    for x, sign, key, hint in ((row.x, "|<", "home", _("The start")), (row.right - 2, ">|", "end", _("The end"))):
        canvas.text(x, row.y, sign, "bold gold")
        canvas.spot(Region(x, row.y, 2, 1), key, hint)
    scale = StepScale(timeline, row.shrink((0, 3, 0, 3)))
    cursor = scale.column(replay_board.step)
    canvas.fill(scale.area, "quiet", "─")
    canvas.text(scale.area.x, row.y, "━" * (cursor - scale.area.x), "gold")
    scale.make_clickable(canvas)
    _draw_marks(canvas, scale, row.y, replay_board)
    for step in mistakes:
        canvas.text(scale.column(step), row.y, MISTAKE, "bold night on bad")
        canvas.spot(Region(scale.column(step), row.y, 1, 1), f"{GO}{step}", _("A costly decision"))
    canvas.text(cursor, row.y, "●", "bold gold")


def _draw_marks(canvas: Canvas, scale: StepScale, y: int, replay_board: ReplayBoard, with_seats: bool = False) -> None:
    """Of the marks that share a column, the one on view is shown, or else the last."""
    timeline = replay_board.timeline
    steps = sorted(timeline.marks, key=lambda step: step == replay_board.step)
    for x, step in {scale.column(step): step for step in steps}.items():
        mark = timeline.marks[step]
        canvas.text(x, y, mark.sign, f"bold {seat_ink(mark.seat)}")
        if with_seats:
            canvas.text(x, y + 1, str(mark.seat + 1), seat_ink(mark.seat))
        canvas.spot(Region(x, y, 1, 1 + with_seats), f"{GO}{step}", timeline.replay_adapter.describe(mark))


class _Lines(NamedTuple):
    """What a chart plots."""

    title: str
    at: Callable[[int], Sequence[float]]  # each seat's figure, by step
    text: Callable[[float], str]
    lowest: int
    highest: int
    goal: int | None = None
    is_chance: bool = False


class ReplayChart:
    """The chances are worked out in the background when they are first drawn. With no network there are only scores."""

    def __init__(
        self, replay_board: ReplayBoard, run: Callable[[Coroutine[Any, Any, None]], object], changed: Callable[[], None]
    ) -> None:
        self._replay_board = replay_board
        self._timeline = replay_board.timeline
        self._run = run
        self._changed = changed
        self.has_chances = self.shows_chances = network_fits(self._timeline.setup)
        self._has_asked = False
        self._turns: Turns = []

    def toggle(self) -> None:
        self.shows_chances = self.has_chances and not self.shows_chances

    def chances_at(self, step: int) -> Sequence[float]:
        """A move's steps come before the turn that it leads to, except the last."""
        timeline = self._timeline
        made = timeline.steps[step].moves - (timeline.decision_after(step) != step)
        return self._turns[max(0, bisect_right(self._turns, made, key=lambda turn: turn[0]) - 1)][1]

    def draw(self, canvas: Canvas, area: Region) -> None:
        timeline, replay_adapter = self._timeline, self._timeline.replay_adapter
        scores, chances = replay_adapter.chart_title(), _("Chance of winning")
        if not self.shows_chances:
            lines = _Lines(
                scores,
                lambda step: timeline.steps[step].values,
                lambda value: replay_adapter.value_text(cast(int, value)),
                timeline.lowest,
                timeline.highest,
                timeline.goal,
            )
            _draw_chart(canvas, area, self._replay_board, lines)
        elif self._turns:
            _draw_chart(
                canvas, area, self._replay_board, _Lines(chances, self.chances_at, _percent, 0, 1, is_chance=True)
            )
        else:
            inside = canvas.box(area, "outline on night", title=chances, title_pen="bold plain")
            canvas.centre(inside, inside.y + inside.height // 2, _("Thinking…"), "quiet")
            if not self._has_asked:
                self._has_asked = True
                self._run(self._work_out())
        if self.has_chances:
            other = f" {CHART_KEY} {scores if self.shows_chances else chances} "
            at = Region(area.right - 2 - cell_len(other), area.bottom - 1, cell_len(other), 1)
            canvas.text(at.x, at.y, other, "plain")
            canvas.text(at.x + 1, at.y, CHART_KEY, "bold gold")
            canvas.spot(at, CHART_KEY)

    async def _work_out(self) -> None:
        with suppress(WorkerDied):
            self._turns = await chances_by_turn(self._timeline.record) or []
        if not self._turns:
            self.has_chances = self.shows_chances = False
        self._changed()


def _percent(chance: float) -> str:
    """Only a result is 0% or 100%."""
    return f"{chance if chance in (0, 1) else min(max(chance, 0.01), 0.99):.0%}"


def _draw_chart(canvas: Canvas, area: Region, replay_board: ReplayBoard, lines: _Lines) -> None:
    timeline, replay_adapter = replay_board.timeline, replay_board.timeline.replay_adapter
    inside = canvas.box(area, "outline on night", title=lines.title, title_pen="bold plain")
    legend = " " + "   ".join(f"{sign} {meaning}" for sign, meaning in replay_adapter.legend().items()) + " "
    canvas.text(area.right - 2 - cell_len(legend), area.y, legend if legend.strip() else "", "quiet")
    plot = inside.shrink((0, _LEGEND_WIDTH + 1, 2, _AXIS_WIDTH + 1))
    scale, span = StepScale(timeline, plot), max(1, lines.highest - lines.lowest)

    def row_of(value: float) -> int:
        return plot.bottom - 1 - round((value - lines.lowest) * (plot.height - 1) / span)

    canvas.fill(Region(plot.x - 1, plot.y, 1, plot.height), "outline", "│")
    middle = 0.5 if lines.is_chance else (lines.lowest + lines.highest) // 2
    ticks = [middle, lines.lowest, lines.highest, *filter(None, [lines.goal])]
    for y, value in {row_of(value): value for value in ticks}.items():
        text = lines.text(value)
        canvas.text(plot.x - 1 - cell_len(text), y, text, "gold" if value == lines.goal else "quiet")
    if lines.goal is not None:
        canvas.text(plot.x, row_of(lines.goal), "╌" * plot.width, "outline")
    cursor = scale.column(replay_board.step)
    canvas.fill(Region(cursor, plot.y, 1, plot.height), "gold", "┊")
    samples = _samples(lines, [scale.step(x) for x in plot.column_range])
    # The seat on view goes last, so that no other hides it.
    seats = sorted(range(timeline.setup.players), key=lambda seat: seat == replay_board.viewpoint.seat)
    rows = {seat: [row_of(values[seat]) for values in samples] for seat in seats}
    for seat in seats:
        _draw_line(canvas, plot.x, rows[seat], seat_ink(seat), _THICK if seat == replay_board.viewpoint.seat else _THIN)
    for seat in seats:
        for index in range(plot.width - 1 - 2 * seat, -1, -_LABELS_APART):
            canvas.text(plot.x + index, rows[seat][index], str(seat + 1), f"bold {seat_ink(seat)}")
    canvas.text(cursor, area.bottom - 1, "▲", "bold gold")
    scale.make_clickable(canvas)
    _draw_marks(canvas, scale, plot.bottom, replay_board, with_seats=True)
    standing = Region(inside.right - _LEGEND_WIDTH, inside.y, _LEGEND_WIDTH, inside.height)
    _draw_standing(canvas, standing, replay_board, lines)


def _samples(lines: _Lines, steps: list[int]) -> list[Sequence[float]]:
    """For each column's step. In a long game a chance is the mean up to the next column, or its line would be spiky."""
    if not lines.is_chance:
        return list(map(lines.at, steps))
    spans = [range(step, max(step + 1, end), max(1, (end - step) // 8)) for step, end in pairwise([*steps, 0])]
    return [list(map(fmean, zip(*map(lines.at, span), strict=True))) for span in spans]


def _draw_line(canvas: Canvas, left: int, rows: list[int], pen: str, strokes: str) -> None:
    for x, (before, y) in enumerate(zip([rows[0], *rows], rows, strict=False), left):
        if y == before:
            canvas.text(x, y, strokes[0], pen)
            continue
        for between in range(min(before, y) + 1, max(before, y)):
            canvas.text(x, between, strokes[1], pen)
        canvas.text(x, before, strokes[2 if y < before else 4], pen)
        canvas.text(x, y, strokes[3 if y < before else 5], pen)


def _draw_standing(canvas: Canvas, area: Region, replay_board: ReplayBoard, lines: _Lines) -> None:
    """Each seat at the cursor, the leader first."""
    timeline, values = replay_board.timeline, lines.at(replay_board.step)
    for y, seat in enumerate(sorted(range(len(values)), key=lambda seat: -values[seat]), area.y):
        value, pen = lines.text(values[seat]), f"bold {seat_ink(seat)}"
        canvas.text(area.x + 1, y, timeline.numbered(seat), pen, area.width - cell_len(value) - 3)
        canvas.text(area.right - 1 - cell_len(value), y, value, "plain")
        canvas.spot(Region(area.x, y, area.width, 1), str(seat + 1))
