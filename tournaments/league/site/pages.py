"""The site's files. Templates are handed names and figures, and never a version's bot or a seat's output."""

from __future__ import annotations

import re
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from nightmarket.games.base import Rate
from nightmarket.games.records import record_bytes
from nightmarket.tournaments.config.definition import Tournament
from nightmarket.tournaments.league.history import Snapshot
from nightmarket.tournaments.league.site.changes import Changes, ranks_by_day, snapshot_days_ago
from nightmarket.tournaments.league.site.sample_games import sample_games
from nightmarket.tournaments.league.site.sheet import league_csv
from nightmarket.tournaments.league.standings import LeagueStanding, league_standings, version_ratings
from nightmarket.tournaments.report.export import exported_record
from nightmarket.tournaments.report.page import template_environment
from nightmarket.tournaments.report.plot import Axis
from nightmarket.tournaments.report.totals import HeadToHead
from nightmarket.tournaments.stats.win_shares import Estimate
from nightmarket.tournaments.storage.results import GameResult
from nightmarket.tournaments.storage.roster import Version
from nightmarket.tournaments.storage.running_totals import VersionTotals
from nightmarket.tournaments.storage.store import TournamentStore

INDEX = "index.html"
LEAST_RATING_SPAN = 20


class PublicVersion(NamedTuple):
    number: int
    added: float
    games: int
    rating: Estimate
    set_aside: str | None


def site_files(store: TournamentStore, now: float, days: int = 1) -> dict[str, bytes]:
    """By their paths in the site. A file comes after those that it links down to, and the front page is last."""
    tournament, standings, current = store.tournament(), league_standings(store), store.roster.current()
    game, rows = tournament.setup().game, standings.standings
    totals = store.running_totals([version.id for version in current])
    pages = {version.name: _page_of(version) for version in current}
    samples, games = sample_games(store, totals)
    removed = {version.id for version in store.roster.versions() if version.name not in pages}
    seated = {key: _seated(tournament, each, removed) for key, each in games.items()}
    files = {f"games/{key}.json": record_bytes(exported_record(each, seated[key])) for key, each in games.items()}

    rated = [row for row in rows if row.games]
    played = [(row.name, totals[row.version_id]) for row in rated]
    rates = [rate for rate in game.rates() if any(play.rate(rate)[0] for _, play in played)]
    environment = template_environment(Path(__file__).parent / "templates")
    environment.filters.update(estimate=_estimate, local=_local, ordinal=_ordinal)
    shared: dict[str, Any] = {
        "standings": standings,
        "tournament": {key: getattr(tournament, key) for key in ("players", "variants", "move_ms", "bank_ms")},
        "game_title": game.title["en"],
        "changes": Changes(standings, snapshot_days_ago(store, now, days)),
        "days": days,
        "rated": rated,
        "pages": pages,
        "rates": rates,
        "notes": list(dict.fromkeys([*standings.notes, *store.damage_notes()])),
        "now": now,
    }

    versions, ranks = _versions_by_name(store), ranks_by_day(store, Snapshot(now, standings))
    head_to_head = _head_to_head(store, list(totals))
    medians = [_median(rate, [play for _, play in played]) for rate in rates]
    for row in rows:
        ratings = [(f"v{each.number}", each.rating) for each in versions[row.name] if each.games]
        page = environment.get_template("entrant.html.jinja").render(
            shared,
            row=row,
            play=totals.get(row.version_id),
            versions=versions[row.name],
            ratings=ratings,
            rating_axis=Axis((estimate for _, estimate in ratings), 0, LEAST_RATING_SPAN),
            ranks=ranks.get(row.name, []),
            medians=medians,
            opponents=[(each, met) for each in rated if (met := head_to_head.get((row.version_id, each.version_id)))],
            samples=samples.get(row.version_id, []),
            seated=seated,
        )
        files[pages[row.name]] = page.encode()

    front = environment.get_template("index.html.jinja").render(
        shared,
        ranked=[(row.version_id, row) for row in rated],
        head_to_head=head_to_head,
        played=played,
        rating_axis=Axis(map(_estimate, rated), 0, LEAST_RATING_SPAN),
        uncounted=[rate.label for rate in rates if any(play.lacks(rate) for _, play in played)],
    )
    return files | {"standings.csv": league_csv(standings), INDEX: front.encode()}


def _page_of(version: Version) -> str:
    """The id keeps it distinct and the same from day to day, and ASCII suits any server and disk."""
    words = re.findall("[a-z0-9]+", version.name.lower())
    return f"entrants/{'-'.join([str(version.entrant), *words])[:60]}.html"


def _seated(tournament: Tournament, game: GameResult, removed: set[int]) -> list[str]:
    """An entrant may have been removed for its name."""
    seats = tuple(seat.entrant for seat in game.seats)
    names = tournament.names(seats)
    return [f"(removed {index + 1})" if seat in removed else names[index] for index, seat in enumerate(seats)]


def _versions_by_name(store: TournamentStore) -> dict[str, list[PublicVersion]]:
    """Newest first."""
    versions = defaultdict(list)
    for each in sorted(version_ratings(store).values(), key=lambda each: -each.version.number):
        version, rating = each.version, Estimate(each.rating, each.low, each.high)
        public = PublicVersion(version.number, version.added, each.games, rating, version.set_aside)
        versions[version.name].append(public)
    return versions


def _head_to_head(store: TournamentStore, versions: list[int]) -> dict[tuple[int, int], HeadToHead]:
    results = {}
    for pair in store.pair_totals(versions):
        results[pair.one, pair.other] = HeadToHead(pair.above, pair.level, pair.below)
        results[pair.other, pair.one] = HeadToHead(pair.below, pair.level, pair.above)
    return results


def _median(rate: Rate, plays: list[VersionTotals]) -> float:
    return median([part / whole for part, whole in (play.rate(rate) for play in plays) if whole] or [0.0])


def _estimate(row: LeagueStanding) -> Estimate:
    return Estimate(row.rating, row.low, row.high)


def _local(time: float, layout: str) -> str:
    """`%-d` is not in every C library's `strftime`."""
    local = datetime.fromtimestamp(time).astimezone()
    return local.strftime(layout.replace("%-d", str(local.day)))


def _ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"
