"""Following a host from its lobby to a table and back.

Each screen is imported when it is first shown, so that the menu opens sooner.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from nightmarket.games.catalogue import Setup, installed_games, make_setup
from nightmarket.games.errors import BadInput
from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.apps.daily_views import DailyViews
from nightmarket.tui.apps.scoreboard_views import ScoreboardViews
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.client.lobby_data import decline_reason
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.i18n.messages import translated_error
from nightmarket.tui.widgets.labels import not_installed

if TYPE_CHECKING:
    from nightmarket.tui.apps.app import NightMarketApp
    from nightmarket.tui.screens.lobby.screen import LobbyScreen
    from nightmarket.tui.screens.lobby.waiting_room import WaitingRoom
    from nightmarket.tui.screens.table.prompts import ExitChoice
    from nightmarket.tui.screens.table.screen import TableScreen
    from nightmarket.tui.widgets.setup_form import SetupChoice

FOR_ANY_TABLE = ("muted", "reconnecting", "welcome")


class HostSession:
    """Opens the lobby, the waiting room and the table as the host's frames call for them."""

    def __init__(self, app: NightMarketApp) -> None:
        self.client: HostClient | None = None
        self._app = app
        self.scoreboard = ScoreboardViews(app)
        self.daily = DailyViews(app)
        self.lobby: LobbyScreen | None = None
        self._waiting_room: WaitingRoom | None = None
        self._table: TableScreen | None = None
        self._table_id: str | None = None
        self._is_spectator = False  # at that table
        self._seating: Frame | None = None  # the latest `table` frame
        self._setups: dict[str, Setup] = {}  # of the games in which the player has had a seat
        self._wants_table_form = False
        self._changes: Frame | None = None  # to the table, for the rematch that is being asked for

    def follow(self, client: HostClient) -> None:
        self.client = client
        self._app.run_worker(client.listen(self._app.post_message), group="link")

    def enter_lobby(self, client: HostClient, on_back: Callable[[], None] | None = None) -> None:
        from nightmarket.tui.screens.lobby.screen import LobbyScreen

        self.follow(client)
        self._app.type_ahead.screen_changed()
        self.lobby = LobbyScreen(client, on_back)
        self.lobby.apply_preferences(self._app.preferences)
        self._app.push_screen(self.lobby)
        client.watch_lobby()

    def open_table_form(self) -> None:
        """Open New table over the lobby, once the host has said what it offers. A player with a seat needs none."""
        client = self.client
        self._wants_table_form = client is not None and client.lobby is None
        if self.lobby is not None and client is not None and client.lobby is not None and client.is_free:
            self.lobby.call_later(self.lobby.action_new_table)

    def open_next_game_form(self) -> None:
        """Over the results, so that Esc leads back to them."""
        from nightmarket.tui.screens.lobby.next_game import next_game_form, rematch_keys

        client, screen, is_solo = self.client, self._table, self.lobby is None
        if client is None or client.lobby is None or screen is None or self._app.screen is not screen:
            return
        described = self._seating if self._seating and self._seating["table"] == self._table_id else {}
        form = next_game_form(screen.board.setup, described, client.lobby, self._app.preferences, is_solo)

        def play(choice: SetupChoice | None) -> None:
            if choice is not None and self._table is screen:
                self._changes = rematch_keys(choice, is_solo)
                screen.dismiss("again")

        self._app.push_screen(form, play)

    def disconnect(self) -> None:
        """A seat in a game under way is kept, so that the player can come back to it."""
        if self.client is not None:
            self.client.close(keep_seat=self.client.playing)
        self.client = self.lobby = self._waiting_room = self._table = self._seating = None
        self._wants_table_form = False
        self._setups.clear()

    def watch_lobby_again(self) -> None:
        """The host has taken the player from their table."""
        if self.client is not None and self.lobby is not None:
            self.client.watch_lobby()

    def forget_table(self) -> None:
        """Its screen is being closed."""
        self._waiting_room = self._table = None

    def receive(self, client: HostClient, frame: Frame) -> None:
        kind, table = frame["type"], frame.get("table")
        if self._app.play_requests.receive(frame):
            self._refresh_lobby()
            return
        self.daily.receive(client, frame)
        if kind == "profile":
            from nightmarket.tui.apps.profile_views import show_host_profile

            show_host_profile(self._app, frame)
            return
        if kind == "waiting_games":
            self._app.waiting_turns.list_changed(client)
        if kind == "scoreboard":
            self.scoreboard.show()
            return
        if kind in ("league", "league_record") or frame is client.league_error:
            self._show_league(frame)
            return
        if kind in ("reconnecting", "welcome") and client.league_name:
            self._show_league(frame)
        if kind == "result" and self.lobby is not None and self._table is not None and table == self._table_id:
            self.scoreboard.game_ended(self._table)
        if kind == "table":
            self._seating = frame
        elif kind == "rematch_began" and self.lobby is not None:
            self.lobby.forget_invitation()
        elif kind == "result" and table in self._setups:
            self._app.flow.game_over(frame, self._setups[table])
            if self._table is not None and table == self._table_id:
                client.watch_lobby(False)  # for the packs and bots of a next game
        if kind == "start" and self._is_spectator and frame.get("seat") is not None:
            self._receive_away_from_table(client, frame)  # a seat needs a table of its own, even in the same game
        elif self._table is not None and (table == self._table_id or kind in FOR_ANY_TABLE):
            self._table.receive(frame)
        else:
            self._receive_away_from_table(client, frame)
        if self._table is None:
            self._refresh_lobby()

    def _show_league(self, frame: Frame) -> None:
        from nightmarket.tui.screens.league.bot_picker import LeagueBotPicker
        from nightmarket.tui.screens.league.screen import LeagueScreen

        screen = self._app.screen
        if frame["type"] == "league_record":
            if isinstance(screen, LeagueScreen):
                self._app.open_replay(frame["record"])
        elif isinstance(screen, LeagueScreen | LeagueBotPicker):
            screen.show()

    def _receive_away_from_table(self, client: HostClient, frame: Frame) -> None:
        from nightmarket.tui.screens.lobby.past_games import HostGamesDialog, outcome
        from nightmarket.tui.screens.lobby.waiting_room import seat_loss_reason

        match frame["type"]:
            case "lobby" if self._wants_table_form:
                self.open_table_form()
            case "history" if isinstance(self._app.screen, HostGamesDialog) and client.history is not None:
                self._app.screen.show(client.history)
            case "record" if isinstance(self._app.screen, HostGamesDialog):
                self._app.open_replay(frame["record"], frame["seat"])
            case "table":
                self._open_waiting_room(client)
            case "start":
                self._open_table(client, frame)
            case "result" if frame["table"] in self._setups:
                place = outcome(frame["places"][frame["seat"]], len(frame["places"]))
                text = _("A game ended while you were away. Your result: {place}.").format(place=place)
                self._app.notify(text, markup=False, timeout=12)
            case "rematch" if self.lobby is not None and frame["table"] in self._setups:
                accept = partial(client.rematch, frame["table"], self._setups[frame["table"]])
                self.lobby.invite(plain(str(frame.get("name"))), accept)
            case "seat_declined":
                self._app.notify(decline_reason(frame), markup=False, timeout=12)
            case "left":
                self._app.go_home()
                self._app.announce(N_("Back from the table"), partial(seat_loss_reason, str(frame.get("reason"))))
            case "error":
                self._app.warn(translated_error(frame))
                if self._waiting_room is not None and client.is_free:
                    self._app.go_home()

    def _refresh_lobby(self) -> None:
        for screen in (self.lobby, self._waiting_room):
            if screen is not None:
                screen.show()

    def _open_waiting_room(self, client: HostClient) -> None:
        from nightmarket.tui.screens.lobby.waiting_room import WaitingRoom

        table = client.table_info
        if self._waiting_room is None and table is not None and table.table == client.table and table.free_seats:
            if self._table is not None and self.lobby is not None:  # the host has seated a spectator for the next game
                client.watch_lobby()
            self._app.go_home()
            if table.game not in installed_games():  # reached by its code, which says nothing of the game
                client.leave()
                self._app.warn(not_installed(table.game))
                return
            self._waiting_room = WaitingRoom(client, table)
            self._app.push_screen(self._waiting_room, self._stop_waiting)

    def _stop_waiting(self, _result: None) -> None:
        if self.client is not None:
            self.client.leave()
        self._app.go_home()

    def _open_table(self, client: HostClient, start: Frame) -> None:
        table = start["table"]
        if not start.get("over") and table not in (client.table, client.finished):  # the player got up just as it began
            return
        try:
            setup = make_setup(start["game"], len(start["names"]), start["variants"], start["pack"])
        except BadInput as error:
            if table == client.table:
                client.leave()
                self._app.go_home()
            why = _("This Night Market cannot play at that table: {reason}").format(reason=error)
            self._app.warn(why if start["game"] in installed_games() else not_installed(str(start["game"])))
            return
        if start.get("seat") is not None:
            self._setups[table] = setup
        if start.get("over") and client.table not in (None, table):
            return  # a live seat cannot wait, so this game's result gets one line
        self._app.go_home(insist=False)
        if self.lobby is not None:
            client.watch_lobby(False)
            if start.get("seat") is not None:  # whoever only watches is still new, and still invited
                self.lobby.forget_invitation()
                self._app.end_first_visit()
        self._table, self._table_id = self.make_table(start, client.send, self._app.pace), table
        self._is_spectator = start.get("seat") is None
        self._table.hints.provider = None if start.get("daily") else self._app.flow.hint_provider_for(start)
        self._table.apply_preferences(self._app.preferences)
        self._app.push_screen(self._table, partial(self._table_closed, table))
        if self._seating is not None and self._seating["table"] == table:
            self._table.receive(self._seating)
        if self._is_spectator:  # `start` names only the seats
            self._table.receive({"type": "welcome", "name": client.name})
        if client.muted:
            self._table.receive({"type": "muted", "names": sorted(client.muted)})

    def make_table(self, start: Frame, send: Callable[[Frame], None], pace: float) -> TableScreen:
        from nightmarket.tui.screens.table.screen import TableScreen

        table = TableScreen(start, send, pace)
        self._app.alerts.follow_table(table)
        self._app.waiting_turns.follow_table(table)
        table.prompts.change_game = self.open_next_game_form
        return table

    def _table_closed(self, table: str, choice: ExitChoice | None) -> None:
        if self.client is None or table != self._table_id:
            return
        missed_rematch = self._table.presence.missed_rematch if self._table else ""
        self._table = None
        self._app.call_later(self.scoreboard.update_watch)
        self._app.type_ahead.screen_changed()
        if self.client.table == table:
            self.client.leave()
        changes, self._changes = self._changes, None
        if choice == "again" and self.daily.is_daily(table):
            self.daily.open_after(table)
        elif choice == "again" and missed_rematch and changes is None:
            self.client.watch(missed_rematch)
        elif choice == "again" and table in self._setups:
            self.client.rematch(table, self._setups[table], changes)
        elif choice == "next_turn":
            self._app.waiting_turns.go_to_next_turn()
        if self.lobby is not None:
            self.client.watch_lobby()
        self._refresh_lobby()
