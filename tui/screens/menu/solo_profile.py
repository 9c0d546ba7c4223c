"""The profile of a player at their own machine, from the solo databases and the saved records.

Everyone in a solo database is this player, so the databases share one rating: that of the latest game in any of them.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from nightmarket.ai.bots.levels import NAMES
from nightmarket.games.errors import BadInput
from nightmarket.games.files.database import read_database
from nightmarket.games.records import MAX_RECORD_BYTES, read_record, records_in, replay
from nightmarket.net.host.ratings.profile import CURVE_GAMES, build_profile, usual_game
from nightmarket.net.host.storage import profiles
from nightmarket.net.host.storage.profiles import RecordHeader, Rival, Standing, Totals
from nightmarket.net.host.storage.queries import ReadQueries
from nightmarket.net.host.storage.schema import HOST_DATABASE
from nightmarket.net.protocol.rating_frames import ProfileFrame

MOST_REPLAYED = 30  # records, for their figures
NICKNAMES = {name for names in NAMES.values() for name in names}


class _OwnRecord(RecordHeader, kw_only=True):
    names: list[str]
    seat: int


def _solo_reads(data: Path) -> Iterator[ReadQueries]:
    """A database that cannot be read is passed over, and the menu warns of it."""
    for path in sorted(data.glob("solo*.db")):
        with suppress(BadInput), read_database(path, HOST_DATABASE) as db:
            if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'profiles'").fetchone():
                yield ReadQueries(db)


def solo_standing(data: Path, game: str, own: ReadQueries | None = None) -> Standing:
    """`own` is a connection whose changes may not be on disk yet."""
    query = (
        "SELECT updated, rating, deviation, games, owed FROM ratings JOIN profiles USING (player, game) WHERE game = ?"
    )
    rows = own.rows(query, game) if own else []
    for reads in _solo_reads(data):
        with suppress(sqlite3.DatabaseError):
            rows += reads.rows(query, game)
    return Standing(*max(rows, key=lambda row: (row[3], row[0]))[1:]) if rows else Standing()


def solo_profile(data: Path, game: str | None) -> ProfileFrame:
    """The totals take in games at other hosts too, whose ratings stay there."""
    records = _own_records(data / "records")
    latest: list[tuple[float, str]] = []
    for reads in _solo_reads(data):
        with suppress(sqlite3.DatabaseError):
            latest += reads.rows("SELECT updated, game FROM profiles")
    game = game or usual_game(max(latest)[1] if latest else records[-1][1].game if records else None)
    totals, curve, counted = Totals(), [], set()
    for reads in _solo_reads(data):
        with suppress(sqlite3.DatabaseError):
            for (player,) in reads.rows("SELECT player FROM profiles WHERE game = ?", game):
                totals.add(profiles.totals_of(reads, player, game))
                curve += profiles.curve_of(reads, player, game, CURVE_GAMES)
            headers = (profiles.read_header(packed) for (packed,) in reads.db.execute("SELECT record FROM games"))
            counted |= {_identity(header) for header in headers if header}
    _add_records(totals, [each for each in records if each[1].game == game and _identity(each[1]) not in counted])
    ratings = [rating for _ended, rating in sorted(curve)[-CURVE_GAMES:]]
    return build_profile(game, solo_standing(data, game), totals, ratings, {})


def _identity(header: RecordHeader) -> tuple[Any, ...]:
    return header.game, header.date, *header.places


def _own_records(folder: Path) -> list[tuple[Path, _OwnRecord]]:
    """The earliest first."""
    records = []
    with suppress(BadInput):
        for path in records_in(folder):
            with suppress(BadInput, msgspec.ValidationError):
                record = _read_own_record(path)
                if record.date and 0 <= record.seat < len(record.places) == len(record.names):
                    records.append((path, record))
    return sorted(records, key=lambda each: each[1].date)


def _read_own_record(path: Path) -> _OwnRecord:
    """A file as it was saved is read without building its moves, which is several times quicker."""
    with suppress(OSError, ValueError, RecursionError, msgspec.MsgspecError):
        if path.stat().st_size <= MAX_RECORD_BYTES:
            return msgspec.json.decode(path.read_bytes(), type=_OwnRecord)
    return msgspec.convert(read_record(path), _OwnRecord)


def _add_records(totals: Totals, records: list[tuple[Path, _OwnRecord]]) -> None:
    for _path, record in records:
        place = record.places[record.seat]
        totals.played, totals.wins = totals.played + 1, totals.wins + (place == 1)
        rivals = [Rival("unknown") if name in NICKNAMES else Rival("player", name) for name in record.names]
        totals.meet(
            place, [each for seat, each in enumerate(zip(rivals, record.places, strict=True)) if seat != record.seat]
        )
    for path, record in records[-MOST_REPLAYED:]:
        with suppress(BadInput, IndexError):
            totals.count_figures(replay(read_record(path)).figures()[record.seat])
