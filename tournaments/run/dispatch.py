"""Handing games to the pools, and their results to the writer in the schedule's order.

Only the games of a remote entrant that is away leave that order: they are postponed, so that the others go on.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from itertools import chain, islice, takewhile
from time import monotonic, sleep

from nightmarket.tournaments.config.definition import LEAGUE, Tournament
from nightmarket.tournaments.entrants import local_process
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.formats.schedule import Fixture
from nightmarket.tournaments.run.pools import Pool
from nightmarket.tournaments.run.referee import KEPT_PROCESSES, Job, needs_process
from nightmarket.tournaments.run.result_writer import ResultWriter
from nightmarket.tournaments.storage.results import GameResult

BATCH_SECONDS = 0.25
GROUPED_BATCH_SECONDS = 4.0
LEAGUE_BATCH_SECONDS = 1.0
GROUPED_JOBS = 8
"""For each worker, how many jobs' games are sorted together when workers cannot keep every bot running."""
MAX_BATCH = 200
AHEAD_FOR_EACH_WORKER = 4 * MAX_BATCH
MAX_POSTPONED = 50_000


@dataclass
class _SubmittedJob:
    since: float
    remotes: frozenset[int] = frozenset()
    remote_game: Fixture | None = None
    ended_at: float | None = None

    def note_end(self, _: object) -> None:
        self.ended_at = monotonic()


class Dispatcher:
    """Tables with a remote entrant go to `remote_pool`, which has the connections; the rest go to `pool`."""

    def __init__(self, tournament: Tournament, writer: ResultWriter, pool: Pool, remote_pool: Pool | None) -> None:
        self._writer = writer
        self._pool = pool
        self._remote_pool = remote_pool
        self._remotes = tournament.remotes()
        self._in_order: dict[GameKey, Fixture] = {}
        """Every game taken from the schedule and not yet stored or postponed, in order."""
        self._postponed: dict[GameKey, Fixture] = {}
        self._away_seconds: dict[int, float] = defaultdict(float)
        self._stepped_at = monotonic()
        self._local: dict[GameKey, Fixture] = {}
        self._remote: dict[GameKey, Fixture] = {}
        self._submitted: dict[Future[list[GameResult]], _SubmittedJob] = {}
        self._done: dict[GameKey, GameResult] = {}
        self._thinking: dict[int, float] = {}
        self._batch = 1
        # A league's games come table by table, and are drawn from the latest results.
        is_league = self._is_league = tournament.format == LEAGUE
        self._groups_games = not is_league and sum(map(needs_process, tournament.entrants)) > KEPT_PROCESSES
        self._batch_seconds = (
            LEAGUE_BATCH_SECONDS if is_league else GROUPED_BATCH_SECONDS if self._groups_games else BATCH_SECONDS
        )

    def step(self, unplayed: Iterator[Fixture], patience: float, away: frozenset[int] = frozenset()) -> bool:
        """Move the round on a little. False once all its games are stored. Those `away` are not connected."""
        self._take_from(unplayed)
        if not self._in_order and not self._postponed:
            return False
        self._hand_out_local()
        self._hand_out_remote(away)
        if not self._submitted and away:
            sleep(patience)
        done = wait(self._submitted, patience, FIRST_COMPLETED).done
        self._writer.clock.tick()
        for future in done:
            self._collect(future, away)
        self._writer.clock.forget_before(min((job.since for job in self._submitted.values()), default=monotonic()))
        self._store_in_order(away)
        self._withdraw_long_absent(away)
        return True

    def _take_from(self, unplayed: Iterator[Fixture]) -> None:
        """Read no further into the schedule than keeping every worker one job ahead needs, or grouping does."""
        size = self._pool.size
        room = min(AHEAD_FOR_EACH_WORKER * size, self._writer.games_left(len(self._postponed)))
        wanted, waiting = 2 * size * self._batch, len(self._local)
        if waiting >= wanted:
            return
        if self._groups_games:
            # Half the room at most, so that the next group can begin before this one is stored.
            wanted = waiting + min(GROUPED_JOBS * self._batch, AHEAD_FOR_EACH_WORKER // 2) * size
        while len(self._in_order) < room and len(self._local) < wanted and (game := next(unplayed, None)):
            self._queue(game)
        if self._groups_games:  # the same bots then play many games running, and are restarted less often
            for game in sorted(list(self._local.values())[waiting:], key=lambda game: sorted(game.seats)[::-1]):
                self._local[game.key] = self._local.pop(game.key)

    def _queue(self, game: Fixture) -> None:
        game = self._writer.reseat(game)
        (self._postponed if game.key in self._postponed else self._in_order)[game.key] = game
        (self._local if self._remotes.isdisjoint(game.seats) else self._remote)[game.key] = game

    def _hand_out_local(self) -> None:
        room = 2 * self._pool.size - sum(not job.remotes for job in self._submitted.values())
        share = -(-len(self._local) // self._pool.size)  # so that a round's last games are spread too
        while self._local and room > 0:
            batch, seconds = [], 0.0
            for game in islice(self._local.values(), min(self._batch, share)):
                batch.append(game)
                # A slow entrant's games must not go out in a batch sized for quick ones.
                seconds += sum(self._thinking.get(number, BATCH_SECONDS) for number in game.seats)
                if seconds >= self._batch_seconds:
                    break
            for game in batch:
                del self._local[game.key]
            self._submit(self._pool, batch, _SubmittedJob(monotonic()))
            room -= 1

    def _hand_out_remote(self, away: frozenset[int]) -> None:
        """A remote entrant plays one game at a time."""
        if self._remote_pool is None:
            return
        busy = self._playing() | away | (self._remotes & self._writer.withdrawn.keys())
        for game in list(self._remote.values()) if busy != self._remotes else ():
            if busy == self._remotes:
                return
            if busy.isdisjoint(game.seats):
                remotes = self._remotes.intersection(game.seats)
                busy |= remotes
                del self._remote[game.key]
                self._submit(self._remote_pool, [game], _SubmittedJob(monotonic(), remotes, game))

    def _submit(self, pool: Pool, games: list[Fixture], job: _SubmittedJob) -> None:
        future = pool.submit(Job(self._writer.tournament, tuple(games)))
        future.add_done_callback(job.note_end)
        self._submitted[future] = job

    def _playing(self) -> set[int]:
        return {number for job in self._submitted.values() for number in job.remotes}

    def _collect(self, future: Future[list[GameResult]], away: frozenset[int]) -> None:
        job = self._submitted.pop(future)
        games = future.result()
        self._writer.clock.count(sum(game.seconds for game in games), job.ended_at or monotonic())
        if (fixture := job.remote_game) is not None and not games:  # it could not begin
            if self._writer.reseat(fixture) == fixture:
                self._remote = {fixture.key: fixture} | self._remote
            return
        for number in job.remotes - away:
            self._away_seconds.pop(number, None)
        for game in games:
            if not self._writer.is_void(game):
                self._done[game.key] = game
                for seat in game.seats:
                    self._thinking[seat.entrant] = seat.seconds
        if not job.remotes:
            # Batches are large enough to cost little, and small enough that an interruption loses little.
            # A job spends about half its time in the queue.
            fitting = int(len(games) * 2 * self._batch_seconds / (monotonic() - job.since))
            self._batch = max(1, min(fitting, 2 * self._batch, MAX_BATCH))

    def _store_in_order(self, away: frozenset[int]) -> None:
        for key in sorted(self._done.keys() & self._postponed.keys()):
            if key in self._done:  # unless a withdrawal has just made it void
                self._store([key], self._postponed, len(self._postponed) - 1)
        while self._in_order and self._writer.games_left(len(self._postponed)) > 0:
            first = next(iter(self._in_order.values()))
            if ready := list(takewhile(self._done.__contains__, self._in_order)):
                self._store(ready, self._in_order, len(self._postponed))
            elif away.isdisjoint(first.seats) or not self._may_postpone(first.key):
                return
            else:
                self._postponed[first.key] = self._in_order.pop(first.key)
                self._writer.note_postponed(len(self._postponed))

    def _may_postpone(self, key: GameKey) -> bool:
        """Postponed games are all played, even after the `hours` are up, so they must not reach into later deals."""
        tournament = self._writer.tournament
        if tournament.hours is not None and tournament.format != "swiss":  # a Swiss round ends anyway
            return next(iter(self._postponed), key).deal == key.deal
        return len(self._postponed) < MAX_POSTPONED

    def _store(self, keys: list[GameKey], held: dict[GameKey, Fixture], postponed: int) -> None:
        gone = len(self._writer.withdrawn)
        for key in keys[: self._writer.store_games([self._done[key] for key in keys], postponed)]:
            del held[key], self._done[key]
        if len(self._writer.withdrawn) > gone:
            self.replay_without_withdrawn()

    def _withdraw_long_absent(self, away: frozenset[int]) -> None:
        """An entrant's time away adds up until it finishes a game. Only time in which a game waits for it counts."""
        before, self._stepped_at = self._stepped_at, monotonic()
        for number in away - self._writer.withdrawn.keys():
            waiting = chain(self._postponed.values(), self._in_order.values())
            missed = next((game.key for game in waiting if number in game.seats and game.key not in self._done), None)
            if missed is not None:
                # A longer step means that this machine slept.
                self._away_seconds[number] += min(self._stepped_at - before, 1.0)
                if self._away_seconds[number] >= local_process.RETURN_SECONDS and number not in self._playing():
                    self._writer.withdraw_absent(number, missed)
                    self.replay_without_withdrawn()

    def replay_without_withdrawn(self) -> None:
        for key, game in (self._postponed | self._in_order).items():
            if self._writer.reseat(game) != game:
                for held in (self._done, self._local, self._remote):
                    held.pop(key, None)
                if self._is_league:  # it has no schedule to complete, and draws another table
                    del self._in_order[key]
                else:
                    self._queue(game)
        self._local = dict(sorted(self._local.items()))
        self._remote = dict(sorted(self._remote.items()))
