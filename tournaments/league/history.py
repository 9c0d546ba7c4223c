"""A league's standings as they stood at earlier times."""

from __future__ import annotations

import time
import zlib
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

import msgspec

from nightmarket.tournaments.league.standings import LeagueStandings, league_standings
from nightmarket.tournaments.storage.blocks import UNDECODABLE
from nightmarket.tournaments.storage.store import TournamentStore

HOUR = 3600
DAY = 24 * HOUR
DAYS_KEPT_BY_HOUR = 7


class Snapshot(NamedTuple):
    time: float
    standings: LeagueStandings


def save_snapshot(store: TournamentStore, now: float | None = None) -> Snapshot:
    """Of the earlier ones it keeps each hour's last for a week, and then each day's last."""
    snapshot = Snapshot(time.time() if now is None else now, league_standings(store))
    times = [each for (each,) in store.rows("SELECT time FROM snapshots WHERE time < ? ORDER BY time", snapshot.time)]
    replaced = []
    for earlier, later in pairwise(times):
        period = HOUR if snapshot.time - later < DAYS_KEPT_BY_HOUR * DAY else DAY
        if earlier // period == later // period:
            replaced.append(earlier)
    store.add_snapshot(snapshot.time, zlib.compress(msgspec.msgpack.encode(snapshot.standings)), replaced)
    return snapshot


def snapshot_before(store: TournamentStore, when: float) -> Snapshot | None:
    """The latest that can be read, up to that time."""
    for taken, content in store.rows("SELECT time, content FROM snapshots WHERE time <= ? ORDER BY time DESC", when):
        with suppress(*UNDECODABLE):
            return Snapshot(taken, msgspec.msgpack.decode(zlib.decompress(content), type=LeagueStandings))
    return None
