"""Seating a ranked field at tables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, permutations

from nightmarket.tournaments.formats.bracket import Round

SEARCH_STEPS = 20_000
MAX_SWEEPS = 10


class MeetingCounts(Counter[tuple[int, int]]):
    """How often each pair has shared a table."""

    def note(self, played: Round) -> None:
        for table in played.tables:
            self.update(permutations(table.entrants, 2))

    def repeats(self, entrant: int, others: Iterable[int]) -> int:
        """Squares, so that a third meeting is worse than two second ones."""
        return sum(self.get((entrant, other), 0) ** 2 for other in others)


def spread_by_seed(ranked: Sequence[int], count: int, met: MeetingCounts) -> list[list[int]]:
    """Deal the field to the tables and back again, which evens their strength. A row gives way to avoid repeats."""
    tables: list[list[int]] = [[] for _ in range(count)]
    for row, first in enumerate(range(0, len(ranked), count)):
        free = tables[::-1] if row % 2 else tables.copy()
        for entrant in ranked[first : first + count]:
            costs = [met.repeats(entrant, table) for table in free]
            free.pop(costs.index(min(costs))).append(entrant)
    return tables


def group_by_rank(ranked: Sequence[int], size: int, met: MeetingCounts) -> list[list[int]]:
    """Full tables of entrants who are close in rank, with as few repeat meetings as a bounded search finds."""
    order = _without_repeats(ranked, size, met)
    if order is not None:
        return [order[first : first + size] for first in range(0, len(order), size)]
    left, tables = list(ranked), []
    while left:
        table: list[int] = []
        while len(table) < size:
            costs = [met.repeats(entrant, table) for entrant in left]
            table.append(left.pop(costs.index(min(costs))))
        tables.append(table)
    for _ in range(MAX_SWEEPS):
        if not sum(_swap(one, other, met) for one, other in combinations(tables, 2)):
            break
    return tables


def _without_repeats(ranked: Sequence[int], size: int, met: MeetingCounts) -> list[int] | None:
    """Backtracking. The best entrant left opens each table, and takes the nearest whom none there has met."""
    left = list(ranked)
    order: list[int] = []
    taken_from: list[int] = []
    start = 0
    for _ in range(len(ranked) + SEARCH_STEPS):
        if not left:
            return order
        table = order[len(order) - len(order) % size :]
        choices = range(start, len(left) if table else 1)
        choice = next((index for index in choices if not met.repeats(left[index], table)), None)
        if choice is not None:
            order.append(left.pop(choice))
            taken_from.append(choice)
            start = choice if len(order) % size else 0
        elif order:
            left.insert(taken_from[-1], order.pop())
            start = taken_from.pop() + 1
        else:
            break
    return None


def _swap(one: list[int], other: list[int], met: MeetingCounts) -> bool:
    """Exchange two entrants, if that makes fewer repeats."""
    for here, first in enumerate(one):
        mates = one[:here] + one[here + 1 :]
        for there, second in enumerate(other):
            others = other[:there] + other[there + 1 :]
            now = met.repeats(first, mates) + met.repeats(second, others)
            if now and met.repeats(first, others) + met.repeats(second, mates) < now:
                one[here], other[there] = second, first
                return True
    return False
