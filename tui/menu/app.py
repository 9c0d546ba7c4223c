"""The interface of a player at their own machine: it adds the menu, solo games and saved records."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from textual import on, work
from textual.screen import Screen

from nightmarket.games.catalogue import Setup
from nightmarket.games.errors import BadInput
from nightmarket.games.shelf import Shelf
from nightmarket.net.client import Address, connect, reason
from nightmarket.net.frames import Frame
from nightmarket.tui.app import NightMarket
from nightmarket.tui.language import _
from nightmarket.tui.link import Link, Lost
from nightmarket.tui.menu.records import save_record
from nightmarket.tui.menu.screen import JoinDialog, MenuScreen
from nightmarket.tui.shell.dialogs import Notice

if TYPE_CHECKING:
    from nightmarket.net.host import Host


async def reach(address: Address, name: str) -> Link:
    return await Link.open(await connect(address), name, str(address))


class LocalApp(NightMarket):
    """Opens at the menu, or else in a solo game of a `Setup`, or in the lobby behind a `Link`."""

    def __init__(self, data: Path, name: str, pace: float = 1.0, opening: Setup | Link | None = None) -> None:
        super().__init__(pace)
        self._data = data
        self._player = name
        self._opening = opening
        self._packs = [opening.pack] if isinstance(opening, Setup) else []  # they stay on offer at the menu
        self._menu = MenuScreen(Shelf(self._packs).names() if self._packs else {})
        self._host: Host | None = None

    def on_mount(self) -> None:
        self.push_screen(self._menu)
        if isinstance(self._opening, Link):
            self.enter_lobby(self._opening, self._back_to_menu)
        elif self._opening is not None:
            self._play_solo(self._opening, self._opening.pack_name())

    async def on_unmount(self) -> None:
        self.hang_up()
        if self._host is not None:
            await self._host.close()

    def home(self) -> Screen[None]:
        return super().home() or self._menu

    @on(MenuScreen.Play)
    def _on_play(self, message: MenuScreen.Play) -> None:
        self._play_solo(*message.choice)

    @work(exclusive=True, group="connect")
    async def _play_solo(self, setup: Setup, pack: str | None) -> None:
        if self._host is None:
            # The menu opens sooner without these.
            from nightmarket.ai.hosted import HostedBots
            from nightmarket.net.host import Host

            self._host = Host(HostedBots(), self._packs)
        self.hang_up()
        link = await Link.open(await self._host.connect(), self._player)
        self.follow(link)
        link.play_bots(setup, pack)

    @on(JoinDialog.Join)
    def _on_join(self, message: JoinDialog.Join) -> None:
        # The dialog owns the attempt, so closing it gives up.
        message.dialog.run_worker(self._join(message.dialog, message.address), exclusive=True)

    async def _join(self, dialog: JoinDialog, address: Address) -> None:
        try:
            link = await reach(address, self._player)
        except BadInput as error:
            dialog.complain(str(error))
        else:
            self.call_later(self._arrive, link)

    def _arrive(self, link: Link) -> None:
        self._back_to_menu()
        self.enter_lobby(link, self._back_to_menu)

    def _back_to_menu(self) -> None:
        self.hang_up()
        self.go_home()

    @on(Lost)
    def _on_lost(self, message: Lost) -> None:
        if message.link is self.link:
            self._back_to_menu()
            text = _("The connection to {host} was lost. The host may have stopped, or the network may be down.")
            self.push_screen(Notice(_("Connection lost"), text.format(host=message.link.address or _("the host"))))

    def game_over(self, result: Frame, setup: Setup) -> None:
        folder, record = self._data / "records", result.get("record")
        if not isinstance(record, dict):
            return
        try:
            save_record(folder, setup.game.name, record, datetime.now())
        except (OSError, TypeError, ValueError) as error:
            text = _("This game's record was not saved in {folder}: {reason}")
            self.warn(text.format(folder=folder, reason=reason(error)))
