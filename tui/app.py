"""What every player's interface does: follow a host from its lobby to a table and back."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, Literal

from textual import on
from textual.app import App
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.screen import Screen

from nightmarket.games.catalogue import Setup
from nightmarket.games.errors import BadInput
from nightmarket.net.frames import Frame
from nightmarket.net.text import plain
from nightmarket.tui.language import _
from nightmarket.tui.link import GameFrame, GameStarted, Link, LobbyChanged, Refused, Renamed, TableChanged
from nightmarket.tui.lobby.rematch import Rematch
from nightmarket.tui.lobby.screen import LobbyScreen
from nightmarket.tui.lobby.waiting import WaitingRoom
from nightmarket.tui.table.screen import TableScreen
from nightmarket.tui.theme import THEME


class NightMarket(App[None]):
    """A lobby, a waiting room and a table. It touches no file and opens no connection: a subclass gives it a link."""

    TITLE = "Night Market"
    CSS_PATH = Path(__file__).parent / "shell" / "shell.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True)]

    def __init__(self, pace: float = 1.0, driver_class: type[Driver] | None = None) -> None:
        super().__init__(driver_class)
        self.register_theme(THEME)
        self.theme = THEME.name
        self.link: Link | None = None
        self._pace = pace
        self._lobby: LobbyScreen | None = None
        self._waiting_room: WaitingRoom | None = None
        self._table: TableScreen | None = None
        self._game: Rematch | None = None
        self._rematch: Rematch | None = None

    def follow(self, link: Link) -> None:
        self.link = link
        self.run_worker(link.listen(self.post_message), group="link")

    def enter_lobby(self, link: Link, on_back: Callable[[], None] | None = None) -> None:
        self.follow(link)
        self._lobby = LobbyScreen(link, on_back)
        self.push_screen(self._lobby)
        link.watch_lobby()

    def hang_up(self) -> None:
        if self.link is not None:
            self.link.close()
        self.link = self._lobby = self._waiting_room = self._table = self._game = self._rematch = None

    async def on_unmount(self) -> None:
        self.hang_up()

    def home(self) -> Screen[None] | None:
        """The screen that a player comes back to from a table."""
        return self._lobby

    def go_home(self) -> None:
        self._waiting_room = self._table = None
        home = self.home()
        while home in self.screen_stack and self.screen is not home:
            self.pop_screen()

    def game_over(self, result: Frame, setup: Setup) -> None:
        """A game has been played to its end."""

    def warn(self, text: str) -> None:
        self.notify(plain(text), severity="warning", markup=False, timeout=8)

    @on(Renamed)
    def _show_name(self) -> None:
        if self._lobby is not None:
            self._lobby.show_name()

    @on(Refused)
    def _show_refusal(self, message: Refused) -> None:
        self._rematch = None
        self.warn(message.reason)
        if self._waiting_room is not None and self.link is not None and self.link.is_free:
            self.go_home()

    @on(LobbyChanged)
    def _show_tables(self, message: LobbyChanged) -> None:
        if self._lobby is not None and self.link is not None:
            self._lobby.show_tables(message.tables)
            if self._rematch is not None and not self.link.playing:
                self._rematch.pursue(self.link, message.tables)

    @on(TableChanged)
    def _show_company(self, message: TableChanged) -> None:
        table = message.table
        if self.link is None or self.link.table != table.table:
            return
        if self._waiting_room is not None:
            self._waiting_room.show(table)
        elif table.free_seats:
            self.go_home()
            self._waiting_room = WaitingRoom(self.link, table)
            self.push_screen(self._waiting_room, self._stop_waiting)

    def _stop_waiting(self, _result: None) -> None:
        self._waiting_room = self._rematch = None
        if self.link is not None:
            self.link.leave()
            self.link.watch_lobby()
        self.go_home()

    @on(GameStarted)
    def _sit_down(self, message: GameStarted) -> None:
        link, start = self.link, message.start
        if link is None or link.table != start["table"]:  # the player got up just as it began
            return
        self._rematch = None
        self.go_home()
        try:
            self._game = Rematch.of(start)
        except BadInput as error:
            link.leave()
            self.warn(_("This Night Market cannot play at that table: {reason}").format(reason=error))
            return
        if self._lobby is not None:
            link.watch_lobby(False)
        self._table = TableScreen(start, link.send, self._pace)
        self.push_screen(self._table, self._get_up)

    @on(GameFrame)
    def _pass_to_table(self, message: GameFrame) -> None:
        if self._table is not None:
            self._table.receive(message.frame)
            if message.frame["type"] == "result" and self._game is not None:
                self.game_over(message.frame, self._game.setup)

    def _get_up(self, choice: Literal["again", "leave"] | None) -> None:
        self._table = None
        if self.link is None:
            return
        self.link.leave()
        if choice == "again" and self._game is not None:
            if len(self._game.people) > 1:
                self._rematch = self._game
            else:
                self.link.play_bots(self._game.setup, self._game.setup.pack_name())
        if self._lobby is not None:
            self.link.watch_lobby()
