"""Reaching other people's hosts, and being the host of a match."""

from __future__ import annotations

import asyncio
import getpass
import signal
from collections.abc import Callable
from contextlib import aclosing, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import Address, Connector, HostKeyPolicy, Unreachable, connect, greet, way_of
from nightmarket.net.protocol.connection import Connection
from nightmarket.net.protocol.frames import ReceivedRefusal
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.messages import translated
from nightmarket.tui.screens.menu.saved_games import match_database

if TYPE_CHECKING:
    from nightmarket.net.discovery import FoundMatch
    from nightmarket.net.host_process import HostProcess
    from nightmarket.net.protocol.tokens import Tokens

PATIENCE_SECONDS = 3600
LOOK_SECONDS = 5


@dataclass(frozen=True)
class LocalPlayer:
    """The player at this machine. A name that they have `chosen` is never changed for a free one."""

    data: Path
    name: str
    bind: str | None = None
    chosen: bool = False

    async def reach(
        self,
        address: Address,
        tell: Callable[[str], None],
        fingerprint: str | None = None,
        allow_plain_tcp: bool = False,
        may_prompt: bool = False,
    ) -> HostClient:
        """`may_prompt` is for when the interface does not have the terminal yet."""
        trust = HostKeyPolicy(self.data / "known_hosts", tell, fingerprint)
        if address.ssh_user is not None:
            from nightmarket.net.client.own_key import choose_own_key

            # Chosen once, so that reconnecting asks nothing and is the same player.
            trust = trust._replace(own_key=await choose_own_key(address, tell, _ask_passphrase if may_prompt else None))
        return await self.open_client(partial(connect, address, trust, allow_plain_tcp), address, str(address))

    async def reach_match(self, match: FoundMatch) -> HostClient:
        return await self.open_client(_MatchConnector(match, self).connect, match.address, f"lan:{match.notice.id}")

    async def open_client(self, connector: Connector, address: Address, host: str) -> HostClient:
        from nightmarket.net.client.token_files import KeptToken  # the menu opens sooner without file locks

        kept = KeptToken(self.data, host, self.name)
        try:
            if self.chosen and kept.is_empty:
                await self._claim_name(connector, kept)
            client = await HostClient.open(connector, self.name, str(address), kept, PATIENCE_SECONDS)
        except BaseException:
            kept.close()
            raise
        if self.chosen and client.name != self.name:  # the host knows this key or token by an earlier name
            client.rename(self.name)
        return client

    async def _claim_name(self, connector: Connector, tokens: Tokens) -> None:
        """Get the token for exactly this name. `HostClient` would settle for any that is free."""
        with closing(await connector()) as connection:
            try:
                welcome = await greet(connection, self.name, "human")
            except ReceivedRefusal as refusal:
                raise BadInput(_("the host refused: {reason}").format(reason=translated(str(refusal)))) from None
        tokens.keep(str(welcome.get("token")), *way_of(connection))


def _ask_passphrase(prompt: str) -> str:
    # asyncio's handler would put Ctrl-C off until the answer has come.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return getpass.getpass(translated(prompt))
    except EOFError:
        return ""
    finally:
        signal.signal(signal.SIGINT, handler)


class _MatchConnector:
    """Dials a match that was found on the LAN. One that is started again may be at another address or port."""

    def __init__(self, match: FoundMatch, player: LocalPlayer) -> None:
        self._match = match
        self._player = player
        self._has_dialled = False

    async def connect(self) -> Connection:
        if self._has_dialled:
            self._match = await self._look_again()
        self._has_dialled = True
        match = self._match
        # The player goes by a token. Their SSH key would make one player of all the windows on this machine.
        trust = HostKeyPolicy(
            self._player.data / "known_hosts", lambda _news: None, match.fingerprint, match_id=match.notice.id
        )
        return await connect(match.address, trust)

    async def _look_again(self) -> FoundMatch:
        """The old address will not do: another host there would make a new player of us."""
        from nightmarket.net.discovery import find_matches

        with suppress(OSError, RuntimeError):  # a time-out is one too
            async with asyncio.timeout(LOOK_SECONDS), aclosing(find_matches(self._player.bind)) as lists:
                async for found in lists:
                    for match in found:
                        drops_ssh = self._match.address.ssh_user is not None and match.address.ssh_user is None
                        if match.notice.id == self._match.notice.id and not drops_ssh:
                            return match
        raise Unreachable(_("the match is no longer on the network"))


class HostedMatch:
    """A host that is this interface's child. If it dies, the next dial starts it again."""

    def __init__(self, player: LocalPlayer) -> None:
        self._player = player
        self._process: HostProcess | None = None
        self._changing = asyncio.Lock()
        self._closed = False

    async def reach(self) -> HostClient:
        self._refuse_second_host()
        opened = (await self._running()).opened
        return await self._player.open_client(self._connect, opened.join_address, f"lan:{opened.id}")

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
                title = _("{name}'s match").format(name=player.name) if player.name else ""
                self._process = await HostProcess.start(match_database(player.data).parent, title, player.bind)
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
