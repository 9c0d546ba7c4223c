"""A host inside the interface, for games against bots that outlive it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

from nightmarket.ai.workers.hosted_bots import HostedBots
from nightmarket.games.errors import BadInput
from nightmarket.games.files.database import DatabaseInUse
from nightmarket.games.packs.folder import PackFolder
from nightmarket.net.admission.settings import HostSettings, Limits
from nightmarket.net.client.token_files import KeptToken
from nightmarket.net.host import Host
from nightmarket.net.host.pack_watcher import offer_packs
from nightmarket.net.host.storage.profiles import Standing
from nightmarket.net.host.storage.queries import ReadQueries
from nightmarket.net.host.storage.store import HostStore
from nightmarket.tui.client.host_client import HostClient
from nightmarket.tui.i18n.language import _
from nightmarket.tui.screens.menu.saved_games import SavedGame, solo_database
from nightmarket.tui.screens.menu.solo_profile import solo_standing

NEVER = 1e9
NO_TIME_LIMITS = Limits(silence_seconds=NEVER, grace_seconds=NEVER, abandon_seconds=NEVER, resume_days=NEVER)


class _SoloStore(HostStore):
    """It wakes one saved game at most. The others sleep on, and their player is never forgotten."""

    def __init__(self, path: Path | None, table: str | None = None) -> None:
        super().__init__(path)
        self._table = table

    def open_tables(self) -> list[str]:
        return [table for table in super().open_tables() if table == self._table]

    def resumable_tables(self, player: int, stopped_after: float) -> list[str]:
        return [table for table in super().resumable_tables(player, stopped_after) if table == self._table]

    def find_standing(self, reads: ReadQueries, player: int, game: str) -> Standing:
        return solo_standing(self.path.parent, game, reads) if self.path else super().find_standing(reads, player, game)

    def temporary_players(self) -> list[int]:
        return []

    def untold_games(self, player: int, since: float) -> list[str]:
        return []


class SoloHost:
    def __init__(self, data: Path, packs: PackFolder, saved: SavedGame | None, warn: Callable[[str], None]) -> None:
        """Raises `BadInput` if `saved` cannot be opened. A new game is played even where it cannot be saved."""
        try:
            store = _SoloStore(saved.database, saved.table) if saved else _first_free_store(data)
        except DatabaseInUse:
            raise BadInput(_("Another Night Market on this machine has that game open. Quit it first.")) from None
        except BadInput as error:
            if saved:
                raise
            warn(_("This game will not be saved. {reason}").format(reason=error))
            store = _SoloStore(None)
        self._data = data
        self.bots = HostedBots()
        self._host = Host(self.bots, packs.given, store, HostSettings(NO_TIME_LIMITS))
        self._packs = packs
        packs.on_look = partial(offer_packs, packs, self._host.table_manager)
        packs.on_look()

    async def reach(self, name: str) -> HostClient:
        # With no name in its key, the token still fits after the login name has changed.
        return await HostClient.open(
            self._host.connect, name, kept=KeptToken(self._data, f"solo:{self._host.store.id}", "")
        )

    async def close(self) -> None:
        self._packs.on_look = None
        await self._host.close()


def _first_free_store(data: Path) -> _SoloStore:
    numbers = count(1)
    while True:
        with suppress(DatabaseInUse):
            return _SoloStore(solo_database(data, next(numbers)))
