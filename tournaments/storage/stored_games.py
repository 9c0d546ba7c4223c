"""A database's games. New ones are stored as rows, and packed into a block once there are enough.

Blocks follow one another in the schedule's order, and the rows come after them all. Readers skip what is damaged.
"""

from __future__ import annotations

import sqlite3
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from nightmarket.games.errors import BadInput
from nightmarket.games.files.database import version_of
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.storage import blocks
from nightmarket.tournaments.storage.blocks import GAMES_IN_BLOCK, Outcome
from nightmarket.tournaments.storage.recent_games import DAMAGE, KEY, RecentGames
from nightmarket.tournaments.storage.results import GameResult, SeatResult, unpack_record

Game = TypeVar("Game", bound=tuple[Any, ...])
"""Its key, its seats, and perhaps its record."""
GameOutcome = tuple[GameKey, Sequence[Outcome | SeatResult]]


class _BlockEntry(NamedTuple):
    number: int
    games_before: int
    size: int
    last: GameKey


class StoredGames(ABC):
    def __init__(self, connection: sqlite3.Connection, path: Path = Path()) -> None:
        self._db = connection
        self._recent = RecentGames(connection)
        self.path = path
        self.damaged = 0
        """The most games that one reading has had to skip."""
        self.has_damaged_index = False

    @abstractmethod
    def _fits(self, seats: Sequence[Outcome | SeatResult]) -> bool:
        """Whether the tournament can have had such a table."""

    def count(self) -> int:
        return self._packed_count() + self._recent.count()

    def has(self, key: GameKey) -> bool:
        """For a key of the schedule."""
        return self._block_of(key) < len(self._blocks) or self._recent.number_of(key) is not None

    def last_game(self) -> GameKey | None:
        """In the schedule's order. All those before it are stored too, except any that were postponed."""
        return self._recent.last_key() or self.last_packed()

    def last_packed(self) -> GameKey | None:
        """All those before it are stored too."""
        return self._blocks[-1].last if self._blocks else None

    def outcomes(self, start: GameKey | None = None, backwards: bool = False) -> Iterator[GameOutcome]:
        """The quickest reading. It begins with `start`, or the nearest game past it."""
        packed = self._packed("outcomes", blocks.unpack_outcomes, start, backwards)
        recent = self._recent_seats(start, backwards)
        return self._readable(chain(recent, packed) if backwards else chain(packed, recent), start)

    def seats_by_game(
        self, start: GameKey | None = None, with_notes: bool = False
    ) -> Iterator[tuple[GameKey, list[SeatResult]]]:
        """Without the records."""
        columns = f"outcomes, details, {self._notes_column}" if with_notes else "outcomes, details"
        games = chain(self._packed(columns, blocks.unpack_seats, start), self._recent_seats(start))
        return self._readable((game if game and _has_figures(game[1]) else None for game in games), start)

    def games(self, start: GameKey | None = None) -> Iterator[GameResult]:
        columns = f"outcomes, details, records, {self._notes_column}"
        games = chain(self._packed(columns, blocks.unpack_games, start), self._recent_games(start))
        return self._readable((game if game and _has_record(game) else None for game in games), start)

    def game(self, key: GameKey) -> GameResult:
        found = next(self.games(key), None)
        if found is None or found.key != key:
            raise BadInput(f"{self.path}: the record of {key} is missing or damaged")
        return found

    def games_of(self, keys: Collection[GameKey]) -> dict[GameKey, GameResult]:
        """Those that can be read. Each block is unpacked once, and only for the records that are wanted."""
        found: list[GameResult | None] = []
        for index, wanted in groupby(sorted(keys), self._block_of):
            with suppress(*DAMAGE):
                if index == len(self._blocks):
                    found += (next(self._recent_games(key), None) for key in wanted)
                else:
                    parts = self._parts(self._blocks[index], f"outcomes, details, records, {self._notes_column}")
                    found += blocks.unpack_games(parts[0], parts[1], parts[2], parts[3], set(wanted))
        return {game.key: game for game in found if game and game.key in keys and _has_record(game)}

    def numbers_of(self, keys: Iterable[GameKey]) -> dict[GameKey, int]:
        """Stored games count from 1. A number that cannot be read is left out."""
        numbers: dict[GameKey, int] = {}
        for key in keys:
            with suppress(*DAMAGE):
                if key in numbers:
                    continue
                if (index := self._block_of(key)) < len(self._blocks):
                    block = self._blocks[index]
                    numbers |= {each: n for n, each in enumerate(self._keys_in(block), block.games_before + 1)}
                elif number := self._recent.number_of(key):
                    numbers[key] = self._packed_count() + number
        return numbers

    def key_of(self, number: int) -> GameKey | None:
        index = bisect_left(self._blocks, number, key=lambda block: block.games_before + block.size)
        if index == len(self._blocks):
            return self._recent.key_of(number - self._packed_count())
        block = self._blocks[index]
        with suppress(*DAMAGE):
            return self._keys_in(block)[number - block.games_before - 1]
        return block.last

    def _insert(self, games: list[GameResult]) -> None:
        if games and (last := self.last_packed()) and min(game.key for game in games) <= last:
            raise sqlite3.IntegrityError(f"a game up to {last} is stored again")
        self._recent.add(games)

    def _pack(self) -> None:
        """Move all the rows to blocks, or none: damaged ones stay as they are. No game may be postponed."""
        if self.damaged:
            return
        games, added = self._readable(self._recent_games(None), None, self._recent.count()), list[_BlockEntry]()
        number, before = len(self._blocks), self._packed_count()
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")  # or a league's submission could come between reading and writing
            while some := list(islice(games, 2 * GAMES_IN_BLOCK)):
                added.append(entry := _BlockEntry(number := number + 1, before, len(some), some[-1].key))
                values = *entry[:3], *entry.last, *blocks.pack_block(some)
                self._db.execute("INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)
                before += len(some)
            if self.damaged:
                self._db.rollback()
                return
            self._recent.clear()
        self._blocks += added

    @cached_property
    def _blocks(self) -> list[_BlockEntry]:
        if version_of(self._db) < 4:
            return []
        select, rows = f"SELECT number, games_before, size, {KEY} FROM blocks", []
        with suppress(*DAMAGE):
            return _entries(self._db.execute(f"{select} INDEXED BY block_list ORDER BY number"))
        self.has_damaged_index = True
        for number in range(1, self._db.execute("PRAGMA page_count").fetchone()[0]):
            try:
                if not (found := _entries(self._db.execute(f"{select} NOT INDEXED WHERE number = ?", (number,)))):
                    break
                rows += found
            except DAMAGE:
                self.damaged = max(self.damaged, 1)
        return rows

    @cached_property
    def _notes_column(self) -> str:
        return "notes" if version_of(self._db) >= 5 else "x''"  # a reader does not migrate

    def _packed_count(self) -> int:
        return self._blocks[-1].games_before + self._blocks[-1].size if self._blocks else 0

    def _block_of(self, key: GameKey) -> int:
        return bisect_left(self._blocks, key, key=lambda block: block.last)

    def _parts(self, block: _BlockEntry, columns: str) -> Any:
        return self._db.execute(f"SELECT {columns} FROM blocks WHERE number = ?", (block.number,)).fetchone()

    def _keys_in(self, block: _BlockEntry) -> list[GameKey]:
        return [key for key, _ in blocks.unpack_outcomes(*self._parts(block, "outcomes"))]

    def _packed(
        self, columns: str, unpack: Callable[..., list[Game]], start: GameKey | None, backwards: bool = False
    ) -> Iterator[Game | None]:
        first = None if start is None else self._block_of(start)
        for block in self._blocks[first::-1] if backwards else self._blocks[first:]:
            try:
                games = unpack(*self._parts(block, columns))
            except DAMAGE:
                yield from [None] * block.size
                continue
            if backwards:
                yield from (game for game in reversed(games) if start is None or game[0] <= start)
            else:
                yield from (game for game in games if start is None or game[0] >= start)

    def _recent_seats(
        self, start: GameKey | None, backwards: bool = False
    ) -> Iterator[tuple[GameKey, list[SeatResult]] | None]:
        return (game if game and self._fits(game[1]) else None for game in self._recent.seats(start, backwards))

    def _recent_games(self, start: GameKey | None) -> Iterator[GameResult | None]:
        for game in self._recent_seats(start):
            record = None if game is None else self._recent.record(game[0])
            yield None if game is None or record is None else GameResult(game[0], tuple(game[1]), record)

    def _readable(self, games: Iterable[Game | None], start: GameKey | None, due: int | None = None) -> Iterator[Game]:
        """A reading from the start also misses the games that damage has left no trace of."""
        read = skipped = 0
        for game in games:
            if game is None:
                skipped += 1
                self.damaged = max(self.damaged, skipped)
            else:
                read += 1
                yield game
        if start is None:
            self.damaged = max(self.damaged, (self.count() if due is None else due) - read)


def _entries(rows: Iterable[Any]) -> list[_BlockEntry]:
    return msgspec.convert([(*row[:3], row[3:]) for row in rows], list[_BlockEntry])


def _has_figures(seats: list[SeatResult]) -> bool:
    with suppress(*DAMAGE):
        for seat in seats:
            msgspec.msgpack.decode(seat.figures, type=dict[str, float])
        return True
    return False


def _has_record(game: GameResult) -> bool:
    with suppress(*DAMAGE):
        return isinstance(unpack_record(game.record), dict)
    return False
