"""The results: places, and how everyone really played."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.games.errors import BadInput
from nightmarket.games.records import replay
from nightmarket.net.protocol.frames import Frame
from nightmarket.tui.games.board import Board
from nightmarket.tui.games.table_parts import draw_lanterns
from nightmarket.tui.i18n.language import _
from nightmarket.tui.screens.table.scoreboard_box import FRAME_ROWS, ScoreboardBox
from nightmarket.tui.theme.colours import seat_ink
from nightmarket.tui.widgets.canvas import HEAVY, Canvas
from nightmarket.tui.widgets.labels import NAME_WIDTH

_GAP = 2
_WIDEST_NAME = 26


class Results:
    def __init__(
        self, board: Board, result: Frame, scoreboard: Callable[[], ScoreboardBox | None], notes: Sequence[str] = ()
    ) -> None:
        """`notes` come before the game's own."""
        self._board = board
        self._scoreboard = scoreboard
        self._places: list[int] = result["places"]
        try:
            figures = replay(result.get("record")).figures()
        except BadInput:  # An older host gives a spectator no record.
            figures = None
        self._columns = board.result_columns(figures)
        # The last notes are dropped when there is no room. These say why the scoreboard disagrees with the places.
        self._notes = [*notes, *board.result_notes(figures or [])]

    def headline(self) -> str:
        winners = [seat for seat, place in enumerate(self._places) if place == 1]
        if winners == [self._board.seat]:
            return _("You win!")
        if len(winners) == 1:
            return _("{name} wins.").format(name=self._board.who(winners[0]))
        return _("First place is shared.")

    def least_height(self) -> int:
        """Without the notes."""
        return len(self._places) + 7

    def draw(self, canvas: Canvas, area: Region, has_notes: bool = True) -> None:
        players, notes = len(self._places), self._notes if has_notes else []
        scoreboard, below = self._scoreboard(), 0
        if scoreboard is not None:
            room = area.height - self.least_height()
            below = scoreboard.height(room - len(notes) - bool(notes)) or min(scoreboard.height(room), FRAME_ROWS + 1)
            notes = notes[: max(0, room - below - 1)] if below else notes
            area = area.shrink((0, 0, below, 0))
        spacing = 2 if area.height >= 2 * players + len(notes) + 9 else 1
        width, height = min(area.width - 2, 92), spacing * (players + 1) + len(notes) + 6 + bool(notes)
        sheet = Region(area.x + (area.width - width) // 2, area.y + (area.height - height) // 2, width, height)
        if scoreboard is not None and below:
            scoreboard.draw(canvas, Region(sheet.x, sheet.bottom, sheet.width, below))
        if sheet.y - area.y >= 4:
            draw_lanterns(canvas, Region(sheet.x, sheet.y - 4, sheet.width, 3))
        inside = canvas.box(sheet, "gold on felt", HEAVY, _("Results"), "bold gold on felt").shrink((0, 1, 0, 1))
        canvas.fill(Region(inside.x, inside.y + 1, inside.width, 1), "gold on lantern")
        canvas.centre(inside, 1, f"★  {self.headline()}  ★", "bold gold")
        widths = [max(map(cell_len, [head, *cells])) + _GAP for head, cells in self._columns.items()]
        names = [_("You") if seat == self._board.seat else name for seat, name in enumerate(self._board.names)]
        name_width = min(max(NAME_WIDTH, *map(cell_len, names)), _WIDEST_NAME, inside.width - sum(widths) - 5)
        left = inside.x + (inside.width - sum(widths) - name_width - 5) // 2

        def draw_row(y: int, cells: list[str], pen: str) -> None:
            x = left + 5 + name_width
            for cell, cell_width in zip(cells, widths, strict=True):
                x += cell_width
                canvas.text(x - cell_len(cell), y, cell, pen)

        y = inside.y + 3
        draw_row(y, list(self._columns), "quiet")
        for seat in sorted(range(players), key=self._places.__getitem__):
            y += spacing
            won = self._places[seat] == 1
            canvas.text(left, y, f"{'★' if won else ' '} {self._places[seat]}", "bold gold" if won else "plain")
            canvas.text(left + 5, y, names[seat], f"bold {seat_ink(seat)}", name_width)
            draw_row(y, [cells[seat] for cells in self._columns.values()], "bold gold" if won else "plain")
        for row, note in enumerate(notes, y + spacing + 1 - inside.y):
            canvas.centre(inside, row, note, "skill-ink")
