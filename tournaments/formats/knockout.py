"""Knockout: the top of each table goes through, until one table is left."""

from __future__ import annotations

from collections.abc import Collection

from nightmarket.tournaments.config.definition import Tournament
from nightmarket.tournaments.formats.bracket import Round, RoundTable
from nightmarket.tournaments.formats.pairing import MeetingCounts, spread_by_seed
from nightmarket.tournaments.formats.sizes import knockout_cut


class Knockout:
    def __init__(self, tournament: Tournament) -> None:
        self._tournament = tournament
        self._met = MeetingCounts()
        self._ranked = list(range(len(tournament.entrants)))

    def note(self, played: Round) -> None:
        """Byes come first, then winners, then runners-up. So an upset takes over the favourite's path."""
        self._met.note(played)
        places = zip(*(table.through for table in played.tables), strict=True)
        self._ranked = [*played.byes, *(entrant for place in places for entrant in place)]

    def draw(self, number: int, withdrawn: Collection[int]) -> Round:
        count, byes = knockout_cut(len(self._ranked), self._tournament.players, self._tournament.advance or 1)
        tables = spread_by_seed(self._ranked[byes:], count, self._met)
        return Round(number, tuple(RoundTable(tuple(table)) for table in tables), tuple(self._ranked[:byes]))
