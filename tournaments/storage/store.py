"""A tournament's SQLite database. A game is stored whole or not at all, and never twice."""

from __future__ import annotations

import re
import secrets
import sqlite3
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from nightmarket.games.errors import BadInput
from nightmarket.games.files.database import read_database, version_of, write_database
from nightmarket.games.messages import Message
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.changes import differences
from nightmarket.tournaments.config.definition import FILL, FORFEITS_TO_WITHDRAW, LEAGUE, Tournament
from nightmarket.tournaments.formats.bracket import Round
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.formats.sizes import planned_games
from nightmarket.tournaments.reasons import RunReason
from nightmarket.tournaments.storage.blocks import GAMES_IN_BLOCK, Outcome
from nightmarket.tournaments.storage.facts import as_json
from nightmarket.tournaments.storage.results import GameResult, SeatResult, reason_json
from nightmarket.tournaments.storage.roster import Roster
from nightmarket.tournaments.storage.schema import TOURNAMENT_DATABASE, VERSION_1_DEFAULTS
from nightmarket.tournaments.storage.totalled_games import TotalledGames


class NoTournamentYet(BadInput):
    """The database is sound, but empty."""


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


class TournamentStore(TotalledGames):
    has_damaged_rounds = False

    def tournament(self) -> Tournament:
        """A league's entrants are all the versions that it has had, by id."""
        stored = self.with_its_defaults(self.decode(self.fact("tournament") or "", Tournament))
        if stored.format != LEAGUE:
            return stored
        versions = tuple(version.as_entrant() for version in self.roster.versions())
        return replace(stored, entrants=versions, folder=str(self.path.absolute().parent))

    @property
    def roster(self) -> Roster:
        return Roster(self._db)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """No other writer comes between its readings and its changes."""
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def with_its_defaults(self, tournament: Tournament) -> Tournament:
        """The tournament, with the defaults of the version in which it was begun."""
        if version_of(self._db) > 1 and self.fact("begun_in_version") is None:
            return tournament
        unset = {key: value for key, value in VERSION_1_DEFAULTS.items() if getattr(tournament, key) is None}
        return replace(tournament, **unset)

    def run_state(self) -> RunState:
        return self.decode(self.fact("ledger") or "{}", RunState)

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
        edits = self.decode(self.fact("file_notes") or "[]", list[str])
        notes = [re.sub(r": [/~].*/(?=[^/]+ changed after game )", ": ", note) for note in edits]
        notes += [RunReason.LEFT_OUT(name=each.entrant.name) for each in tournament.left_out or ()]
        run_state = self.run_state()
        for number, game in run_state.withdrawn.items():
            name = tournament.entrants[number].name
            if number in run_state.absent:
                notes.append(RunReason.WITHDRAWN_ABSENT(name=name, game=str(game), then=then))
            else:
                notes.append(RunReason.WITHDRAWN(name=name, count=FORFEITS_TO_WITHDRAW, game=str(game), then=then))
        return notes + self.damage_notes()

    def damage_notes(self) -> list[str]:
        """About the readings so far. A report shows it, so it has no more of the path than the file's name."""
        file = plain(self.path.name)
        notes: list[str] = [RunReason.DAMAGED(file=file, count=self.damaged)] if self.damaged else []
        return [*notes, RunReason.DAMAGED_ROUNDS(file=file)] if self.has_damaged_rounds else notes

    def waiting(self) -> Message | None:
        """Which remote entrants the run waits for. It is out of date once the run has ended."""
        return RunReason.read(self.decode(self.fact("waiting") or "null", object))

    def set_waiting(self, waiting: Message | None) -> None:
        self.set_facts(waiting=reason_json(waiting) or "null")

    def drawn_round(self, number: int | None = None) -> Round | None:
        """That round as it was last stored, or else the latest."""
        query = "SELECT content FROM rounds WHERE round <= ? ORDER BY round DESC LIMIT 1"
        row = self._db.execute(query, (sys.maxsize if number is None else number,)).fetchone()
        return None if row is None else self.decode(row[0], Round)

    def set_round(self, number: int, content: str) -> None:
        with self._db:
            self._db.execute("INSERT OR REPLACE INTO rounds VALUES (?, ?)", (number, content))

    def add_snapshot(self, time: float, content: bytes, replaced: Sequence[float] = ()) -> None:
        with self.transaction():
            self._db.executemany("DELETE FROM snapshots WHERE time = ?", [(each,) for each in replaced])
            self._db.execute("INSERT OR REPLACE INTO snapshots VALUES (?, ?)", (time, content))

    def add(self, games: list[GameResult], run_state: RunState | None = None) -> None:
        with self.transaction():
            if run_state is not None:
                self._db.execute("INSERT OR REPLACE INTO facts VALUES ('ledger', ?)", (as_json(run_state),))
            self._add_to_totals(games)
            self._insert(games)
        self.pack()

    def pack(self, at_least: int = GAMES_IN_BLOCK) -> None:
        """Pack the latest games, unless a postponed one is still to come among them."""
        if self._recent.count() >= at_least and self.run_state().reached <= self.count():
            self._pack()

    def shrink(self) -> None:
        """Pack all the games, and give back the room that they took if that is worth copying the file for."""
        self.pack(1)
        (free,), (pages,) = (self._db.execute(f"PRAGMA {name}_count").fetchone() for name in ("freelist", "page"))
        if free > pages / 20 and not self.damaged:
            with suppress(sqlite3.OperationalError):  # no room for the copy
                self._db.execute("VACUUM")

    def placings(self) -> Iterator[tuple[int, int, int, int, int]]:
        """Round, deal, line-up, entrant and place for every seat, game by game."""
        return (
            (number, deal, lineup, seat.entrant, seat.place)
            for (number, deal, lineup, _), seats in self.outcomes()
            for seat in seats
        )

    def totals(self) -> dict[int, Totals]:
        sums: dict[int, list[Any]] = defaultdict(lambda: [0, 0.0, 0, 0, 0, 0])
        for _, seats in self.outcomes():
            for seat in seats:
                own = sums[seat.entrant]
                own[0] += 1
                own[1] += seat.win
                own[2] += seat.place
                own[3] += seat.forfeit
                own[4] += seat.late
                own[5] += seat.illegal
        return {n: Totals(games, wins, places / games, *faults) for n, (games, wins, places, *faults) in sums.items()}

    def first_troubles(self, totals: dict[int, Totals]) -> dict[int, Trouble]:
        """Each entrant's first forfeit or, if it has none, its first fault."""
        sought = {n for n, total in totals.items() if total.forfeits or total.late or total.illegal}
        found = {}
        for key, seats in self.outcomes() if sought else ():
            for index, seat in enumerate(seats):
                number = seat.entrant
                if number in sought and (seat.forfeit if totals[number].forfeits else seat.late or seat.illegal):
                    sought.remove(number)
                    found[number] = key, index
            if not sought:
                break
        games = self.seats_of({key for key, _ in found.values()})
        examples = ((key, games[key][index]) for key, index in found.values() if key in games)
        return {seat.entrant: Trouble(key, seat.trouble, seat.output) for key, seat in examples if seat.trouble}

    def seats_of(self, keys: Collection[GameKey]) -> dict[GameKey, list[SeatResult]]:
        """Of those games that can be read."""
        found: dict[GameKey, list[SeatResult]] = {}
        for key in sorted(keys):
            if key not in found:  # its neighbours come with it, at little cost
                found |= (game for game in islice(self.seats_by_game(key), GAMES_IN_BLOCK) if game[0] in keys)
        return found

    @cached_property
    def _table_limits(self) -> tuple[int, int]:
        tournament = self.tournament()
        return tournament.players, len(tournament.entrants)

    def _fits(self, seats: Sequence[Outcome | SeatResult]) -> bool:
        players, entrants = self._table_limits
        return len(seats) == players and all(
            (FILL <= seat.entrant < entrants or self._is_later_version(seat.entrant))
            and 1 <= seat.place <= players
            and 0 <= seat.win <= 1
            for seat in seats
        )

    def _is_later_version(self, number: int) -> bool:
        return version_of(self._db) >= 6 and 0 <= number < self.roster.size()


@contextmanager
def open_to_read(path: Path) -> Iterator[TournamentStore]:
    """The database as it stands now, unchanged by a run that goes on writing to it."""
    if not path.is_file():
        raise BadInput(f"{path}: there is no such database; `nightmarket tournament run` says where it keeps one")
    with read_database(path, TOURNAMENT_DATABASE) as connection:
        connection.execute("BEGIN")
        store = TournamentStore(connection, path)
        if not version_of(connection) or store.fact("tournament") is None:
            raise NoTournamentYet(f"{path}: holds no tournament yet")
        yield store


@contextmanager
def open_to_run(path: Path, tournament: Tournament) -> Iterator[TournamentStore]:
    """Create the database, or take up one that holds this same tournament."""
    with write_database(path, TOURNAMENT_DATABASE) as connection:
        store = TournamentStore(connection, path)
        played = store.count()
        if store.has_damaged_index:
            raise store.too_damaged()
        if store.roster.size() and store.tournament().format == LEAGUE:
            raise BadInput(f"{path} holds a league; use `nightmarket league run`, or give another --db")
        if not played:  # start afresh: the entrants may have changed
            tournament.refuse_look_alikes()
            connection.execute("DELETE FROM rounds")
            connection.execute("DELETE FROM facts WHERE name != 'secret'")
            store.roster.set_fixed_field([(entrant.name, entrant.bot) for entrant in tournament.entrants])
        elif found := differences(store.tournament(), store.with_its_defaults(tournament)):
            raise BadInput(
                f"{path} holds a different tournament: {'; '.join(found)}. "
                "To start afresh, give another --db or delete that one."
            )
        kept = replace(tournament, entrants=tuple(replace(entrant, key=None) for entrant in tournament.entrants))
        store.set_facts(tournament=as_json(kept), secret=store.secret() or secrets.token_hex(16))
        store.add([])  # totals and packs all the games of an earlier version
        yield store
        store.shrink()
