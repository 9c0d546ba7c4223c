"""What has changed between two standings of a league."""

from __future__ import annotations

from typing import NamedTuple

from nightmarket.tournaments.league.history import DAY, HOUR, Snapshot, snapshot_before
from nightmarket.tournaments.league.standings import LeagueStanding, LeagueStandings
from nightmarket.tournaments.storage.store import TournamentStore

SLACK = 2 * HOUR
"""A nightly run that ends a little earlier than the last is still compared with the end of that one."""
MOST_MOVERS = 5
DAYS_OF_RANKS = 14


class Move(NamedTuple):
    """Of one entrant. `ranks` and `points` are None unless it has a rating both before and now."""

    now: LeagueStanding
    before: LeagueStanding | None
    ranks: int | None = None
    """How many places it has risen."""
    points: float | None = None


class Changes:
    def __init__(self, now: LeagueStandings, before: Snapshot | None) -> None:
        self.since = None if before is None else before.time
        then = LeagueStandings(now.name, 0, now.scored_by, [], [], now.zero) if before is None else before.standings
        self.games = now.games - then.games
        self.has_same_scale = (then.zero, then.scored_by) == (now.zero, now.scored_by)
        earlier = {row.name: row for row in then.standings}
        self.moves = {row.name: self._move(row, earlier.get(row.name)) for row in now.standings}
        self.left = len(earlier.keys() - self.moves.keys())
        """Only a count, since an entrant may have been removed for its name."""

        moves = self.moves.values()
        self.joined = [move for move in moves if move.before is None and not move.now.anchor]
        self.new_versions = [move for move in moves if move.before and move.before.version != move.now.version]
        self.new_versions.sort(key=lambda move: -(move.points or 0))
        self.set_aside = [move for move in moves if move.now.withdrawn and not _was_set_aside(move)]
        self.back = [move for move in moves if not move.now.withdrawn and _was_set_aside(move)]
        by_rise = sorted(moves, key=lambda move: (move.ranks or 0, move.points or 0))
        self.risen = [move for move in reversed(by_rise) if (move.ranks or 0) > 0][:MOST_MOVERS]
        self.fallen = [move for move in by_rise if (move.ranks or 0) < 0][:MOST_MOVERS]
        entrants = [move for move in moves if move.now.games and not move.now.anchor]
        former = next((row.name for row in then.standings if row.games and not row.anchor), None)
        self.former_leader = next((move.now for move in entrants[1:] if move.now.name == former), None)

    def _move(self, now: LeagueStanding, before: LeagueStanding | None) -> Move:
        if before is None or not before.games or not now.games:
            return Move(now, before)
        return Move(now, before, before.rank - now.rank, now.rating - before.rating if self.has_same_scale else None)


def _was_set_aside(move: Move) -> bool:
    return move.before is not None and move.before.withdrawn and move.before.version == move.now.version


def snapshot_days_ago(store: TournamentStore, now: float, days: int) -> Snapshot | None:
    return snapshot_before(store, now - days * DAY + SLACK)


def ranks_by_day(store: TournamentStore, latest: Snapshot) -> dict[str, list[tuple[float, int]]]:
    """Each entrant's times and ranks, oldest first. Days on which nothing was played are left out."""
    days = [latest]
    for ago in range(1, DAYS_OF_RANKS):
        if (day := snapshot_days_ago(store, latest.time, ago)) and day.standings.games < days[-1].standings.games:
            days.append(day)
    ranks: dict[str, list[tuple[float, int]]] = {}
    for day in reversed(days):
        for row in day.standings.standings:
            if row.games:
                ranks.setdefault(row.name, []).append((day.time, row.rank))
    return ranks
