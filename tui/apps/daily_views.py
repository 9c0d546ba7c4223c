"""Keeping the daily deal up to date in the lobby and in its dialog, and its result for the player's terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.timer import Timer

from nightmarket.net.protocol.frames import Frame
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.i18n.language import _

if TYPE_CHECKING:
    from nightmarket.tui.apps.app import NightMarketApp
    from nightmarket.tui.screens.daily.dialog import DailyDialog


class DailyViews:
    def __init__(self, app: NightMarketApp) -> None:
        self._app = app
        self._dialog: DailyDialog | None = None
        self._midnight: Timer | None = None
        self._client: HostClient | None = None  # the last that had a daily deal
        self._games: dict[str, str] = {}  # of this visit's daily tables
        self._shared: set[str] = set()  # the tables whose results are printed on quitting

    def open(self, game: str = "") -> None:
        from nightmarket.tui.screens.daily.dialog import DailyDialog

        app, client = self._app, self._app.session.client
        if client is None or client.reconnecting or app.screen is not app.session.lobby:
            return
        if not client.welcome.get("daily"):
            app.warn(_("This host is too old to have a daily deal."))
            return
        self._dialog = DailyDialog(client, game, self._shared)
        app.push_screen(self._dialog)

    def is_daily(self, table: str) -> bool:
        return table in self._games

    def open_after(self, table: str) -> None:
        """Show the leaderboard of a table whose screen is closing."""
        self._app.call_later(self.open, self._games[table])

    def receive(self, client: HostClient, frame: Frame) -> None:
        kind, dialog = frame["type"], self._dialog
        if kind in ("start", "daily") and client is not self._client:
            self._client = client
            self._games.clear()
            self._shared.clear()
        if kind == "start" and frame.get("daily"):
            self._games[frame["table"]] = frame["game"]
            self._shared.add(frame["table"])
        elif (kind == "result" and frame["table"] in self._games) or frame.get("code") == "already_played":
            client.ask_for_daily()
        elif kind == "record" and dialog is not None and self._app.screen is dialog:
            self._app.open_replay(frame["record"], frame["seat"], review=True)
        elif kind == "daily" and client.daily is not None:
            if self._midnight is not None:
                self._midnight.stop()
            self._midnight = self._app.set_timer(client.daily.seconds_left + 1, client.ask_for_daily)
            if dialog is not None and dialog in self._app.screen_stack:
                dialog.show()

    def farewell(self) -> str:
        """The results that the player got or copied on this visit, to be printed where they can be selected."""
        if (client := self._client) is None or client.daily is None or not self._shared:
            return ""
        from nightmarket.tui.screens.daily.wording import playable, text_to_share

        games = [game for game in playable(client.daily) if game.you and game.you.table in self._shared]
        return text_to_share(client, games, self._app.look)
