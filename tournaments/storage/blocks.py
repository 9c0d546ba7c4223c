"""Packing a few hundred games into a block. Games are much alike, so together they take a sixth of the room.

Databases keep these layouts for ever. Each part is msgpack, then bzip2, whose checksum shows any damage.
"""

from __future__ import annotations

import bz2
import zlib
from collections.abc import Container, Sequence
from itertools import chain
from typing import Any, NamedTuple

import msgspec
from msgspec.msgpack import decode, encode

from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.storage.results import (
    GameResult,
    SeatResult,
    pack_record,
    read_trouble,
    reason_json,
)

GAMES_IN_BLOCK = 250
UNDECODABLE = (OSError, EOFError, zlib.error, ValueError, TypeError, LookupError, AttributeError, msgspec.MsgspecError)
"""What reading damaged bytes raises."""


class Outcome(msgspec.Struct, array_like=True, gc=False):
    """The part of a `SeatResult` that the standings need."""

    entrant: int
    place: int
    win: float
    late: int
    illegal: int
    forfeit: bool


class Block(NamedTuple):
    """Four parts, so that a reader unpacks only what it needs."""

    outcomes: bytes
    details: bytes
    records: bytes
    notes: bytes
    """Empty if no seat has any."""


def pack_block(games: Sequence[GameResult]) -> Block:
    outcomes = [
        (game.key, [Outcome(s.entrant, s.place, s.win, s.late, s.illegal, bool(s.forfeit)) for s in game.seats])
        for game in games
    ]
    names: dict[tuple[str, ...], int] = {}
    seats = [
        (s.decisions, s.seconds, s.slowest, *_trouble_columns(s), s.output, _figure_values(s.figures, names))
        for game in games
        for s in game.seats
    ]
    columns = list(zip(*seats, strict=True))  # which compress better than rows
    parts = outcomes, (list(names), columns), _numbered([_record_words(game.record) for game in games])
    packed_outcomes, details, records = (bz2.compress(encode(part)) for part in parts)
    notes = [seat.notes for game in games for seat in game.seats]
    return Block(packed_outcomes, details, records, bz2.compress(encode(notes)) if any(notes) else b"")


def unpack_outcomes(outcomes: bytes) -> list[tuple[GameKey, list[Outcome]]]:
    return decode(bz2.decompress(outcomes), type=list[tuple[GameKey, list[Outcome]]])


def unpack_seats(outcomes: bytes, details: bytes, notes: bytes = b"") -> list[tuple[GameKey, list[SeatResult]]]:
    names, columns = decode(bz2.decompress(details))
    noted = decode(bz2.decompress(notes), type=list[bytes | None]) if notes else [None] * len(columns[0])
    rows = zip(*columns, noted, strict=True)

    def whole(seat: Outcome) -> SeatResult:
        decisions, seconds, slowest, text, reason, output, figures, own_notes = next(rows)
        if not isinstance(figures, bytes):
            figures = encode(dict(zip(names[figures[0]], figures[1:], strict=True)))
        faults = seat.late, seat.illegal, seat.forfeit, read_trouble(text, reason)
        return SeatResult(
            seat.entrant, seat.place, seat.win, decisions, seconds, slowest, *faults, output, figures, own_notes
        )

    return [(key, [whole(seat) for seat in seats]) for key, seats in unpack_outcomes(outcomes)]


def unpack_games(
    outcomes: bytes, details: bytes, records: bytes, notes: bytes, among: Container[GameKey] | None = None
) -> list[GameResult]:
    words, numbered = decode(bz2.decompress(records))
    return [
        GameResult(key, tuple(seats), _spell_record(record, words))
        for (key, seats), record in zip(unpack_seats(outcomes, details, notes), numbered, strict=True)
        if among is None or key in among
    ]


def _trouble_columns(seat: SeatResult) -> tuple[str | None, str | None]:
    return (None, None) if seat.trouble is None else (str.__str__(seat.trouble), reason_json(seat.trouble))


def _figure_values(packed: bytes, names: dict[tuple[str, ...], int]) -> list[object] | bytes:
    """The number of its list of `names`, then the values."""
    try:
        figures = decode(packed)
        return [names.setdefault(tuple(figures), len(names)), *figures.values()]
    except UNDECODABLE:
        return packed  # damaged, and kept as it is


def _record_words(packed: bytes) -> Sequence[Sequence[object]] | bytes:
    """A heading, the moves and each stream of chance. The heading is one word, so a block holds a pack only once."""
    try:
        record = decode(zlib.decompress(packed))
        heading = encode(record | {"chance": list(record["chance"]), "moves": None})
        return [[heading], *msgspec.convert([record["moves"], *record["chance"].values()], list[list[str | int]])]
    except UNDECODABLE:
        return packed


def _numbered(records: list[Sequence[Sequence[object]] | bytes]) -> tuple[list[object], list[object]]:
    """The different words, and the records with numbers in their place. These compress ten times as quickly."""
    lists = (words for record in records if not isinstance(record, bytes) for words in record)
    words = sorted(set(chain.from_iterable(lists)), key=repr)  # like words get near numbers, which saves room
    number = {word: index for index, word in enumerate(words)}.__getitem__
    return words, [
        record if isinstance(record, bytes) else [list(map(number, each)) for each in record] for record in records
    ]


def _spell_record(numbered: list[list[int]] | bytes, words: list[Any]) -> bytes:
    if isinstance(numbered, bytes):
        return numbered
    (heading,), moves, *streams = (list(map(words.__getitem__, numbers)) for numbers in numbered)
    record = decode(heading)
    return pack_record(record | {"chance": dict(zip(record["chance"], streams, strict=True)), "moves": moves})
