"""Swiss: entrants with like scores meet, and meet again as seldom as can be."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection

from nightmarket.tournaments.config.definition import Tournament
from nightmarket.tournaments.formats.bracket import Round, RoundTable
from nightmarket.tournaments.formats.pairing import MeetingCounts, group_by_rank, spread_by_seed
from nightmarket.tournaments.formats.sizes import swiss_tables


class Swiss:
    def __init__(self, tournament: Tournament) -> None:
        self._tournament = tournament
        self._met = MeetingCounts()
        self._byes: Counter[int] = Counter()
        self._scores: dict[int, float] = defaultdict(float)

    def note(self, played: Round) -> None:
        self._met.note(played)
        self._byes.update(played.byes)
        for table in played.tables:
            for entrant, score in zip(table.entrants, table.scores, strict=True):
                self._scores[entrant] += score

    def draw(self, number: int, withdrawn: Collection[int]) -> Round:
        average = 1 / self._tournament.players if self._tournament.scored_by == "wins" else 0.5

        def mean_score(entrant: int) -> float:
            # A mean, so that a bye neither helps nor harms.
            rounds = number - self._byes[entrant]
            return round(self._scores[entrant] / rounds, 9) if rounds else average

        active = [entrant for entrant in range(len(self._tournament.entrants)) if entrant not in withdrawn]
        ranked = sorted(active, key=mean_score, reverse=True)
        size = self._tournament.players
        count = swiss_tables(len(ranked), size)
        due = sorted(active, key=lambda entrant: (self._byes[entrant], mean_score(entrant), -entrant))
        byes = due[: max(0, len(ranked) - count * size)]
        playing = [entrant for entrant in ranked if entrant not in byes]
        tables = (
            group_by_rank(playing, size, self._met)
            if number and count > 1
            else spread_by_seed(playing, count, self._met)
        )
        return Round(number, tuple(RoundTable(tuple(table)) for table in tables), tuple(sorted(byes)))
