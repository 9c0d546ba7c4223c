"""The whole scoreboard, and what its organiser can do with it."""

from __future__ import annotations

import asyncio
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.content import Content

from nightmarket.games.errors import BadInput
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.client.scoreboard_data import ScoreLine
from nightmarket.tui.i18n.language import N_, _, ngettext, pgettext
from nightmarket.tui.screens.table.scoreboard_box import SCOREBOARD_KEY, points_explained
from nightmarket.tui.widgets.dialogs import Dialog, NoticeDialog, Picker
from nightmarket.tui.widgets.labels import cut, pad_or_cut
from nightmarket.tui.widgets.panels import KeyLabel, Panel, buttons, lines, priority_bindings

NAME_WIDTH, FIGURE_WIDTH = 36, 8
OTHER_ROWS = 13  # of the window, beside the list


class ScoreboardDialog(Dialog[None]):
    """It touches no file, so a visitor by SSH can have it."""

    BINDINGS: ClassVar[list[BindingType]] = priority_bindings({f"enter,q,{SCOREBOARD_KEY}": "close"})
    DEFAULT_CSS = """
    ScoreboardDialog {
        #scores { height: auto; scrollbar-size-vertical: 1; }
        #headings, #about { margin-top: 1; }
    }
    """

    def __init__(self, client: HostClient) -> None:
        super().__init__(N_("Scoreboard"))
        self._client = client

    def body(self) -> ComposeResult:
        yield Panel(self._summary)
        yield Panel(self._headings, id="headings")
        yield VerticalScroll(Panel(self._rows), id="scores")
        yield Panel(lambda: Content.styled(points_explained(), "$ink-quiet"), id="about")
        yield Panel(lambda: buttons(KeyLabel("Enter", _("Close"), "close"), *self._more_keys()), classes="buttons")

    def on_resize(self) -> None:
        self.query_one("#scores").styles.max_height = max(3, self.size.height - OTHER_ROWS)

    def show(self) -> None:
        for panel in self.query(Panel):
            panel.redraw()

    def _more_keys(self) -> list[KeyLabel]:
        return []

    def _summary(self) -> Content:
        board = self._client.scoreboard
        if board is None:
            return Content(_("Reading…"))
        if not board.rows:
            return Content(_("No game has finished yet. Every table of this match counts here."))
        players = ngettext("{count} player", "{count} players", board.player_count).format(count=board.player_count)
        facts = [_evening(board.evening), _games(board.game_count), players]
        rows = [Content.styled(" · ".join(facts), "bold")]
        if board.over:
            rows.append(Content.styled(_("That evening is over. The next game begins a new scoreboard."), "$accent"))
        elif not any(row.scored for row in board.rows):
            rows.append(Content.styled(_("Games against bots alone change nobody's points."), "$ink-quiet"))
        return lines(rows)

    def _headings(self) -> Content:
        figures = pgettext("scoreboard", "Points"), pgettext("scoreboard", "Wins"), pgettext("scoreboard", "Games")
        return _line("", Content(pgettext("scoreboard", "Player")), *figures).stylize("$ink-quiet")

    def _rows(self) -> Content:
        return lines(map(self._row, self._client.scoreboard.rows if self._client.scoreboard else ()))

    def _row(self, row: ScoreLine) -> Content:
        is_own = row.name == self._client.name
        note = _("you") if is_own else _("guest") if row.guest else ""
        name = cut(Content(row.name), NAME_WIDTH - 8) + Content.styled(f"  {note}", "not bold $ink-quiet")
        rank = f"{'★' if row.is_leading else ' '}{row.rank:3}"
        line = _line(rank, name, f"{row.points:.1f}", str(row.wins), str(row.games))
        return line.stylize_before("bold $accent" if row.is_leading else "bold" if is_own else "")


class OrganiserScoreboardDialog(ScoreboardDialog):
    """For the interface that hosts the match, whose `database` it reads. Exports go to `folder`."""

    BINDINGS: ClassVar[list[BindingType]] = priority_bindings({"e": "export", "p": "past", "r": "reset"})

    def __init__(self, client: HostClient, database: Path, folder: Path) -> None:
        super().__init__(client)
        self._database = database
        self._folder = folder

    def _has_games(self) -> bool:
        return self._client.scoreboard is not None and self._client.scoreboard.game_count > 0

    def _more_keys(self) -> list[KeyLabel]:
        board = self._client.scoreboard
        keys = [KeyLabel("e", _("Export"), "export"), KeyLabel("r", _("Reset"), "reset")] * self._has_games()
        return keys + [KeyLabel("p", _("Past evenings"), "past")] * (board is not None and board.evening > 1)

    async def action_export(self) -> None:
        if self._has_games():
            await self._export(None)

    async def action_past(self) -> None:
        from nightmarket.net.host.storage.scoreboard_access import read_evenings

        try:
            past = read_evenings(self._database)[1:]
        except BadInput as error:
            self._warn(error)
            return

        def choices() -> dict[str, Content]:
            return {
                str(each.number): pad_or_cut(_evening(each.number), 16)
                + f"{datetime.fromtimestamp(each.began or 0):%Y-%m-%d %H:%M}    {_games(each.games)}"
                for each in past
            }

        async def export(number: str | None) -> None:
            if number is not None:
                await self._export(int(number))

        if past:
            question = N_("Export an earlier scoreboard, as a page and as CSV.")
            await self.app.push_screen(Picker(N_("Past evenings"), question, N_("Export"), choices), export)

    async def action_reset(self) -> None:
        if self._has_games():
            await self.app.push_screen(ConfirmReset(), self._reset)

    async def _export(self, evening: int | None) -> None:
        from nightmarket.net.host.storage.scoreboard_access import read_scores
        from nightmarket.tournaments.report.scoreboard import export_scoreboard

        try:
            paths = await asyncio.to_thread(
                lambda: export_scoreboard(read_scores(self._database, evening), self._folder)
            )
        except BadInput as error:
            self._warn(error)
        else:
            await self.app.push_screen(NoticeDialog(N_("Scoreboard exported"), partial(_where, paths)))

    def _reset(self, is_sure: bool | None) -> None:
        from nightmarket.net.host.storage.scoreboard_access import reset_scoreboard

        async def reset() -> None:
            try:
                await asyncio.to_thread(reset_scoreboard, self._database)
            except BadInput as error:
                self._warn(error)
            else:
                self._client.ask_for_scoreboard()

        if is_sure:
            self.app.run_worker(reset())

    def _warn(self, error: BadInput) -> None:
        self.app.notify(plain(str(error)), severity="warning", markup=False, timeout=12)


class ConfirmReset(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = priority_bindings({"y": "reset", "enter,n": "close"})

    def __init__(self) -> None:
        super().__init__(N_("Reset the scoreboard?"))

    def body(self) -> ComposeResult:
        yield Panel(
            lambda: _(
                "Everyone starts again, and games under way count for the new evening. "
                "You can still export this one under Past evenings, and everyone keeps their history."
            )
        )
        yield Panel(
            lambda: buttons(KeyLabel("Enter", _("Back"), "close"), KeyLabel("y", _("Reset"), "reset")),
            classes="buttons",
        )

    def action_reset(self) -> None:
        self.answer(True)


def _evening(number: int) -> str:
    return _("Evening {number}").format(number=number)


def _games(count: int) -> str:
    return ngettext("{count} game", "{count} games", count).format(count=count)


def _line(rank: str, name: Content, *figures: str) -> Content:
    cells = (Content(figure).pad_left(max(1, FIGURE_WIDTH - Content(figure).cell_length)) for figure in figures)
    return Content.assemble(pad_or_cut(rank, 6), pad_or_cut(name, NAME_WIDTH), *cells)


def _where(paths: tuple[Path, Path]) -> Content:
    named = (Content.styled(plain(str(path)), "bold $accent") for path in paths)
    return lines([_("Open the page in a browser, and the CSV in a spreadsheet:"), "", *named])
