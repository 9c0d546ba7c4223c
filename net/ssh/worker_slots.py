"""A cap on the reviews and hints that a host's visitors run at once.

Each visitor has a process of their own, so a slot is a locked file, which the kernel frees if that process dies.
"""

from __future__ import annotations

import asyncio
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Literal

from nightmarket.games.files.private import make_private_folder
from nightmarket.net.admission.settings import Limits

FOLDER_VARIABLE = "NIGHTMARKET_SLOTS"
RETRY_SECONDS = 0.1

OnWait = Callable[[bool], None]


def slot_counts(limits: Limits) -> dict[str, str]:
    """For a visitor's environment."""
    return {f"{FOLDER_VARIABLE}_REVIEWS": str(limits.reviews), f"{FOLDER_VARIABLE}_HINTS": str(limits.hints)}


@asynccontextmanager
async def worker_slot(kind: Literal["reviews", "hints"], on_wait: OnWait) -> AsyncIterator[None]:
    """Outside a visitor's process there is no cap. `on_wait` hears when a wait begins and ends. Raises `OSError`."""
    if FOLDER_VARIABLE not in os.environ:
        yield
        return
    from filelock import FileLock, Timeout  # the menu opens sooner without it

    folder = Path(os.environ[FOLDER_VARIABLE])
    count = int(os.environ[f"{FOLDER_VARIABLE}_{kind.upper()}"])
    make_private_folder(folder)

    def take_free_slot() -> FileLock | None:
        for number in range(count):
            lock = FileLock(folder / f"{kind}-{number}.lock", timeout=0)
            with suppress(Timeout):
                lock.acquire()
                return lock
        return None

    has_waited = False
    while (slot := take_free_slot()) is None:
        if not has_waited:
            has_waited = True
            on_wait(True)
        await asyncio.sleep(RETRY_SECONDS)
    try:
        if has_waited:
            on_wait(False)
        yield
    finally:
        slot.release()
