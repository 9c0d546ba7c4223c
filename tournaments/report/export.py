"""Writing a tournament's games out as records."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from os.path import lexists
from pathlib import Path
from typing import Any

from nightmarket.games.errors import BadInput
from nightmarket.games.records import read_record, write_record
from nightmarket.tournaments.storage.results import GameResult, unpack_record
from nightmarket.tournaments.storage.store import TournamentStore, open_to_read


def export_records(database: Path, folder: Path, warn: Callable[[str], object] = print) -> int:
    """Write one record a game, and return how many. A game never changes, so no file is ever replaced."""
    with open_to_read(database) as store:
        if any(folder.glob("round*.json")):
            for path, record in _records(store, folder):
                if lexists(path) and not _holds(path, record):
                    raise BadInput(
                        f"{path} is not this tournament's record, so nothing was written; give another folder"
                    )
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for path, record in _records(store, folder):
                if not lexists(path):
                    write_record(path, record, replace=False, sync=False)  # a sync for each would take minutes
        except OSError as error:
            raise BadInput(f"{folder}: cannot write records there: {error.strerror}") from None
        for note in store.damage_notes():
            warn(note)
        return store.count() - store.damaged


def _records(store: TournamentStore, folder: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    tournament = store.tournament()
    for game in store.games():
        names = tournament.names(tuple(seat.entrant for seat in game.seats))
        yield folder / f"{game.key}.json", exported_record(game, names)


def exported_record(game: GameResult, names: list[str]) -> dict[str, Any]:
    """It has no seed, and nothing that a bot wrote."""
    return unpack_record(game.record) | {
        "names": names,
        "places": [seat.place for seat in game.seats],
        "forfeits": [number for number, seat in enumerate(game.seats) if seat.forfeit],
    }


def _holds(path: Path, record: dict[str, Any]) -> bool:
    with suppress(BadInput):
        return bool(read_record(path) == record)
    return False
