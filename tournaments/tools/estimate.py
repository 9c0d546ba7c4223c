"""The time and the disk that a tournament needs, from a few games that are played and thrown away."""

from __future__ import annotations

from contextlib import closing, suppress
from pathlib import Path
from random import Random
from threading import Timer
from time import monotonic
from typing import NamedTuple

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.definition import FILL, Tournament
from nightmarket.tournaments.entrants.local_process import RunStopped
from nightmarket.tournaments.formats.lineups import sides
from nightmarket.tournaments.formats.schedule import Meeting, fixtures
from nightmarket.tournaments.formats.sizes import GAME_LIMIT, fewest_games, planned_games
from nightmarket.tournaments.run.pools import cores
from nightmarket.tournaments.run.referee import Job, Referee
from nightmarket.tournaments.run.runner import check_entrant_starts
from nightmarket.tournaments.storage.blocks import GAMES_IN_BLOCK, pack_block
from nightmarket.tournaments.storage.results import GameResult
from nightmarket.tournaments.storage.store import open_to_read

SAMPLE_SECONDS = 2.0
MIN_SAMPLE, MAX_SAMPLE = 3, 300
QUICK_SECONDS, QUICK_SECONDS_AT_MOST = 0.5, 5.0
SAMPLED_FROM = 10_000
"""A run of fewer games starts without a sample, which would delay it noticeably."""
WORKING_BYTES = 6_000_000
"""SQLite's log, and the games that are not packed yet."""


class RunEstimate(NamedTuple):
    games: int
    """Exact, unless the tournament has `hours`."""
    seconds: float
    workers: int
    sampled: int
    seconds_a_game: float
    forfeiting: list[str]
    """The entrants that forfeited a game of the sample."""
    disk_bytes: int


def estimate(tournament: Tournament, workers: int | None = None, quick: bool = False) -> RunEstimate:
    """A `quick` one tries only a few of the entrants. If no game ends in time, it is a lower bound, with 0 sampled."""
    workers = workers or cores()
    sample, each = _sample(tournament, quick)
    pace = each / min(workers, cores())
    limit = (tournament.hours or 0) * 3600
    games = planned_games(tournament, int(limit / pace), limit, {})
    assert games is not None
    forfeiting = {tournament.entrant(seat.entrant).name for game in sample for seat in game.seats if seat.forfeit}
    disk = WORKING_BYTES + round(games * _bytes_a_game(sample))
    return RunEstimate(games, games * pace, workers, len(sample), each, sorted(forfeiting), disk)


def has_begun(database: Path) -> bool:
    with suppress(BadInput), open_to_read(database) as store:
        return store.count() > 0
    return False


def is_past_limit(tournament: Tournament) -> bool:
    return fewest_games(tournament) > GAME_LIMIT


def _sample(tournament: Tournament, quick: bool) -> tuple[list[GameResult], float]:
    """Random line-ups, since the schedule's first all hold the same entrants. The fill bot sits in for remote ones."""
    rng = Random(tournament.seed)
    challengers, field = sides(tournament)
    if quick:  # starting every entrant could take minutes
        challengers, field = challengers[:1], rng.sample(field, min(len(field), 2 * tournament.players))
    remotes = tournament.remotes()
    seconds = QUICK_SECONDS if quick else SAMPLE_SECONDS
    games: list[GameResult] = []
    with closing(Referee()) as referee:
        for number in (*challengers, *field, FILL):
            check_entrant_starts(referee, tournament, number)
        began, timer = monotonic(), Timer(QUICK_SECONDS_AT_MOST, referee.interrupt)
        if quick:
            timer.start()
        try:
            while len(games) < MIN_SAMPLE or (len(games) < MAX_SAMPLE and monotonic() - began < seconds):
                lineup = rng.sample(challengers, min(1, len(challengers)))
                lineup += rng.sample(field, min(len(field), tournament.players - len(lineup)))
                meeting = Meeting(-1, len(games), 0, tuple(number for number in lineup if number not in remotes))
                games += referee.play(Job(tournament, (next(fixtures(tournament, meeting, "")),)))
        except RunStopped:
            pass
        finally:
            timer.cancel()
        return games, (monotonic() - began) / (len(games) or 1)


def _bytes_a_game(sample: list[GameResult]) -> float:
    """A block's first games take the most, so the rest of a full one is taken to be like the sample's second half."""
    if not sample:
        return 0
    whole, half = (sum(map(len, pack_block(games))) for games in (sample, sample[: -(-len(sample) // 2)]))
    later = (whole - half) / (len(sample) // 2) if len(sample) > 1 else whole
    return (whole + later * (GAMES_IN_BLOCK - len(sample))) / GAMES_IN_BLOCK


def headline(tournament: Tournament, found: RunEstimate) -> str:
    about = "" if tournament.hours is None else "about "
    time = f"{'about' if found.sampled else 'over'} {duration(found.seconds)}"
    disk = f" It needs about {disk_size(found.disk_bytes)} of disk." if found.sampled else ""
    return f"{tournament.name}: {about}{found.games:,} games, in {time} with --workers {found.workers}.{disk}"


def headline_without_sample(tournament: Tournament) -> str:
    if tournament.hours is None:
        return f"{tournament.name}: {fewest_games(tournament):,} games."
    return f"{tournament.name}: at least {fewest_games(tournament):,} games, for {tournament.hours:g} hours in all."


def refusal(tournament: Tournament) -> str:
    size = "its first round alone has" if tournament.hours is not None else "it has"
    advice = 'A Swiss ranks many entrants in far fewer games: set format = "swiss", or give fewer deals.'
    if tournament.format in ("swiss", "knockout"):
        advice = "Give fewer deals or rounds."
    return (
        f"{tournament.name} was not started: {size} {fewest_games(tournament):,} games, and the limit is "
        f"{GAME_LIMIT:,}. {advice} To play them all, add --no-limit."
    )


def describe(tournament: Tournament, found: RunEstimate) -> str:
    lines = [
        headline(tournament, found),
        f"Measured on {found.sampled} games, at {found.seconds_a_game * 1000:,.1f} ms each. Nothing was stored.",
    ]
    if is_past_limit(tournament):
        lines.append(f"That is past the limit of {GAME_LIMIT:,} games, so it starts only with --no-limit.")
    if tournament.hours is not None and found.seconds > 1.5 * tournament.hours * 3600:
        lines.append("That is well over `hours`, since the round under way is always finished.")
    if tournament.remotes():
        lines.append("The fill bot sat in for the remote entrants, so their thinking time is not counted.")
    if found.forfeiting:
        lines.append(
            f"These forfeited games of the sample: {', '.join(found.forfeiting)}. Try `nightmarket bot check`."
        )
    return "\n".join(lines)


def disk_size(size: int) -> str:
    unit, length = ("TB", 10**12) if size >= 10**12 else ("GB", 10**9) if size >= 10**9 else ("MB", 10**6)
    return f"{size / length:,.1f} {unit}"


def duration(seconds: float) -> str:
    for unit, length in (("years", 365 * 86_400), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.1f} {unit}"
    return f"{max(seconds, 0.1):.1f} seconds"
