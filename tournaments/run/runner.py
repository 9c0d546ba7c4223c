"""Running a tournament, from wherever its database has got to."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, NamedTuple

from nightmarket.games.errors import BadInput
from nightmarket.games.messages import Message
from nightmarket.tournaments.config.definition import FILL, Tournament
from nightmarket.tournaments.reasons import RunReason
from nightmarket.tournaments.run.broken_entrants import without_broken
from nightmarket.tournaments.run.dispatch import Dispatcher
from nightmarket.tournaments.run.pools import Pool, ThreadedPool, WorkerProcess, cores, raise_limits_for, remote_tables
from nightmarket.tournaments.run.referee import EntrantCannotStart, Referee, needs_process, require_sandbox_for
from nightmarket.tournaments.run.result_writer import ResultWriter
from nightmarket.tournaments.storage.bot_versions import VersionWatch
from nightmarket.tournaments.storage.store import TournamentStore, open_to_run
from nightmarket.tournaments.storage.unplayed import unplayed_rounds

if TYPE_CHECKING:
    from nightmarket.tournaments.entrants.listener import EntrantListener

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
    keys: Mapping[str, str] = {}
    """Those made for the remote entrants that have none in the file."""

    def waiting(self) -> Message | None:
        if not self.missing or self.port is None:
            return None
        names = ", ".join(self.missing)
        if self.ssh_port is None:
            return RunReason.WAITING(port=self.port, names=names)
        return RunReason.WAITING_WITH_SSH(port=self.port, ssh_port=self.ssh_port, names=names)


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
    allow_plain_tcp: bool = False,
) -> bool:
    """Play what `database` still lacks, and say whether that was all played before `stop` was set.

    `on_progress` is called in this thread, several times a second. A `pool` of the caller's replaces the workers.
    `data` is the folder for the SSH host key, by default the database's.
    """
    size = workers or cores()
    require_sandbox_for(tournament)
    tournament = without_broken(tournament, database, workers)
    raise_limits_for(tournament, size if pool is None else 1)
    with open_to_run(database, tournament) as store, ExitStack() as cleanup:
        tournament = store.with_its_defaults(tournament)
        versions = cleanup.enter_context(closing(VersionWatch(store, tournament)))
        pool = pool or cleanup.enter_context(closing(ThreadedPool(size, WorkerProcess)))
        run = _Run(tournament, store, versions, pool, on_progress, stop or Event())

        def open_listener(ending: Event) -> EntrantListener:
            from nightmarket.tournaments.entrants.listener import EntrantListener  # most runs start sooner without it

            return EntrantListener(tournament, store.secret(), bind, ending, data or database.parent, allow_plain_tcp)

        return run.play(open_listener)


def check_entrants_start(tournament: Tournament, except_for: Collection[int] = ()) -> None:
    for number in (*range(len(tournament.entrants)), FILL):
        if number not in except_for:
            with closing(Referee()) as referee:
                check_entrant_starts(referee, tournament, number)


def check_entrant_starts(referee: Referee, tournament: Tournament, number: int) -> None:
    """With `skip_broken`, one that has started before and fails now is left to forfeit, unless it cannot be run."""
    try:
        referee.check_starts(tournament, number)
    except EntrantCannotStart as failure:
        if not tournament.skip_broken and tournament.entrant(number).is_gathered:
            raise BadInput(f"{failure}\nTo play without those that cannot start, add skip_broken = true.") from None
        if not tournament.skip_broken or failure.never_ran or number == FILL:
            raise


class _Run:
    def __init__(
        self,
        tournament: Tournament,
        store: TournamentStore,
        versions: VersionWatch,
        pool: Pool,
        on_progress: Callable[[Progress], None] | None,
        stop: Event,
    ) -> None:
        self._tournament = tournament
        self._store = store
        self._pool = pool
        self._on_progress = on_progress
        self._stop = stop
        self._versions = versions
        self._writer = ResultWriter(tournament, store, versions)
        self._listener: EntrantListener | None = None
        self._notes: tuple[str, ...] = ()
        self._noted_withdrawals = -1
        self._waiting = store.waiting()

    def play(self, open_listener: Callable[[Event], EntrantListener]) -> bool:
        writer = self._writer
        self._report()
        if writer.is_finished():
            return True
        with self._versions.bots_starting():
            check_entrants_start(self._tournament, {*writer.withdrawn, *self._just_started()})
        with ExitStack() as cleanup:
            remote_pool = self._gather_remotes(open_listener, cleanup) if self._tournament.remotes() else None
            dispatcher = Dispatcher(self._tournament, writer, self._pool, remote_pool)
            for unplayed in unplayed_rounds(self._tournament, self._store):
                while not (self._stop.is_set() or writer.is_finished()):
                    if not dispatcher.step(unplayed, TICK_SECONDS, self._away()):
                        break
                    self._report()
                if self._stop.is_set():
                    break
        return writer.is_finished()

    def _just_started(self) -> list[int]:
        """By `without_broken`. Only a bot outside the sandbox starts again, to show which files it writes."""
        tournament = self._tournament
        if not tournament.skip_broken or self._writer.played:
            return []
        return [
            n for n, each in enumerate(tournament.entrants) if needs_process(each) and tournament.is_sandboxed(each)
        ]

    def _gather_remotes(self, open_listener: Callable[[Event], EntrantListener], cleanup: ExitStack) -> Pool:
        ending = Event()
        listener = self._listener = open_listener(ending)
        cleanup.callback(lambda: listener.stop(self._writer.is_finished()))
        size = remote_tables(self._tournament, self._pool.size)
        pool = cleanup.enter_context(closing(ThreadedPool(size, lambda: Referee(listener.entrants, ending))))
        self._report()
        while self._away() and not self._stop.wait(TICK_SECONDS):
            self._report()
        return pool

    def _away(self) -> frozenset[int]:
        return self._listener.away().difference(self._writer.withdrawn) if self._listener else frozenset()

    def _report(self) -> None:
        self._versions.note_alive()
        writer, listener = self._writer, self._listener
        if self._noted_withdrawals != len(writer.withdrawn):
            self._noted_withdrawals, self._notes = len(writer.withdrawn), tuple(self._store.notes())
        port, ssh_port, keys = (
            (None, None, {}) if listener is None else (listener.port, listener.ssh_port, listener.generated_keys)
        )
        missing = tuple(self._tournament.entrants[number].name for number in sorted(self._away()))
        progress = Progress(writer.played, writer.total, missing, port, ssh_port, self._notes, keys)
        if (waiting := progress.waiting()) != self._waiting:
            self._waiting = waiting
            self._store.set_waiting(waiting)
        if self._on_progress is not None:
            self._on_progress(progress)
