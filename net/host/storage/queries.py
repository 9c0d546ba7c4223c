"""What the host reads from its database and writes to it."""

from __future__ import annotations

import sqlite3
import time
import zlib
from typing import Any, NamedTuple, cast

import msgpack
import msgspec

from nightmarket.games.names import look_alike_keys, without_controls
from nightmarket.net.host.storage.saved import SavedTable
from nightmarket.net.protocol.frames import Frame

UNUSED_NAME_SECONDS = 30 * 24 * 3600
_SEATS = 'seats JOIN tables ON id = "table"'


class DamagedTable(ValueError):
    """The store has logged it."""


class PlayerRow(NamedTuple):
    id: int
    name: str
    kind: str
    guest: bool
    ssh_only: bool  # its token has been given over SSH


class SavedAnswer(NamedTuple):
    seat: int
    move: str
    is_stand_in: bool  # given for a player, by a bot or the clock


class SavedResult(NamedTuple):
    player: int
    seat: int
    place: int
    left_early: bool


class ReadQueries:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def rows(self, query: str, *values: object) -> list[Any]:
        return self.db.execute(query, values).fetchall()

    def _note_damage(self, what: str) -> None:
        """Told of a value that cannot be read. It stays in the database, and the query goes on without it."""

    def _one(self, query: str, *values: object) -> Any:
        return next(iter(self.rows(query, *values)), None)

    def _ids(self, query: str, *values: object) -> list[str]:
        return [str(row[0]) for row in self.rows(query, *values)]

    def find_player(self, column: str, value: object) -> PlayerRow | None:
        assert column in ("id", "key", "token_hash")
        row = self._one(f"SELECT id, name, kind, guest, ssh_only FROM players WHERE {column} = ?", value)
        return None if row is None else PlayerRow(*row)

    def players_called(self, name: str) -> list[PlayerRow]:
        """All whose names look like this one, with the exact one first."""
        keys = look_alike_keys(name)
        query = f"""SELECT id, name, kind, guest, ssh_only FROM players WHERE id IN
                    (SELECT player FROM name_keys WHERE key IN ({",".join("?" * len(keys))})) ORDER BY name != ?, id"""
        return [PlayerRow(*row) for row in self.rows(query, *keys, without_controls(name))]

    def temporary_players(self) -> list[int]:
        """Guests, and those who have been away for long and never began a game."""
        query = """SELECT id FROM players WHERE guest
                   OR (seen < ? AND id NOT IN (SELECT player FROM results) AND id NOT IN (SELECT player FROM seats))"""
        return [row[0] for row in self.rows(query, time.time() - UNUSED_NAME_SECONDS)]

    def mutes(self, player: int) -> dict[int, str]:
        return dict(self.rows("SELECT id, name FROM mutes JOIN players ON id = muted WHERE player = ?", player))

    def settings(self, player: int) -> Frame:
        row = self._one("SELECT kept FROM settings WHERE player = ?", player)
        try:
            return {} if row is None else dict(msgpack.unpackb(row[0]))
        except (ValueError, TypeError):
            self._note_damage(f"the settings of player {player}")
            return {}

    def last_table(self) -> int:
        return int((self._one("SELECT seq FROM sqlite_sequence WHERE name = 'tables'") or [0])[0])

    def tables(self) -> list[tuple[str, bytes]]:
        """Those that can go on, open, suspended or slow."""
        query = "SELECT CAST(id AS TEXT), saved FROM tables WHERE state != 'unfinished' ORDER BY id"
        return self.rows(query)

    def open_tables(self) -> list[str]:
        return self._ids("SELECT id FROM tables WHERE state = 'open' ORDER BY id")

    def resumable_tables(self, player: int, stopped_after: float) -> list[str]:
        """Where the player has a seat in a game that can go on, the latest first."""
        query = f"""SELECT id FROM {_SEATS} WHERE player = ? AND NOT left_early
                    AND (state = 'open' OR (state = 'suspended' AND stopped > ?)) ORDER BY id DESC"""
        return self._ids(query, player, stopped_after)

    def overdue_tables(self, stopped_before: float) -> list[str]:
        return self._ids("SELECT id FROM tables WHERE state = 'suspended' AND stopped <= ?", stopped_before)

    def saved_table(self, table: str) -> SavedTable:
        row = self._one("SELECT saved FROM tables WHERE id = ?", table)
        if (saved := row and readable_table(row[0])) is None:
            self._note_damage(f"table {table}")
            raise DamagedTable
        return cast(SavedTable, saved)

    def unfinished_seat(self, player: int, table: str) -> int | None:
        """The player's seat in a game that has no result, and can no longer go on."""
        row = self._one(
            f"SELECT seat FROM {_SEATS} WHERE player = ? AND id = ? AND state = 'unfinished'", player, table
        )
        return None if row is None else int(row[0])

    def has_begun(self, player: int, table: str) -> bool:
        """Whether the player has, or had, a seat in that game, which has no result."""
        return self._one('SELECT 1 FROM seats WHERE player = ? AND "table" = ?', player, table) is not None

    def count_answers(self, table: str) -> int:
        return int(self._one('SELECT count(*) FROM answers WHERE "table" = ?', table)[0])

    def answers(self, table: str) -> list[SavedAnswer]:
        query = 'SELECT seat, move, stand_in FROM answers WHERE "table" = ? ORDER BY number'
        return list(map(SavedAnswer._make, self.rows(query, int(table))))

    def untold_games(self, player: int, since: float) -> list[str]:
        query = "SELECT game FROM results JOIN games ON id = game WHERE player = ? AND NOT told AND ended > ?"
        query += " AND game NOT IN (SELECT game FROM endings WHERE player = ?1)"  # a slow game's is told from there
        return self._ids(query, player, since)

    def own_game(self, player: int, table: str) -> tuple[int, Frame] | None:
        """The player's seat in a finished game, and its record."""
        query = "SELECT seat, record FROM results JOIN games ON id = game WHERE player = ? AND game = ?"
        row = self._one(query, player, table)
        record = row and self._record(table, row[1])
        return (row[0], record) if record else None

    def _record(self, table: str, packed: bytes) -> Frame | None:
        """zlib's checksum tells whether it is as it was written."""
        try:
            return dict(msgpack.unpackb(zlib.decompress(packed)))
        except (zlib.error, ValueError, TypeError):
            self._note_damage(f"the record of game {table}")
            return None

    def history(self, player: int, most: int) -> Frame:
        totals = (
            "SELECT count(*), count(CASE WHEN place = 1 AND NOT left_early THEN 1 END) FROM results WHERE player = ?"
        )
        played, wins = self._one(totals, player)
        # A slow game ends long after it began. Only the last to begin are sorted, since a bot may have a million.
        latest = """SELECT game, ended, seat, place, left_early, record
                    FROM (SELECT * FROM results WHERE player = ? ORDER BY game DESC LIMIT ?) JOIN games ON id = game
                    ORDER BY ended DESC, game DESC LIMIT ?"""
        games = []
        for table, ended, seat, place, left_early, packed in self.rows(latest, player, 20 * most, most):
            if (record := self._record(table, packed)) is None:
                continue
            facts = {"table": str(table), "ended": ended, "seat": seat, "place": place, "left": bool(left_early)}
            games.append(facts | {key: record[key] for key in ("game", "variants", "names", "places")})
        return {"played": played, "wins": wins, "games": games, "unfinished": self._unfinished(player, most)}

    def _unfinished(self, player: int, most: int) -> list[Frame]:
        latest = f"""SELECT id, stopped, seat, left_early, saved FROM {_SEATS}
                     WHERE player = ? AND state = 'unfinished' ORDER BY stopped DESC, id DESC LIMIT ?"""
        games = []
        for table, stopped, seat, left_early, packed in self.rows(latest, player, most):
            facts: Frame = {"game": "?", "variants": [], "names": []}
            if saved := readable_table(packed):
                facts = {"game": saved.game, "variants": saved.variants, "names": [each.name for each in saved.seats]}
            games.append(facts | {"table": str(table), "ended": stopped, "seat": seat, "left": bool(left_early)})
        return games


class WriteQueries(ReadQueries):
    """Inside a transaction, whose own changes its reads see."""

    def add_player(self, name: str, kind: str, guest: bool, key: str | None, token_hash: bytes, ssh_only: bool) -> int:
        values = (name, name, kind, guest, key, token_hash, time.time(), ssh_only)
        player = self.db.execute("INSERT INTO players VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", values).lastrowid or 0
        self.store_name(player, name)
        return player

    def note_login(self, player: int, kind: str, token_hash: bytes, ssh_only: bool) -> None:
        values = (kind, token_hash, ssh_only, time.time(), player)
        self.db.execute("UPDATE players SET kind = ?, token_hash = ?, ssh_only = ?, seen = ? WHERE id = ?", values)

    def rename_player(self, player: int, name: str) -> None:
        """On this evening's scoreboard too."""
        self.store_name(player, name)
        query = "UPDATE scores SET name = ? WHERE player = ? AND evening = (SELECT max(id) FROM evenings)"
        if self.db.execute(query, (name, player)).rowcount:
            self.db.execute("UPDATE evenings SET changes = changes + 1 WHERE id = (SELECT max(id) FROM evenings)")

    def store_name(self, player: int, name: str) -> None:
        self.db.execute("UPDATE players SET name = ?, unique_name = ? WHERE id = ?", (name, name, player))
        self.db.execute("DELETE FROM name_keys WHERE player = ?", (player,))
        self.db.executemany("INSERT INTO name_keys VALUES (?, ?)", [(key, player) for key in look_alike_keys(name)])

    def delete_players(self, players: list[int]) -> None:
        self.db.executemany("DELETE FROM players WHERE id = ?", [(player,) for player in players])

    def set_mute(self, player: int, muted: int, on: bool) -> None:
        query = (
            "INSERT OR IGNORE INTO mutes VALUES (?, ?)" if on else "DELETE FROM mutes WHERE player = ? AND muted = ?"
        )
        self.db.execute(query, (player, muted))

    def keep_settings(self, player: int, settings: Frame) -> None:
        self.db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (player, msgpack.packb(settings)))

    def save_table(self, table: str, packed: bytes) -> None:
        query = "INSERT INTO tables (id, saved) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET saved = excluded.saved"
        self.db.execute(query, (int(table), packed))
        if (saved := readable_table(packed)) and (saved.deal is not None or saved.days is not None):
            if saved.deal is None:  # whoever has got up before the start never had a seat in the game
                self.db.execute('DELETE FROM seats WHERE "table" = ?', (table,))
            rows = [
                (table, at, seat.player is None, seat.player or seat.left_by) for at, seat in enumerate(saved.seats)
            ]
            self.db.executemany("INSERT OR REPLACE INTO seats SELECT id, ?, ?, ? FROM players WHERE id = ?", rows)

    def delete_table(self, table: str) -> None:
        self.db.execute("DELETE FROM tables WHERE id = ?", (int(table),))

    def suspend_table(self, table: str, has_failed: bool) -> None:
        """A game that fails again before any new answer keeps its first date, so that it expires in the end."""
        row = self._one(
            "SELECT saved, stopped, answers_when_stopped FROM tables WHERE id = ? AND state != 'slow'", table
        )
        if row is None:
            return
        if (saved := readable_table(row[0])) and saved.deal is None:
            self.delete_table(table)
            return
        answers = self.count_answers(table)
        stopped = row[1] if has_failed and answers == row[2] else time.time()
        query = """UPDATE tables SET state = 'suspended', stopped = ?, answers_when_stopped = ?, has_failed = ?
                   WHERE id = ? AND state != 'unfinished'"""
        self.db.execute(query, (stopped, answers, has_failed, table))

    def reopen_table(self, table: str) -> None:
        self.db.execute("UPDATE tables SET state = 'open' WHERE id = ?", (table,))

    def mark_unfinished(self, tables: list[str]) -> None:
        query = """UPDATE tables SET state = 'unfinished', stopped = CASE state WHEN 'suspended' THEN stopped ELSE ? END
                   WHERE id = ?"""
        self.db.executemany(query, [(time.time(), table) for table in tables])
        self.db.executemany("DELETE FROM slow_tables WHERE id = ?", [(table,) for table in tables])

    def add_answer(self, table: str, number: int, answer: SavedAnswer) -> None:
        self.db.execute("INSERT INTO answers VALUES (?, ?, ?, ?, ?)", (int(table), number, *answer))

    def add_game(self, table: str, record: Frame, results: list[SavedResult]) -> None:
        """The record takes the place of the saved table and its answers."""
        self.db.execute(
            "INSERT INTO games VALUES (?, ?, ?)", (table, time.time(), zlib.compress(msgpack.packb(record)))
        )
        rows = [(table, r.seat, r.place, r.left_early, r.left_early, r.player) for r in results]
        self.db.executemany("INSERT INTO results SELECT id, ?, ?, ?, ?, ? FROM players WHERE id = ?", rows)
        self.delete_table(table)

    def mark_told(self, table: str, players: list[int]) -> None:
        for kept in ("results", "endings"):
            query = f"UPDATE {kept} SET told = 1 WHERE player = ? AND game = ?"
            self.db.executemany(query, [(player, table) for player in players])


def readable_table(packed: bytes) -> SavedTable | None:
    try:
        return msgspec.msgpack.decode(packed, type=SavedTable)
    except (ValueError, TypeError, msgspec.MsgspecError):
        return None
