"""The terminal's title and bell, which call a player who is looking at another window."""

from __future__ import annotations

import os
from math import inf
from time import monotonic
from typing import TYPE_CHECKING

from nightmarket.tui.i18n.language import _

if TYPE_CHECKING:
    from nightmarket.tui.apps.app import NightMarketApp
    from nightmarket.tui.screens.table.screen import TableScreen

AWAY_SECONDS = 30.0  # with no key or click, until the player may no longer be there
REQUEST_BELL_SECONDS = 5.0  # between two rings for invitations, however many come
SAME_EVENT_SECONDS = 0.5  # within which two reasons to ring are one
TERMINALS_WITHOUT_TITLE = ("linux", "dumb", "vt")


class TerminalAlerts:
    def __init__(self, app: NightMarketApp) -> None:
        self._app = app
        self._table: TableScreen | None = None
        self._was_own_turn = False
        self._input_at = monotonic()
        self._rang_at = self._request_rang_at = -inf

    def note_input(self) -> None:
        self._input_at = monotonic()

    def follow_table(self, table: TableScreen) -> None:
        self._table, self._was_own_turn = table, False
        table.after_change = self._follow_turn

    def may_ring(self) -> bool:
        """Asked by every ring, which it counts."""
        if self._app.preferences.alerts != "bell" or monotonic() - self._rang_at < SAME_EVENT_SECONDS:
            return False
        self._rang_at = monotonic()
        return True

    def ring_for_request(self) -> None:
        if monotonic() - self._request_rang_at >= REQUEST_BELL_SECONDS:
            self._request_rang_at = monotonic()
            self._app.bell()

    def ring_if_away(self) -> None:
        if not self._app.app_focus or monotonic() - self._input_at >= AWAY_SECONDS:
            self._app.bell()

    def update_title(self) -> None:
        """While nothing is wanted of the player, the terminal has the title that it had before."""
        app = self._app
        news = app.play_requests.title() or (_("Your turn") if self._is_own_turn() else app.waiting_turns.title())
        has_title = app.preferences.alerts != "off" and not os.environ.get("TERM", "").startswith(
            TERMINALS_WITHOUT_TITLE
        )
        title = f"{news} - {app.TITLE}" if news and has_title else ""
        app.appearance.title_switch.show(title.encode("ascii", "replace").decode() if app.look.is_ascii else title)

    def _is_own_turn(self) -> bool:
        table = self._table
        if table is None or table not in self._app.screen_stack:
            return False
        return table.pacer.is_asking and not table.pacer.is_watching and not table.board.is_forced()

    def _follow_turn(self) -> None:
        """The table itself rings for a turn among people. Against bots, only a player who may be away is rung."""
        was_own_turn, self._was_own_turn = self._was_own_turn, self._is_own_turn()
        if self._was_own_turn and not was_own_turn:
            self.ring_if_away()
        self.update_title()
