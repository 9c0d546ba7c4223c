"""The interface of a player at their own machine: the menu, solo games, LAN matches and saved records."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from textual.screen import Screen
from textual.worker import WorkType

from nightmarket.games.catalogue import Setup, check_stored_game, installed_games
from nightmarket.games.errors import BadInput
from nightmarket.games.packs.folder import PackFolder
from nightmarket.net.client.connect import Address
from nightmarket.net.client.connection_reasons import cause_of
from nightmarket.net.protocol.frames import Frame
from nightmarket.tui.apps.app import NightMarketApp
from nightmarket.tui.apps.farewell import has_seat_in_game, local_farewell
from nightmarket.tui.apps.flow import FIRST_RIVAL, Flow
from nightmarket.tui.apps.settings_stores import SettingsFile
from nightmarket.tui.client.host_client import ConnectionLost, HostClient
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.i18n.messages import translated
from nightmarket.tui.i18n.prose import sentences
from nightmarket.tui.preferences.player_file import LastHost, read_player_file, remember
from nightmarket.tui.screens.menu.hosted_match import HostedMatch
from nightmarket.tui.screens.menu.lan import LocalPlayer
from nightmarket.tui.screens.menu.saved_games import SavedGame
from nightmarket.tui.screens.menu.screen import MenuScreen
from nightmarket.tui.widgets.panels import Panel

if TYPE_CHECKING:
    from nightmarket.net.discovery import FoundMatch
    from nightmarket.net.host_process import HostAddresses
    from nightmarket.tui.screens.menu.solo_host import SoloHost
    from nightmarket.tui.screens.table.hints import HintProvider
    from nightmarket.tui.widgets.setup_form import SetupChoice

LOBBY_POLL_SECONDS = 2
MENU_STYLESHEET = Path(__file__).parents[1] / "screens/menu/menu.tcss"


def local_app(
    data: Path,
    name: str,
    pace: float = 1.0,
    opening: Setup | HostClient | None = None,
    bind: str | None = None,
    name_is_chosen: bool = False,
    level: str | None = None,
) -> NightMarketApp:
    """Raises `BadInput` if the settings in `data` cannot be read."""
    flow = partial(MenuFlow, player=LocalPlayer(data, name, bind, name_is_chosen), opening=opening, level=level)
    return NightMarketApp(SettingsFile(data), flow, pace, [MENU_STYLESHEET])


class MenuFlow(Flow):
    """Opens at the menu, or else in a solo game of a `Setup`, or in the lobby behind a `HostClient`."""

    def __init__(
        self, app: NightMarketApp, player: LocalPlayer, opening: Setup | HostClient | None, level: str | None
    ) -> None:
        super().__init__(app)
        self._session = app.session
        self._player = player
        self._opening = opening
        self._level = level  # of the bots in an opening game
        self._packs = PackFolder(player.data, [opening.pack] if isinstance(opening, Setup) else [])
        self._menu = MenuScreen(player.data, player.bind, self._packs, self)
        self._menu.apply_preferences(app.preferences)
        self._own_host: SoloHost | HostedMatch | None = None
        self._turn = asyncio.Lock()  # one host is started or stopped at a time
        self._wants_seat = False
        self._visited: LastHost | None = None  # the host of somebody else, while the player is there
        self._name_at_host = ""
        self._addresses_shown: HostAddresses | None = None

    @property
    def client(self) -> HostClient | None:
        return self._session.client

    def first_screen(self) -> Screen[None]:
        return self._menu

    def start(self) -> None:
        self.app.screen_change_signal.subscribe(self.app, self._show_pack_folder)
        if not isinstance(self._opening, HostClient):
            self._in_background(self._check_packs)
        self.app.screen_change_signal.subscribe(self.app, self._show_join_commands)
        self._lobby_poll = self.app.set_interval(LOBBY_POLL_SECONDS, self._poll_lobby, pause=True)
        if isinstance(self._opening, HostClient):
            self._note_arrival(self._opening)
            self._session.enter_lobby(self._opening, self._ask_for_menu)
        elif self._opening is not None:
            self._begin(partial(self._play_solo, self._opening, self._level))

    async def _check_packs(self) -> None:
        await self._packs.refresh()
        if self._packs.broken and self.app.screen is self._menu:
            from nightmarket.tui.widgets.pack_notes import broken_notice

            self.app.warn(broken_notice(self._packs.broken))

    def _show_pack_folder(self, screen: Screen[object]) -> None:
        """At another's host, the player's own packs are of no use."""
        if screen is not self._menu and (self._session.lobby is None or isinstance(self._own_host, HostedMatch)):
            from nightmarket.tui.widgets.setup_form import SetupForm

            if isinstance(screen, SetupForm):
                screen.show_folder(self._packs)

    async def stop(self) -> None:
        self._disconnect()
        await self._stop_own_host()

    def _disconnect(self) -> None:
        if self.client is not None and self.client.address is None:
            self.client.close(keep_seat=True)  # a solo game that is just being resumed is not yet `playing`
        self._wants_seat, self._visited, self._name_at_host = False, None, ""
        self._session.disconnect()

    def player_name(self) -> str:
        return super().player_name() or self._player.shown_name()

    def play_first_game(self, setup: Setup) -> None:
        if self.app.home() is self._menu:
            self._begin(partial(self._play_solo, setup, FIRST_RIVAL))
        else:
            super().play_first_game(setup)

    def _begin(self, start: Callable[[], Awaitable[None]]) -> None:
        self._in_background(partial(self._start_own_host, start))

    def _in_background(self, job: WorkType[None]) -> None:
        self.app.run_worker(job, group="hosts")

    async def _start_own_host(self, start: Callable[[], Awaitable[None]]) -> None:
        async with self._turn:
            if self.client is not None and not (self.client.is_free and self.app.screen is self._menu):
                return  # a key pressed twice starts one game
            self._disconnect()
            await self._stop_own_host()
            try:
                await start()
            except BadInput as error:
                await self._stop_own_host()
                self._menu.read_saved_games()
                self.app.announce(N_("Cannot start"), translated(str(error)))

    async def _stop_own_host(self) -> None:
        if self._own_host is not None:
            await self._own_host.close()
            self._own_host = None
            self._lobby_poll.pause()

    def play(self, choice: SetupChoice) -> None:
        self.app.end_first_visit()
        self._begin(partial(self._play_solo, choice.setup, choice.bot, choice.pack))

    def resume(self, game: SavedGame) -> None:
        self._begin(partial(self._resume_solo, game))

    async def _follow_solo_host(self, saved: SavedGame | None = None) -> HostClient:
        from nightmarket.tui.screens.menu.solo_host import SoloHost  # the menu opens sooner without the host

        self._own_host = SoloHost(self._player.data, self._packs, saved, self.app.warn)
        name = self._player.shown_name()
        client = await self._own_host.reach(name)
        if client.is_free and not client.name.startswith(name):  # it has changed since the last game
            client.rename(name)
        self._session.follow(client)
        return client

    def hint_provider_for(self, start: Frame) -> HintProvider | None:
        from nightmarket.tui.screens.table.hints import HintProvider

        host = self._own_host
        if host is None or isinstance(host, HostedMatch):
            return super().hint_provider_for(start)
        return HintProvider(start, host.bots.thinking_pool.hint, suggests_unasked=True)

    async def _play_solo(self, setup: Setup, bot: str | None = None, pack: str | None = None) -> None:
        (await self._follow_solo_host()).play_bots(setup, bot, pack or setup.pack_name())

    async def _resume_solo(self, game: SavedGame) -> None:
        try:
            check_stored_game(game.game, game.rules_version, game.package)
        except BadInput as error:
            raise BadInput(sentences(_("Your saved game is kept."), f"({error})")) from None
        if not (await self._follow_solo_host(game)).welcome.get("tables"):
            self._disconnect()
            raise BadInput(_("That game has ended, or its token is no longer in your data folder."))

    def show_history(self) -> None:
        from nightmarket.tui.screens.menu.recorded_games import RecordedGamesDialog

        if self.app.screen is self._menu:  # a key pressed twice opens one
            self.app.push_screen(RecordedGamesDialog(self._player.data / "records", self.app.open_replay))

    def show_profile(self, game: str | None) -> None:
        from nightmarket.tui.apps.profile_views import open_solo_profile

        if self._session.lobby is None:
            open_solo_profile(self.app, self._player.data, game)
        else:
            super().show_profile(game)

    def host(self, resumes: bool) -> None:
        self._begin(partial(self._host_match, resumes))

    async def _host_match(self, resumes: bool) -> None:
        self._menu.report(_("Opening your match…"))
        self._own_host = HostedMatch(self._player, self.app.warn)
        self._lobby_poll.resume()
        self._enter(await self._own_host.reach())
        if not resumes:
            self._session.open_table_form()

    def _show_join_commands(self, screen: Screen[object]) -> None:
        """Friends can be on their way while the host is still choosing a table."""
        if not isinstance(self._own_host, HostedMatch) or self.client is None:
            return
        from nightmarket.tui.screens.menu.match_details import ways_in_footer
        from nightmarket.tui.widgets.setup_form import SetupForm

        if isinstance(screen, SetupForm) and not screen.query("#ways-in"):
            screen.mount(Panel(partial(ways_in_footer, self._own_host), id="ways-in"))

    def _follow_own_address(self, client: HostClient) -> None:
        """A match that was started again may be on other ports."""
        opened = self._own_host.addresses if isinstance(self._own_host, HostedMatch) else None
        if opened is not None and opened is not self._addresses_shown:
            self._addresses_shown, client.address = opened, str(opened.join_address)
            for screen in self.app.screen_stack:
                for footer in screen.query("#ways-in").results(Panel):
                    footer.redraw()

    def hosting_from(self) -> Path | None:
        return self._player.data if isinstance(self._own_host, HostedMatch) else None

    def show_match_details(self) -> None:
        from nightmarket.tui.screens.menu.match_details import MatchDetails

        if isinstance(self.app.screen, MatchDetails):
            self.app.screen.action_close()
        elif isinstance(self._own_host, HostedMatch) and self.client is not None:
            self.app.push_screen(MatchDetails(self._own_host))

    def _poll_lobby(self) -> None:
        """The lobby is not followed from a table, but a host must know who has come since."""
        if isinstance(self._own_host, HostedMatch) and self.client is not None and self.client.playing:
            self.client.watch_lobby(False)

    async def join(self, target: Address | FoundMatch | LastHost) -> None:
        if isinstance(target, LastHost):
            self.app.call_later(self._enter, await self._player.reach_again(target, self.app.notify_from_host))
        elif isinstance(target, Address):
            self.app.call_later(self._enter, await self._player.reach(target, self.app.notify_from_host))
        else:
            self.app.call_later(self._enter, await self._player.reach_match(target), wants_seat=True)

    def _enter(self, client: HostClient, wants_seat: bool = False) -> None:
        self._disconnect()
        self.app.go_home()
        self._wants_seat = wants_seat
        self._note_arrival(client)
        self._session.enter_lobby(client, self._ask_for_menu)

    def _note_arrival(self, client: HostClient) -> None:
        last = read_player_file(self._player.data).last_host
        is_here = last is not None and (client.address or "").startswith(last.address)
        self._visited = last if is_here and self._own_host is None else None
        self._name_at_host = client.name

    def _remember_changes(self, client: HostClient) -> None:
        """As they come, since a program that is killed has no chance to save."""
        if self._visited is not None and self._visited.has_seat != has_seat_in_game(client):
            self._visited = replace(self._visited, has_seat=has_seat_in_game(client))
            remember(self._player.data, last_host=self._visited)
        if self._name_at_host not in ("", client.name):
            self._name_at_host = client.name
            is_given = self._player.chosen or (self._visited is not None and self._visited.name)  # for one visit
            is_numbered = re.fullmatch(rf"{re.escape(self._player.shown_name())}( \d+)?", client.name)
            if not (is_given or is_numbered):
                remember(self._player.data, name=client.name)

    def frame_received(self) -> None:
        """Whoever joins a match from the list takes its first free seat."""
        if self.client is not None:
            self._remember_changes(self.client)
            self._follow_own_address(self.client)
        if self._wants_seat and self.client is not None and self.client.lobby is not None:
            self._wants_seat = False
            if tables := [
                table for table in self.client.lobby.tables if table.free_seats and table.game in installed_games()
            ]:
                self.client.join(tables[0].table)

    def quit(self) -> None:
        from nightmarket.tui.screens.menu.stop_hosting import StopHosting

        if isinstance(self.app.screen, StopHosting):  # asked twice
            self.app.exit()
        elif self._own_host is None and self.client is not None and has_seat_in_game(self.client):
            self.app.exit(local_farewell(self.client, self._visited))
        else:
            self._warn_host_before(self.app.exit)

    def _ask_for_menu(self) -> None:
        self._warn_host_before(self._back_to_menu)

    def _warn_host_before(self, going: Callable[[], None]) -> None:
        if isinstance(self._own_host, HostedMatch) and self.client is not None and self.client.others_count:
            from nightmarket.tui.screens.menu.stop_hosting import StopHosting

            self.app.push_screen(StopHosting(), lambda sure: going() if sure else None)
        else:
            going()

    def _back_to_menu(self) -> None:
        self._disconnect()
        self.app.go_home()
        self._in_background(self._tidy_menu)

    def menu_shown(self) -> None:
        if self._own_host is not None:  # later, so that the table just closed has given up its seat first
            self.app.call_later(self._in_background, self._tidy_menu)

    async def _tidy_menu(self) -> None:
        """With no game on, let go of the databases and see what they hold."""
        async with self._turn:
            if self.client is None or (self.client.is_free and self.app.screen is self._menu):
                self._disconnect()
                await self._stop_own_host()
                self._menu.read_saved_games()

    def connection_lost(self, lost: ConnectionLost) -> None:
        self._back_to_menu()
        text = (
            _("The connection to {host} was lost. The host may have stopped, or the network may be down.")
            if lost.client.address
            else _("The connection was lost. The host may have stopped, or the network may be down.")
        )
        why = translated(lost.ending) or text.format(host=lost.client.address)
        self.app.announce(N_("Connection lost"), why)

    def game_over(self, result: Frame, setup: Setup) -> None:
        from nightmarket.tui.screens.menu.record_files import save_record

        folder, record = self._player.data / "records", result.get("record")
        if not isinstance(record, dict):
            return
        try:
            save_record(folder, setup.game.name, record | {"seat": result.get("seat")}, datetime.now())
        except (OSError, TypeError, ValueError) as error:
            text = _("This game's record was not saved in {folder}: {reason}")
            self.app.warn(text.format(folder=folder, reason=translated(cause_of(error))))
