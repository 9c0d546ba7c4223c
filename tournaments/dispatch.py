"""Handing games to the pools, and their results to the clerk in the schedule's order."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice, takewhile
from time import monotonic
from typing import NamedTuple

from nightmarket.tournaments.clerk import Clerk
from nightmarket.tournaments.definition import Tournament
from nightmarket.tournaments.pools import Pool
from nightmarket.tournaments.referee import Job
from nightmarket.tournaments.results import GameKey, GameResult
from nightmarket.tournaments.schedule import Fixture

BATCH_SECONDS = 0.25
MAX_BATCH = 200
AHEAD_FOR_EACH_WORKER = 4 * MAX_BATCH


class _Handed(NamedTuple):
    remotes: frozenset[int]
    since: float


class Dispatcher:
    """Tables with a remote entrant go to `remote_pool`, which has the connections; the rest go to `pool`."""

    def __init__(self, tournament: Tournament, clerk: Clerk, pool: Pool, remote_pool: Pool | None) -> None:
        self._tournament = tournament
        self._clerk = clerk
        self._pool = pool
        self._remote_pool = remote_pool
        self._remotes = tournament.remotes()
        self._line: dict[GameKey, Fixture] = {}
        """Every game taken from the schedule and not yet stored, in order."""
        self._local: dict[GameKey, Fixture] = {}
        self._remote: dict[GameKey, Fixture] = {}
        self._handed: dict[Future[list[GameResult]], _Handed] = {}
        self._done: dict[GameKey, GameResult] = {}
        self._thinking: dict[int, float] = {}
        self._batch = 1

    def step(self, unplayed: Iterator[Fixture], patience: float) -> bool:
        """Move the round on a little. False once all its games are stored."""
        self._take_from(unplayed)
        if not self._line:
            return False
        self._hand_out_local()
        self._hand_out_remote()
        for future in wait(self._handed, patience, FIRST_COMPLETED).done:
            self._collect(future)
        self._store_in_order()
        return True

    def _take_from(self, unplayed: Iterator[Fixture]) -> None:
        """Read no further into the schedule than keeping every worker one job ahead needs."""
        size, clerk = self._pool.size, self._clerk
        room = AHEAD_FOR_EACH_WORKER * size
        if clerk.total is not None:
            room = min(room, clerk.total - clerk.played)
        while len(self._line) < room and len(self._local) < 2 * size * self._batch:
            if (game := next(unplayed, None)) is None:
                return
            self._queue(game)

    def _queue(self, game: Fixture) -> None:
        game = self._line[game.key] = self._clerk.reseat(game)
        (self._local if self._remotes.isdisjoint(game.seats) else self._remote)[game.key] = game

    def _hand_out_local(self) -> None:
        room = 2 * self._pool.size - sum(not handed.remotes for handed in self._handed.values())
        share = -(-len(self._local) // self._pool.size)  # so that a round's last games are spread too
        while self._local and room > 0:
            batch, seconds = [], 0.0
            for game in islice(self._local.values(), min(self._batch, share)):
                batch.append(game)
                # A slow entrant's games must not go out in a batch sized for quick ones.
                seconds += sum(self._thinking.get(number, BATCH_SECONDS) for number in game.seats)
                if seconds >= BATCH_SECONDS:
                    break
            for game in batch:
                del self._local[game.key]
            self._handed[self._pool.submit(Job(self._tournament, tuple(batch)))] = _Handed(frozenset(), monotonic())
            room -= 1

    def _hand_out_remote(self) -> None:
        """A remote entrant plays one game at a time."""
        if self._remote_pool is None:
            return
        busy = {number for handed in self._handed.values() for number in handed.remotes}
        for game in list(self._remote.values()):
            if busy == self._remotes:
                return
            if busy.isdisjoint(game.seats):
                remotes = self._remotes.intersection(game.seats)
                busy |= remotes
                del self._remote[game.key]
                self._handed[self._remote_pool.submit(Job(self._tournament, (game,)))] = _Handed(remotes, monotonic())

    def _collect(self, future: Future[list[GameResult]]) -> None:
        handed = self._handed.pop(future)
        games = future.result()
        for game in games:
            if not self._clerk.is_void(game):
                self._done[game.key] = game
                for seat in game.seats:
                    self._thinking[seat.entrant] = seat.seconds
        if not handed.remotes:
            # Batches are large enough to cost little, and small enough that an interruption loses little.
            # A job spends about half its time in the queue.
            fitting = int(len(games) * 2 * BATCH_SECONDS / (monotonic() - handed.since))
            self._batch = max(1, min(fitting, 2 * self._batch, MAX_BATCH))

    def _store_in_order(self) -> None:
        while not self._clerk.is_finished() and (ready := list(takewhile(self._done.__contains__, self._line))):
            gone = len(self._clerk.withdrawn)
            for key in ready[: self._clerk.enter([self._done[key] for key in ready])]:
                del self._line[key], self._done[key]
            if len(self._clerk.withdrawn) > gone:
                self._replay_without_withdrawn()

    def _replay_without_withdrawn(self) -> None:
        for key, game in list(self._line.items()):
            if self._clerk.reseat(game) != game:
                for held in (self._done, self._local, self._remote):
                    held.pop(key, None)
                self._queue(game)
        self._local = dict(sorted(self._local.items()))
        self._remote = dict(sorted(self._remote.items()))
