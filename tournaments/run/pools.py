"""Where jobs are played. Anything that turns a `Job` into a future of its results can be a `Pool`."""

from __future__ import annotations

import os
import pickle
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import local
from typing import Protocol

from nightmarket.tournaments.entrants.child_process import SupervisedProcess
from nightmarket.tournaments.run.referee import Job
from nightmarket.tournaments.storage.results import GameResult

WORKER_EXIT_SECONDS = 5


class Pool(Protocol):
    size: int
    """How many jobs it plays at once."""

    def submit(self, job: Job) -> Future[list[GameResult]]: ...

    def close(self) -> None: ...


class JobPlayer(Protocol):
    def play(self, job: Job) -> list[GameResult]: ...

    def interrupt(self) -> None:
        """Called from another thread: make any `play` under way end soon."""

    def close(self) -> None: ...


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class WorkerProcess:
    """Not a `multiprocessing` one: those import the caller's main module, and outlive a killed parent."""

    def __init__(self) -> None:
        self._child = SupervisedProcess([sys.executable, "-P", "-m", "nightmarket.tournaments.run.worker"])
        self._busy = False

    def play(self, job: Job) -> list[GameResult]:
        self._busy = True
        try:
            pickle.dump(job, self._child.stdin)
            self._child.stdin.flush()
            results: list[GameResult] = pickle.load(self._child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise WorkerDied(f"a worker ended unexpectedly\n{self._child.take_output()}".strip()) from None
        self._busy = False
        return results

    def interrupt(self) -> None:
        if self._busy:
            self._child.process.terminate()

    def close(self) -> None:
        self._child.end(WORKER_EXIT_SECONDS)


class WorkerDied(Exception):
    """The games stored so far are safe, and the run can be resumed."""


class ThreadedPool:
    """A pool with a thread for each lane. Lanes are made as the work needs them."""

    def __init__(self, size: int, make_lane: Callable[[], JobPlayer]) -> None:
        self.size = size
        self._make_lane = make_lane
        self._pool: list[JobPlayer] = []
        self._futures: list[Future[list[GameResult]]] = []
        self._thread = local()
        self._executor = ThreadPoolExecutor(size)

    def submit(self, job: Job) -> Future[list[GameResult]]:
        self._futures = [future for future in self._futures if not future.done()]
        self._futures.append(self._executor.submit(self._play, job))
        return self._futures[-1]

    def _play(self, job: Job) -> list[GameResult]:
        if not hasattr(self._thread, "lane"):
            self._thread.lane = self._make_lane()
            self._pool.append(self._thread.lane)
        lane: JobPlayer = self._thread.lane
        return lane.play(job)

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)
        # Again and again, since a lane may still be starting.
        while not all(future.done() for future in self._futures):
            for lane in self._pool:
                lane.interrupt()
            wait(self._futures, 0.1)
        self._executor.shutdown()
        for lane in self._pool:
            lane.close()
