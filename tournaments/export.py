"""Writing a tournament's games out as records."""

from __future__ import annotations

from pathlib import Path

from nightmarket.games.errors import BadInput
from nightmarket.games.records import write_record
from nightmarket.tournaments.results import unpack_record
from nightmarket.tournaments.store import open_to_read


def export_records(database: Path, folder: Path) -> int:
    """Write one record a game, and return how many."""
    with open_to_read(database) as store:
        tournament = store.tournament()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for game in store.games():
                record = unpack_record(game.record)
                record["names"] = tournament.names(tuple(seat.entrant for seat in game.seats))
                record["places"] = [seat.place for seat in game.seats]
                record["forfeits"] = [number for number, seat in enumerate(game.seats) if seat.forfeit]
                write_record(folder / f"{game.key}.json", record)
        except OSError as error:
            raise BadInput(f"{folder}: cannot write records there: {error.strerror}") from None
        return store.count()
