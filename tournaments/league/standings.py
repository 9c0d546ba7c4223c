"""A league's ranking, from its running totals."""

from __future__ import annotations

from collections.abc import Sequence
from io import StringIO
from itertools import pairwise
from typing import Any

import msgspec
from rich import box
from rich.console import Console
from rich.text import Text
from scipy.special import ndtr, ndtri

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.definition import Score
from nightmarket.tournaments.report.terminal import TIED, standing_cells, standings_table
from nightmarket.tournaments.stats.fit import PRIOR_DEVIATION
from nightmarket.tournaments.stats.pair_ratings import PairRatings, read_pairs
from nightmarket.tournaments.stats.ratings import CONFIDENCE, too_close_to_call
from nightmarket.tournaments.stats.standings import Standing
from nightmarket.tournaments.stats.win_shares import WinShares
from nightmarket.tournaments.storage.roster import Version
from nightmarket.tournaments.storage.running_totals import VersionTotals
from nightmarket.tournaments.storage.store import TournamentStore

ERRORS_IN_MARGIN = float(ndtri(CONFIDENCE))
_ASCII_HEAD = box.Box(str(box.SIMPLE_HEAD).replace("─", "-"), ascii=True)


class LeagueStanding(msgspec.Struct, frozen=True, kw_only=True):
    """An entrant's current version. It has the keys of a tournament's `Standing`, and the last four."""

    rank: int
    name: str
    games: int
    wins: float
    mean_place: float | None
    rating: float
    low: float
    high: float
    forfeits: int
    late: int
    illegal: int
    above_next: float | None = None
    tied_with_next: bool = False
    withdrawn: bool = False
    """It is set aside."""
    win_share: float | None = None
    win_low: float | None = None
    win_high: float | None = None
    version: int
    """From 1."""
    anchor: bool
    set_aside: str | None
    """Why it has stopped playing."""
    version_id: int

    def as_standing(self) -> Standing:
        return Standing._make(getattr(self, key) for key in Standing._fields)


class LeagueStandings(msgspec.Struct, frozen=True):
    """Safe to make public. Snapshots keep it, so a new field needs a default."""

    name: str
    games: int
    scored_by: Score
    standings: list[LeagueStanding]
    """Best first, then those with no games yet."""
    notes: list[str]
    zero: str | None = None
    """The anchor that is rated 0."""

    def as_json(self) -> dict[str, Any]:
        data: dict[str, Any] = msgspec.to_builtins(self)
        return data


class VersionRating(msgspec.Struct, frozen=True):
    version: Version
    games: int
    rating: float
    low: float
    high: float


def league_standings(store: TournamentStore) -> LeagueStandings:
    league = _RatedLeague(store)
    rated = league.ratings(league.current)
    rated.sort(key=lambda each: (not each.games, -each.rating))
    played = [each.version.id for each in rated if each.games]
    chances = league.chances_above_next(played)
    rows = [
        _standing(rank, each, league.totals.get(each.version.id, VersionTotals()), chances.get(each.version.id))
        for rank, each in enumerate(rated, 1)
    ]
    notes = [str.__str__(note) for note in store.damage_notes()]
    zero = None if league.zero is None else league.zero.name
    return LeagueStandings(league.tournament.name, store.count(), league.tournament.scored_by, rows, notes, zero)


def version_ratings(store: TournamentStore) -> dict[int, VersionRating]:
    """Every version that the league has had, by id, on today's scale."""
    versions = store.roster.versions()
    return {each.version.id: each for each in _RatedLeague(store).ratings(versions)}


class _RatedLeague:
    def __init__(self, store: TournamentStore) -> None:
        self.tournament = store.tournament()
        self.current = store.roster.current()
        self.totals = store.running_totals()
        score = self.tournament.scored_by
        self._fit = PairRatings(read_pairs(store, score), score, self.tournament.players)
        self.zero = self._zero(store)

    def _zero(self, store: TournamentStore) -> Version | None:
        """The first anchor. Until its new version has played, the scale stays with the one before."""
        if not self.current:
            return None
        first = self.current[0]
        played = (each for each in (first, *reversed(store.roster.versions_of(first.name))) if each.id in self.totals)
        return next(played, first)

    def ratings(self, versions: Sequence[Version]) -> list[VersionRating]:
        """One with no games is at 0, with the prior's interval."""
        played = [version.id for version in versions if version.id in self.totals]
        gaps, errors = self._fit.gaps(played, [0 if self.zero is None else self.zero.id] * len(played))
        found = dict(zip(played, zip(gaps.tolist(), errors.tolist(), strict=True), strict=True))
        rated = []
        for version in versions:
            rating, error = found.get(version.id, (0.0, 0.0 if version == self.zero else PRIOR_DEVIATION))
            margin = ERRORS_IN_MARGIN * error
            ends = (round(value, 3) + 0.0 for value in (rating, rating - margin, rating + margin))  # never -0.0
            rated.append(VersionRating(version, self.totals.get(version.id, VersionTotals()).games, *ends))
        return rated

    def chances_above_next(self, best_first: list[int]) -> dict[int, float]:
        gaps, errors = self._fit.gaps(best_first[:-1], best_first[1:])
        chances = ndtr(gaps / errors).round(4).tolist()
        return {one: chance for (one, _), chance in zip(pairwise(best_first), chances, strict=True)}


def _standing(rank: int, rated: VersionRating, totals: VersionTotals, above_next: float | None) -> LeagueStanding:
    version, shares = rated.version, WinShares(1)
    shares.add_games(0, totals.games, totals.wins, totals.wins_squared)
    share = shares.share(0)
    win_share, win_low, win_high = (None, None, None) if share is None else (round(end, 9) for end in share)
    return LeagueStanding(
        rank=rank,
        name=version.name,
        games=totals.games,
        wins=round(totals.wins, 9),  # thirds add up differently in another order
        mean_place=totals.mean_place,
        rating=rated.rating,
        low=rated.low,
        high=rated.high,
        forfeits=totals.forfeits,
        late=totals.late,
        illegal=totals.illegal,
        above_next=above_next,
        tied_with_next=above_next is not None and too_close_to_call(above_next),
        withdrawn=version.set_aside is not None,
        win_share=win_share,
        win_low=win_low,
        win_high=win_high,
        version=version.number,
        anchor=version.is_anchor,
        set_aside=version.set_aside,
        version_id=version.id,
    )


def standings_text(standings: LeagueStandings, width: int = 80, styled: bool = False) -> str:
    """For a terminal, ending with a new line. It is ASCII but for the names, unless it is `styled`."""
    console = Console(
        file=(text := StringIO()), width=width, force_terminal=styled, markup=False, highlight=False, emoji=False
    )
    rows = standings.standings
    console.print(Text.assemble((plain(standings.name), "bold"), f": {standings.games:,} games"))
    table = standings_table(box.SIMPLE_HEAD if styled else _ASCII_HEAD)
    for row in rows:
        version = "" if row.anchor and row.version == 1 else f" v{row.version}"
        marks = (" (anchor)" * row.anchor, "dim"), (" (set aside)" * row.withdrawn, "red")
        name = Text.assemble(plain(row.name), version, *marks)
        if row.games:
            table.add_row(str(row.rank), name, *standing_cells(row.as_standing()))
        else:
            table.add_row("-", name, "", "no games yet")
    console.print(table)
    measure = "how often a bot wins" if standings.scored_by == "wins" else "how high a bot finishes"
    zero = f", with {plain(standings.zero)} at 0" if standings.zero else ""
    lines = [
        f"Ratings go by {measure}{zero}.",
        "A row counts only its current version's games.",
        "Bots mostly meet others of their own strength, so compare ratings, not wins.",
        "Over next: the chance that the bot is stronger than the one below it.",
    ]
    if any(row.tied_with_next for row in rows):
        lines.append(f"{TIED} Under 97.5%: these games cannot yet tell it from the one below.")
    console.print("", *lines, sep="\n")
    set_aside = [f"{row.name} v{row.version} is set aside: {row.set_aside}" for row in rows if row.withdrawn]
    if notes := [plain(note) for note in (*set_aside, *standings.notes)]:
        console.print("", *notes, sep="\n")
    return "".join(f"{line.rstrip()}\n" for line in text.getvalue().splitlines())
