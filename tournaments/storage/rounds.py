"""A Swiss's or a knockout's rounds, scored from the stored games."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from contextlib import suppress
from itertools import takewhile

from msgspec import Struct

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.formats.bracket import Round, RoundTable
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.storage.store import TournamentStore


def read_bracket(store: TournamentStore) -> list[Round] | None:
    """The rounds drawn so far, with the scores of the one under way. None for the other formats."""
    if store.tournament().format not in ("swiss", "knockout"):
        return None
    rounds = [store.decode(row[0], Round) for row in store.rows("SELECT content FROM rounds ORDER BY round")]
    entrants = range(len(store.tournament().entrants))
    if not all(drawn.number == number and _is_sound(drawn, entrants) for number, drawn in enumerate(rounds)):
        raise store.too_damaged()
    rounds = [drawn if drawn.finished else score_round(store, drawn) for drawn in rounds]
    # A round may have been drawn just as the hours ran out.
    return [drawn for drawn in rounds if drawn.finished or not store.progress()[2]]


def _is_sound(drawn: Round, entrants: range) -> bool:
    named = (*drawn.byes, *(entrant for table in drawn.tables for entrant in (*table.entrants, *table.through)))
    is_scored = all(len(table.scores) == len(table.entrants) for table in drawn.tables)
    return all(entrant in entrants for entrant in named) and (is_scored or not drawn.finished)


def bracket_if_sound(store: TournamentStore) -> list[Round] | None:
    """For readers, which can show the rest without it."""
    with suppress(BadInput, sqlite3.DatabaseError):
        return read_bracket(store)
    store.has_damaged_rounds = True
    return None


def final_order(store: TournamentStore) -> list[int] | None:
    """A finished knockout's ranking: by the round reached, then by place at the table, score and seed."""
    if store.tournament().format != "knockout" or not store.progress()[2]:
        return None
    exits = {
        entrant: (-played.number, place, -table.scores[place], entrant)
        for played in bracket_if_sound(store) or ()
        for table in played.tables
        for place, entrant in enumerate(table.entrants)
    }
    return sorted(exits, key=exits.__getitem__) or None


class _Tally(Struct):
    half_points: int = 0
    wins: float = 0.0
    forfeits: int = 0


def score_round(store: TournamentStore, drawn: Round) -> Round:
    tournament = store.tournament()
    tallies, games = _tally(store, drawn.number)
    out = {entrant for entrant, game in store.withdrawn().items() if game.round <= drawn.number}
    finished = sum(games.values()) == len(drawn.tables) * tournament.deals * tournament.players
    is_final = len(drawn.tables) == 1 and not drawn.byes
    advance = 0 if not finished or tournament.advance is None else 1 if is_final else tournament.advance
    by_wins = tournament.scored_by == "wins"
    tie_breaks = (None, None, "places" if by_wins else "wins", "forfeits", "seed")

    def merit(entrant: int) -> tuple[float, ...]:
        tally = tallies[entrant]
        wins, places = -round(tally.wins, 6), -tally.half_points
        return entrant in out, *((wins, places) if by_wins else (places, wins)), tally.forfeits, entrant

    tables = []
    for lineup, table in enumerate(drawn.tables):
        order = tuple(sorted(table.entrants, key=merit))
        most = (1 if by_wins else 2 * (tournament.players - 1)) * games[lineup] or 1
        tie_break = None
        if 0 < advance < len(order):
            pairs = zip(tie_breaks, merit(order[advance - 1]), merit(order[advance]), strict=True)
            tie_break = next(name for name, ours, theirs in pairs if ours != theirs)
        scores = tuple((tallies[entrant].wins if by_wins else tallies[entrant].half_points) / most for entrant in order)
        tables.append(RoundTable(order, scores, order[:advance], games[lineup], tie_break))
    return Round(drawn.number, tuple(tables), drawn.byes, finished)


def _tally(store: TournamentStore, number: int) -> tuple[dict[int, _Tally], dict[int, int]]:
    """A round's sums for each entrant, and its games at each table."""
    tallies: dict[int, _Tally] = defaultdict(_Tally)
    games: dict[int, int] = defaultdict(int)
    for key, seats in takewhile(lambda game: game[0].round == number, store.outcomes(GameKey(number, 0, 0, 0))):
        places = [seat.place for seat in seats]
        games[key.lineup] += 1
        for seat in seats:
            tally = tallies[seat.entrant]
            tally.half_points += 2 * sum(other > seat.place for other in places) + places.count(seat.place) - 1
            tally.wins += seat.win
            tally.forfeits += seat.forfeit
    return tallies, games
