"""The lines of a leaderboard: a rank, a name and some figures."""

from __future__ import annotations

from textual.content import Content

from nightmarket.tui.i18n.language import _
from nightmarket.tui.widgets.labels import cut, pad_or_cut

RANK_WIDTH, FIGURE_WIDTH = 5, 8


def ranking_line(rank: int | None, name: str, *figures: str, name_width: int = 28, is_own: bool = False) -> Content:
    """With no rank, it can be the headings."""
    note = Content.styled(f"  {_('you')}" if is_own else "", "not bold $ink-quiet")
    named = cut(Content(name), name_width - note.cell_length) + note
    cells = (Content(figure).pad_left(max(1, FIGURE_WIDTH - Content(figure).cell_length)) for figure in figures)
    line = Content.assemble(pad_or_cut(f"{rank or '':>3}", RANK_WIDTH), pad_or_cut(named, name_width), *cells)
    return line.stylize_before("bold") if is_own else line
