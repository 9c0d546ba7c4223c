"""How long a tournament would take, from a few games that are played and thrown away."""

from __future__ import annotations

from contextlib import closing
from random import Random
from time import monotonic
from typing import NamedTuple

from nightmarket.tournaments.config.definition import FILL, Tournament
from nightmarket.tournaments.formats.lineups import sides
from nightmarket.tournaments.formats.schedule import Meeting, fixtures
from nightmarket.tournaments.formats.sizes import planned_games
from nightmarket.tournaments.run.pools import cores
from nightmarket.tournaments.run.referee import Job, Referee

SAMPLE_SECONDS = 2.0
MIN_SAMPLE, MAX_SAMPLE = 3, 300


class TimeEstimate(NamedTuple):
    games: int
    """Exact, unless the tournament has `hours`."""
    seconds: float
    workers: int
    sampled: int
    seconds_a_game: float
    forfeiting: list[str]
    """The entrants that forfeited a game of the sample."""


def estimate(tournament: Tournament, workers: int | None = None) -> TimeEstimate:
    workers = workers or cores()
    sampled, each, forfeiting = _sample(tournament)
    pace = each / min(workers, cores())
    limit = (tournament.hours or 0) * 3600
    games = planned_games(tournament, int(limit / pace), limit, {})
    assert games is not None
    return TimeEstimate(games, games * pace, workers, sampled, each, forfeiting)


def _sample(tournament: Tournament) -> tuple[int, float, list[str]]:
    """Random line-ups, since the schedule's first all hold the same entrants. The fill bot sits in for remote ones."""
    rng = Random(tournament.seed)
    challengers, field = sides(tournament)
    remotes = tournament.remotes()
    forfeiting = set()
    with closing(Referee()) as referee:
        for number in (*challengers, *field, FILL):
            referee.check_starts(tournament, number)
        played, began = 0, monotonic()
        while played < MIN_SAMPLE or (played < MAX_SAMPLE and monotonic() - began < SAMPLE_SECONDS):
            lineup = rng.sample(challengers, min(1, len(challengers)))
            lineup += rng.sample(field, min(len(field), tournament.players - len(lineup)))
            meeting = Meeting(-1, played, 0, tuple(number for number in lineup if number not in remotes))
            (game,) = referee.play(Job(tournament, (next(fixtures(tournament, meeting, "")),)))
            forfeiting |= {tournament.entrant(seat.entrant).name for seat in game.seats if seat.forfeit}
            played += 1
        return played, (monotonic() - began) / played, sorted(forfeiting)


def describe(tournament: Tournament, found: TimeEstimate) -> str:
    about = "" if tournament.hours is None else "about "
    lines = [
        f"{tournament.name}: {about}{found.games:,} games, in about {_duration(found.seconds)} "
        f"with --workers {found.workers}.",
        f"Measured on {found.sampled} games, at {found.seconds_a_game * 1000:,.1f} ms each. Nothing was stored.",
    ]
    if tournament.hours is not None and found.seconds > 1.5 * tournament.hours * 3600:
        lines.append("That is well over `hours`, since the round under way is always finished.")
    if tournament.remotes():
        lines.append("The fill bot sat in for the remote entrants, so their thinking time is not counted.")
    if found.forfeiting:
        lines.append(
            f"These forfeited games of the sample: {', '.join(found.forfeiting)}. Try `nightmarket bot check`."
        )
    return "\n".join(lines)


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.1f} {unit}"
    return f"{max(seconds, 0.1):.1f} seconds"
