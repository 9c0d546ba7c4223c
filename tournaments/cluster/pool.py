"""Playing jobs on a Dask cluster. Dask is imported only when a `ClusterPool` is made."""

from __future__ import annotations

import secrets
import socket
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from time import monotonic
from typing import Any, Self
from urllib.parse import urlsplit

from nightmarket.ai.workers.worker import WorkerDied
from nightmarket.games.errors import BadInput, quoted
from nightmarket.net.addresses import is_local_address
from nightmarket.tournaments.cluster.bundle import files_to_send, pack_files, portable
from nightmarket.tournaments.config.definition import Entrant, Tournament
from nightmarket.tournaments.run.referee import Job, needs_process
from nightmarket.tournaments.storage.results import GameResult

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 5
RETRIES = 2


class ClusterPool:
    """A `Pool` on a scheduler that is already running. It never starts one, and listens on no port."""

    def __init__(self, address: str, tournament: Tournament, allow_plain_tcp: bool = False) -> None:
        if find_spec("distributed") is None:
            raise BadInput("--scheduler needs Dask; install the cluster extra, as in: pip install '.[cluster]'")
        from nightmarket.tournaments.cluster.dask_plugins import BotFilesPlugin, CleanupPlugin

        self._name = f"nightmarket-{secrets.token_hex(8)}"
        self._bundle_names: dict[Entrant, str] = {}
        self._sent: dict[frozenset[Path], str] = {}
        self._latest = tournament, portable(tournament)
        """The last job's tournament, and its portable form."""
        if not allow_plain_tcp:
            _refuse_plain_from_afar(address.strip())
        self._client = _connect(address.strip())
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            try:
                self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
            except TimeoutError:
                raise BadInput(f"the scheduler at {address} has no workers; start one with `dask worker`") from None
            try:
                self._client.register_plugin(CleanupPlugin(self._name, self._client.id), name=self._name)
                self._client.register_plugin(BotFilesPlugin(self._name), name=self._name)
            except Exception as error:
                raise BadInput(
                    f"the cluster at {address} cannot take the tournament ({quoted(error, 200)}); "
                    "its scheduler and workers need the same Python and Night Market as this machine"
                ) from None
            self._executor = self._client.get_executor(pure=False, retries=RETRIES)
            self._count_threads()
            on_failure.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _count_threads(self) -> None:
        self.size: int = max(1, sum(self._client.nthreads().values()))
        self._counted_at = monotonic()

    def submit(self, job: Job) -> Future[list[GameResult]]:
        from nightmarket.tournaments.cluster.dask_plugins import play

        results: Future[list[GameResult]] = Future()
        results.set_running_or_notify_cancel()
        try:
            if monotonic() - self._counted_at > RECOUNT_SECONDS:
                self._count_threads()  # workers come and go
            entrants = {number: job.tournament.entrant(number) for number in job.seated()}
            bundles = {n: self._send(job.tournament, each) for n, each in entrants.items() if needs_process(each)}
            task = self._executor.submit(play, self._name, self._portable(job.for_sending()), bundles)
        except BadInput as error:
            results.set_exception(error)
        except Exception as error:
            results.set_exception(WorkerDied(f"the scheduler was lost: {error}"))
        else:
            task.add_done_callback(partial(_pass_on, results))
        return results

    def _portable(self, job: Job) -> Job:
        if job.tournament is not self._latest[0]:
            self._latest = job.tournament, portable(job.tournament)
        return job._replace(tournament=self._latest[1])

    def _send(self, tournament: Tournament, entrant: Entrant) -> str:
        """Leave its files with the scheduler, once, for the workers that need them. Returns their name there."""
        if entrant not in self._bundle_names:
            if (files := files_to_send(tournament, entrant)) not in self._sent:
                name = str(len(self._sent))
                self._client.set_metadata([self._name, name], list(pack_files(tournament, files)))
                self._sent[files] = name
            self._bundle_names[entrant] = self._sent[files]
        return self._bundle_names[entrant]

    def close(self) -> None:
        if self._client.status == "running":
            # `CleanupPlugin` does this too, but here we wait until the bots have ended.
            with suppress(ValueError, OSError):
                self._client.unregister_worker_plugin(self._name)
        self._client.close()


def _refuse_plain_from_afar(address: str) -> None:
    try:
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        if not address or parts.scheme in ("tls", "wss"):
            return
        found = socket.getaddrinfo(parts.hostname, None)
    except (OSError, ValueError):
        raise BadInput(f"cannot find the scheduler at {quoted(address, 100)}; check the address") from None
    if not all(is_local_address(str(entry[4][0])) for entry in found):
        raise BadInput(
            f"the scheduler at {quoted(address, 100)} is not on a local network, and plain TCP would show the deals "
            "and the bots' files on the way; use a tls:// address, or give --allow-plain-tcp"
        )


def _connect(address: str) -> Any:
    from distributed import Client

    if not address:  # Dask would start a cluster of its own, with a dashboard
        raise BadInput("--scheduler needs an address, such as tcp://10.0.0.5:8786")
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise BadInput(
            f"no Dask scheduler answers at {quoted(address, 100)}; check the address, that `dask scheduler` "
            "is running there, and any TLS settings"
        ) from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise BadInput(f"cannot use the scheduler at {quoted(address, 100)}: {error}") from None


def _pass_on(results: Future[list[GameResult]], task: Future[list[GameResult]]) -> None:
    if task.cancelled():
        results.set_exception(WorkerDied("the scheduler was lost"))
    elif (error := task.exception()) is None:
        results.set_result(task.result())
    else:
        is_ours = isinstance(error, BadInput | WorkerDied)
        results.set_exception(error if is_ours else WorkerDied(f"the cluster could not play a job: {error}"))
