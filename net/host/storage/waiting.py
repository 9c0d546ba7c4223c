"""What the database keeps of slow tables, and of how games ended for their players."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from nightmarket.net.host.storage.queries import ReadQueries, WriteQueries

_PAGE = 200


class SavedTurn(NamedTuple):
    seat: int | None  # None until the game begins
    deadline: float  # when the host must next act: at once if a bot is to move


class SavedRules(msgspec.Struct, frozen=True):
    """The part of a `SavedTable` that says which rules it needs."""

    game: str
    rules_version: int = 1
    package: str | None = None


def rules_of_tables(db: ReadQueries) -> Iterator[tuple[int, SavedRules]]:
    """Of every table that can go on, a page at a time, so that their number costs no memory."""
    query = "SELECT id, saved FROM tables WHERE id > ? AND state != 'unfinished' ORDER BY id LIMIT ?"
    decoder, last = msgspec.msgpack.Decoder(SavedRules), 0
    while rows := db.rows(query, last, _PAGE):
        for last, packed in rows:
            try:
                yield last, decoder.decode(packed)
            except (ValueError, TypeError, msgspec.MsgspecError):
                continue  # it fails when it is loaded


def save_turn(db: WriteQueries, table: str, code: str | None, turn: SavedTurn) -> None:
    db.db.execute("UPDATE tables SET state = 'slow' WHERE id = ? AND state = 'open'", (table,))
    db.db.execute("INSERT OR REPLACE INTO slow_tables VALUES (?, ?, ?, ?)", (table, code, *turn))


def saved_turn(db: ReadQueries, table: str) -> SavedTurn | None:
    rows = db.rows("SELECT seat, deadline FROM slow_tables WHERE id = ?", table)
    return SavedTurn(*rows[0]) if rows else None


def slow_tables_of(db: ReadQueries, player: int) -> dict[str, SavedTurn]:
    """Where the player has a seat, the nearest deadline first."""
    query = """SELECT id, slow_tables.seat, deadline FROM seats JOIN slow_tables ON id = "table"
               WHERE player = ? AND NOT left_early ORDER BY deadline"""
    return {str(table): SavedTurn(seat, deadline) for table, seat, deadline in db.rows(query, player)}


def find_slow_table(db: ReadQueries, id_or_code: str) -> str | None:
    """A public one by its id, or a private one by its code."""
    condition = "id = ? AND code IS NULL" if id_or_code.isdecimal() else "code = ?"
    return next((str(row[0]) for row in db.rows(f"SELECT id FROM slow_tables WHERE {condition}", id_or_code)), None)


def due_tables(db: ReadQueries, now: float, most: int) -> dict[str, SavedTurn]:
    query = "SELECT id, seat, deadline FROM slow_tables WHERE deadline <= ? ORDER BY deadline LIMIT ?"
    return {str(table): SavedTurn(seat, deadline) for table, seat, deadline in db.rows(query, now, most)}


def joinable_tables(db: ReadQueries, most: int) -> list[str]:
    """Public slow tables that wait for players, the latest first."""
    query = "SELECT id FROM slow_tables WHERE code IS NULL AND seat IS NULL ORDER BY id DESC LIMIT ?"
    return [str(row[0]) for row in db.rows(query, most)]


def note_ending(db: WriteQueries, table: str, player: int, ending: str, is_told: bool) -> None:
    query = "INSERT OR REPLACE INTO endings SELECT id, ?, ?, ? FROM players WHERE id = ?"
    db.db.execute(query, (table, ending, is_told, player))


def end_by_fault(db: WriteQueries, table: str) -> None:
    query = """INSERT OR REPLACE INTO endings
               SELECT player, "table", 'fault', 0 FROM seats WHERE "table" = ? AND NOT left_early"""
    db.db.execute(query, (table,))
    db.db.execute("UPDATE tables SET has_failed = 1 WHERE id = ?", (table,))
    db.mark_unfinished([table])


def untold_endings(db: ReadQueries, player: int, most: int) -> dict[str, str]:
    query = "SELECT game, ending FROM endings WHERE player = ? AND NOT told ORDER BY game DESC LIMIT ?"
    return {str(table): ending for table, ending in db.rows(query, player, most)}


def noted_ending(db: ReadQueries, player: int, table: str) -> str | None:
    rows = db.rows("SELECT ending FROM endings WHERE player = ? AND game = ?", player, table)
    return str(rows[0][0]) if rows else None


def has_failed(db: ReadQueries, table: str) -> bool:
    return bool(db.rows("SELECT 1 FROM tables WHERE id = ? AND has_failed", table))


def games_without_result(db: ReadQueries, player: int, most: int) -> list[tuple[str, int, bool, float | None]]:
    """Each that can still go on, with the player's seat, whether they have left it, and when it last stopped."""
    query = """SELECT CAST(id AS TEXT), seat, left_early, stopped FROM seats JOIN tables ON id = "table"
               WHERE player = ? AND state != 'unfinished' ORDER BY id DESC LIMIT ?"""
    return db.rows(query, player, most)
