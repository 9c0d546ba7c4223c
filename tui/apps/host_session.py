"""What every player's interface does: follow a host from its lobby to a table and back.

Each screen is imported when it is first shown, so that the menu opens sooner.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, ClassVar, Literal

from msgspec.structs import replace
from textual import events, on
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.screen import Screen
from textual.widgets import Input

from nightmarket.games.catalogue import Setup, make_setup
from nightmarket.games.errors import BadInput
from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.apps.personal import PersonalApp
from nightmarket.tui.client.host_client import Heard, HostClient
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.i18n.refusals import in_words
from nightmarket.tui.preferences.values import Preferences, choices
from nightmarket.tui.widgets.type_ahead import TypeAheadGuard

if TYPE_CHECKING:
    from nightmarket.tui.screens.lobby.screen import LobbyScreen
    from nightmarket.tui.screens.lobby.waiting_room import WaitingRoom
    from nightmarket.tui.screens.table.hints import Adviser
    from nightmarket.tui.screens.table.screen import TableScreen
    from nightmarket.tui.widgets.setup_form import SetupForm

FOR_ANY_TABLE = ("muted", "reconnecting", "welcome")
FIRST_RIVAL = "easy"
STYLESHEET = Path(__file__).parents[1] / "widgets" / "base_screen.tcss"


class NightMarket(PersonalApp):
    """A lobby, a waiting room and a table. It touches no file and opens no connection: a subclass gives it a link."""

    TITLE = "Night Market"
    CSS_PATH: ClassVar[list[str | PurePath]] = [STYLESHEET]
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True)]

    def __init__(self, preferences: Preferences, pace: float = 1.0, driver_class: type[Driver] | None = None) -> None:
        super().__init__(preferences, driver_class)
        self.link: HostClient | None = None
        self._pace = pace
        self._guard = TypeAheadGuard(pace)
        self._lobby: LobbyScreen | None = None
        self._waiting_room: WaitingRoom | None = None
        self._table: TableScreen | None = None
        self._table_id: str | None = None
        self._seating: Frame | None = None  # the latest `table` frame
        self._setups: dict[str, Setup] = {}  # of the games in which the player has had a seat
        self._wants_table_form = False

    def follow(self, link: HostClient) -> None:
        self.link = link
        self.run_worker(link.listen(self.post_message), group="link")

    def enter_lobby(self, link: HostClient, on_back: Callable[[], None] | None = None) -> None:
        from nightmarket.tui.screens.lobby.screen import LobbyScreen

        self.follow(link)
        self._guard.screen_changed()
        self._lobby = LobbyScreen(link, on_back)
        self._lobby.adopt(self.preferences)
        self.push_screen(self._lobby)
        link.watch_lobby()

    def open_table_form(self) -> None:
        """Open New table over the lobby, once the host has said what it offers. A player with a seat needs none."""
        link = self.link
        self._wants_table_form = link is not None and link.lobby is None
        if self._lobby is not None and link is not None and link.lobby is not None and link.is_free:
            self._lobby.call_later(self._lobby.action_new_table)

    def hang_up(self) -> None:
        """A seat in a game under way is kept, so that the player can come back to it."""
        if self.link is not None:
            self.link.close(keep_seat=self.link.playing)
        self.link = self._lobby = self._waiting_room = self._table = self._seating = None
        self._wants_table_form = False
        self._setups.clear()

    async def on_unmount(self) -> None:
        self.hang_up()

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key) or event.is_forwarded or self._guard.lets_through(event.key):
            await super().on_event(event)

    def home(self) -> Screen[None] | None:
        """The screen that a player comes back to from a table."""
        return self._lobby

    def go_home(self, insist: bool = True) -> None:
        self._guard.screen_changed(isinstance(self.focused, Input), insist)
        self._waiting_room = self._table = None
        home = self.home()
        while home in self.screen_stack and self.screen is not home:
            self.pop_screen()

    def game_over(self, result: Frame, setup: Setup) -> None:
        """A game in which the player had a seat has been played to its end."""

    def player_name(self) -> str:
        return self.link.name if self.link else ""

    async def action_learn(self, game: str | None = "") -> None:
        """Start a game's tutorial, or ask which."""
        from nightmarket.tui.screens.tutorial.game_picker import lesson_picker
        from nightmarket.tui.screens.tutorial.screen import TutorialScreen

        if game == "":
            await self.push_screen(lesson_picker(self.preferences.learnt), self.action_learn)
        elif game is not None and self.screen is self.home():
            self.end_first_visit()
            tutorial = TutorialScreen(game, self.player_name(), self._pace)
            tutorial.adopt(self.preferences)
            self._guard.screen_changed(insist=False)
            await self.push_screen(tutorial, lambda choice: self._after_tutorial(game, tutorial.is_finished, choice))

    def _after_tutorial(self, game: str, is_finished: bool, choice: str | None) -> None:
        self._guard.screen_changed()
        if is_finished and game not in self.preferences.learnt:
            self.prefer(replace(self.preferences, learnt=(*self.preferences.learnt, game)))
        if choice == "again":
            self.play_first_game(make_setup(game))

    def play_first_game(self, setup: Setup) -> None:
        if self.link is not None and self.link.lobby is not None:
            self.link.play_bots(setup, FIRST_RIVAL if FIRST_RIVAL in self.link.lobby.bots else None)

    def end_first_visit(self) -> None:
        """The player has chosen a tutorial or a game, so Enter no longer leads to a tutorial."""
        self.prefer(replace(self.preferences, welcomed=True))

    def on_setup_form_chosen(self, message: SetupForm.Chosen) -> None:
        setup, bot = message.choice.setup, message.choice.bot
        level: dict[str, object] = {"bots": bot} if bot in choices("bots") else {}
        self.prefer(replace(self.preferences, game=setup.game.name, seats=setup.players, **level))

    def on_table_screen_review(self, message: TableScreen.Review) -> None:
        self.open_replay(message.record, message.seat, review=message.seat is not None)

    def open_replay(self, record: Frame, seat: int | None = None, review: bool = False) -> None:
        from nightmarket.tui.screens.replay.screen import ReplayScreen

        if isinstance(self.screen, ReplayScreen):  # a key pressed twice opens one
            return
        try:
            viewer = ReplayScreen(record, seat, self._pace, review)
        except BadInput as error:
            self.warn(_("That game cannot be replayed: {reason}").format(reason=error))
            return
        viewer.adopt(self.preferences)
        self.push_screen(viewer, lambda _result: self.after_replay())

    def after_replay(self) -> None:
        self._guard.screen_changed()

    def announce(self, heading: str, text: str | Callable[[], str]) -> None:
        from nightmarket.tui.widgets.dialogs import Notice

        self.push_screen(Notice(heading, text))

    def warn(self, text: str) -> None:
        self.notify(plain(text), severity="warning", markup=False, timeout=8)

    @on(Heard)
    def _hear(self, message: Heard) -> None:
        link, frame = message.link, message.frame
        if link is not self.link:
            return
        kind, table = frame["type"], frame.get("table")
        if kind == "table":
            self._seating = frame
        elif kind == "result" and table in self._setups:
            self.game_over(frame, self._setups[table])
        if self._table is not None and (table == self._table_id or kind in FOR_ANY_TABLE):
            self._table.receive(frame)
        else:
            self._hear_away_from_table(link, frame)
        if self._table is None:
            self._show_news()

    def _hear_away_from_table(self, link: HostClient, frame: Frame) -> None:
        from nightmarket.tui.screens.lobby.history import HistoryPage, outcome
        from nightmarket.tui.screens.lobby.waiting_room import why_unseated

        match frame["type"]:
            case "lobby" if self._wants_table_form:
                self.open_table_form()
            case "history" if isinstance(self.screen, HistoryPage) and link.history is not None:
                self.screen.show(link.history)
            case "record" if isinstance(self.screen, HistoryPage):
                self.open_replay(frame["record"], frame["seat"])
            case "table":
                self._wait(link)
            case "start":
                self._sit_down(link, frame)
            case "result" if frame["table"] in self._setups:
                place = outcome(frame["places"][frame["seat"]], len(frame["places"]))
                text = _("A game ended while you were away. Your result: {place}.").format(place=place)
                self.notify(text, markup=False, timeout=12)
            case "rematch" if self._lobby is not None and frame["table"] in self._setups:
                accept = partial(link.rematch, frame["table"], self._setups[frame["table"]])
                self._lobby.invite(plain(str(frame.get("name"))), accept)
            case "left":
                self.go_home()
                self.announce(N_("Back from the table"), partial(why_unseated, str(frame.get("reason"))))
            case "error":
                self.warn(in_words(frame))
                if self._waiting_room is not None and link.is_free:
                    self.go_home()

    def _show_news(self) -> None:
        for screen in (self._lobby, self._waiting_room):
            if screen is not None:
                screen.show()

    def _wait(self, link: HostClient) -> None:
        from nightmarket.tui.screens.lobby.waiting_room import WaitingRoom

        table = link.table_info
        if self._waiting_room is None and table is not None and table.table == link.table and table.free_seats:
            self.go_home()
            self._waiting_room = WaitingRoom(link, table)
            self.push_screen(self._waiting_room, self._stop_waiting)

    def _stop_waiting(self, _result: None) -> None:
        if self.link is not None:
            self.link.leave()
        self.go_home()

    def _sit_down(self, link: HostClient, start: Frame) -> None:
        table = start["table"]
        if not start.get("over") and table not in (link.table, link.finished):  # the player got up just as it began
            return
        try:
            setup = make_setup(start["game"], len(start["names"]), start["variants"], start["pack"])
        except BadInput as error:
            if table == link.table:
                link.leave()
                self.go_home()
            self.warn(_("This Night Market cannot play at that table: {reason}").format(reason=error))
            return
        if start.get("seat") is not None:
            self._setups[table] = setup
        if start.get("over") and link.table not in (None, table):
            return  # a live seat cannot wait, so this game's result gets one line
        self.go_home(insist=False)
        if self._lobby is not None:
            self._lobby.forget_invitation()
            link.watch_lobby(False)
            self.end_first_visit()
        self._table, self._table_id = self.make_table(start, link.send, self._pace), table
        self._table.adviser = self.adviser_for(start)
        self._table.adopt(self.preferences)
        self.push_screen(self._table, partial(self._get_up, table))
        if self._seating is not None and self._seating["table"] == table:
            self._table.receive(self._seating)
        if link.muted:
            self._table.receive({"type": "muted", "names": sorted(link.muted)})

    def make_table(self, start: Frame, send: Callable[[Frame], None], pace: float) -> TableScreen:
        from nightmarket.tui.screens.table.screen import TableScreen

        return TableScreen(start, send, pace)

    def adviser_for(self, start: Frame) -> Adviser | None:
        """Hints are only for a player who is alone with built-in bots."""
        from nightmarket.tui.screens.table.hints import Adviser

        table = self.link.table_info if self.link else None
        has_guest_bots = table is not None and any(sitter.kind == "bot" for sitter in table.seated)
        return Adviser(start) if start.get("humans") == [start.get("seat")] and not has_guest_bots else None

    def _get_up(self, table: str, choice: Literal["again", "leave"] | None) -> None:
        if self.link is None or table != self._table_id:
            return
        self._table = None
        self._guard.screen_changed()
        if self.link.table == table:
            self.link.leave()
        if choice == "again" and table in self._setups:
            self.link.rematch(table, self._setups[table])
        if self._lobby is not None:
            self.link.watch_lobby()
        self._show_news()
