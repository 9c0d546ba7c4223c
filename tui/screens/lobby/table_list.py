"""The lobby's live list of tables, with the last games' results under them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.client.lobby_data import TableInfo
from nightmarket.tui.client.waiting_data import days_a_turn
from nightmarket.tui.i18n import prose
from nightmarket.tui.i18n.language import _, ngettext, spoken
from nightmarket.tui.screens.lobby.company import COMPANY_KEY
from nightmarket.tui.screens.lobby.latecomers import latecomer_keys, latecomers_of
from nightmarket.tui.widgets.labels import pad_or_cut, short_title, table_options

MOST_LISTED = 100
MOST_DOTS = 7
MOST_RESULTS = 5


class TableList(OptionList):
    """Tables where somebody waits come first. The cursor stays on its table as the list changes."""

    def __init__(self) -> None:
        super().__init__(markup=False, classes="box")
        self.listed: list[TableInfo] = []
        self._rows: dict[str, Content] = {}  # by table
        self._results: list[Content] = []
        self._language = ""

    @property
    def chosen(self) -> TableInfo | None:
        return None if self.highlighted is None or not self.listed else self.listed[self.highlighted]

    @property
    def joinable(self) -> TableInfo | None:
        """The chosen table if it has a free seat, or else the first that has."""
        return next((table for table in (self.chosen, *self.listed) if table and table.free_seats), None)

    def under_way(self, *conditions: Callable[[TableInfo], bool]) -> TableInfo | None:
        """The table under the cursor if it has started, or else the first that meets a condition, tried in order."""
        if self.has_focus and self.chosen is not None and self.chosen.started:
            return self.chosen
        return next((table for meets in conditions for table in self.listed if meets(table)), None)

    def show(self, tables: list[TableInfo], results: Sequence[Content] = ()) -> None:
        """Results take only the rows that the tables leave free."""
        listed = sorted(tables, key=lambda table: (not table.is_attended, not table.free_seats))[:MOST_LISTED]
        taken = sum(1 + bool(_special(table)) for table in listed[: self.size.height]) or 1
        results = list(results[: max(0, min(MOST_RESULTS, self.size.height - taken))])
        if self._language != spoken() or results != self._results:
            self._rows.clear()
            self._results = results
        elif listed == self.listed:
            return
        self._list(listed)
        self._language = spoken()
        waiting = sum(1 for table in tables if table.free_seats)
        counts = _("Tables: {waiting} open · {playing} playing").format(waiting=waiting, playing=len(tables) - waiting)
        self.border_title = Content(counts if tables else _("Tables"))
        keys = Content.assemble(("j ", "bold $accent"), _("Join"), ("  w ", "bold $accent"), _("Watch"))
        company = Content.assemble((f"{COMPANY_KEY} ", "bold $accent"), _("Find company"))
        self.border_subtitle = company + "  " + keys + latecomer_keys(tables) if tables else company

    def _list(self, listed: list[TableInfo]) -> None:
        """Only the rows that have changed are made again."""
        before, old_rows = self.chosen, self._rows
        was = {table.table: table for table in self.listed if table.table in old_rows}
        same = {table.table for table in listed if was.get(table.table) == table}
        rows = [old_rows[table.table] if table.table in same else _row(table) for table in listed]
        ids = [table.table for table in listed]
        self.listed, self._rows = listed, dict(zip(ids, rows, strict=True))
        if listed and ids == list(old_rows):  # the list then stays scrolled as it is
            for index, table in enumerate(ids):
                if table not in same:
                    self.replace_option_prompt_at_index(index, rows[index])
            return
        nothing = Option(_("No open tables. Press f to find company, or n to open a table."), disabled=True)
        self.set_options(rows or [nothing])
        self.add_options(Option(row, disabled=True) for row in self._results)
        self.can_focus = bool(listed)
        if listed:
            self.highlighted = ids.index(before.table) if before and before.table in ids else 0

    def action_cursor_up(self) -> None:
        if self.highlighted:
            super().action_cursor_up()
        else:
            self.screen.focus_previous()


def _row(table: TableInfo) -> Content:
    free = table.free_seats
    dots = ("●" * len(table.seated) + "○" * min(free, MOST_DOTS))[:MOST_DOTS]
    state = ngettext("{count} seat free", "{count} seats free", free).format(count=free) if free else _("playing")
    people = sorted(table.seated, key=lambda sitter: sitter.is_built_in)
    special, away = _special(table), _("{name} (away)")
    return Content.assemble(
        pad_or_cut(f"#{plain(table.table)}", 6),
        pad_or_cut(Content.styled(short_title(table.game), "bold"), 22),
        pad_or_cut(dots, MOST_DOTS),
        pad_or_cut(state, 14),
        prose.listed(away.format(name=each.name) if each.away and not table.days else each.name for each in people),
        f"\n{'':6}{special}" if special else "",
    )


def _special(table: TableInfo) -> str:
    slow = [_("slow: {pace}").format(pace=days_a_turn(table.days))] if table.days else []
    watchers = [_("{count} watching").format(count=table.spectators)] if table.spectators else []
    return " · ".join(
        table_options(table.game, table.pack, table.variants, table.clock) + slow + watchers + latecomers_of(table)
    )
