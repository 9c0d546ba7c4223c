"""Keeping a host's packs the same as those in its folder."""

from __future__ import annotations

import asyncio
import logging

from nightmarket.games.packs.folder import POLL_SECONDS, BrokenPack, PackFolder
from nightmarket.net.host.table_manager import TableManager
from nightmarket.net.protocol.plain_text import plain

log = logging.getLogger(__name__)

FIRST_CHECK_SECONDS = 2  # the host then opens, and offers the rest as they are checked


class PackWatcher:
    """Mistakes go to the log alone, since they name the host's files."""

    def __init__(self, folder: PackFolder, tables: TableManager) -> None:
        self._folder = folder
        self._tables = tables
        self._reported: list[BrokenPack] = []
        self._has_looked = asyncio.Event()

    async def watch(self) -> None:
        while True:
            async with asyncio.TaskGroup() as group:
                checking = group.create_task(self._folder.refresh())
                while not checking.done():
                    await asyncio.wait([checking], timeout=FIRST_CHECK_SECONDS)
                    self._offer()
            await asyncio.sleep(POLL_SECONDS)

    async def first_offer(self) -> None:
        await self._has_looked.wait()

    def _offer(self) -> None:
        library = self._tables.pack_library
        library.offer_too(found.pack for found in self._folder.found)
        self._tables.lobby.offer_packs(library.names())
        for broken in self._folder.broken:
            if broken not in self._reported:
                lines = f"{broken.path} is not offered: {broken.mistakes}".splitlines()
                log.warning("%s", "\n  ".join(map(plain, lines)))
        self._reported = self._folder.broken
        self._has_looked.set()
