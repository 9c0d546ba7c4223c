"""What a `ClusterPool` leaves on a Dask cluster for the length of a run."""

from __future__ import annotations

import asyncio
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from threading import Lock
from typing import cast

from distributed import Scheduler, SchedulerPlugin, Worker, WorkerPlugin, get_client, get_worker
from msgspec.structs import replace

import nightmarket
from nightmarket.ai.workers.worker import WorkerDied
from nightmarket.games.errors import BadInput
from nightmarket.tournaments.cluster.bundle import Bundle, unpack_files
from nightmarket.tournaments.config.definition import LEAGUE, Tournament
from nightmarket.tournaments.run.pools import ThreadedPool, WorkerProcess
from nightmarket.tournaments.run.referee import EntrantCannotStart, Job, Referee, require_sandbox_for
from nightmarket.tournaments.storage.results import GameResult


class BotFilesPlugin(WorkerPlugin):
    """A local pool and the files of the bots that it has played, on every worker, also one that joins later."""

    def __init__(self, run_name: str) -> None:
        self._run_name = run_name
        self._version = nightmarket.__version__

    def setup(self, worker: Worker) -> None:
        self._address = worker.address
        self._threads = worker.state.nthreads
        self._root = Path(tempfile.mkdtemp(prefix="nightmarket-", dir=worker.local_directory))
        self._pool = ThreadedPool(self._threads, WorkerProcess)
        self._folders: dict[str, str] = {}
        self._checked: set[int] = set()
        self._lock = Lock()

    async def teardown(self, worker: Worker) -> None:
        await asyncio.to_thread(self._close)

    def _close(self) -> None:
        with self._lock:
            self._pool.close()
            shutil.rmtree(self._root, ignore_errors=True)

    def play(self, job: Job, bundles: Mapping[int, str]) -> list[GameResult]:
        with self._lock:
            local = self._prepare(job, bundles)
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

    def _prepare(self, job: Job, bundles: Mapping[int, str]) -> Job:
        """The job with this machine's paths."""
        try:
            if self._version != nightmarket.__version__:
                raise BadInput(f"it has Night Market {nightmarket.__version__}; install {self._version}")
            require_sandbox_for(job.tournament, bundles)
            folders = {number: self._folder_of(name) for number, name in bundles.items()}
            for number in job.seated() - self._checked:
                _check_starts(replace(job.tournament, folder=folders.get(number, str(self._root))), number)
                self._checked.add(number)
        except BadInput as error:
            note = "\nTo send a bot's whole folder, put a bot.toml in it." * ("NotFoundError" in str(error))
            raise BadInput(f"on the worker at {self._address}, {error}{note}") from None
        return job._replace(folders=folders)

    def _folder_of(self, name: str) -> str:
        """Each bundle is unpacked apart, so that no bot finds another's files beside its own."""
        if name not in self._folders:
            bundle = Bundle(*get_client().get_metadata([self._run_name, name]))
            self._folders[name] = unpack_files(bundle, self._root / name)
        return self._folders[name]


def _check_starts(tournament: Tournament, number: int) -> None:
    """An entrant that cannot start here must stop the run, not lose games. No bot's own trouble stops a league."""
    try:
        with closing(Referee()) as referee:
            referee.check_starts(tournament, number)
    except EntrantCannotStart as failure:
        if tournament.format != LEAGUE or failure.never_ran:
            raise


def play(name: str, job: Job, bundles: Mapping[int, str]) -> list[GameResult]:
    """`bundles` gives, by entrant, the name under which the scheduler holds its files."""
    return cast(BotFilesPlugin, get_worker().plugins[name]).play(job, bundles)


class CleanupPlugin(SchedulerPlugin):
    """Ends a run's file plugins, and drops its bundles, when its runner has gone, even by `kill -9`."""

    def __init__(self, name: str, runner: str) -> None:
        self.name = name
        self._runner = runner

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self._runner:
            scheduler.remove_plugin(self.name)
            scheduler.task_metadata.pop(self.name, None)
            if self.name in scheduler.worker_plugins:
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.name)
