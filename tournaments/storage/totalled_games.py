"""A database's games with their running totals, which are counted afresh if they are missing or damaged."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, suppress
from itertools import islice

from nightmarket.games.files.database import version_of, write_database
from nightmarket.tournaments.storage.blocks import UNDECODABLE
from nightmarket.tournaments.storage.facts import FactStore, Value
from nightmarket.tournaments.storage.recent_games import DAMAGE
from nightmarket.tournaments.storage.results import GameResult
from nightmarket.tournaments.storage.running_totals import PairRow, PairTotals, RunningTotals, VersionTotals
from nightmarket.tournaments.storage.schema import TOURNAMENT_DATABASE
from nightmarket.tournaments.storage.stored_games import StoredGames

GAMES_TOTALLED_AT_ONCE = 2000


class TotalledGames(StoredGames, FactStore):
    _recounted: tuple[int, RunningTotals] | None = None

    def running_totals(self, among: Collection[int] | None = None) -> dict[int, VersionTotals]:
        """By version id, for those that have played: all of them, or those `among` some."""
        return self._from_totals(lambda totals: totals.by_version(among))

    def pair_totals(self, among: Collection[int] | None = None) -> list[PairTotals]:
        """Each two versions that have met, once, with the higher id as `one`."""
        return self.read_pairs(lambda rows: list(map(PairTotals._make, rows)), among)

    def read_pairs(self, read: Callable[[Iterator[PairRow]], Value], among: Collection[int] | None = None) -> Value:
        """The same as plain rows, which is quicker. If damage cuts them short, `read` is called again."""
        return self._from_totals(lambda totals: read(totals.pairs(among)))

    def _from_totals(self, read: Callable[[RunningTotals], Value]) -> Value:
        """Counting afresh does not change the database."""
        with suppress(*DAMAGE):
            if self._has_totals():
                return read(RunningTotals(self._db))
        if self._recounted is None or self._recounted[0] != self.count():
            memory = write_database(None, TOURNAMENT_DATABASE, check_same_thread=False)  # any thread may finalise it
            totals = RunningTotals((stack := ExitStack()).enter_context(memory))
            weakref.finalize(totals, stack.close)
            self._count_into(totals)
            self._recounted = self.count(), totals
        return read(self._recounted[1])

    def _has_totals(self) -> bool:
        return version_of(self._db) >= 6 and (self.fact("totalled") is not None or not self.count())

    def _count_into(self, totals: RunningTotals) -> None:
        totals.clear()
        games = self.seats_by_game()
        while some := list(islice(games, GAMES_TOTALLED_AT_ONCE)):
            totals.add(some)

    def _add_to_totals(self, games: list[GameResult]) -> None:
        """Before the games are inserted. It first counts those that an earlier release stored."""
        totals, added = RunningTotals(self._db), [(game.key, game.seats) for game in games]
        try:
            if is_current := self._has_totals():
                totals.add(added)
        except UNDECODABLE:
            is_current = False
        if not is_current:
            damaged = self.damaged
            self._count_into(totals)
            self.damaged = damaged  # damage to old games must not keep new ones from being packed
            totals.add(added)
        self._db.execute("INSERT OR IGNORE INTO facts VALUES ('totalled', 'yes')")
