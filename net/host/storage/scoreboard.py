"""The scoreboard's running totals, one set for each evening. Only the latest evening changes."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Sequence
from typing import NamedTuple

from nightmarket.net.host.storage.queries import ReadQueries, SavedAnswer, SavedResult, WriteQueries
from nightmarket.net.host.storage.saved import SavedSeat
from nightmarket.net.host.storage.scoring import Finish, game_scores, points
from nightmarket.net.protocol.host_frames import ScoreRow

ALL = -1  # as SQLite's LIMIT


class Evening(NamedTuple):
    number: int = 1
    began: float | None = None  # when its first game ended
    ended: float | None = None  # and its latest
    games: int = 0
    players: int = 0
    changes: int = 0  # goes up whenever one of its rows changes

    def is_over(self, gap_hours: float) -> bool:
        """Whether the next game to end begins a new evening."""
        return self.ended is not None and time.time() - self.ended > gap_hours * 3600


class Participant(NamedTuple):
    player: int
    name: str  # the seat's; for a guest who has gone, and so is no longer among the players
    finish: Finish


def evenings(reads: ReadQueries, most: int = ALL) -> list[Evening]:
    """The latest first."""
    query = "SELECT id, began, ended, games, players, changes FROM evenings ORDER BY id DESC LIMIT ?"
    return list(map(Evening._make, reads.rows(query, most)))


def latest_evening(reads: ReadQueries) -> Evening:
    return next(iter(evenings(reads, 1)), Evening())


def score_rows(reads: ReadQueries, evening: int, most: int = ALL) -> list[ScoreRow]:
    """Best first, in the order of an index. Equal points share a rank."""
    query = """SELECT name, games, wins, points, scored, guest FROM scores WHERE evening = ?
               ORDER BY points DESC, wins DESC, games LIMIT ?"""
    rows: list[ScoreRow] = []
    for name, games, wins, earned, scored, guest in reads.rows(query, evening, most):
        rank = rows[-1]["rank"] if rows and rows[-1]["points"] == earned else len(rows) + 1
        rows.append(
            ScoreRow(rank=rank, name=name, games=games, wins=wins, points=earned, scored=scored, guest=bool(guest))
        )
    return rows


def has_guest_row(reads: ReadQueries, name: str) -> bool:
    """Whether a new guest of that name would carry on somebody's row."""
    query = "SELECT 1 FROM scores WHERE guest AND evening = ? AND name = ?"
    return any(reads.rows(query, latest_evening(reads).number, name))


def begin_evening(db: sqlite3.Connection) -> None:
    """Reset the scoreboard. The last evening's rows stay, and one with no game is used again."""
    if latest_evening(ReadQueries(db)).games:
        db.execute("INSERT INTO evenings DEFAULT VALUES")


def score_table(writes: WriteQueries, table: str, results: Sequence[SavedResult], gap_hours: float) -> None:
    """Count a game that has just ended, while its answers are still stored."""
    saved, answers, participants = writes.saved_table(table), writes.answers(table), []
    for result in results:
        name, held = tenure(saved.seats[result.seat], result.player)
        # Being removed is not walking out, or a table's creator could put any rival last.
        walked_out = result.left_early and result.player not in saved.barred
        finish = Finish(result.place, walked_out, played_most(answers, result.seat, held))
        participants.append(Participant(result.player, name, finish))
    score_game(writes.db, participants, gap_hours)


def played_most(answers: Sequence[SavedAnswer], seat: int, held: slice) -> bool:
    """Whether a player gave at least half of their seat's answers. `held` is from `tenure`."""
    own = sum(answer.seat == seat and not answer.is_stand_in for answer in answers[held])
    return 2 * own >= sum(answer.seat == seat for answer in answers)


def tenure(seat: SavedSeat, player: int) -> tuple[str, slice]:
    """The seat's name while the player had it, and which of the game's answers came in that time."""
    first = 0
    for takeover in seat.takeovers:
        if takeover.left_by == player:
            return takeover.name, slice(first, takeover.answers)
        first = takeover.answers
    return seat.name, slice(first, None)


def score_game(db: sqlite3.Connection, participants: Sequence[Participant], gap_hours: float) -> None:
    reads, now = ReadQueries(db), time.time()
    if latest_evening(reads).is_over(gap_hours):
        begin_evening(db)
    evening = latest_evening(reads).number
    db.execute("INSERT OR IGNORE INTO evenings (id) VALUES (?)", (evening,))
    for each, score in zip(participants, game_scores([each.finish for each in participants]), strict=True):
        row = _row_of(db, evening, each)
        total, scored = db.execute("SELECT total, scored FROM scores WHERE id = ?", (row,)).fetchone()
        if score is not None:
            total, scored = total + score, scored + 1
        db.execute(
            "UPDATE scores SET games = games + 1, wins = wins + ?, total = ?, scored = ?, points = ? WHERE id = ?",
            (each.finish.is_win, total, scored, points(total, scored), row),
        )
    query = """UPDATE evenings SET began = coalesce(began, ?), ended = ?, games = games + 1, changes = changes + 1
               WHERE id = ?"""
    db.execute(query, (now, now, evening))


def _row_of(db: sqlite3.Connection, evening: int, who: Participant) -> int:
    """A guest is a new player at each visit, so one takes up the row that a guest of that name has left."""
    if own := db.execute("SELECT id FROM scores WHERE player = ? AND evening = ?", (who.player, evening)).fetchone():
        return int(own[0])
    player = ReadQueries(db).find_player("id", who.player)
    name, is_guest = (player.name, player.guest) if player else (who.name, True)
    query = """SELECT id FROM scores WHERE guest AND evening = ? AND name = ?
               AND NOT EXISTS (SELECT 1 FROM players WHERE players.id = player)"""
    if is_guest and (left := db.execute(query, (evening, name)).fetchone()):
        db.execute("UPDATE scores SET player = ? WHERE id = ?", (who.player, left[0]))
        return int(left[0])
    db.execute("UPDATE evenings SET players = players + 1 WHERE id = ?", (evening,))
    query = "INSERT INTO scores (evening, player, name, guest) VALUES (?, ?, ?, ?)"
    return db.execute(query, (evening, who.player, name, is_guest)).lastrowid or 0
