"""Telling the player, on any screen, that a slow game has come round to them or has ended."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.client.waiting_data import your_turn_at
from nightmarket.tui.i18n.language import _

if TYPE_CHECKING:
    from nightmarket.tui.apps.app import NightMarketApp
    from nightmarket.tui.screens.table.screen import TableScreen


class WaitingTurns:
    def __init__(self, app: NightMarketApp) -> None:
        self._app = app
        self._known: set[tuple[str, str]] = set()  # tables and their states

    def title(self) -> str:
        """For the terminal."""
        turns = self._count()
        return your_turn_at(turns) if turns else ""

    def list_changed(self, client: HostClient) -> None:
        from nightmarket.tui.screens.lobby.waiting_games import WaitingGamesDialog

        app, known = self._app, self._known
        self._known = {(game.table, game.state) for game in client.waiting.games}
        news = {state for table, state in self._known - known if table not in (client.table, client.finished)}
        # The lobby has its headline, but someone who arrives with a seat is about to be taken to it.
        stays_in_lobby = app.screen is app.session.lobby and client.table is None
        if "your_turn" in news:
            app.bell()
        if isinstance(app.screen, WaitingGamesDialog):
            app.screen.show()
        elif not stays_in_lobby and news & {"your_turn", "over"}:
            text = self.title() or _("A game ended while you were away")
            app.notify(_("{news}. Press y in the lobby.").format(news=text), markup=False, timeout=10)
        app.alerts.update_title()

    def follow_table(self, table: TableScreen) -> None:
        session, kept = self._app.session, table.kept_seat
        if (client := session.client) is not None and session.lobby is not None and table.presence.seat is not None:
            kept.code, kept.turns_elsewhere = client.seat_code, self._count
            kept.put_aside = client.put_aside if client.welcome.get("waiting_games") else None

    def go_to_next_turn(self) -> None:
        client = self._app.session.client
        if client is not None and (turns := client.waiting.in_state("your_turn")):
            client.take_up(turns[0].table)

    def _count(self) -> int:
        client = self._app.session.client
        return len(client.waiting.in_state("your_turn", but=client.table)) if client else 0
