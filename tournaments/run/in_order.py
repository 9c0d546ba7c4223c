"""Playing deals on a pool and taking their results in order, so that the number of workers changes no result."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from itertools import islice
from time import monotonic

from nightmarket.tournaments.config.definition import Tournament
from nightmarket.tournaments.formats.schedule import Fixture
from nightmarket.tournaments.run.pools import Pool
from nightmarket.tournaments.run.referee import Job
from nightmarket.tournaments.storage.results import GameResult

JOB_SECONDS = 0.5
MAX_JOB_SIZE = 50
TICK_SECONDS = 0.25


def play_in_order(
    pool: Pool,
    tournament: Tournament,
    numbers: range,
    fixtures_of: Callable[[int], Sequence[Fixture]],
    on_wait: Callable[[], None] = lambda: None,
) -> Iterator[list[GameResult]]:
    """The games of one job after another. A number's fixtures are never split between jobs."""
    unplayed, left = iter(numbers), len(numbers)
    handed: deque[tuple[Future[list[GameResult]], float]] = deque()
    size = 1
    while left or handed:
        while left and len(handed) < 2 * pool.size:
            taken = list(islice(unplayed, min(size, -(-left // pool.size))))  # the last ones are spread too
            left -= len(taken)
            job = Job(tournament, tuple(game for number in taken for game in fixtures_of(number)))
            handed.append((pool.submit(job), monotonic()))
        future, since = handed.popleft()
        while not wait([future], TICK_SECONDS).done:
            on_wait()
        size = min(2 * size, MAX_JOB_SIZE) if monotonic() - since < JOB_SECONDS else max(1, size // 2)
        yield future.result()
