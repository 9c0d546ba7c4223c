"""Keeping the scoreboard up to date wherever it shows. The host sends it only meanwhile."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nightmarket.tui.i18n.language import _

if TYPE_CHECKING:
    from nightmarket.tui.apps.app import NightMarketApp
    from nightmarket.tui.screens.lobby.scoreboard import ScoreboardDialog
    from nightmarket.tui.screens.table.screen import TableScreen


class ScoreboardViews:
    def __init__(self, app: NightMarketApp) -> None:
        self._app = app
        self._dialog: ScoreboardDialog | None = None
        self._ended_table: TableScreen | None = None

    def open(self) -> None:
        from nightmarket.tui.screens.lobby.scoreboard import OrganiserScoreboardDialog, ScoreboardDialog

        app, client, data = self._app, self._app.session.client, self._app.flow.hosting_from()
        if client is None or self._dialog in app.screen_stack:  # a key pressed twice opens one
            return
        if not client.welcome.get("scoreboard"):
            app.warn(_("This host is too old to keep a scoreboard."))
            return
        if data is None:
            self._dialog = ScoreboardDialog(client)
        else:
            from nightmarket.tui.screens.menu.saved_games import match_database  # a visitor loads no menu

            self._dialog = OrganiserScoreboardDialog(client, match_database(data), data / "scoreboards")
        app.push_screen(self._dialog, self._closed)
        self.update_watch()

    def _closed(self, _result: None) -> None:
        self._app.call_later(self.update_watch)

    def game_ended(self, table: TableScreen) -> None:
        self._ended_table = table
        self.update_watch()

    def update_watch(self) -> None:
        stack = self._app.screen_stack
        self._dialog = self._dialog if self._dialog in stack else None
        self._ended_table = self._ended_table if self._ended_table in stack else None
        if (client := self._app.session.client) is not None and client.welcome.get("scoreboard"):
            client.watch_scoreboard(self._dialog is not None or self._ended_table is not None)

    def show(self) -> None:
        """The host has sent a scoreboard."""
        from nightmarket.tui.screens.table.scoreboard_box import ScoreboardBox

        self.update_watch()
        client = self._app.session.client
        if self._dialog is not None:
            self._dialog.show()
        if self._ended_table is not None and client is not None and client.scoreboard is not None:
            self._ended_table.show_scoreboard(ScoreboardBox(self.open, client.scoreboard.rows, client.name))
