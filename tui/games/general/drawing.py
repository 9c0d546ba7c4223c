"""Drawing the general table: the players over the history, and beside them the table, the secrets and the moves."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.tui.games.board import Board, Scene
from nightmarket.tui.games.general.move_list import MoveList
from nightmarket.tui.games.general.sections import ViewSections
from nightmarket.tui.games.general.wording import Wording
from nightmarket.tui.games.table_parts import draw_history, mark_pen
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import labelled
from nightmarket.tui.theme.colours import seat_ink
from nightmarket.tui.widgets.canvas import Canvas, clip, wrap

Facts = list[tuple[str, str]]  # each a label and its value
_Row = tuple[str, str, str]  # a label or nothing, a part of its value, and the whole fact

_WIDEST, _WIDEST_LABEL, _WIDEST_COLUMN, _GAP = 140, 16, 24, 2
_FRAME = 2  # the rows of a box's border
_MARGINS = 4  # the columns of a box's border and padding
_LEAST_MOVE_ROWS = 5


def facts_of(wording: Wording, values: Mapping[str, Any]) -> Facts:
    return [(wording.label(key), wording.value(key, value)) for key, value in values.items()]


class TableDrawing:
    def __init__(self, canvas: Canvas, board: Board, sections: ViewSections, scene: Scene) -> None:
        self._canvas = canvas
        self._board = board
        self._sections = sections
        self._scene = scene
        self._wording = Wording(board)

    def draw(self, area: Region, secrets: tuple[str, Facts], moves: MoveList | None = None) -> None:
        """`secrets` come with their box's title."""
        spare = max(0, area.width - _WIDEST) // 2
        area = area.shrink((0, spare, 0, spare))
        columns = self._player_columns()
        height = len(self._sections.seats) + _FRAME + bool(columns)
        natural_width = self._name_width() + sum(_width(column) + _GAP for column in columns) + _MARGINS
        # A wide list of players takes the whole top, if that leaves room for the rest.
        if natural_width > area.width // 2 and area.height - height >= 11:
            players, area = area.split_horizontal(height)
            history, side = area.split_vertical(area.width // 2)
        else:
            left, side = area.split_vertical(area.width // 2)
            players, history = left.split_horizontal(height)
        self._draw_players(players, columns)
        draw_history(self._canvas, history, self._scene.history)
        self._scene.parts.update(players=players, history=history)
        self._draw_side(side, secrets, moves)

    def _draw_side(self, area: Region, secrets: tuple[str, Facts], moves: MoveList | None) -> None:
        width, parts = area.width - _MARGINS, self._scene.parts
        table, own = _rows(facts_of(self._wording, self._sections.table), width), _rows(secrets[1], width)
        move_rows = min(moves.rows_wanted(area.width - 2), _LEAST_MOVE_ROWS) + _FRAME if moves else 0
        room = max(area.height - move_rows, min(area.height - _FRAME - 2, (_FRAME + 1) * (bool(table) + bool(own))))
        wanted = len(table) + _FRAME if table else 0
        own_height = min(len(own) + _FRAME, max(room // 2, room - wanted)) if own else 0
        for name, title, rows, height, ink in (
            ("table", _("On the table"), table, min(wanted, room - own_height), "outline"),
            ("secrets", secrets[0], own, own_height, "skill-ink"),
        ):
            if rows:
                parts[name], area = area.split_horizontal(height)
                self._draw_facts(parts[name], title, rows, ink)
        if moves is not None:
            parts["moves"] = area
            moves.draw(self._canvas, area, self._scene.focus)

    def _draw_facts(self, area: Region, title: str, rows: list[_Row], ink: str) -> None:
        canvas = self._canvas
        inside = canvas.box(area, ink, title=title, title_pen="quiet" if ink == "outline" else f"bold {ink}")
        inside = inside.shrink((0, 1, 0, 1))
        for y, (label, text, fact) in enumerate(rows[: inside.height], inside.y):
            canvas.text(canvas.text(inside.x, y, label, "quiet"), y, text, "bold plain")
            canvas.spot(Region(inside.x, y, inside.width, 1), hint=clip(fact, 2 * (canvas.region.width - 8)))
        if len(rows) > inside.height:
            self._draw_more(area)

    def _draw_more(self, area: Region) -> None:
        text = f" {_('? shows all')} "
        at = Region(area.right - 2 - cell_len(text), area.bottom - 1, cell_len(text), 1)
        self._canvas.text(at.x, at.y, text, "bold gold")
        self._canvas.spot(at, "?")

    def _player_columns(self) -> list[list[str]]:
        """Each with its heading first."""
        wording, seats = self._wording, self._sections.seats
        return [
            [wording.label(key), *(wording.value(key, seat.get(key)) for seat in seats)]
            for key in self._sections.columns
        ]

    def _name_width(self) -> int:
        marks, seats = self._scene.marks, range(len(self._sections.seats))
        return 2 + max(cell_len(f"{self._board.who(seat)} {marks.get(seat, '')}".rstrip()) for seat in seats)

    def _draw_players(self, area: Region, columns: list[list[str]]) -> None:
        canvas, sections = self._canvas, self._sections
        inside = canvas.box(area, "outline", title=_("Players"), title_pen="quiet").shrink((0, 1, 0, 1))
        top = inside.y + bool(columns)
        for seat, entry in enumerate(sections.seats):
            y, name, mark = top + seat, self._board.who(seat), self._scene.marks.get(seat, "")
            canvas.text(inside.x, y, "▶" * (seat in sections.asked), "bold gold")
            canvas.text(canvas.text(inside.x + 2, y, name, f"bold {seat_ink(seat)}") + 1, y, mark, mark_pen(mark))
            about = labelled(name, self._wording.pairs(entry)) if entry else name
            canvas.spot(Region(inside.x, y, inside.width, 1), hint=clip(about, 2 * (canvas.region.width - 8)))
        x = inside.x + self._name_width() + _GAP
        for column in columns:
            width = min(_width(column), inside.right - x)
            if width < max(map(cell_len, column)):
                self._draw_more(area)
            if width < min(_width(column), 4):
                return
            for y, text in enumerate(column, inside.y):
                canvas.text(x, y, text, "quiet" if y == inside.y else "bold plain", width)
            x += width + _GAP


def _width(column: list[str]) -> int:
    return min(_WIDEST_COLUMN, max(map(cell_len, column)))


def _rows(facts: Facts, width: int) -> list[_Row]:
    indent = min(_WIDEST_LABEL, max((cell_len(label) for label, _value in facts), default=0)) + _GAP
    rows = []
    for label, value in facts:
        for number, line in enumerate(_lines(value, width - indent)):
            shown = "" if number else clip(label, indent - _GAP)
            rows.append((shown + " " * (indent - cell_len(shown)), line, labelled(label, value)))
    return rows


def _lines(value: str, width: int) -> list[str]:
    """Broken after commas where that is enough, so that a word stays with its number."""
    lines = [""]
    for part in re.split(r"(?<=[,;] )|(?<=[、；])", value):
        if lines[-1] and cell_len((lines[-1] + part).rstrip()) > width:
            lines.append("")
        lines[-1] += part
    return [row for line in lines for row in wrap(line.rstrip(), width)]
