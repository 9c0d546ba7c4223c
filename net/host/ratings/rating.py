"""Counting a game that has ended in its players' ratings and profiles, in the commit that stores its ending."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping, Sequence

from nightmarket.net.host.ratings.field import Entry, field_of, why_no_rivals
from nightmarket.net.host.ratings.model import PROVISIONAL_GAMES, Opponent, Outcome, after_game, after_late_hint
from nightmarket.net.host.ratings.strengths import strengths_of
from nightmarket.net.host.storage import profiles
from nightmarket.net.host.storage.profiles import Standing
from nightmarket.net.host.storage.queries import ReadQueries, WriteQueries, readable_table
from nightmarket.net.protocol.rating_frames import RatingChange, UnratedReason

FindStanding = Callable[[ReadQueries, int, str], Standing]
"""A player's, in a game."""


def rate_abandoned(writes: WriteQueries, tables: Iterable[str], find_standing: FindStanding) -> None:
    """Games that everybody has left, before they are marked as unfinished. One that a fault stopped does not count."""
    for table in tables:
        if not writes.rows("SELECT 1 FROM tables WHERE id = ? AND state = 'suspended' AND has_failed", table):
            rate_table(writes, table, None, [], find_standing)


def rate_table(
    writes: WriteQueries,
    table: str,
    places: Sequence[int] | None,
    figures: Sequence[Mapping[str, int]],
    find_standing: FindStanding,
) -> None:
    """While its answers are still stored."""
    rows = writes.rows("SELECT saved FROM tables WHERE id = ? AND state != 'unfinished'", table)
    if not rows or (saved := readable_table(rows[0][0])) is None or saved.deal is None:
        return
    game, field, hints = saved.game, field_of(writes, table, saved, places), profiles.hints_at(writes, table)
    standings = {each.player: find_standing(writes, each.player, game) for each in field if each.player}
    for_all: UnratedReason | None = (
        "daily" if saved.daily else "earlier" if profiles.began_before_ratings(writes, table) else None
    )
    for own in field:
        if own.player is None:
            continue
        before, others = standings[own.player], [each for each in field if each is not own]
        opponents = [found for each in others if (found := _opponent(each, own, standings, hints))]
        unrated = for_all or own.unrated or (None if opponents else why_no_rivals(saved))
        outcome = Outcome(before)
        if unrated is None and own.player in hints:
            unrated = "hint"
            outcome = Outcome(after_late_hint(before, own.place, opponents) if hints[own.player] else before)
        elif unrated is None:
            outcome = after_game(before, own.place, opponents, strengths_of(game).levels().values())
        change = _change(before, outcome, unrated, own, others)
        profiles.save_change(writes.db, own.player, game, table, outcome.standing, change)

        totals = profiles.totals_of(writes, own.player, game)
        totals.played += places is not None
        totals.abandoned += places is None
        totals.wins += own.has_won
        if own.unrated is None and (places is not None or unrated is None):
            totals.meet(own.place, [(each.rival, each.place) for each in others if each.unrated is None])
        # A daily game's figures would tell of a deal that is still secret.
        if figures and own.played_alone and not saved.daily and own.player not in hints:
            totals.count_figures(figures[own.seat])
        profiles.save_totals(writes.db, own.player, game, totals, time.time())


def _opponent(
    other: Entry, own: Entry, standings: Mapping[int, Standing], hints: Mapping[int, bool]
) -> Opponent | None:
    """None if this rival does not count. Nobody's hint takes a win from another, and no removal undoes a loss."""
    if other.unrated == "latecomer" or (other.unrated == "removed" and other.place >= own.place):
        return None
    if other.player in hints and other.place <= own.place:
        return None
    if other.rival.kind in ("built-in", "league"):
        return None if other.bot_rating is None else Opponent(other.bot_rating, other.place)
    standing = standings.get(other.player or 0, Standing())
    return Opponent(standing.rating, other.place, standing.deviation, is_regular=other.rival.kind == "player")


def _change(
    before: Standing, outcome: Outcome, unrated: UnratedReason | None, own: Entry, others: Sequence[Entry]
) -> RatingChange:
    after = outcome.standing
    return {
        "before": round(before.rating),
        "after": round(after.rating),
        "provisional": after.games < PROVISIONAL_GAMES,
        "unrated": unrated,
        "last": own.is_last,
        "rivals_last": sum(each.is_last for each in others),
        "ceiling": outcome.ceiling,
        "owed": round(after.owed) - round(before.owed),
    }
