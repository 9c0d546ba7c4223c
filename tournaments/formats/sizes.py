"""How many tables and games each format has. It follows from the file, the clock and the withdrawals alone."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import accumulate, count, islice
from math import comb

from nightmarket.tournaments.config.definition import Tournament
from nightmarket.tournaments.formats.game_key import GameKey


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
    entrants, players = len(tournament.entrants), tournament.players
    if tournament.hours is not None and seconds < tournament.hours * 3600 and len(withdrawn) < entrants:
        return None
    at_a_table = tournament.deals * players
    if tournament.format == "knockout":
        return at_a_table * sum(_knockout_tables(entrants, players, tournament.advance or 1))
    if tournament.format == "swiss":
        left = (entrants - sum(game.round < number for game in withdrawn.values()) for number in count())
        rounds = (at_a_table * swiss_tables(active, players) for active in left)
        if tournament.hours is None:
            return sum(islice(rounds, tournament.rounds))
        return next(total for total in accumulate(rounds) if total >= played)
    each_deal = lineup_count(tournament) * players
    return each_deal * (tournament.deals if tournament.hours is None else max(1, -(-played // each_deal)))


def _knockout_tables(entrants: int, players: int, advance: int) -> Iterator[int]:
    while entrants > players:
        tables, byes = knockout_cut(entrants, players, advance)
        yield tables
        entrants = tables * advance + byes
    yield 1
