"""Where jobs are played. Anything that turns a `Job` into a future of its results can be a `Pool`."""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import local
from typing import Generic, Protocol, TypeVar

from nightmarket.ai.workers.worker import Worker
from nightmarket.tournaments.config.definition import Tournament
from nightmarket.tournaments.entrants.child_process import FILES_FOR_EACH, SupervisedProcess
from nightmarket.tournaments.entrants.machine_limits import NO_PROCESSES, MachineTrouble, raise_limits, shortage
from nightmarket.tournaments.run.referee import KEPT_PROCESSES, Job, needs_process
from nightmarket.tournaments.storage.results import GameResult

WORKER_EXIT_SECONDS = 5
SPARE_FILES = 24

Work = TypeVar("Work", contravariant=True)
Done = TypeVar("Done", covariant=True)


class Pool(Protocol):
    size: int
    """How many jobs it plays at once."""

    def submit(self, job: Job) -> Future[list[GameResult]]: ...

    def close(self) -> None: ...


class JobPlayer(Protocol[Work, Done]):
    def play(self, job: Work) -> Done: ...

    def interrupt(self) -> None:
        """Called from another thread: make any `play` under way end soon."""

    def close(self) -> None: ...


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def raise_limits_for(tournament: Tournament, workers: int) -> None:
    """Raises `MachineTrouble` now, before any game, if the runner or a worker would run out of files."""
    bots = min(KEPT_PROCESSES, sum(map(needs_process, tournament.entrants)))
    remotes = len(tournament.remotes())
    # Tables with a remote entrant are played in the runner itself.
    in_runner = workers + remotes + bots * remote_tables(tournament, workers)
    raise_limits(
        SPARE_FILES + FILES_FOR_EACH * max(bots, in_runner), fewer_workers_help=workers > 1 and in_runner > bots
    )


def remote_tables(tournament: Tournament, workers: int) -> int:
    """More than the workers, since a game holds its thread while it waits for an entrant to come back."""
    return min(len(tournament.remotes()), 4 * workers)


class WorkerProcess(Worker):
    """Plays jobs in `worker.py`. It is supervised, so that nothing an entrant starts can outlive the run."""

    def __init__(self) -> None:
        super().__init__("nightmarket.tournaments.run.worker", SupervisedProcess, WORKER_EXIT_SECONDS)

    def play(self, job: Job) -> list[GameResult]:
        results: list[GameResult] | MachineTrouble = self.call(job.for_sending())
        if isinstance(results, MachineTrouble):
            raise results
        return results


class ThreadedPool(Generic[Work, Done]):
    """Each thread has a `JobPlayer` of its own, made when the work first needs it."""

    def __init__(self, size: int, make_player: Callable[[], JobPlayer[Work, Done]]) -> None:
        self.size = size
        self._make_player = make_player
        self._players: list[JobPlayer[Work, Done]] = []
        self._futures: list[Future[Done]] = []
        self._thread = local()
        self._executor = ThreadPoolExecutor(size)

    def submit(self, job: Work) -> Future[Done]:
        self._futures = [future for future in self._futures if not future.done()]
        try:
            self._futures.append(self._executor.submit(self._play, job))
        except RuntimeError:  # no thread can start
            raise shortage(NO_PROCESSES) from None
        return self._futures[-1]

    def _play(self, job: Work) -> Done:
        if not hasattr(self._thread, "player"):
            self._thread.player = self._make_player()
            self._players.append(self._thread.player)
        player: JobPlayer[Work, Done] = self._thread.player
        return player.play(job)

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)
        # Repeatedly, since a player may still be starting.
        while not all(future.done() for future in self._futures):
            for player in self._players:
                player.interrupt()
            wait(self._futures, 0.1)
        self._executor.shutdown()
        for player in self._players:
            player.close()
