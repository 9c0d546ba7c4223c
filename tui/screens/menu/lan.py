"""The player at this machine, and how they reach a host."""

from __future__ import annotations

import asyncio
import getpass
import signal
from collections.abc import Callable
from contextlib import aclosing, closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from nightmarket.games.errors import BadInput
from nightmarket.net.client.connect import Address, Connector, HostKeyPolicy, Unreachable, connect, greet, way_of
from nightmarket.net.protocol.connection import Connection
from nightmarket.net.protocol.frames import ReceivedRefusal
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.messages import translated
from nightmarket.tui.preferences.default_names import draw_nickname
from nightmarket.tui.preferences.player_file import LastHost, read_player_file, remember

if TYPE_CHECKING:
    from nightmarket.net.discovery import FoundMatch
    from nightmarket.net.protocol.tokens import Tokens

PATIENCE_SECONDS = 3600
LOOK_SECONDS = 5
_NICKNAME = draw_nickname()  # for a first run, or a data folder that cannot keep one


@dataclass(frozen=True)
class LocalPlayer:
    """The player at this machine. With no `name` they have their usual one. A `chosen` one is never numbered."""

    data: Path
    name: str
    bind: str | None = None
    chosen: bool = False

    def shown_name(self) -> str:
        """A nickname follows the language."""
        kept = read_player_file(self.data)
        if name := self.name or kept.name:
            return name
        nickname = kept.nickname or _NICKNAME
        remember(self.data, nickname=nickname)
        return _(nickname)

    def _remember_host(self, host: LastHost) -> None:
        remember(self.data, last_host=msgspec.structs.replace(host, name=self.name if self.chosen else ""))

    async def reach_again(self, last: LastHost, tell: Callable[[str], None]) -> HostClient:
        """As the same player, and by the same way."""
        from nightmarket.net.discovery import Announcement, FoundMatch

        player = replace(self, name=last.name, chosen=True) if last.name else self
        if self.chosen and not last.name:
            player = replace(self, name="", chosen=False)
        address = Address.parse(last.address)
        if last.match_id is None:
            return await player.reach(address, tell, last.fingerprint, last.allows_plain_tcp)
        match = FoundMatch(Announcement(last.match_id, last.title), address, last.fingerprint)
        if address.ssh_user is not None:  # its key tells whether the match is still at that address
            with suppress(BadInput):
                return await player.reach_match(match)
        return await player.reach_match(await _find_again(match, self.bind))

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
        client = await self.open_client(partial(connect, address, trust, allow_plain_tcp), address, str(address))
        typed = str(address).removesuffix(f":{address.port}") if address.is_port_implied else str(address)
        self._remember_host(LastHost(typed, fingerprint=fingerprint, allows_plain_tcp=allow_plain_tcp))
        return client

    async def reach_match(self, match: FoundMatch) -> HostClient:
        notice = match.notice
        client = await self.open_client(_MatchConnector(match, self).connect, match.address, f"lan:{notice.id}")
        self._remember_host(
            LastHost(str(match.address), fingerprint=match.fingerprint, match_id=notice.id, title=notice.title)
        )
        return client

    async def open_client(self, connector: Connector, address: Address, host: str) -> HostClient:
        from nightmarket.net.client.token_files import KeptToken  # the menu opens sooner without file locks

        # The login name only labels the token's file, which must stay the same when the name or the language changes.
        kept = KeptToken(self.data, host, self.name or login_name())
        try:
            if self.chosen and kept.is_empty:
                await self._claim_name(connector, kept)
            client = await HostClient.open(connector, self.shown_name(), str(address), kept, PATIENCE_SECONDS)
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


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a user with no name, as in some containers
        return ""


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
            self._match = await _find_again(self._match, self._player.bind)
        self._has_dialled = True
        match = self._match
        # The player goes by a token. Their SSH key would make one player of all the windows on this machine.
        trust = HostKeyPolicy(
            self._player.data / "known_hosts", lambda _news: None, match.fingerprint, match_id=match.notice.id
        )
        return await connect(match.address, trust)


async def _find_again(known: FoundMatch, bind: str | None) -> FoundMatch:
    """The old address will not do: another host there would make a new player of us."""
    from nightmarket.net.discovery import find_matches

    with suppress(OSError, RuntimeError):  # a time-out is one too
        async with asyncio.timeout(LOOK_SECONDS), aclosing(find_matches(bind)) as lists:
            async for found in lists:
                for match in found:
                    drops_ssh = known.address.ssh_user is not None and match.address.ssh_user is None
                    if match.notice.id == known.notice.id and not drops_ssh:
                        return match
    raise Unreachable(_("the match is no longer on the network"))
