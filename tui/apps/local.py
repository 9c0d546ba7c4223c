"""The interface of a player at their own machine: it adds the menu, solo games, LAN matches and saved records."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, ClassVar

from textual import on, work
from textual.content import Content
from textual.screen import Screen

from nightmarket.games.catalogue import Setup, installed_games
from nightmarket.games.errors import BadInput
from nightmarket.games.packs.library import PackLibrary
from nightmarket.net.client.connect import Address, reason
from nightmarket.net.protocol.frames import Frame
from nightmarket.tui.apps.app import FIRST_RIVAL, STYLESHEET
from nightmarket.tui.apps.own import OwnApp
from nightmarket.tui.client.host_client import Heard, HostClient, Lost
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.i18n.refusals import from_host
from nightmarket.tui.screens.menu.lan import HostedMatch, Owner
from nightmarket.tui.screens.menu.saved import SavedGame
from nightmarket.tui.screens.menu.screen import MenuScreen
from nightmarket.tui.widgets.keys import Panel, lines

if TYPE_CHECKING:
    from nightmarket.tui.screens.menu.join import JoinDialog
    from nightmarket.tui.screens.menu.solo import SoloHost
    from nightmarket.tui.screens.table.hints import Adviser

HEAD_COUNT_SECONDS = 2


class LocalApp(OwnApp):
    """Opens at the menu, or else in a solo game of a `Setup`, or in the lobby behind a `HostClient`."""

    # A screen that brought its own stylesheet would have every one parsed again.
    CSS_PATH: ClassVar[list[str | PurePath]] = [STYLESHEET, Path(__file__).parents[1] / "screens/menu/menu.tcss"]

    def __init__(
        self,
        data: Path,
        name: str,
        pace: float = 1.0,
        opening: Setup | HostClient | None = None,
        bind: str | None = None,
        name_is_chosen: bool = False,
    ) -> None:
        super().__init__(data, pace)
        self._owner = Owner(data, name, bind, name_is_chosen)
        self._opening = opening
        self._packs = [opening.pack] if isinstance(opening, Setup) else []  # they stay on offer at the menu
        self._menu = MenuScreen(data, bind, PackLibrary(self._packs).names() if self._packs else {})
        self._own_host: SoloHost | HostedMatch | None = None
        self._turn = asyncio.Lock()  # one host is started or stopped at a time
        self._wants_seat = False

    def get_default_screen(self) -> Screen[None]:
        self._menu.adopt(self.preferences)
        return self._menu

    def on_mount(self) -> None:
        self.screen_change_signal.subscribe(self, self._show_ways_in)
        self._head_count = self.set_interval(HEAD_COUNT_SECONDS, self._count_heads, pause=True)
        if isinstance(self._opening, HostClient):
            self.enter_lobby(self._opening, self._ask_for_menu)
        elif self._opening is not None:
            self._begin(partial(self._play_solo, self._opening))

    async def on_unmount(self) -> None:
        self.hang_up()
        await self._stop_own_host()

    def hang_up(self) -> None:
        if self.link is not None and self.link.address is None:
            self.link.close(keep_seat=True)  # a solo game that is just being resumed is not yet `playing`
        self._wants_seat = False
        super().hang_up()

    def home(self) -> Screen[None]:
        return super().home() or self._menu

    def player_name(self) -> str:
        return super().player_name() or self._owner.name

    def play_first_game(self, setup: Setup) -> None:
        if self.home() is self._menu:
            self._begin(partial(self._play_solo, setup, FIRST_RIVAL))
        else:
            super().play_first_game(setup)

    def tell(self, text: str) -> None:
        self.notify(from_host(text), markup=False, timeout=12)

    @work(group="hosts")
    async def _begin(self, start: Callable[[], Awaitable[None]]) -> None:
        async with self._turn:
            if self.link is not None and not (self.link.is_free and self.screen is self._menu):
                return  # a key pressed twice starts one game
            self.hang_up()
            await self._stop_own_host()
            try:
                await start()
            except BadInput as error:
                await self._stop_own_host()
                self._menu.read_saved_games()
                self.announce(N_("Cannot start"), from_host(str(error)))

    async def _stop_own_host(self) -> None:
        if self._own_host is not None:
            await self._own_host.close()
            self._own_host = None
            self._head_count.pause()

    @on(MenuScreen.Play)
    def _on_play(self, message: MenuScreen.Play) -> None:
        self.end_first_visit()
        self._begin(partial(self._play_solo, message.choice.setup, message.choice.bot, message.choice.pack))

    @on(MenuScreen.Resume)
    def _on_resume(self, message: MenuScreen.Resume) -> None:
        self._begin(partial(self._resume_solo, message.game))

    async def _follow_solo_host(self, saved: SavedGame | None = None) -> HostClient:
        from nightmarket.tui.screens.menu.solo import SoloHost  # the menu opens sooner without the host

        self._own_host = SoloHost(self._owner.data, self._packs, saved, self.warn)
        link = await self._own_host.reach(self._owner.name)
        self.follow(link)
        return link

    def adviser_for(self, start: Frame) -> Adviser | None:
        from nightmarket.tui.screens.table.hints import Adviser

        host = self._own_host
        if host is None or isinstance(host, HostedMatch):
            return super().adviser_for(start)
        return Adviser(start, host.bots.thinking_pool.think)

    async def _play_solo(self, setup: Setup, bot: str | None = None, pack: str | None = None) -> None:
        (await self._follow_solo_host()).play_bots(setup, bot, pack or setup.pack_name())

    async def _resume_solo(self, game: SavedGame) -> None:
        if not (await self._follow_solo_host(game)).welcome.get("tables"):
            self.hang_up()
            raise BadInput(_("That game has ended, or its token is no longer in your data folder."))

    @on(MenuScreen.History)
    def _on_history(self) -> None:
        from nightmarket.tui.screens.menu.history import KeptGames

        if self.screen is self._menu:  # a key pressed twice opens one
            self.push_screen(KeptGames(self._owner.data / "records", self.open_replay))

    @on(MenuScreen.Host)
    def _on_host(self, message: MenuScreen.Host) -> None:
        self._begin(partial(self._host_match, message.resumes))

    async def _host_match(self, resumes: bool) -> None:
        self._menu.report(_("Opening your match…"))
        self._own_host = HostedMatch(self._owner)
        self._head_count.resume()
        self._enter(await self._own_host.reach())
        if not resumes:
            self.open_table_form()

    def _show_ways_in(self, screen: Screen[object]) -> None:
        """Friends can be on their way while the host is still choosing a table."""
        if not isinstance(self._own_host, HostedMatch) or self.link is None:
            return
        from nightmarket.tui.widgets.setup_form import SetupForm

        if isinstance(screen, SetupForm):
            ways = [
                Content.styled(way, "bold $accent") for key in ("join", "ssh") if (way := self.link.welcome.get(key))
            ]
            text = lines([_("Friends choose Join a match, or type:"), Content(_("  or  ")).join(ways)])
            if not screen.query("#ways-in"):
                screen.mount(Panel(text, id="ways-in"))

    def _count_heads(self) -> None:
        """The lobby is not followed from a table, but a host must know who has come since."""
        if isinstance(self._own_host, HostedMatch) and self.link is not None and self.link.playing:
            self.link.watch_lobby(False)

    def on_join_dialog_join(self, message: JoinDialog.Join) -> None:
        # The dialog owns the attempt, so closing it gives up.
        message.dialog.run_worker(self._join(message), group="join", exclusive=True)

    async def _join(self, wish: JoinDialog.Join) -> None:
        try:
            if isinstance(wish.target, Address):
                self.call_later(self._enter, await self._owner.reach(wish.target, self.tell))
            else:
                self.call_later(self._enter, await self._owner.reach_match(wish.target), wants_seat=True)
        except BadInput as error:
            wish.dialog.complain(from_host(str(error)))

    def _enter(self, link: HostClient, wants_seat: bool = False) -> None:
        self.hang_up()
        self.go_home()
        self._wants_seat = wants_seat
        self.enter_lobby(link, self._ask_for_menu)

    @on(Heard)
    def _take_free_seat(self) -> None:
        if self._wants_seat and self.link is not None and self.link.lobby is not None:
            self._wants_seat = False
            if tables := [
                table for table in self.link.lobby.tables if table.free_seats and table.game in installed_games()
            ]:
                self.link.join(tables[0].table)

    async def action_quit(self) -> None:
        from nightmarket.tui.screens.menu.stop_hosting import StopHosting

        if isinstance(self.screen, StopHosting):  # asked twice
            self.exit()
        else:
            self._warn_host_before(self.exit)

    def _ask_for_menu(self) -> None:
        self._warn_host_before(self._back_to_menu)

    def _warn_host_before(self, going: Callable[[], None]) -> None:
        if isinstance(self._own_host, HostedMatch) and self.link is not None and self.link.presence:
            from nightmarket.tui.screens.menu.stop_hosting import StopHosting

            self.push_screen(StopHosting(), lambda sure: going() if sure else None)
        else:
            going()

    def _back_to_menu(self) -> None:
        self.hang_up()
        self.go_home()
        self._tidy_menu()

    @on(MenuScreen.Shown)
    def _on_menu(self) -> None:
        if self._own_host is not None:
            self._tidy_menu()

    @work(group="hosts")
    async def _tidy_menu(self) -> None:
        """With no game on, let go of the databases and see what they hold."""
        async with self._turn:
            if self.link is None or (self.link.is_free and self.screen is self._menu):
                self.hang_up()
                await self._stop_own_host()
                self._menu.read_saved_games()

    @on(Lost)
    def _on_lost(self, message: Lost) -> None:
        if message.link is self.link:
            self._back_to_menu()
            text = _("The connection to {host} was lost. The host may have stopped, or the network may be down.")
            why = from_host(message.ending) or text.format(host=message.link.address or _("the host"))
            self.announce(N_("Connection lost"), why)

    def game_over(self, result: Frame, setup: Setup) -> None:
        from nightmarket.tui.screens.menu.records import save_record

        folder, record = self._owner.data / "records", result.get("record")
        if not isinstance(record, dict):
            return
        try:
            save_record(folder, setup.game.name, record | {"seat": result.get("seat")}, datetime.now())
        except (OSError, TypeError, ValueError) as error:
            text = _("This game's record was not saved in {folder}: {reason}")
            self.warn(text.format(folder=folder, reason=reason(error)))
