"""A replay's chances of winning, in a process of their own: `python -m nightmarket.ai.workers.charting`."""

from __future__ import annotations

from typing import Any

from nightmarket.ai.workers.async_worker import AsyncWorker
from nightmarket.ai.workers.worker import OnProgress, WorkerDied, lower_priority, serve
from nightmarket.games.records import replay
from nightmarket.net.ssh.worker_slots import worker_slot

STUCK_SECONDS = 120

Turns = list[tuple[int, tuple[float, ...]]]


async def chances_by_turn(record: dict[str, Any]) -> Turns | None:
    """What `winning_chances` gives. Raises `WorkerDied`."""
    try:
        async with worker_slot("hints", lambda _: None):
            worker = AsyncWorker(__name__, STUCK_SECONDS)
            turns: Turns | None = await worker.call(record)
            await worker.close()
    except OSError as error:
        raise WorkerDied(f"no slot for a chart: {error}") from error
    return turns


def _chances(record: dict[str, Any], _: OnProgress) -> Turns | None:
    from nightmarket.ai.champion.winning_chances import winning_chances  # only a worker imports NumPy

    turns = winning_chances(replay(record))
    # Plain tuples, so that unpickling them imports nothing.
    return None if turns is None else [(moves, chances) for moves, chances in turns]


if __name__ == "__main__":
    lower_priority()
    serve(_chances)
