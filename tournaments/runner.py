"""Running a tournament, from wherever its database has got to."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import ExitStack, closing
from pathlib import Path
from threading import Event
from typing import NamedTuple

from nightmarket.tournaments.clerk import Clerk
from nightmarket.tournaments.definition import FILL, Tournament
from nightmarket.tournaments.dispatch import Dispatcher
from nightmarket.tournaments.pools import Lanes, Pool, WorkerProcess, cores
from nightmarket.tournaments.referee import Referee
from nightmarket.tournaments.remote import Door
from nightmarket.tournaments.schedule import unplayed_rounds
from nightmarket.tournaments.store import Store, open_to_run

TICK_SECONDS = 0.1


class Progress(NamedTuple):
    played: int
    total: int | None
    """None while the clock decides."""
    missing: tuple[str, ...] = ()
    """The remote entrants that are not connected."""
    port: int | None = None
    ssh_port: int | None = None
    notes: tuple[str, ...] = ()


def run_tournament(
    tournament: Tournament,
    database: Path,
    *,
    workers: int | None = None,
    bind: str | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    stop: Event | None = None,
    pool: Pool | None = None,
    data: Path | None = None,
) -> bool:
    """Play what `database` still lacks, and say whether that was all played before `stop` was set.

    `on_progress` is called in this thread, several times a second. A `pool` of the caller's replaces the workers.
    `data` is the folder for the SSH host key, by default the database's.
    """
    with open_to_run(database, tournament) as store, ExitStack() as cleanup:
        size = workers or cores()
        pool = pool or cleanup.enter_context(closing(Lanes(size, WorkerProcess)))
        return _Run(tournament, store, pool, on_progress, stop or Event()).play(bind, data or database.parent)


def check_entrants_start(tournament: Tournament, withdrawn: Collection[int] = ()) -> None:
    for number in (*range(len(tournament.entrants)), FILL):
        if number not in withdrawn:
            with closing(Referee()) as referee:
                referee.check_starts(tournament, number)


class _Run:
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
        self._clerk = Clerk(tournament, store)
        self._door: Door | None = None
        self._notes: tuple[str, ...] = ()
        self._noted_withdrawals = -1

    def play(self, bind: str | None, data: Path) -> bool:
        clerk = self._clerk
        clerk.note_changed_files()
        self._report()
        if clerk.is_finished():
            return True
        check_entrants_start(self._tournament, clerk.withdrawn)
        with ExitStack() as cleanup:
            remote_pool = self._gather_remotes(bind, data, cleanup) if self._tournament.remotes() else None
            dispatcher = Dispatcher(self._tournament, clerk, self._pool, remote_pool)
            clerk.start_clock()
            for unplayed in unplayed_rounds(self._tournament, self._store):
                while not (self._stop.is_set() or clerk.is_finished()) and dispatcher.step(unplayed, TICK_SECONDS):
                    self._report()
                if self._stop.is_set():
                    break
        return clerk.is_finished()

    def _gather_remotes(self, bind: str | None, data: Path, cleanup: ExitStack) -> Pool:
        ending = Event()
        door = self._door = Door(self._tournament, bind, ending, data)
        cleanup.callback(lambda: door.close(self._clerk.is_finished()))
        pool = cleanup.enter_context(closing(Lanes(self._pool.size, lambda: Referee(door.links, ending))))
        self._report()
        while self._missing() and not self._stop.wait(TICK_SECONDS):
            self._report()
        return pool

    def _missing(self) -> tuple[str, ...]:
        gone = {self._tournament.entrants[number].name for number in self._clerk.withdrawn}
        return tuple(name for name in self._door.missing() if name not in gone) if self._door else ()

    def _report(self) -> None:
        if self._on_progress is None:
            return
        clerk, door = self._clerk, self._door
        if self._noted_withdrawals != len(clerk.withdrawn):
            self._noted_withdrawals, self._notes = len(clerk.withdrawn), tuple(self._store.notes())
        port, ssh_port = (None, None) if door is None else (door.port, door.ssh_port)
        self._on_progress(Progress(clerk.played, clerk.total, self._missing(), port, ssh_port, self._notes))
