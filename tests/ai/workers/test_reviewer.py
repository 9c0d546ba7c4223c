import asyncio

import psutil
import pytest

from nightmarket.ai.coach.review import review
from nightmarket.ai.workers.reviewer import Reviewer
from nightmarket.ai.workers.worker import BackgroundProcess, WorkerDied
from tests.ai.coach.test_review import opening


@pytest.fixture
def workers(monkeypatch):
    """The `Popen` of each worker that has been started."""
    started, start = [], BackgroundProcess.__init__

    def noting(self, command):
        start(self, command)
        started.append(self._process)

    monkeypatch.setattr(BackgroundProcess, "__init__", noting)
    return started


async def test_a_process_gives_the_same_review_once(workers):
    record, shares, reviewer = opening("place B", "place A", "place B", "stop"), [], Reviewer(300)
    assert await reviewer.review(record, 0, shares.append) == review(record, 0, 300)
    assert await reviewer.review(record, 0, shares.append) == review(record, 0, 300)
    assert len(workers) == 1 and len(shares) > 1 and shares == sorted(shares)
    assert workers[0].returncode is not None


async def test_a_new_review_ends_the_last_and_a_dead_process_is_reported(workers):
    reviewer, begun = Reviewer(10**9), asyncio.Event()
    first = asyncio.create_task(reviewer.review(opening("place A", "stop"), 0, lambda share: begun.set()))
    await asyncio.wait_for(begun.wait(), 60)
    assert psutil.Process(workers[0].pid).nice() >= min(19, psutil.Process().nice() + 10)
    with pytest.raises(WorkerDied):
        await reviewer.review(opening("place B", "stop"), 0, lambda share: workers[1].kill())
    await asyncio.wait([first], timeout=60)
    assert first.cancelled() and workers[0].returncode is not None


async def test_the_process_ends_when_its_parents_pipe_closes(workers):
    closings = []
    with pytest.raises(WorkerDied) as failure:
        await Reviewer(10**9).review(opening("place A", "stop"), 0, lambda _: closings.append(workers[0].stdin.close()))
    assert closings and isinstance(failure.value.__cause__, EOFError)
