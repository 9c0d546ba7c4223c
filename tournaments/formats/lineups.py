"""Round robin and gauntlet: the same line-ups on every deal."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from nightmarket.tournaments.config.definition import Tournament


def sides(tournament: Tournament) -> tuple[list[int], list[int]]:
    """The challengers and the field. A round robin is all field."""
    names = [entrant.name for entrant in tournament.entrants]
    challengers = [names.index(name) for name in tournament.challengers]
    return challengers, [number for number in range(len(names)) if number not in challengers]


def lineups(tournament: Tournament) -> Iterator[tuple[int, ...]]:
    """A gauntlet's challengers take turns against each group from the field, and never meet each other."""
    challengers, field = sides(tournament)
    if not challengers:
        return combinations(field, min(len(field), tournament.players))
    groups = combinations(field, min(len(field), tournament.players - 1))
    return ((challenger, *group) for group in groups for challenger in challengers)
