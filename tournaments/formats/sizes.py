"""How many tables and games each format has. It follows from the file, the clock and the withdrawals alone."""

from __future__ import annotations

import sys
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import pairwise
from math import comb, inf

from nightmarket.tournaments.config.definition import LEAGUE, Tournament
from nightmarket.tournaments.formats.game_key import GameKey

GAME_LIMIT = 10_000_000
"""A larger tournament starts only if its user insists. Two cores play some four million games in a night."""


def lineup_count(tournament: Tournament) -> int:
    """Of a round robin or a gauntlet."""
    challengers = len(tournament.challengers)
    field = len(tournament.entrants) - challengers
    if challengers:
        return challengers * comb(field, min(field, tournament.players - 1))
    return comb(field, min(field, tournament.players))


def swiss_tables(entrants: int, players: int) -> int:
    return entrants // players or min(entrants, 1)


def knockout_cut(entrants: int, players: int, advance: int) -> tuple[int, int]:
    """A round's tables and byes. The first round trims the field to a size that needs no fill bot afterwards."""
    if entrants <= players:
        return 1, 0
    out_at_a_table = players - advance
    left = players
    while (larger := left + left // advance * out_at_a_table) < entrants:
        left = larger
    tables = -(-(entrants - left) // out_at_a_table)
    return tables, left - tables * advance


def planned_games(tournament: Tournament, played: int, seconds: float, withdrawn: Mapping[int, GameKey]) -> int | None:
    """None until the `hours` are up. After that, the round under way is the last."""
    if tournament.format == LEAGUE:
        return None
    entrants, players = len(tournament.entrants), tournament.players
    if tournament.hours is not None and seconds < tournament.hours * 3600 and len(withdrawn) < entrants:
        return None
    at_a_table = tournament.deals * players
    if tournament.format == "knockout":
        return at_a_table * sum(_knockout_tables(entrants, players, tournament.advance or 1))
    if tournament.format == "swiss":
        return _swiss_games(tournament, played, withdrawn)
    each_deal = lineup_count(tournament) * players
    return each_deal * (tournament.deals if tournament.hours is None else max(1, -(-played // each_deal)))


def fewest_games(tournament: Tournament) -> int:
    """All its games or, with `hours`, those of the first round, which is always finished."""
    games = planned_games(tournament, 0, inf, {})
    assert games is not None
    return games


def _swiss_games(tournament: Tournament, played: int, withdrawn: Mapping[int, GameKey]) -> int:
    """Rounds are all of one size from one withdrawal to the next."""
    absent_from = sorted(game.round + 1 for game in withdrawn.values())
    total = 0
    for first, end in pairwise([0, *absent_from, sys.maxsize]):
        tables = swiss_tables(len(tournament.entrants) - bisect_right(absent_from, first), tournament.players)
        if each := tables * tournament.deals * tournament.players:
            to_reach_played = -(-(max(played, 1) - total) // each)
            rounds = (tournament.rounds or 0) - first if tournament.hours is None else to_reach_played
            total += each * max(0, min(rounds, end - first))
    return total


def _knockout_tables(entrants: int, players: int, advance: int) -> Iterator[int]:
    while entrants > players:
        tables, byes = knockout_cut(entrants, players, advance)
        yield tables
        entrants = tables * advance + byes
    yield 1
