"""Saving, reading and replaying game records. The format is in docs/bots/records.md."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from nightmarket.games.catalogue import check_stored_game, make_setup
from nightmarket.games.chance import ReplayChance
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.reading import read_json
from nightmarket.games.files.typing_slips import wide_sign
from nightmarket.games.files.writing import write_whole
from nightmarket.games.match import RECORD_FORMAT, Match

MAX_RECORD_BYTES = 4 * 1024 * 1024


class Record(msgspec.Struct):
    format: int
    game: str
    players: int
    chance: dict[str, list[str | int]]
    moves: list[str]
    rules_version: int = 1
    package: str | None = None
    pack: str | dict[str, Any] = "house"
    variants: list[str] = msgspec.field(default_factory=list)
    stood_in: list[int] = msgspec.field(default_factory=list)


def replay(content: Any, on_event: Callable[[Match], None] | None = None) -> Match:
    """Play a record's moves again, or raise `BadInput` naming the key or move at fault."""
    version = content.get("format") if isinstance(content, dict) else None
    if isinstance(version, int) and version != RECORD_FORMAT:
        raise BadInput(
            f"this record has format {quoted(version)}, and this Night Market reads {RECORD_FORMAT}; upgrade it"
        )
    try:
        record = msgspec.convert(content, Record)
    except msgspec.ValidationError as error:
        raise BadInput(f"not a game record: {error}") from None
    check_stored_game(record.game, record.rules_version, record.package)
    if isinstance(record.pack, str) and record.pack.strip().lower() != "house":
        raise BadInput(f'pack is {quoted(record.pack)}; it must be "house" or the whole content of a pack')
    pack = None if isinstance(record.pack, str) else record.pack
    setup = make_setup(record.game, record.players, record.variants, pack)
    match = Match(setup, ReplayChance(record.chance), on_event)
    for number, entry in enumerate(record.moves, 1):
        try:
            match.play(*split_move(entry))
        except BadInput as error:
            advice = f"; {slip}" if (slip := wide_sign(entry)) else ""
            raise BadInput(f"move {number} ({quoted(entry)}): {error}{advice}") from None
    return match


def split_move(entry: str) -> tuple[int, str]:
    seat, _, move = " ".join(entry.split()).partition(" ")
    if not seat.isdecimal() or len(seat) > 2 or not move:
        raise BadInput('a move is written "SEAT MOVE", such as "0 pass"')
    verb, space, rest = move.partition(" ")
    return int(seat), verb.lower() + space + rest


def records_in(folder: Path) -> list[Path]:
    """By name. Hidden files, such as those that macOS adds on other systems' disks, are not records."""
    try:
        paths = [path for path in folder.iterdir() if path.suffix.lower() == ".json" and path.name[0] != "."]
    except OSError as error:
        raise BadInput(f"{folder}: cannot read it: {error.strerror}") from None
    return sorted(filter(os.path.isfile, paths))


def read_record(path: Path) -> Any:
    return read_json(path, MAX_RECORD_BYTES)


def replay_file(path: Path) -> Match:
    content = read_record(path)
    try:
        return replay(content)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def write_record(path: Path, record: dict[str, Any], **how: bool) -> None:
    """`how` is for `write_whole`."""
    write_whole(path, record_bytes(record), **how)


def record_bytes(record: dict[str, Any]) -> bytes:
    """It has one key a line, which keeps a record short and still easy to read."""
    lines = [f" {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in record.items()]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()
