"""The top of the evening's scoreboard, as it shows under a game's results."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil

from rich.cells import cell_len
from textual.geometry import Region

from nightmarket.tui.client.scoreboard_data import ScoreLine
from nightmarket.tui.i18n.language import _
from nightmarket.tui.widgets.canvas import Canvas

SCOREBOARD_KEY = "o"
FRAME_ROWS = 3  # the edges, and the line that explains the points
_COLUMNS = 3
_MOST_LINES = 4
_GAP = 3


def points_explained() -> str:
    return _("Points rate your average place, and stay near 50 after few games.")


@dataclass
class ScoreboardBox:
    """`open` shows the whole scoreboard."""

    open: Callable[[], None]
    rows: list[ScoreLine]
    own_name: str

    def height(self, room: int) -> int:
        """0 if there is nothing to show, or no room for it."""
        lines = min(ceil(len(self.rows) / _COLUMNS), _MOST_LINES, room - FRAME_ROWS)
        return lines + FRAME_ROWS if lines > 0 else 0

    def draw(self, canvas: Canvas, area: Region) -> None:
        inside = canvas.box(area, "gold on felt", title=_("Scoreboard"), title_pen="bold gold on felt")
        more = f" {_('All scores')} "
        left = canvas.text(area.right - cell_len(more) - 4, area.y, f" {SCOREBOARD_KEY}", "bold gold on felt")
        canvas.text(left, area.y, more, "plain on felt")
        canvas.spot(area, SCOREBOARD_KEY)
        inside, lines = inside.shrink((0, 1, 0, 1)), area.height - FRAME_ROWS
        shown = self.rows[: lines * _COLUMNS]
        if own := next((row for row in self.rows[len(shown) :] if row.name == self.own_name), None):
            shown[-1] = own
        width = (inside.width + _GAP) // _COLUMNS - _GAP
        for index, row in enumerate(shown):
            x, y = inside.x + index // lines * (width + _GAP), inside.y + index % lines
            is_own, ink = row.name == self.own_name, "gold" if row.is_leading else "plain"
            left = canvas.text(x, y, f"{'★' if row.is_leading else ' '}{row.rank:2} ", ink)
            canvas.text(
                left, y, _("You") if is_own else row.name, f"bold {ink}" if is_own else ink, x + width - 5 - left
            )
            canvas.text(x + width - 4, y, f"{row.points:4.1f}", f"bold {ink}")
        canvas.centre(inside, lines, points_explained(), "quiet")
