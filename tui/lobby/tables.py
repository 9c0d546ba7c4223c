"""The lobby's live list of tables."""

from __future__ import annotations

from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from nightmarket.net.text import plain
from nightmarket.tui.language import _, ngettext
from nightmarket.tui.link import TableInfo
from nightmarket.tui.shell.titles import extras, fitted, short_title

MOST_LISTED = 100
MOST_DOTS = 8


class TableList(OptionList):
    """Tables with a free seat come first. The cursor stays on its table as the list changes."""

    def __init__(self) -> None:
        super().__init__(markup=False)
        self._listed: list[TableInfo] = []

    @property
    def chosen(self) -> TableInfo | None:
        return None if self.highlighted is None else self._listed[self.highlighted]

    def show(self, tables: list[TableInfo]) -> None:
        listed = sorted(tables, key=lambda table: not table.free_seats)[:MOST_LISTED]
        if listed == self._listed and self.option_count:
            return
        before, self._listed = self.chosen, listed
        options = [Option(_row(table), disabled=not table.free_seats) for table in listed]
        nothing = Option(_("No tables yet. Press n to open one for friends or your own bots."), disabled=True)
        self.set_options(options or [nothing])
        joinable = [table.table for table in listed if table.free_seats]
        self.can_focus = bool(joinable)
        if joinable:
            self.highlighted = joinable.index(before.table) if before and before.table in joinable else 0
        elif self.has_focus:
            self.screen.focus_next()

    def action_cursor_up(self) -> None:
        if self.highlighted:
            super().action_cursor_up()
        else:
            self.screen.focus_previous()


def _row(table: TableInfo) -> Content:
    free = table.free_seats
    dots = ("●" * len(table.seated) + "○" * min(free, MOST_DOTS))[:MOST_DOTS]
    state = ngettext("{count} seat free", "{count} seats free", free).format(count=free) if free else _("playing")
    people = sorted(table.seated, key=lambda sitter: sitter.kind == "built-in")
    special = "  ".join(extras(table.pack, table.variants))
    return Content.assemble(
        fitted(f"#{plain(table.table)}", 6),
        fitted(Content.styled(short_title(table.game), "bold"), 22),
        fitted(dots, MOST_DOTS),
        fitted(state, 14),
        ", ".join(sitter.name for sitter in people),
        f"\n{'':6}{special}" if special else "",
    )
