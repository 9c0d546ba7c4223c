"""The one Textual app. It is given a store for the settings and a `Flow`, and passes events on to its parts.

Each screen is imported when it is first shown, so that the menu opens sooner.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol, runtime_checkable

from msgspec.structs import replace
from textual import events, on
from textual.app import App
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.filter import LineFilter
from textual.screen import Screen

from nightmarket.games.catalogue import make_setup
from nightmarket.games.errors import BadInput
from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.apps.alerts.play_requests import ACCEPT_KEY, DECLINE_KEY, PlayRequests
from nightmarket.tui.apps.alerts.terminal_alerts import TerminalAlerts
from nightmarket.tui.apps.alerts.waiting_turns import WaitingTurns
from nightmarket.tui.apps.appearance import Appearance
from nightmarket.tui.apps.flow import Flow
from nightmarket.tui.apps.host_session import HostSession
from nightmarket.tui.apps.settings_stores import SettingsStore
from nightmarket.tui.client.host_client import ConnectionLost, FrameReceived
from nightmarket.tui.i18n.language import _, speak, spoken
from nightmarket.tui.i18n.messages import translated
from nightmarket.tui.preferences.values import Preferences, choices
from nightmarket.tui.theme.terminal import Look
from nightmarket.tui.widgets.small_window import SmallWindowGuard
from nightmarket.tui.widgets.type_ahead import TypeAheadGuard

if TYPE_CHECKING:
    from nightmarket.tournaments.storage.notes import Note
    from nightmarket.tui.screens.table.screen import TableScreen
    from nightmarket.tui.widgets.setup_form import SetupForm

STYLESHEET = Path(__file__).parents[1] / "widgets" / "base_screen.tcss"


@runtime_checkable
class FollowsPreferences(Protocol):
    def apply_preferences(self, preferences: Preferences) -> None:
        """Draw again as the settings now say."""


class NightMarketApp(App[str]):
    """It touches no file and opens no connection: only the store and the flow that it is given do."""

    TITLE = "Night Market"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True),
        Binding("f2", "settings", show=False, priority=True),
        Binding("f3", "match_details", show=False, priority=True),
        Binding(ACCEPT_KEY.lower(), "answer_request(True)", show=False, priority=True),
        Binding(DECLINE_KEY.lower(), "answer_request(False)", show=False, priority=True),
    ]

    def __init__(
        self,
        store: SettingsStore,
        flow: Callable[[NightMarketApp], Flow] = Flow,
        pace: float = 1.0,
        stylesheets: Sequence[Path] = (),
        driver_class: type[Driver] | None = None,
    ) -> None:
        """`stylesheets` are the first screen's: one that brought its own would have them all parsed again."""
        super().__init__(driver_class, css_path=[STYLESHEET, *stylesheets])
        self.pace = pace
        self.store = store
        self.preferences = store.load()
        self.appearance = Appearance(self)
        self.small_window = SmallWindowGuard(self)
        self.type_ahead = TypeAheadGuard(pace)
        self.session = HostSession(self)
        self.play_requests = PlayRequests(self)
        self.alerts = TerminalAlerts(self)
        self.waiting_turns = WaitingTurns(self)
        self._follow_preferences()
        self.flow = flow(self)

    def get_default_screen(self) -> Screen[None]:
        return self.flow.first_screen() or super().get_default_screen()

    def on_mount(self) -> None:
        self.flow.start()

    async def on_unmount(self) -> None:
        self.store.flush()
        await self.flow.stop()

    def action_profile(self, game: str | None = None) -> None:
        self.flow.show_profile(game)

    async def action_quit(self) -> None:
        self.flow.quit()

    def last_words(self, farewell: str | None) -> str:
        """What to print once the app has closed."""
        return "\n\n".join(filter(None, [self.session.daily.farewell(), farewell]))

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown):
            self.alerts.note_input()
        if isinstance(event, events.Key) and not event.is_forwarded and not self.type_ahead.lets_through(event.key):
            return
        if self.small_window.lets_through(event):
            await super().on_event(event)

    def post_display_hook(self) -> None:
        self.small_window.update_notice()
        self.play_requests.banner.update()
        self.alerts.update_title()

    def bell(self) -> None:
        if self.alerts.may_ring():
            super().bell()

    def action_answer_request(self, accepts: bool) -> None:
        self.play_requests.answer(accepts)

    @property
    def look(self) -> Look:
        return self.appearance.look

    def get_line_filters(self) -> Sequence[LineFilter]:
        return self.appearance.filters

    @on(events.DescendantFocus)
    def _on_focus_moved(self) -> None:
        self.appearance.stop_cursor_blinking()

    @on(FrameReceived)
    def _on_heard(self, message: FrameReceived) -> None:
        if message.client is self.session.client:
            self.flow.frame_received()
            self.session.receive(message.client, message.frame)

    @on(ConnectionLost)
    def _on_lost(self, message: ConnectionLost) -> None:
        if message.client is self.session.client:
            self.flow.connection_lost(message)

    def open_url(self, url: str, *, new_tab: bool = True) -> None:
        """No screen has a link, and a visitor's would open on the host's machine."""

    def action_screenshot(self, filename: str | None = None, path: str | None = None) -> None:
        """No key takes a screenshot, and a visitor's would land on the host's disk."""

    def set_preferences(self, preferences: Preferences) -> None:
        """Change the settings, on every open screen and in the store."""
        if preferences == self.preferences:
            return
        self.preferences = preferences
        self._follow_preferences()
        for screen in self.screen_stack:
            if isinstance(screen, FollowsPreferences):
                screen.apply_preferences(preferences)
        try:
            self.store.save(preferences)
        except BadInput as error:
            self.warn(str(error))

    def _follow_preferences(self) -> None:
        speak(self.preferences.language_in(os.environ))
        self.appearance.apply(self.preferences)

    async def action_settings(self) -> None:
        from nightmarket.tui.screens.settings.dialog import SettingsDialog

        if isinstance(self.screen, SettingsDialog):
            self.screen.action_close()
        else:
            await self.push_screen(SettingsDialog(self.preferences, self.set_preferences, self.store.is_lasting))

    def action_scoreboard(self) -> None:
        self.session.scoreboard.open()

    def action_daily(self) -> None:
        self.session.daily.open()

    def action_match_details(self) -> None:
        self.flow.show_match_details()

    def action_other_language(self) -> None:
        self.set_preferences(replace(self.preferences, language="zh-TW" if spoken() == "en" else "en"))

    def end_first_visit(self) -> None:
        """The player has chosen a tutorial or a game, so Enter no longer leads to a tutorial."""
        self.set_preferences(replace(self.preferences, welcomed=True))

    def on_setup_form_chosen(self, message: SetupForm.Chosen) -> None:
        setup, bot = message.choice.setup, message.choice.bot
        level: dict[str, object] = {"bots": bot} if bot in choices("bots") else {}
        self.set_preferences(replace(self.preferences, game=setup.game.name, seats=setup.players, **level))

    def home(self) -> Screen[None] | None:
        """The screen that a player comes back to from a table."""
        return self.session.lobby or self.flow.first_screen()

    def go_home(self, insist: bool = True) -> None:
        is_typing = self.focused is not None and self.focused.check_consume_key("a", "a")
        self.type_ahead.screen_changed(is_typing, insist)
        self.session.forget_table()
        home = self.home()
        while home in self.screen_stack and self.screen is not home:
            self.pop_screen()

    async def action_learn(self, game: str | None = "") -> None:
        """Start a game's tutorial, or ask which."""
        from nightmarket.tui.screens.tutorial.game_picker import tutorial_picker
        from nightmarket.tui.screens.tutorial.screen import TutorialScreen

        if game == "":
            await self.push_screen(tutorial_picker(self.preferences.learnt), self.action_learn)
        elif game is not None and self.screen is self.home():
            try:
                tutorial = TutorialScreen(game, self.flow.player_name(), self.pace)
            except BadInput as error:
                self.warn(_("That tutorial cannot be loaded: {reason}").format(reason=error))
                return
            self.end_first_visit()
            tutorial.apply_preferences(self.preferences)
            self.type_ahead.screen_changed(insist=False)
            await self.push_screen(tutorial, lambda choice: self._after_tutorial(game, tutorial.is_finished, choice))

    def _after_tutorial(self, game: str, is_finished: bool, choice: str | None) -> None:
        self.type_ahead.screen_changed()
        if is_finished and game not in self.preferences.learnt:
            self.set_preferences(replace(self.preferences, learnt=(*self.preferences.learnt, game)))
        if choice == "again":
            self.flow.play_first_game(make_setup(game))

    def on_table_screen_review(self, message: TableScreen.Review) -> None:
        self.open_replay(message.record, message.seat, review=message.seat is not None, notes=message.notes)

    def open_replay(
        self,
        record: Frame,
        seat: int | None = None,
        review: bool = False,
        notes: list[Note] | None = None,
        at: tuple[int, int] | None = None,
    ) -> None:
        """`at` is the move to open at, and the seat to see it from."""
        from nightmarket.tui.screens.replay.screen import ReplayScreen

        if isinstance(self.screen, ReplayScreen):  # a key pressed twice opens one
            return
        try:
            viewer = ReplayScreen(record, seat, self.pace, review, notes)
        except BadInput as error:
            self.warn(_("That game cannot be replayed: {reason}").format(reason=error))
            return
        if at is not None:
            viewer.show_move(*at)
        viewer.apply_preferences(self.preferences)
        self.push_screen(viewer, lambda _result: self.flow.replay_closed())

    def announce(self, heading: str, text: str | Callable[[], str]) -> None:
        from nightmarket.tui.widgets.dialogs import NoticeDialog

        self.push_screen(NoticeDialog(heading, text))

    def notify_from_host(self, text: str) -> None:
        self.notify(translated(text), markup=False, timeout=12)

    def warn(self, text: str) -> None:
        self.notify(plain(text), severity="warning", markup=False, timeout=8)
