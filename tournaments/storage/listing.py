"""A stored tournament's games, a page at a time. A page starts from a game's key, so a late page is as quick."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from nightmarket.tournaments.config.definition import FILL, Tournament, fill_name
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.reasons import english
from nightmarket.tournaments.storage.blocks import Outcome
from nightmarket.tournaments.storage.notes import Note, notes_of_game
from nightmarket.tournaments.storage.results import SeatResult, unpack_record
from nightmarket.tournaments.storage.store import open_to_read


class ListedSeat(NamedTuple):
    entrant: int
    name: str
    place: int
    forfeit: bool


class ListedGame(NamedTuple):
    number: int  # from 1, or 0 if damage hides it
    key: GameKey
    seats: list[ListedSeat]


def list_games(
    database: Path, count: int, entrant: int | None = None, start: GameKey | None = None, backwards: bool = False
) -> list[ListedGame]:
    """Up to `count` games, in order, that begin with `start` or, going backwards, end with it."""
    with open_to_read(database) as store:
        tournament, games = store.tournament(), store.outcomes(start, backwards)
        wanted = (game for game in games if entrant is None or any(seat.entrant == entrant for seat in game[1]))
        page = dict(islice(wanted, count))
        numbers = store.numbers_of(page)
        return [ListedGame(numbers.get(key, 0), key, _listed(tournament, page[key])) for key in sorted(page)]


def key_of(database: Path, number: int) -> GameKey | None:
    with open_to_read(database) as store:
        return store.key_of(number)


def read_game(database: Path, game: ListedGame) -> tuple[dict[str, Any], list[Note]]:
    """Its record, with `names`, and its bots' notes."""
    with open_to_read(database) as store:
        stored = store.game(game.key)
    names = [english(seat.name) for seat in game.seats]
    return unpack_record(stored.record) | {"names": names}, notes_of_game(stored.seats)


def _listed(tournament: Tournament, seats: Sequence[Outcome | SeatResult]) -> list[ListedSeat]:
    entrants = tuple(seat.entrant for seat in seats)
    names = [fill_name(entrants, seat) if n == FILL else tournament.entrant(n).name for seat, n in enumerate(entrants)]
    return [ListedSeat(seat.entrant, name, seat.place, seat.forfeit) for seat, name in zip(seats, names, strict=True)]
