"""Playing a league's games with a tournament's dispatcher and workers, while its entrants come and go."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, closing
from math import inf
from random import Random
from threading import Event

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.definition import FORFEITS_TO_WITHDRAW
from nightmarket.tournaments.formats.bracket import Round, RoundTable
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.formats.schedule import Fixture, Meeting, fixtures
from nightmarket.tournaments.league.history import save_snapshot
from nightmarket.tournaments.league.home import LeagueHome
from nightmarket.tournaments.league.pairing import Pairing
from nightmarket.tournaments.reasons import public_trouble
from nightmarket.tournaments.run.dispatch import Dispatcher
from nightmarket.tournaments.run.pools import Pool, ThreadedPool, WorkerProcess, cores, raise_limits_for
from nightmarket.tournaments.run.referee import needs_process
from nightmarket.tournaments.run.result_writer import ResultWriter
from nightmarket.tournaments.run.runner import TICK_SECONDS, Progress
from nightmarket.tournaments.sandbox.availability import require_sandbox
from nightmarket.tournaments.storage.facts import as_json
from nightmarket.tournaments.storage.results import SeatResult
from nightmarket.tournaments.storage.roster import Version
from nightmarket.tournaments.storage.store import TournamentStore

SNAPSHOT_SECONDS = 3600
TOO_FEW = "Fewer than two bots can play. Add one with `nightmarket league submit`."


def run_league(
    home: LeagueHome,
    *,
    games: int | None = None,
    hours: float | None = None,
    workers: int | None = None,
    pool: Pool | None = None,
    on_progress: Callable[[Progress], None] = lambda _: None,
    stop: Event | None = None,
) -> None:
    """Play so many more games, or for so long, or until `stop` is set. Progress counts this run's games alone.

    Each of its notes is given once. A `pool` of the caller's replaces the workers.
    """
    size, stop = workers or cores(), stop or Event()
    ends_at = inf if hours is None else time.time() + hours * 3600
    with home.write_games() as store, ExitStack() as cleanup:
        writer = _LeagueWriter(store, games, needs_sandbox_here=pool is None)
        if games is not None and len(writer.playing) < 2:
            raise BadInput(TOO_FEW)
        raise_limits_for(writer.tournament, size if pool is None else 1)
        pool = pool or cleanup.enter_context(closing(ThreadedPool(size, WorkerProcess)))
        dispatcher, schedule = Dispatcher(writer.tournament, writer, pool, None), _Schedule(store, writer)
        before, saved_at, is_idle = writer.played, -inf, False
        while not (stop.is_set() or writer.is_finished() or time.time() >= ends_at or (is_idle and games)):
            if time.time() >= saved_at + SNAPSHOT_SECONDS:
                save_snapshot(store)
                saved_at = time.time()
            if writer.follow_roster():
                dispatcher.replay_without_withdrawn()
            was_idle, is_idle = is_idle, not dispatcher.step(schedule, TICK_SECONDS)
            if is_idle and not was_idle:
                writer.news.append(TOO_FEW)
            on_progress(Progress(writer.played - before, games, notes=tuple(writer.news)))
            writer.news.clear()
            if is_idle:
                stop.wait(TICK_SECONDS)
        save_snapshot(store)


class _LeagueWriter(ResultWriter):
    """To the dispatcher, a version that has stopped playing is a withdrawn entrant."""

    def __init__(self, store: TournamentStore, games: int | None, needs_sandbox_here: bool) -> None:
        super().__init__(store.tournament(), store, None)
        self.total = None if games is None else self.played + games
        self.withdrawn = {}  # not stored, since the roster says who plays
        self.playing: dict[int, Version] = {}
        self.news: list[str] = []
        self._needs_sandbox_here = needs_sandbox_here
        self._seen_changes: int | None = None
        self.follow_roster()
        self.news.clear()

    def follow_roster(self) -> bool:
        """Whether a submission or the organiser has changed who plays."""
        (changes,) = next(self._store.rows("PRAGMA data_version"))  # it rises when another connection commits
        if changes == self._seen_changes:
            return False
        self._seen_changes = changes
        before, self.playing = self.playing, {version.id: version for version in self._store.roster.playing()}
        self.tournament = self._store.tournament()
        self.withdrawn |= dict.fromkeys(before.keys() - self.playing.keys(), GameKey(0, 0, 0, 0))
        self._run_state.streaks = {n: streak for n, streak in self._run_state.streaks.items() if n in self.playing}
        for number in sorted(self.playing.keys() - before.keys()):
            entrant = self.tournament.entrants[number]
            if self._needs_sandbox_here and needs_process(entrant) and self.tournament.is_sandboxed(entrant):
                require_sandbox()
            self.withdrawn.pop(number, None)
            self.news.append(f"{entrant.name} has joined.")
        return before.keys() != self.playing.keys()

    def _plan(self) -> None:
        """Only `games` ends a run."""

    def _withdraw(self, seat: SeatResult, last_game: GameKey) -> None:
        super()._withdraw(seat, last_game)
        why = f"{FORFEITS_TO_WITHDRAW} forfeits in a row; in the last it {public_trouble(seat.trouble)}"
        with self._store.transaction():
            self._store.roster.set_aside(seat.entrant, why)
        del self._run_state.streaks[seat.entrant]
        self.news.append(f"{self.playing.pop(seat.entrant).title} is set aside after {why}.")


class _Schedule:
    """An iterator of games that runs dry only while fewer than two can play. A round is stored before it is played."""

    def __init__(self, store: TournamentStore, writer: _LeagueWriter) -> None:
        self._store = store
        self._writer = writer
        self._secret = store.secret()
        self._pairing = Pairing(writer.tournament)
        self._rng = Random()
        self._drawn_for: set[int] = set()
        self._meetings: deque[Meeting] = deque()
        self._games: deque[Fixture] = deque()
        # A number is never used again, so neither is a deal that a killed run may have shown.
        self._round = -1 if (latest := store.drawn_round()) is None else latest.number
        if (last := store.last_game()) and (drawn := store.drawn_round(last.round)):
            entrants = drawn.tables[last.lineup].entrants
            if writer.playing.keys() >= set(entrants):  # so that everybody at that table has had each seat
                self._deal(Meeting(*last[:3], entrants), last.rotation + 1)

    def __iter__(self) -> _Schedule:
        return self

    def __next__(self) -> Fixture:
        if len(self._writer.playing) < 2:
            raise StopIteration
        if not self._games or not self._writer.withdrawn.keys().isdisjoint(self._games[0].seats):
            if not self._meetings or self._drawn_for != self._writer.playing.keys():
                self._draw()
            self._deal(self._meetings.popleft())
        return self._games.popleft()

    def _deal(self, meeting: Meeting, first_rotation: int = 0) -> None:
        self._games = deque(list(fixtures(self._writer.tournament, meeting, self._secret))[first_rotation:])

    def _draw(self) -> None:
        playing = self._writer.playing
        tables = [tuple(sorted(table)) for table in self._pairing.draw(self._store, list(playing.values()), self._rng)]
        self._round += 1
        self._store.set_round(self._round, as_json(Round(self._round, tuple(map(RoundTable, tables)))))
        self._meetings = deque(Meeting(self._round, 0, lineup, table) for lineup, table in enumerate(tables))
        self._drawn_for = set(playing)
