"""What an entrant said about its decisions in one game, as it is stored. It is never part of a record."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import msgspec

from nightmarket.tournaments.storage.results import SeatResult

Fault = Literal["late", "illegal", "forfeit"]
Cut = Literal["note", "game"]


class Note(msgspec.Struct, array_like=True, omit_defaults=True):
    """One decision that had a note, printed something or faulted. Databases keep this order of fields for ever."""

    move: int
    """Its number in the record, from 1, or 0 for the game's start."""
    lines: int = 0
    """How many lines of the seat's `output` are this decision's. They follow those of the one before."""
    text: str = ""
    is_void: bool = False
    """An earlier seat's answer settled the window, and `move` is that seat's."""
    answer: str | None = None
    """What the entrant answered, if the record does not have it."""
    fault: Fault | None = None
    cut: Cut | None = None
    """The limit that cut `text` short. After the game's limit, only the notes of faults were kept."""
    follows_late: bool = False
    """The entrant may still have been printing for a late decision before this one."""
    # These two are filled in by `read_notes`.
    seat: int = 0
    output: str = ""


def pack_notes(notes: list[Note]) -> bytes | None:
    return msgspec.msgpack.encode(notes) if notes else None


def unpack_notes(packed: bytes | None) -> list[Note]:
    return [] if packed is None else msgspec.msgpack.decode(packed, type=list[Note])


def read_notes(result: SeatResult, seat: int) -> tuple[list[Note], str]:
    """The seat's notes with their output, and the rest of its output, which is tied to no decision."""
    notes, lines = unpack_notes(result.notes), (result.output or "").split("\n")
    for note in notes:
        note.seat, note.output = seat, "\n".join(lines[: note.lines])
        del lines[: note.lines]
    return notes, "\n".join(lines)


def notes_of_game(seats: Sequence[SeatResult]) -> list[Note]:
    """Every seat's, in the order of their moves."""
    notes = (note for seat, result in enumerate(seats) for note in read_notes(result, seat)[0])
    return sorted(notes, key=lambda note: (note.move, note.is_void))
