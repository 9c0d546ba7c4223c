"""Round robin and gauntlet: the same line-ups on every deal."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from nightmarket.tournaments.definition import Tournament


def lineups(tournament: Tournament) -> Iterator[tuple[int, ...]]:
    """A gauntlet's challengers take turns against each group from the field, and never meet each other."""
    numbers = range(len(tournament.entrants))
    challengers = [number for number in numbers if tournament.entrants[number].name in tournament.challengers]
    field = [number for number in numbers if number not in challengers]
    if not challengers:
        return combinations(field, min(len(field), tournament.players))
    groups = combinations(field, min(len(field), tournament.players - 1))
    return ((challenger, *group) for group in groups for challenger in challengers)
