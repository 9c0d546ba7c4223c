"""Being the host of a match."""

from __future__ import annotations

import asyncio
import errno
from collections.abc import Callable
from typing import TYPE_CHECKING

from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import HostKeyPolicy, connect
from nightmarket.net.client.connection_reasons import cause_of
from nightmarket.net.protocol.connection import Connection
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.messages import translated
from nightmarket.tui.i18n.prose import sentences
from nightmarket.tui.preferences.player_file import Ports, read_player_file, remember
from nightmarket.tui.screens.menu.lan import LocalPlayer, login_name
from nightmarket.tui.screens.menu.saved_games import match_database

if TYPE_CHECKING:
    from nightmarket.net.host_process import HostAddresses, HostProcess


class HostedMatch:
    """A host that is this interface's child. If it dies, the next dial starts it again."""

    def __init__(self, player: LocalPlayer, warn: Callable[[str], None] = print) -> None:
        self._player = player
        self._warn = warn
        self.ports = read_player_file(player.data).ports
        self._process: HostProcess | None = None
        self._changing = asyncio.Lock()
        self._closed = False

    async def reach(self) -> HostClient:
        self._refuse_second_host()
        opened = (await self._running()).opened
        client = await self._player.open_client(self._connect, opened.join_address, f"lan:{opened.id}")
        name = self._player.shown_name()
        if client.name == login_name() != name and client.is_free:  # as an earlier release named its players
            client.rename(name)
        return client

    @property
    def addresses(self) -> HostAddresses | None:
        return None if self._process is None else self._process.opened

    async def change_ports(self, ports: Ports) -> None:
        """Start again on these, with the games as they stand. If one cannot be had, raise `BadInput` and play on."""
        if ports.ssh is not None and ports.ssh == ports.tcp:
            raise BadInput(_("The two ports must differ."))
        async with self._changing:
            ours = (self.addresses.ssh_port, self.addresses.port) if self.addresses else ()
            for port in (ports.ssh, ports.tcp):
                if port not in ours and (trouble := await self._trouble_with(port)):
                    raise BadInput(sentences(trouble, _("Choose another, or leave it empty.")))
            self.ports = ports
            remember(self._player.data, ports=ports)
            if self._process is not None and (ports.ssh, ports.tcp) != ours:
                await self._process.stop()
        await self._running()

    async def _trouble_with(self, port: int | None) -> str:
        from nightmarket.net.listener import open_port

        try:
            if port is not None:
                (await open_port(asyncio.Protocol, self._player.bind, port)).close()
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                return _("Port {port} is taken by another program.").format(port=port)
            return _("Port {port} cannot be used ({reason}).").format(port=port, reason=translated(cause_of(error)))
        return ""

    async def _if_free(self, port: int | None) -> int | None:
        """A port that was chosen on another day must not keep the match from opening."""
        if trouble := await self._trouble_with(port):
            self._warn(sentences(trouble, _("Your match is on another port: press F3 to see or change it.")))
        return None if trouble else port

    async def close(self) -> None:
        self._closed = True
        async with self._changing:
            if self._process is not None:
                await self._process.stop()

    async def _connect(self) -> Connection:
        opened = (await self._running()).opened
        address = opened.address_from_here(self._player.bind)
        return await connect(address, HostKeyPolicy(None, print, opened.fingerprint) if address.ssh_user else None)

    async def _running(self) -> HostProcess:
        from nightmarket.net.host_process import HostProcess

        player = self._player
        async with self._changing:
            if self._closed:
                raise BadInput(_("The match has been closed."))
            if self._process is None or not self._process.is_running:
                title = _("{name}'s match").format(name=player.shown_name())
                ports = [await self._if_free(port) for port in (self.ports.tcp, self.ports.ssh)]
                self._process = await HostProcess.start(match_database(player.data).parent, title, player.bind, *ports)
            return self._process

    def _refuse_second_host(self) -> None:
        from nightmarket.games.files.database import DatabaseInUse
        from nightmarket.net.host.storage.store import HostStore

        try:
            HostStore(match_database(self._player.data)).close()
        except DatabaseInUse:
            text = _(
                "Another Night Market on this machine is already hosting a match. Choose Join a match to play in it. "
                "To host a second one, start with --data and another folder."
            )
            raise BadInput(text) from None
