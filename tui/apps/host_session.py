"""Following a host from its lobby to a table and back.

Each screen is imported when it is first shown, so that the menu opens sooner.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Literal

from nightmarket.games.catalogue import Setup, installed_games, make_setup
from nightmarket.games.errors import BadInput
from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.i18n.refusals import in_words
from nightmarket.tui.widgets.titles import not_installed

if TYPE_CHECKING:
    from nightmarket.tui.apps.app import NightMarketApp
    from nightmarket.tui.screens.lobby.screen import LobbyScreen
    from nightmarket.tui.screens.lobby.waiting_room import WaitingRoom
    from nightmarket.tui.screens.table.screen import TableScreen

FOR_ANY_TABLE = ("muted", "reconnecting", "welcome")


class HostSession:
    """Opens the lobby, the waiting room and the table as the host's frames call for them."""

    def __init__(self, app: NightMarketApp) -> None:
        self.link: HostClient | None = None
        self._app = app
        self.lobby: LobbyScreen | None = None
        self._waiting_room: WaitingRoom | None = None
        self._table: TableScreen | None = None
        self._table_id: str | None = None
        self._seating: Frame | None = None  # the latest `table` frame
        self._setups: dict[str, Setup] = {}  # of the games in which the player has had a seat
        self._wants_table_form = False

    def follow(self, link: HostClient) -> None:
        self.link = link
        self._app.run_worker(link.listen(self._app.post_message), group="link")

    def enter_lobby(self, link: HostClient, on_back: Callable[[], None] | None = None) -> None:
        from nightmarket.tui.screens.lobby.screen import LobbyScreen

        self.follow(link)
        self._app.type_ahead.screen_changed()
        self.lobby = LobbyScreen(link, on_back)
        self.lobby.adopt(self._app.preferences)
        self._app.push_screen(self.lobby)
        link.watch_lobby()

    def open_table_form(self) -> None:
        """Open New table over the lobby, once the host has said what it offers. A player with a seat needs none."""
        link = self.link
        self._wants_table_form = link is not None and link.lobby is None
        if self.lobby is not None and link is not None and link.lobby is not None and link.is_free:
            self.lobby.call_later(self.lobby.action_new_table)

    def disconnect(self) -> None:
        """A seat in a game under way is kept, so that the player can come back to it."""
        if self.link is not None:
            self.link.close(keep_seat=self.link.playing)
        self.link = self.lobby = self._waiting_room = self._table = self._seating = None
        self._wants_table_form = False
        self._setups.clear()

    def forget_table(self) -> None:
        """Its screen is being closed."""
        self._waiting_room = self._table = None

    def receive(self, link: HostClient, frame: Frame) -> None:
        kind, table = frame["type"], frame.get("table")
        if kind == "table":
            self._seating = frame
        elif kind == "result" and table in self._setups:
            self._app.flow.game_over(frame, self._setups[table])
        if self._table is not None and (table == self._table_id or kind in FOR_ANY_TABLE):
            self._table.receive(frame)
        else:
            self._receive_away_from_table(link, frame)
        if self._table is None:
            self._refresh_lobby()

    def _receive_away_from_table(self, link: HostClient, frame: Frame) -> None:
        from nightmarket.tui.screens.lobby.history import HistoryPage, outcome
        from nightmarket.tui.screens.lobby.waiting_room import why_unseated

        match frame["type"]:
            case "lobby" if self._wants_table_form:
                self.open_table_form()
            case "history" if isinstance(self._app.screen, HistoryPage) and link.history is not None:
                self._app.screen.show(link.history)
            case "record" if isinstance(self._app.screen, HistoryPage):
                self._app.open_replay(frame["record"], frame["seat"])
            case "table":
                self._open_waiting_room(link)
            case "start":
                self._open_table(link, frame)
            case "result" if frame["table"] in self._setups:
                place = outcome(frame["places"][frame["seat"]], len(frame["places"]))
                text = _("A game ended while you were away. Your result: {place}.").format(place=place)
                self._app.notify(text, markup=False, timeout=12)
            case "rematch" if self.lobby is not None and frame["table"] in self._setups:
                accept = partial(link.rematch, frame["table"], self._setups[frame["table"]])
                self.lobby.invite(plain(str(frame.get("name"))), accept)
            case "left":
                self._app.go_home()
                self._app.announce(N_("Back from the table"), partial(why_unseated, str(frame.get("reason"))))
            case "error":
                self._app.warn(in_words(frame))
                if self._waiting_room is not None and link.is_free:
                    self._app.go_home()

    def _refresh_lobby(self) -> None:
        for screen in (self.lobby, self._waiting_room):
            if screen is not None:
                screen.show()

    def _open_waiting_room(self, link: HostClient) -> None:
        from nightmarket.tui.screens.lobby.waiting_room import WaitingRoom

        table = link.table_info
        if self._waiting_room is None and table is not None and table.table == link.table and table.free_seats:
            self._app.go_home()
            if table.game not in installed_games():  # reached by its code, which says nothing of the game
                link.leave()
                self._app.warn(not_installed(table.game))
                return
            self._waiting_room = WaitingRoom(link, table)
            self._app.push_screen(self._waiting_room, self._stop_waiting)

    def _stop_waiting(self, _result: None) -> None:
        if self.link is not None:
            self.link.leave()
        self._app.go_home()

    def _open_table(self, link: HostClient, start: Frame) -> None:
        table = start["table"]
        if not start.get("over") and table not in (link.table, link.finished):  # the player got up just as it began
            return
        try:
            setup = make_setup(start["game"], len(start["names"]), start["variants"], start["pack"])
        except BadInput as error:
            if table == link.table:
                link.leave()
                self._app.go_home()
            why = _("This Night Market cannot play at that table: {reason}").format(reason=error)
            self._app.warn(why if start["game"] in installed_games() else not_installed(str(start["game"])))
            return
        if start.get("seat") is not None:
            self._setups[table] = setup
        if start.get("over") and link.table not in (None, table):
            return  # a live seat cannot wait, so this game's result gets one line
        self._app.go_home(insist=False)
        if self.lobby is not None:
            self.lobby.forget_invitation()
            link.watch_lobby(False)
            self._app.end_first_visit()
        self._table, self._table_id = self.make_table(start, link.send, self._app.pace), table
        self._table.adviser = self._app.flow.adviser_for(start)
        self._table.adopt(self._app.preferences)
        self._app.push_screen(self._table, partial(self._table_closed, table))
        if self._seating is not None and self._seating["table"] == table:
            self._table.receive(self._seating)
        if link.muted:
            self._table.receive({"type": "muted", "names": sorted(link.muted)})

    def make_table(self, start: Frame, send: Callable[[Frame], None], pace: float) -> TableScreen:
        from nightmarket.tui.screens.table.screen import TableScreen

        return TableScreen(start, send, pace)

    def _table_closed(self, table: str, choice: Literal["again", "leave"] | None) -> None:
        if self.link is None or table != self._table_id:
            return
        self._table = None
        self._app.type_ahead.screen_changed()
        if self.link.table == table:
            self.link.leave()
        if choice == "again" and table in self._setups:
            self.link.rematch(table, self._setups[table])
        if self.lobby is not None:
            self.link.watch_lobby()
        self._refresh_lobby()
