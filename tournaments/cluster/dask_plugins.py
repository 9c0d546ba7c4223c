"""What a `ClusterPool` leaves on a Dask cluster for the length of a run."""

from __future__ import annotations

import asyncio
import shutil
import tempfile
from contextlib import closing
from pathlib import Path
from threading import Lock
from typing import cast

from distributed import Scheduler, SchedulerPlugin, Worker, WorkerPlugin, get_worker
from msgspec.structs import replace

import nightmarket
from nightmarket.ai.workers.worker import WorkerDied
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.cluster.bundle import Bundle, unpack_files
from nightmarket.tournaments.run.pools import ThreadedPool, WorkerProcess
from nightmarket.tournaments.run.referee import Job, Referee
from nightmarket.tournaments.storage.results import GameResult


class BotFilesPlugin(WorkerPlugin):
    """The bots' files and a local pool, on every worker. Dask also gives it to workers that join later."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._version = nightmarket.__version__

    def setup(self, worker: Worker) -> None:
        self._address = worker.address
        self._threads = worker.state.nthreads
        self._root = Path(tempfile.mkdtemp(prefix="nightmarket-", dir=worker.local_directory))
        self._pool = ThreadedPool(self._threads, WorkerProcess)
        self._folder: str | None = None
        self._checked: set[int] = set()
        self._lock = Lock()

    async def teardown(self, worker: Worker) -> None:
        await asyncio.to_thread(self._close)

    def _close(self) -> None:
        with self._lock:
            self._pool.close()
            shutil.rmtree(self._root, ignore_errors=True)

    def play(self, job: Job) -> list[GameResult]:
        with self._lock:
            local = self._prepare(job)
            pool = self._pool
            results = pool.submit(local)
        try:
            return results.result()
        except WorkerDied:
            with self._lock:  # Dask tries the job again, and must not find the dead process
                if self._pool is pool and self._root.exists():
                    self._pool = ThreadedPool(self._threads, WorkerProcess)
            pool.close()
            raise

    def _prepare(self, job: Job) -> Job:
        """The job with this machine's paths. An entrant that cannot start here must stop the run, not lose games."""
        try:
            if self._version != nightmarket.__version__:
                raise BadInput(f"it has Night Market {nightmarket.__version__}; install {self._version}")
            self._folder = self._folder or unpack_files(self._bundle, self._root)
            tournament = replace(job.tournament, folder=self._folder)
            for number in {number for fixture in job.fixtures for number in fixture.seats} - self._checked:
                with closing(Referee()) as referee:
                    referee.check_starts(tournament, number)
                self._checked.add(number)
        except BadInput as error:
            note = "\nTo send a bot's whole folder, put a bot.toml in it." * ("NotFoundError" in str(error))
            raise BadInput(f"on the worker at {self._address}, {error}{note}") from None
        return job._replace(tournament=tournament)


def play(name: str, job: Job) -> list[GameResult]:
    return cast(BotFilesPlugin, get_worker().plugins[name]).play(job)


class CleanupPlugin(SchedulerPlugin):
    """Ends a run's file plugins when its runner has gone, even by `kill -9`."""

    def __init__(self, name: str, runner: str) -> None:
        self.name = name
        self._runner = runner

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self._runner:
            scheduler.remove_plugin(self.name)
            if self.name in scheduler.worker_plugins:
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.name)
