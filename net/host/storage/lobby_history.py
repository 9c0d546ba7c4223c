"""What the lobby remembers over a restart: its chat, the last public results, and when people left."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

import msgspec

from nightmarket.net.host.storage.queries import ReadQueries, WriteQueries
from nightmarket.net.protocol.company_frames import RecentResult
from nightmarket.net.protocol.frames import Refusal

CHAT_KEPT = 50
RESULTS_KEPT = 30

Row = TypeVar("Row")


class StoredLine(NamedTuple):
    speaker: int
    name: str
    text: str
    at: float


class PastVisit(NamedTuple):
    player: int
    name: str
    at: float


class Finisher(NamedTuple):
    player: int
    name: str
    place: int


class PublicResult(NamedTuple):
    """Databases keep this, so a new field goes last and needs a default."""

    ended: float
    game: str
    seats: int
    is_daily: bool
    finishers: list[Finisher]  # best first; the host's own bots are left out

    @property
    def player_ids(self) -> list[int]:
        return [finisher.player for finisher in self.finishers]

    def summary(self) -> RecentResult:
        return {
            "game": self.game,
            "ended": self.ended,
            "players": self.seats,
            "daily": self.is_daily,
            "names": [finisher.name for finisher in self.finishers],
            "places": [finisher.place for finisher in self.finishers],
        }


def chat_lines(reads: ReadQueries) -> list[StoredLine]:
    """The oldest first."""
    rows = _readable_rows(reads, "SELECT speaker, name, text, at FROM lobby_chat ORDER BY id")
    return [line for row in rows if (line := _converted(row, StoredLine))]


def add_chat_line(writes: WriteQueries, line: StoredLine) -> None:
    added = writes.db.execute("INSERT INTO lobby_chat VALUES (NULL, ?, ?, ?, ?)", line).lastrowid or 0
    writes.db.execute("DELETE FROM lobby_chat WHERE id <= ?", (added - CHAT_KEPT,))


def last_visits(reads: ReadQueries, most: int) -> list[PastVisit]:
    query = "SELECT id, name, seen FROM players WHERE kind = 'human' AND NOT guest ORDER BY seen DESC LIMIT ?"
    return [visit for row in _readable_rows(reads, query, most) if (visit := _converted(row, PastVisit))]


def note_leaving(writes: WriteQueries, visit: PastVisit) -> None:
    writes.db.execute("UPDATE players SET seen = ? WHERE id = ?", (visit.at, visit.player))


def last_result(reads: ReadQueries) -> object:
    """It changes whenever a result is added."""
    return _readable_rows(reads, "SELECT max(id) FROM public_results")


def recent_results(reads: ReadQueries) -> list[PublicResult]:
    """The latest first."""
    results = []
    for (packed,) in _readable_rows(reads, "SELECT result FROM public_results ORDER BY id DESC"):
        with suppress(TypeError, ValueError, msgspec.MsgspecError):
            results.append(msgspec.msgpack.decode(packed, type=PublicResult))
    return results


def add_result(writes: WriteQueries, game: str, seats: int, is_daily: bool, finishers: Sequence[Finisher]) -> None:
    result = PublicResult(time.time(), game, seats, is_daily, sorted(finishers, key=lambda each: each.place))
    packed = msgspec.msgpack.encode(result)
    added = writes.db.execute("INSERT INTO public_results VALUES (NULL, ?)", (packed,)).lastrowid or 0
    writes.db.execute("DELETE FROM public_results WHERE id <= ?", (added - RESULTS_KEPT,))


def _readable_rows(reads: ReadQueries, query: str, *values: object) -> list[Any]:
    """The lobby does without what is damaged."""
    with suppress(Refusal):
        return reads.rows(query, *values)
    return []


def _converted(row: object, kind: type[Row]) -> Row | None:
    with suppress(msgspec.ValidationError):
        return msgspec.convert(row, kind)
    return None
