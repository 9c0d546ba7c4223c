"""The title screen. What it leads to is imported when chosen, so that it opens sooner."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Center
from textual.content import Content
from textual.widgets import OptionList

from nightmarket.games.packs.folder import PackFolder
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.platforms import can_run_tournaments
from nightmarket.tui.preferences.player_file import LastHost, read_player_file
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.menu.artwork import GameStalls, TitleArt
from nightmarket.tui.screens.menu.saved_games import (
    SavedGame,
    match_database,
    rejoin_label,
    saved_games,
    saved_solo_games,
)
from nightmarket.tui.screens.settings.shortcuts import language_key, settings_key
from nightmarket.tui.theme.terminal import look_of
from nightmarket.tui.widgets.base_screen import BaseScreen
from nightmarket.tui.widgets.labels import pad_or_cut
from nightmarket.tui.widgets.panels import KeyBar, KeyLabel, Panel, priority_bindings
from nightmarket.tui.widgets.pixel_art import Lanterns

if TYPE_CHECKING:
    from nightmarket.net.client.connect import Address
    from nightmarket.net.discovery import FoundMatch
    from nightmarket.tui.widgets.setup_form import SetupChoice


class MenuActions(Protocol):
    """What the menu's choices lead to."""

    def play(self, choice: SetupChoice) -> None: ...

    def resume(self, game: SavedGame) -> None: ...

    def host(self, resumes: bool) -> None: ...

    async def join(self, target: Address | FoundMatch | LastHost) -> None:
        """Raises `BadInput` if the host cannot be reached."""

    def show_history(self) -> None: ...

    def menu_shown(self) -> None: ...


class MenuScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = priority_bindings(
        {
            "enter": "choose",
            "up": "move(-1)",
            "down": "move(1)",
            "r": "resume",
            "b": "rejoin",
            "p": "play",
            "l": "app.learn",
            "z": "app.other_language",
            "h": "host",
            "j": "join",
            "g": "history",
            "u": "app.profile",
            "t": "tournaments",
            "q": "app.quit",
            "question_mark": "help",
        }
    )

    def __init__(self, data: Path, bind: str | None, packs: PackFolder, actions: MenuActions) -> None:
        super().__init__()
        self._actions = actions
        self._data = data
        self._bind = bind
        self._packs = packs
        self._solo_games: list[SavedGame] = []
        self._match_games: list[SavedGame] = []
        self._last_host: LastHost | None = None
        self._warnings: set[str] = set()
        self._options = OptionList()
        self._tagline = Panel(id="tagline")
        self._is_first_visit = False
        self._preferences = Preferences()

    def compose(self) -> ComposeResult:
        self.read_saved_games()
        yield Lanterns()
        yield TitleArt()
        yield self._tagline
        yield Center(self._options, id="menu")
        yield GameStalls()
        yield KeyBar(self._keys)

    def _keys(self) -> list[KeyLabel]:
        moves = [KeyLabel("↑↓", _("Move")), KeyLabel("Enter", _("Choose"))]
        language = language_key(look_of(self.app).is_ascii)
        return [
            *moves,
            KeyLabel("u", _("Profile"), "app.profile"),
            language,
            settings_key(),
            KeyLabel("?", _("Help"), "help"),
            KeyLabel("q", _("Quit"), "app.quit"),
        ]

    def apply_preferences(self, preferences: Preferences) -> None:
        super().apply_preferences(preferences)
        self._preferences = preferences
        was_first, self._is_first_visit = self._is_first_visit, not preferences.welcomed
        if self._options.is_attached:
            self._list_choices(self._options.highlighted if was_first == self._is_first_visit else None)

    def on_screen_resume(self) -> None:
        self._actions.menu_shown()

    def read_saved_games(self) -> None:
        self._solo_games = saved_solo_games(self._data, self._warn_once)
        self._match_games = saved_games(match_database(self._data), self._warn_once)
        self._last_host = read_player_file(self._data).last_host
        self._list_choices()

    def _warn_once(self, text: str) -> None:
        if text not in self._warnings:
            self._warnings.add(text)
            self.notify(plain(text), severity="warning", markup=False, timeout=20)

    def _list_choices(self, highlighted: int | None = None) -> None:
        choices = self._choices()
        width = max(21, *(Content(key.label).cell_length for key in choices)) + 3
        self._options.set_options([pad_or_cut(key.label, width) + key.key for key in choices])
        keys = [key.key for key in choices]
        usual = keys.index("l") if self._is_first_visit and keys[0] == "p" else 0
        self._options.highlighted = usual if highlighted is None else highlighted
        self.set_class(bool(self._solo_games or self._last_host), "-full")
        self.set_class(bool(self._solo_games and self._last_host), "-overfull")
        self.report(None)

    def report(self, text: str | None) -> None:
        """Say what the player is waiting for, if anything."""
        if text:
            self._tagline.update(Content.styled(text, "bold $accent"))
        elif self._is_first_visit:
            offer = _("New here? Learn a game in five minutes, by playing it.")
            self._tagline.update(Content.styled(offer, "bold $ink-good"))
        else:
            self._tagline.update(_("Night Market 夜市 · card games from Taiwan"))

    def _choices(self) -> list[KeyLabel]:
        solo, match, last = self._solo_games, self._match_games, self._last_host
        rejoin = [KeyLabel("b", rejoin_label(last), "rejoin")] if last else []
        is_awaited = last is not None and last.has_seat
        return [
            *(rejoin if is_awaited else []),
            *([KeyLabel("r", _("Resume your game: {game}").format(game=_named(solo)), "resume")] if solo else []),
            KeyLabel("p", _("Play against bots"), "play"),
            KeyLabel("l", _("Learn to play"), "app.learn"),
            KeyLabel(
                "h", _("Resume your match: {game}").format(game=_named(match)) if match else _("Host a match"), "host"
            ),
            KeyLabel("j", _("Join a match"), "join"),
            *([] if is_awaited else rejoin),
            KeyLabel("g", _("Your games and replays"), "history"),
            KeyLabel("t", _("Bot tournaments"), "tournaments"),
        ]

    def action_move(self, step: int) -> None:
        self._options.highlighted = ((self._options.highlighted or 0) + step) % self._options.option_count

    @on(OptionList.OptionSelected)
    async def action_choose(self) -> None:
        if self.is_active:
            await self.run_action(self._choices()[self._options.highlighted or 0].action)

    async def action_resume(self) -> None:
        from nightmarket.tui.widgets.dialogs import Picker

        games = {str(number): game for number, game in enumerate(self._solo_games)}

        def resume(number: str | None) -> None:
            if number in games:
                self._actions.resume(games[number])

        if len(games) > 1:
            rows = {number: pad_or_cut(game.title, 24) + game.details for number, game in games.items()}
            about = N_("The latest is first. To be rid of one, resume it and leave the table.")
            await self.app.push_screen(Picker(N_("Resume your game"), about, N_("Resume"), rows), resume)
        else:
            resume("0")

    async def action_play(self) -> None:
        from nightmarket.ai.workers.hosted_bots import HostedBots  # the menu opens sooner without the bots
        from nightmarket.tui.widgets.setup_form import SetupForm

        bots = HostedBots()
        form = SetupForm(
            N_("Play against bots"),
            N_("Deal"),
            self._preferences,
            self._packs.library().names(),
            bots.names(),
            bots.default,
        )
        await self.app.push_screen(form, self._play)

    def _play(self, choice: SetupChoice | None) -> None:
        if choice is not None:
            self._actions.play(choice)

    def action_host(self) -> None:
        self._actions.host(resumes=bool(self._match_games))

    async def action_join(self) -> None:
        from nightmarket.tui.screens.menu.join import JoinDialog

        await self.app.push_screen(JoinDialog(self._bind, self._actions.join, self._last_host))

    async def action_rejoin(self) -> None:
        from nightmarket.tui.screens.menu.join import JoinDialog

        if self._last_host is not None:
            await self.app.push_screen(JoinDialog(self._bind, self._actions.join, self._last_host, rejoins=True))

    def action_history(self) -> None:
        self._actions.show_history()

    async def action_tournaments(self) -> None:
        from nightmarket.tui.widgets.dialogs import NoticeDialog

        if not can_run_tournaments():
            await self.app.push_screen(
                NoticeDialog(N_("Bot tournaments"), lambda: _("Tournaments need Linux or macOS."))
            )
            return
        from nightmarket.tui.screens.tournaments.screen import TournamentsScreen  # the menu opens sooner without NumPy

        await self.app.push_screen(TournamentsScreen(self._data, self._bind))

    async def action_help(self) -> None:
        from nightmarket.tui.widgets.dialogs import help_notice

        about = N_(
            "Play against bots on this machine, or with friends on the same network: one of you chooses Host a match, "
            "and the others Join a match. Quit in the middle of a game, and the menu offers it again."
        )
        await self.app.push_screen(help_notice(about, self._choices))


def _named(games: list[SavedGame]) -> str:
    first, more = games[0].title, len(games) - 1
    return _("{game} and {count} more").format(game=first, count=more) if more else first
