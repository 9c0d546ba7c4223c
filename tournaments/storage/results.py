"""A finished game's results, as they are stored."""

from __future__ import annotations

import zlib
from typing import Any, NamedTuple

import msgpack
import msgspec

from nightmarket.games.messages import Message
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.reasons import TroubleReason


class SeatResult(NamedTuple):
    entrant: int
    place: int
    win: float
    decisions: int
    seconds: float
    slowest: float
    late: int
    illegal: int
    forfeit: bool
    trouble: str | None
    """The last thing that went wrong: a `Message`, or only its English if an old database holds it."""
    output: str | None
    """The end of the entrant's error output."""
    figures: bytes
    notes: bytes | None = None
    """See notes.py. A reading that does not ask for them may leave them out."""


class GameResult(NamedTuple):
    key: GameKey
    seats: tuple[SeatResult, ...]
    record: bytes
    seconds: float = 0.0
    """How long it took, without waiting for an entrant to start or come back. It is not stored."""


def pack_record(record: dict[str, Any]) -> bytes:
    return zlib.compress(msgpack.packb(record), 1)  # lightly, since it is soon packed into a block


def unpack_record(packed: bytes) -> dict[str, Any]:
    record: dict[str, Any] = msgpack.unpackb(zlib.decompress(packed))
    return record


def reason_json(text: str | None) -> str | None:
    return msgspec.json.encode(text.as_data()).decode() if isinstance(text, Message) else None


def read_trouble(text: str | None, reason: str | None) -> str | None:
    """A `Message` if its reason was stored, and is known to this version."""
    return (reason and TroubleReason.read(msgspec.json.decode(reason))) or text
