"""Keeping a host's packs the same as those in its folder."""

from __future__ import annotations

import asyncio
import logging
from contextlib import suppress

from nightmarket.games.packs.folder import POLL_SECONDS, BrokenPack, PackFolder
from nightmarket.net.host.table_manager import TableManager
from nightmarket.net.protocol.plain_text import plain

log = logging.getLogger(__name__)

FIRST_CHECK_SECONDS = 2  # the host then opens, and offers the rest as they are checked


def offer_packs(folder: PackFolder, tables: TableManager) -> None:
    tables.pack_library.offer_too(found.pack for found in folder.found)
    tables.lobby.offer_packs(tables.pack_library.names())


class PackWatcher:
    """Mistakes go to the log alone, since they name the host's files."""

    def __init__(self, folder: PackFolder, tables: TableManager) -> None:
        self._folder = folder
        self._tables = tables
        self._reported: list[BrokenPack] = []
        self._has_checked_all = asyncio.Event()
        folder.on_look = self._offer

    async def watch(self) -> None:
        while True:
            await self._folder.refresh()
            self._has_checked_all.set()
            await asyncio.sleep(POLL_SECONDS)

    async def first_offer(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._has_checked_all.wait(), FIRST_CHECK_SECONDS)

    def _offer(self) -> None:
        offer_packs(self._folder, self._tables)
        for broken in self._folder.broken:
            if broken not in self._reported:
                lines = f"{broken.path} is not offered: {broken.mistakes}".splitlines()
                log.warning("%s", "\n  ".join(map(plain, lines)))
        self._reported = self._folder.broken
