"""A stored tournament's games, a page at a time. A page starts from a game's key, so a late page is as quick."""

from __future__ import annotations

import zlib
from pathlib import Path
from typing import Any, NamedTuple

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.definition import FILL, Tournament, fill_name
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.reasons import english
from nightmarket.tournaments.storage.results import unpack_record
from nightmarket.tournaments.storage.store import IS_GAME, KEY, TournamentStore, open_to_read


class ListedSeat(NamedTuple):
    entrant: int
    name: str
    place: int
    forfeit: bool


class ListedGame(NamedTuple):
    number: int  # from 1, in the order in which games were stored
    key: GameKey
    seats: list[ListedSeat]


def list_games(
    database: Path, count: int, entrant: int | None = None, start: GameKey | None = None, backwards: bool = False
) -> list[ListedGame]:
    """Up to `count` games, in order, that begin with `start` or, going backwards, end with it."""
    tests: list[str] = []
    values: list[object] = []
    if entrant is not None:
        tests, values = ["entrant = ?"], [entrant]
    if start is not None:
        tests.append(f"({KEY}) {'<=' if backwards else '>='} (?, ?, ?, ?)")
        values += start
    order = ", ".join(f"{column} DESC" for column in GameKey._fields) if backwards else KEY
    query = f"SELECT DISTINCT {KEY} FROM seats WHERE {' AND '.join(tests) or 1} ORDER BY {order} LIMIT ?"
    with open_to_read(database) as store:
        tournament = store.tournament()
        return [_listed(store, tournament, GameKey(*key)) for key in sorted(store.rows(query, *values, count))]


def key_of(database: Path, number: int) -> GameKey | None:
    with open_to_read(database) as store:
        return next((GameKey(*key) for key in store.rows(f"SELECT {KEY} FROM games WHERE rowid = ?", number)), None)


def read_game(database: Path, game: ListedGame) -> dict[str, Any]:
    """Its record, with `names`."""
    with open_to_read(database) as store:
        try:
            (packed,) = next(store.rows(f"SELECT record FROM games WHERE {IS_GAME}", *game.key))
            return unpack_record(packed) | {"names": [english(seat.name) for seat in game.seats]}
        except (StopIteration, zlib.error, ValueError, TypeError):
            raise BadInput(f"{database}: the record of {game.key} is missing or damaged") from None


def _listed(store: TournamentStore, tournament: Tournament, key: GameKey) -> ListedGame:
    (number,) = next(store.rows(f"SELECT rowid FROM games WHERE {IS_GAME}", *key))
    rows = list(store.rows(f"SELECT entrant, place, forfeit FROM seats WHERE {IS_GAME} ORDER BY seat", *key))
    entrants = tuple(row[0] for row in rows)
    names = [fill_name(entrants, seat) if n == FILL else tournament.entrant(n).name for seat, n in enumerate(entrants)]
    seats = [ListedSeat(row[0], name, row[1], bool(row[2])) for row, name in zip(rows, names, strict=True)]
    return ListedGame(number, key, seats)
