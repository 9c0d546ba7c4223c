"""Running a tuning on the tournament's workers, from wherever its database has got to."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import lru_cache
from pathlib import Path

import numpy as np

from nightmarket.tournaments.config.definition import FILL, Tournament
from nightmarket.tournaments.formats.schedule import Fixture, Meeting, derive, fixtures
from nightmarket.tournaments.run.in_order import play_in_order
from nightmarket.tournaments.run.pools import Pool, ThreadedPool, WorkerProcess, cores, raise_limits_for
from nightmarket.tournaments.run.runner import Progress
from nightmarket.tournaments.stats.ratings import Floats
from nightmarket.tournaments.storage.bot_versions import VersionWatch
from nightmarket.tournaments.storage.results import GameResult
from nightmarket.tournaments.tuning.definition import TUNED, Tuning
from nightmarket.tournaments.tuning.optimiser import Optimiser
from nightmarket.tournaments.tuning.plan import Batch
from nightmarket.tournaments.tuning.search import Finding, search_and_confirm
from nightmarket.tournaments.tuning.store import Faults, TuningStore, open_to_tune


def run_tuning(
    tuning: Tuning,
    games: int,
    database: Path,
    *,
    workers: int | None = None,
    pool: Pool | None = None,
    on_progress: Callable[[Progress], None] = lambda _: None,
) -> tuple[Finding, list[Faults]]:
    """Play what `database` still lacks of that many games. A `pool` of the caller's replaces the workers."""
    tournament, size = tuning.tournament, workers or cores()
    raise_limits_for(tournament, size if pool is None else 1)
    with open_to_tune(database, tuning, games) as store, ExitStack() as cleanup:
        versions = cleanup.enter_context(closing(VersionWatch(store, tournament)))
        pool = pool or cleanup.enter_context(closing(ThreadedPool(size, WorkerProcess)))
        player = _BatchPlayer(tuning, store, versions, pool, on_progress)
        player.report()
        optimiser = Optimiser(tuning.ranges, store.secret() if tournament.seed is None else tournament.seed)
        return search_and_confirm(optimiser, store.budget(), store.batches(), player.play), store.faults()


def batch_fixtures(tournament: Tournament, secret: str, number: int, batch: Batch) -> Callable[[int], list[Fixture]]:
    """Gives each game of a batch by its number. A deal's games differ only in the tuned bot's settings."""

    @lru_cache(1)
    def deal_fixture(deal: int) -> Fixture:
        rotations = fixtures(tournament, Meeting(number, deal, 0, (TUNED,)), secret)
        return next(game for game in rotations if game.seats[(number + deal) % tournament.players] == TUNED)

    def fixture(game: int) -> list[Fixture]:
        deal, candidate = divmod(game, len(batch.candidates))
        shared = deal_fixture(deal)
        own = shared._replace(
            key=shared.key._replace(lineup=candidate),
            table=derive(shared.table, candidate)[:12],
            # A process that played both games of a deal would know the cards of the second.
            process_set=candidate if batch.is_confirmation else 0,
            settings={TUNED: batch.candidates[candidate]},
        )
        return [own]

    return fixture


class _BatchPlayer:
    def __init__(
        self,
        tuning: Tuning,
        store: TuningStore,
        versions: VersionWatch,
        pool: Pool,
        on_progress: Callable[[Progress], None],
    ) -> None:
        self._tuning = tuning
        self._store = store
        self._versions = versions
        self._pool = pool
        self._on_progress = on_progress
        self._played = store.count()
        self._total = store.budget().games // 2 * 2  # every batch has an even number of games

    def play(self, number: int, batch: Batch) -> Floats:
        tournament, wins = self._tuning.tournament, self._store.begin_batch(number, batch)
        fixtures_of = batch_fixtures(tournament, self._store.secret(), number, batch)
        for games in play_in_order(self._pool, tournament, range(len(wins), batch.games), fixtures_of, self.report):
            self._versions.check()
            won = [seat.win for game in games for seat in game.seats if seat.entrant == TUNED]
            faults = [found for game in games for found in self._faults(batch, game)]
            self._store.add_games(number, len(wins), won, faults)
            wins += won
            self._played += len(won)
            self.report()
        return np.array(wins).reshape(batch.deals, -1)

    def _faults(self, batch: Batch, game: GameResult) -> Iterator[Faults]:
        for seat in game.seats:
            if seat.trouble is not None:
                is_field = seat.entrant == FILL
                tuned = self._tuning.bot_with(batch.candidates[game.key.lineup])
                bot = self._tuning.tournament.fill if is_field else tuned
                yield Faults(bot, is_field, seat.forfeit, seat.late, seat.illegal, str(seat.trouble), seat.output)

    def report(self) -> None:
        self._versions.note_alive()
        self._on_progress(Progress(self._played, self._total))
