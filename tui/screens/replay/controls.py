"""The viewer's header, its row of keys and its help."""

from __future__ import annotations

from collections.abc import Sequence

from rich.cells import cell_len
from textual.content import Content
from textual.geometry import Region

from nightmarket.tui.games.replay_adapter import ReplayAdapter
from nightmarket.tui.i18n.language import _, named
from nightmarket.tui.screens.replay.chart import CHART_KEY, MISTAKE
from nightmarket.tui.screens.replay.replay_board import ReplayBoard
from nightmarket.tui.screens.table.pages import StyledSections
from nightmarket.tui.widgets.canvas import Canvas, clip, first_that_fits
from nightmarket.tui.widgets.labels import pad_or_cut
from nightmarket.tui.widgets.panels import lines

SPECTATOR_KEY = "0"

Control = tuple[dict[str, str], str]
"""One or more keys, each by the way in which it is written, and their label. A click on the label presses the last."""


def draw_header(canvas: Canvas, replay_board: ReplayBoard, controls: Sequence[Control]) -> None:
    timeline, viewpoint, width = replay_board.timeline, replay_board.viewpoint, canvas.region.width
    canvas.fill(Region(0, 0, width, 1), "paper on lantern")
    right = width - controls_width(controls, 2) + 1
    _draw_controls(canvas, right, 0, controls, 2, "paper")
    x = 1
    if width >= 120:
        title = " · ".join(
            [named(timeline.setup.game.title), *map(timeline.board.variant_name, timeline.setup.variants)]
        )
        x = canvas.text(x, 0, title, "bold paper", width - 82) + 3
    x = canvas.text(x, 0, _("Seen by"), "paper") + 1
    tabs: dict[int | None, str] = {seat: timeline.numbered(seat) for seat in range(timeline.setup.players)}
    tabs[None] = f"{SPECTATOR_KEY} {_('Spectator')}"
    names_all = sum(cell_len(label) + 2 for label in tabs.values()) < right - x
    for seat, label in tabs.items():
        key = SPECTATOR_KEY if seat is None else str(seat + 1)
        room = right - x - 2 * (0 if seat is None else timeline.setup.players - seat) - 2
        if seat == viewpoint.seat:
            shown = (
                label if names_all else clip(label, room - 2) if room >= 10 else first_that_fits(room - 2, label, key)
            )
            end = canvas.text(x, 0, f"[{shown}]", "bold night on gold")
        elif names_all:
            end = canvas.text(x, 0, f" {label} ", "paper")
            canvas.text(x + 1 + cell_len(label[: label.index(key)]), 0, key, "bold gold")
        else:
            end = canvas.text(x, 0, key, "bold gold")
        canvas.spot(Region(x, 0, end - x, 1), key, _tab_explanation(replay_board, seat))
        x = end + (not names_all)


def _tab_explanation(replay_board: ReplayBoard, seat: int | None) -> str:
    if seat is None:
        return _("See the game as a spectator saw it.")
    return _("See the game as {name} saw it.").format(name=replay_board.timeline.board.whom(seat))


def draw_keys(canvas: Canvas, row: Region, controls: Sequence[Control]) -> None:
    gap = next((gap for gap in (4, 3, 2) if controls_width(controls, gap) - gap <= row.width), 1)
    _draw_controls(canvas, row.x, row.y, controls, gap, "plain")


def controls_width(controls: Sequence[Control], gap: int) -> int:
    return sum(cell_len(" ".join([*keys, label])) + gap for keys, label in controls)


def _draw_controls(canvas: Canvas, x: int, y: int, controls: Sequence[Control], gap: int, pen: str) -> None:
    for keys, label in controls:
        for number, (written, key) in enumerate(keys.items(), 1):
            end = canvas.text(x, y, written, "bold gold") + 1
            if number == len(keys):
                end = canvas.text(end, y, label, pen)
            canvas.spot(Region(x, y, end - x, 1), key)
            x = end
        x += gap


def help_sections(replay_adapter: ReplayAdapter, has_notes: bool = False) -> StyledSections:
    note_keys = {"[ ]": _("a bot's note before, or the next one"), "m": _("read the notes here whole")}
    keys = {
        "← →": _("one step back or on; so does the wheel"),
        "↑ ↓": _("one turn back or on"),
        "Home End": _("the start, the end"),
        _("Space"): _("play by itself, or pause"),
        "+ -": _("play faster or slower"),
        "n b": _("the next mark on the timeline, or the one before"),
        "1-6 0": _("see through a seat's eyes, or a spectator's"),
        "a": _("all cards up"),
        "c": _("the chart, where it is not always on show"),
        CHART_KEY: _("chart the chances of winning, or the scores"),
        "r": _("review the seat on view"),
        "t": _("in a review: try the chosen position again"),
        "p": _("play on from here in that seat, against bots"),
        "Tab": _("look around: the arrows then reach everything, and explain it"),
        **(note_keys if has_notes else {}),
        "h": _("the history so far"),
        "F2": _("settings"),
        "q Esc": _("back"),
    }
    signs = replay_adapter.legend() | {MISTAKE: _("a costly decision, once the seat is reviewed")}
    review = _(
        "The strongest bot tries each decision against its own ideas, knowing only what the seat knew then. It plays "
        "both out on many deals, each a way in which the unseen cards could have lain. So a bad choice that turned out "
        "well still counts, and bad luck does not. Its chances are estimates, and ± is how far the luck of its deals "
        "could move the gap."
    )
    return [
        (
            _("Replay"),
            _table(keys)
            + Content.styled("\n" + _("Keys, the timeline and the chart can all be clicked."), "$ink-quiet"),
        ),
        (_("Marks"), _table(signs)),
        (_("Review"), review),
    ]


def _table(meanings: dict[str, str]) -> Content:
    width = max(map(cell_len, meanings)) + 2
    return lines(pad_or_cut(Content.styled(key, "bold $accent"), width) + meaning for key, meaning in meanings.items())
