"""A tournament's SQLite database. A game is stored whole or not at all, and never twice."""

from __future__ import annotations

import re
import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from nightmarket.games.errors import BadInput
from nightmarket.games.files.database import read_database, version_of, write_database
from nightmarket.games.messages import Message
from nightmarket.tournaments.config.changes import differences
from nightmarket.tournaments.config.definition import FORFEITS_TO_WITHDRAW, Tournament
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.formats.sizes import planned_games
from nightmarket.tournaments.reasons import RunReason, TroubleReason
from nightmarket.tournaments.storage.results import GameResult, SeatResult
from nightmarket.tournaments.storage.schema import TOURNAMENT_DATABASE, VERSION_1_DEFAULTS

KEY = "round, deal, lineup, rotation"
IS_GAME = "round = ? AND deal = ? AND lineup = ? AND rotation = ?"
SEAT_COLUMNS = ", ".join(SeatResult._fields)


class Totals(NamedTuple):
    games: int = 0
    wins: float = 0.0
    mean_place: float | None = None
    forfeits: int = 0
    late: int = 0
    illegal: int = 0


class Trouble(NamedTuple):
    game: GameKey
    what: str
    output: str | None


class RunState(msgspec.Struct):
    """What a run must remember besides its games. It is stored in the same transaction as they are."""

    seconds: float = 0.0
    streaks: dict[int, int] = {}
    """How many games in a row each entrant has forfeited."""
    withdrawn: dict[int, GameKey] = {}
    absent: set[int] = set()
    """The entrants that were withdrawn for staying away, not for forfeits."""
    reached: int = 0
    """How far into the schedule the run has got. It is more than the games stored while some are postponed."""


class TournamentStore:
    def __init__(self, connection: sqlite3.Connection, path: Path = Path()) -> None:
        self._db = connection
        self.path = path

    def rows(self, query: str, *values: object) -> Iterator[Any]:
        """The rows of a query that only reads."""
        return self._db.execute(query, values)

    def fact(self, name: str) -> str | None:
        row = self._db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return None if row is None else str(row[0])

    def set_facts(self, **facts: str) -> None:
        with self._db:
            self._db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", facts.items())

    def tournament(self) -> Tournament:
        return self.with_its_defaults(msgspec.json.decode(self.fact("tournament") or "", type=Tournament))

    def with_its_defaults(self, tournament: Tournament) -> Tournament:
        """The tournament, with the defaults of the version in which it was begun."""
        if version_of(self._db) > 1 and self.fact("begun_in_version") is None:
            return tournament
        unset = {key: value for key, value in VERSION_1_DEFAULTS.items() if getattr(tournament, key) is None}
        return replace(tournament, **unset)

    def secret(self) -> str:
        return self.fact("secret") or ""

    def count(self) -> int:
        # Games are never deleted, and counting them would read them all.
        return int(self._db.execute("SELECT coalesce(max(rowid), 0) FROM games").fetchone()[0])

    def run_state(self) -> RunState:
        return msgspec.json.decode(self.fact("ledger") or "{}", type=RunState)

    def withdrawn(self) -> dict[int, GameKey]:
        """Each withdrawn entrant's last game or, if it stayed away, the first that it missed."""
        return self.run_state().withdrawn

    def progress(self) -> tuple[int, int | None, bool]:
        """Games played, games in all (None while the clock decides), and whether the tournament is over."""
        played, run_state = self.count(), self.run_state()
        total = planned_games(self.tournament(), max(played, run_state.reached), run_state.seconds, run_state.withdrawn)
        return played, total, total is not None and played >= total

    def notes(self) -> list[str]:
        """What a reader of the standings should know, in sentences."""
        tournament = self.tournament()
        then = RunReason.SEAT_FILLED_FOR_ROUND() if tournament.format == "swiss" else RunReason.SEAT_FILLED()
        # Version 1 went on after a bot's file had changed, and noted it with the file's whole path.
        edits = msgspec.json.decode(self.fact("file_notes") or "[]", type=list[str])
        notes = [re.sub(r": [/~].*/(?=[^/]+ changed after game )", ": ", note) for note in edits]
        run_state = self.run_state()
        for number, game in run_state.withdrawn.items():
            name = tournament.entrants[number].name
            if number in run_state.absent:
                notes.append(RunReason.WITHDRAWN_ABSENT(name=name, game=str(game), then=then))
            else:
                notes.append(RunReason.WITHDRAWN(name=name, count=FORFEITS_TO_WITHDRAW, game=str(game), then=then))
        return notes

    def waiting(self) -> Message | None:
        """Which remote entrants the run waits for. It is out of date once the run has ended."""
        return RunReason.read(msgspec.json.decode(self.fact("waiting") or "null"))

    def set_waiting(self, waiting: Message | None) -> None:
        self.set_facts(waiting=_reason_json(waiting) or "null")

    def has(self, key: GameKey) -> bool:
        return self._db.execute(f"SELECT 1 FROM games WHERE {IS_GAME}", key).fetchone() is not None

    def last_game(self) -> GameKey | None:
        """In the schedule's order. All those before it are stored too, except any that were postponed."""
        backwards = ", ".join(f"{column} DESC" for column in GameKey._fields)
        row = self._db.execute(f"SELECT {KEY} FROM games ORDER BY {backwards} LIMIT 1").fetchone()
        return None if row is None else GameKey(*row)

    def set_round(self, number: int, content: str) -> None:
        with self._db:
            self._db.execute("INSERT OR REPLACE INTO rounds VALUES (?, ?)", (number, content))

    def add(self, games: list[GameResult], run_state: RunState | None = None) -> None:
        marks = ", ".join("?" * (len(GameKey._fields) + 2 + len(SeatResult._fields)))
        with self._db:
            if run_state is not None:
                self._db.execute("INSERT OR REPLACE INTO facts VALUES ('ledger', ?)", (as_json(run_state),))
            self._db.executemany("INSERT INTO games VALUES (?, ?, ?, ?, ?)", [(*g.key, g.record) for g in games])
            self._db.executemany(
                f"INSERT INTO seats ({KEY}, seat, {SEAT_COLUMNS}, trouble_reason) VALUES ({marks})",
                [
                    (*game.key, seat, *result, _reason_json(result.trouble))
                    for game in games
                    for seat, result in enumerate(game.seats)
                ],
            )

    def _reason_column(self) -> str:
        """A reader takes an old database as it is, without that column."""
        return "trouble_reason" if version_of(self._db) >= 3 else "NULL"

    def games(self) -> Iterator[GameResult]:
        query = f"SELECT {SEAT_COLUMNS}, {self._reason_column()} FROM seats WHERE {IS_GAME} ORDER BY seat"
        for *key, record in self._db.execute(f"SELECT {KEY}, record FROM games ORDER BY {KEY}"):
            yield GameResult(GameKey(*key), tuple(map(_seat_result, self._db.execute(query, key))), record)

    def seats_by_game(self) -> Iterator[tuple[GameKey, list[SeatResult]]]:
        """Without the records, and in one query."""
        rows = self._db.execute(
            f"SELECT {KEY}, {SEAT_COLUMNS}, {self._reason_column()} FROM seats ORDER BY {KEY}, seat"
        )
        size = len(GameKey._fields)
        for key, seats in groupby(rows, lambda row: row[:size]):
            yield GameKey(*key), [_seat_result(row[size:]) for row in seats]

    def placings(self) -> Iterable[tuple[int, int, int, int, int]]:
        """Round, deal, line-up, entrant and place for every seat, game by game."""
        return self._db.execute(f"SELECT round, deal, lineup, entrant, place FROM seats ORDER BY {KEY}, seat")

    def totals(self) -> dict[int, Totals]:
        sums = "count(*), sum(win), avg(place), sum(forfeit), sum(late), sum(illegal)"
        rows = self._db.execute(f"SELECT entrant, {sums} FROM seats GROUP BY entrant")
        return {entrant: Totals(*totals) for entrant, *totals in rows}

    def first_trouble(self, entrant: int) -> Trouble | None:
        """The entrant's first forfeit or, if it has none, its first fault."""
        query = f"SELECT {KEY}, trouble, {self._reason_column()}, output FROM seats"
        query += " WHERE entrant = ? AND trouble IS NOT NULL"
        row = self._db.execute(f"{query} ORDER BY forfeit DESC, {KEY} LIMIT 1", (entrant,)).fetchone()
        return None if row is None else Trouble(GameKey(*row[:4]), _read_trouble(*row[4:6]), row[6])


def _reason_json(text: str | None) -> str | None:
    return as_json(text.as_data()) if isinstance(text, Message) else None


def _read_trouble(text: str, reason: str | None) -> str:
    """A `Message` if its reason was stored, and is known to this version."""
    return (reason and TroubleReason.read(msgspec.json.decode(reason))) or text


def _seat_result(row: Sequence[Any]) -> SeatResult:
    result, reason = SeatResult(*row[:-1]), row[-1]
    return result if result.trouble is None else result._replace(trouble=_read_trouble(result.trouble, reason))


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


@contextmanager
def open_to_read(path: Path) -> Iterator[TournamentStore]:
    """The database as it stands now, unchanged by a run that goes on writing to it."""
    if not path.is_file():
        raise BadInput(f"{path}: there is no such database; `nightmarket tournament run` says where it keeps one")
    with read_database(path, TOURNAMENT_DATABASE) as connection:
        connection.execute("BEGIN")
        store = TournamentStore(connection, path)
        if not version_of(connection) or store.fact("tournament") is None:
            raise BadInput(f"{path}: holds no tournament yet")
        yield store


@contextmanager
def open_to_run(path: Path, tournament: Tournament) -> Iterator[TournamentStore]:
    """Create the database, or take up one that holds this same tournament."""
    with write_database(path, TOURNAMENT_DATABASE) as connection:
        store = TournamentStore(connection, path)
        if not store.count():  # with no game played, start afresh: the entrants may have changed
            tournament.refuse_look_alikes()
            connection.execute("DELETE FROM rounds")
            connection.execute("DELETE FROM facts WHERE name != 'secret'")
        elif found := differences(store.tournament(), store.with_its_defaults(tournament)):
            raise BadInput(
                f"{path} holds a different tournament: {'; '.join(found)}. "
                "To start afresh, give another --db or delete that one."
            )
        kept = replace(tournament, entrants=tuple(replace(entrant, key=None) for entrant in tournament.entrants))
        store.set_facts(tournament=as_json(kept), secret=store.secret() or secrets.token_hex(16))
        yield store
