"""Reaching other people's hosts, and being the host of a match."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import aclosing, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from nightmarket.games.errors import BadInput
from nightmarket.net.client import Address, Connector, Trust, Unreachable, connect, greet
from nightmarket.net.connection import Connection
from nightmarket.net.frames import Refusal
from nightmarket.tui.language import _
from nightmarket.tui.link import Link
from nightmarket.tui.menu.saved import match_database
from nightmarket.tui.refusals import in_words

if TYPE_CHECKING:
    from nightmarket.net.discovery import FoundMatch
    from nightmarket.net.match_process import MatchProcess

PATIENCE_SECONDS = 3600
LOOK_SECONDS = 5


@dataclass(frozen=True)
class Owner:
    """The player at this machine. A name that they have `chosen` is never changed for a free one."""

    data: Path
    name: str
    bind: str | None = None
    chosen: bool = False

    async def reach(self, address: Address, tell: Callable[[str], None], fingerprint: str | None = None) -> Link:
        trust = Trust(self.data / "known_hosts", tell, fingerprint, offers_own_key=True)
        return await self.link(partial(connect, address, trust), address, str(address))

    async def reach_match(self, match: FoundMatch) -> Link:
        return await self.link(_Follower(match, self.bind).connect, match.address, f"lan:{match.notice.id}")

    async def link(self, connector: Connector, address: Address, host: str) -> Link:
        from nightmarket.net.keyring import KeptToken  # the menu opens sooner without file locks

        kept = KeptToken(self.data, host, self.name)
        try:
            if self.chosen and kept.token is None:
                kept.keep(await self._claim_name(connector))
            link = await Link.open(connector, self.name, str(address), kept, PATIENCE_SECONDS)
        except BaseException:
            kept.close()
            raise
        if self.chosen and link.name != self.name:  # the host knows this key or token by an earlier name
            link.rename(self.name)
        return link

    async def _claim_name(self, connector: Connector) -> str:
        """The token for exactly this name. A link would settle for any that is free."""
        with closing(await connector()) as connection:
            try:
                return str((await greet(connection, self.name, "human")).get("token"))
            except Refusal as refusal:
                raise BadInput(_("the host refused: {reason}").format(reason=in_words(refusal.frame()))) from None


class _Follower:
    """Dials a match that was found on the LAN. One that is started again may be at another address or port."""

    def __init__(self, match: FoundMatch, bind: str | None) -> None:
        self._match = match
        self._bind = bind
        self._has_dialled = False

    async def connect(self) -> Connection:
        address = await self._look_again() if self._has_dialled else self._match.address
        self._has_dialled = True
        return await connect(address)

    async def _look_again(self) -> Address:
        """The old address will not do: another host there would make a new player, whose token replaces ours."""
        from nightmarket.net.discovery import find_matches

        with suppress(OSError, RuntimeError):  # a time-out is one too
            async with asyncio.timeout(LOOK_SECONDS), aclosing(find_matches(self._bind)) as lists:
                async for found in lists:
                    for match in found:
                        if match.notice.id == self._match.notice.id:
                            return match.address
        raise Unreachable(_("the match is no longer on the network"))


class HostedMatch:
    """A host that is this interface's child. If it dies, the next dial starts it again."""

    def __init__(self, owner: Owner) -> None:
        self._owner = owner
        self._process: MatchProcess | None = None
        self._changing = asyncio.Lock()
        self._closed = False

    async def reach(self) -> Link:
        self._refuse_second_host()
        opened = (await self._running()).opened
        return await self._owner.link(self._connect, opened.address, f"lan:{opened.id}")

    async def close(self) -> None:
        self._closed = True
        async with self._changing:
            if self._process is not None:
                await self._process.stop()

    async def _connect(self) -> Connection:
        return await connect((await self._running()).opened.address)

    async def _running(self) -> MatchProcess:
        from nightmarket.net.match_process import MatchProcess

        owner = self._owner
        async with self._changing:
            if self._closed:
                raise BadInput(_("The match has been closed."))
            if self._process is None or not self._process.is_running:
                title = _("{name}'s match").format(name=owner.name) if owner.name else ""
                self._process = await MatchProcess.start(match_database(owner.data).parent, title, owner.bind)
            return self._process

    def _refuse_second_host(self) -> None:
        from nightmarket.net.host.store import InUse, Store

        try:
            Store(match_database(self._owner.data)).close()
        except InUse:
            text = _(
                "Another Night Market on this machine is already hosting a match. Choose Join a match to play in it. "
                "To host a second one, start with --data and another folder."
            )
            raise BadInput(text) from None
