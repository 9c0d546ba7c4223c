"""Choosing a league's tables, so that games go where they teach most."""

from __future__ import annotations

import random
from collections import Counter, deque
from itertools import islice
from math import ceil

import numpy as np

from nightmarket.tournaments.config.definition import Tournament
from nightmarket.tournaments.league.planner import FieldEstimate, TablePlanner
from nightmarket.tournaments.stats.fit import PRIOR_PRECISION, Pairs
from nightmarket.tournaments.stats.pair_ratings import read_pairs
from nightmarket.tournaments.storage.roster import Version
from nightmarket.tournaments.storage.running_totals import VersionTotals
from nightmarket.tournaments.storage.store import TournamentStore

FEWEST_TABLES, MOST_TABLES = 4, 16
"""Different tables in a round. Rounds are short, so that a new version soon plays."""
TABLES_FOR_ONE_WAITING = 4
"""One table in so many is built around whoever has waited longest."""
MOST_REPEATS = 8
GROWTH = 1 / 8
"""A table is repeated, to save starting processes, while that adds at most this share to any of its bots' games."""
LEAST_INFORMATION = 0.02
"""What a game is taken to teach at least, or bots that never win would stay in doubt and take ever more games."""
TABLES_REMEMBERED = 4 * MOST_TABLES * MOST_REPEATS


class Pairing:
    def __init__(self, tournament: Tournament) -> None:
        self._seats, self._score = tournament.players, tournament.scored_by
        self._field: _Field | None = None
        self._drawn: deque[tuple[int, ...]] = deque(maxlen=TABLES_REMEMBERED)
        self._games_due = 0
        """How many games will be stored once all the tables drawn are played."""
        self._last_round: dict[int, int] = {}
        self._round = 0

    def draw(self, store: TournamentStore, playing: list[Version], rng: random.Random) -> list[tuple[int, ...]]:
        """One round's tables, as version ids. A field smaller than a table gets short ones, for the fill bot."""
        if not playing:
            return []
        ids = [version.id for version in playing]
        totals = dict.fromkeys(ids, VersionTotals()) | store.running_totals(ids)
        if self._field is not None and self._field.ids != ids:
            self._field, self._games_due = None, 0  # the runner gives up the rest of a round when the field changes
        unplayed = self._unplayed(store.count())
        if len(ids) <= self._seats:
            tables = [tuple(sorted(ids))] * max(FEWEST_TABLES, self._repeats(tuple(ids), totals))
        else:
            tables = self._plan(store, playing, totals, unplayed, rng)
        self._drawn += tables
        self._games_due += len(tables) * self._seats
        return tables

    def _unplayed(self, stored: int) -> list[tuple[int, ...]]:
        """The tables drawn whose games are not stored yet."""
        self._games_due = max(stored, min(self._games_due, stored + len(self._drawn) * self._seats))
        return list(islice(reversed(self._drawn), (self._games_due - stored) // self._seats))

    def _plan(
        self,
        store: TournamentStore,
        playing: list[Version],
        totals: dict[int, VersionTotals],
        unplayed: list[tuple[int, ...]],
        rng: random.Random,
    ) -> list[tuple[int, ...]]:
        ids = [version.id for version in playing]
        if self._field is None:
            self._field = _Field(read_pairs(store, self._score), ids)
        estimate = self._field.estimate(read_pairs(store, self._score, ids))
        least = np.diag([LEAST_INFORMATION * totals[version].games for version in ids])
        estimate = estimate._replace(information=estimate.information + least)
        planner = TablePlanner(estimate, self._score, self._seats, np.random.default_rng(rng.getrandbits(64)))
        position = {version: index for index, version in enumerate(ids)}
        for table, times in Counter(unplayed).items():
            if position.keys() >= set(table):
                planner.expect([position[version] for version in table], times)

        count = min(max(FEWEST_TABLES, ceil(len(ids) / self._seats)), MOST_TABLES)
        waiting = self._longest_waiting(ids, totals, rng)[: ceil(count / TABLES_FOR_ONE_WAITING)]
        due = [*(version.id for version in playing if version.is_anchor), *waiting]
        tables: list[tuple[int, ...]] = []
        while due or count > 0:
            seated = planner.best_table([position[version] for version in due[:1]])
            table = tuple(sorted(ids[index] for index in seated))
            planner.expect(seated, times := self._repeats(table, totals))
            tables += [table] * times
            self._last_round |= dict.fromkeys(table, self._round)
            due = [version for version in due if version not in table]
            count -= 1
        self._round += 1
        return tables

    def _longest_waiting(self, ids: list[int], totals: dict[int, VersionTotals], rng: random.Random) -> list[int]:
        """Those not yet drawn in this run come first, by their last stored game."""
        self._last_round = {version: self._last_round.get(version, -1) for version in ids}
        return sorted(ids, key=lambda each: (self._last_round[each], totals[each].last_game or (), rng.random()))

    def _repeats(self, table: tuple[int, ...], totals: dict[int, VersionTotals]) -> int:
        fewest = min(totals[version].games for version in table)
        return min(max(1, int(fewest * GROWTH / self._seats)), MOST_REPEATS)


class _Field:
    """The versions that are playing. Their games against all others are fitted once, and then stand as a prior."""

    def __init__(self, everyone: Pairs, ids: list[int]) -> None:
        self.ids = ids
        self._position = np.full(everyone.players, -1)
        self._position[ids] = np.arange(len(ids))
        strength = everyone.fit()
        outside = (self._position[everyone.one] < 0) | (self._position[everyone.other] < 0)
        past = Pairs(
            everyone.players,
            everyone.one[outside],
            everyone.other[outside],
            everyone.scored[outside],
            everyone.conceded[outside],
        )
        weights = past.weights(strength)
        self._strength = strength[ids]
        self._precision = past.by_player(weights, weights)[ids] + PRIOR_PRECISION
        self._mean = self._strength + (past.slope(strength) - PRIOR_PRECISION * strength)[ids] / self._precision

    def estimate(self, among: Pairs) -> FieldEstimate:
        pairs = Pairs(len(self.ids), self._position[among.one], self._position[among.other], *among[3:])
        self._strength = pairs.fit(self._strength, self._mean, self._precision)
        return FieldEstimate(self._strength, pairs.information(self._strength) + np.diag(self._precision))
