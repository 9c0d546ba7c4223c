"""Running a tournament: handing out the games not yet played, and storing their results."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from threading import Event
from time import monotonic
from typing import NamedTuple

from nightmarket.tournaments.definition import FILL, Tournament
from nightmarket.tournaments.pools import Lanes, Pool, WorkerProcess, cores
from nightmarket.tournaments.referee import Job, Referee
from nightmarket.tournaments.remote import Door
from nightmarket.tournaments.results import GameResult
from nightmarket.tournaments.schedule import Fixture, fixtures, make_schedule
from nightmarket.tournaments.store import Store, open_to_run

TICK_SECONDS = 0.1
BATCH_SECONDS = 0.25
MAX_BATCH = 200
MAX_WAITING = 512


class Progress(NamedTuple):
    played: int
    total: int
    missing: tuple[str, ...] = ()
    """The remote entrants that are not connected."""
    port: int | None = None


def run_tournament(
    tournament: Tournament,
    database: Path,
    *,
    workers: int | None = None,
    bind: str | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    stop: Event | None = None,
    pool: Pool | None = None,
) -> bool:
    """Play what `database` still lacks, and say whether that was all played before `stop` was set.

    `on_progress` is called in this thread, several times a second. A `pool` of the caller's replaces the workers.
    """
    with open_to_run(database, tournament) as store, ExitStack() as cleanup:
        size = workers or cores()
        pool = pool or cleanup.enter_context(closing(Lanes(size, WorkerProcess)))
        return _Run(tournament, store, pool, on_progress, stop or Event()).play(bind)


def check_entrants_start(tournament: Tournament) -> None:
    with closing(Referee()) as referee:
        for number in (*range(len(tournament.entrants)), FILL):
            referee.check_starts(tournament, number)


class _Handed(NamedTuple):
    remotes: frozenset[int]
    since: float


class _Run:
    """Tables with a remote entrant are played in this process, which has the connections; the rest go to the pool."""

    def __init__(
        self,
        tournament: Tournament,
        store: Store,
        pool: Pool,
        on_progress: Callable[[Progress], None] | None,
        stop: Event,
    ) -> None:
        self._tournament = tournament
        self._store = store
        self._pool = pool
        self._on_progress = on_progress
        self._stop = stop
        self._schedule = make_schedule(tournament)
        self._played = store.count()
        self._remotes = tournament.remotes()
        self._door: Door | None = None
        self._remote_pool: Pool | None = None
        self._handed: dict[Future[list[GameResult]], _Handed] = {}
        self._waiting: list[Fixture] = []
        self._batch = 1

    def play(self, bind: str | None) -> bool:
        self._report()
        if self._is_finished():
            return True
        check_entrants_start(self._tournament)
        secret = self._store.secret()
        with ExitStack() as cleanup:
            if self._remotes:
                self._gather_remotes(bind, cleanup)
            for meetings in self._schedule.rounds(self._store):
                games = (game for meeting in meetings for game in fixtures(self._tournament, meeting, secret))
                self._play_round(game for game in games if not self._store.has(game.key))
                if self._stop.is_set():
                    break
        return self._is_finished()

    def _is_finished(self) -> bool:
        return self._played >= self._schedule.total_games()

    def _gather_remotes(self, bind: str | None, cleanup: ExitStack) -> None:
        ending = Event()
        door = self._door = Door(self._tournament, bind, ending)
        cleanup.callback(lambda: door.close(self._is_finished()))
        self._remote_pool = cleanup.enter_context(closing(Lanes(self._pool.size, lambda: Referee(door.links, ending))))
        self._report()
        while door.missing() and not self._stop.wait(TICK_SECONDS):
            self._report()

    def _play_round(self, unplayed: Iterator[Fixture]) -> None:
        while not self._stop.is_set():
            self._hand_out(unplayed)
            if not self._handed:
                return
            for future in wait(self._handed, TICK_SECONDS, FIRST_COMPLETED).done:
                self._collect(future)
            self._report()

    def _hand_out(self, unplayed: Iterator[Fixture]) -> None:
        """Keep each worker one job ahead, and read no further into the schedule than that needs."""
        while len(self._waiting) < MAX_WAITING and self._local_jobs() < 2 * self._pool.size:
            batch = list(islice(unplayed, self._batch))
            if not batch:
                break
            self._waiting += [game for game in batch if not self._remotes.isdisjoint(game.seats)]
            if local := tuple(game for game in batch if self._remotes.isdisjoint(game.seats)):
                self._handed[self._pool.submit(Job(self._tournament, local))] = _Handed(frozenset(), monotonic())
        if self._remote_pool is None:
            return
        # A remote entrant plays one game at a time.
        busy = {number for handed in self._handed.values() for number in handed.remotes}
        for game in self._waiting.copy():
            if busy.isdisjoint(game.seats):
                remotes = self._remotes.intersection(game.seats)
                busy |= remotes
                self._waiting.remove(game)
                self._handed[self._remote_pool.submit(Job(self._tournament, (game,)))] = _Handed(remotes, monotonic())

    def _local_jobs(self) -> int:
        return sum(not handed.remotes for handed in self._handed.values())

    def _collect(self, future: Future[list[GameResult]]) -> None:
        handed = self._handed.pop(future)
        games = future.result()
        self._store.add(games)
        self._played += len(games)
        if not handed.remotes:
            # Batches are large enough to cost little, and small enough that an interruption loses little.
            # A job spends about half its time in the queue.
            fitting = int(len(games) * 2 * BATCH_SECONDS / (monotonic() - handed.since))
            self._batch = max(1, min(fitting, 2 * self._batch, MAX_BATCH))

    def _report(self) -> None:
        if self._on_progress is not None:
            door = self._door
            at_door = ((), None) if door is None else (door.missing(), door.port)
            self._on_progress(Progress(self._played, self._schedule.total_games(), *at_door))
