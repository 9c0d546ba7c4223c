"""The few games of each version that the site offers, found without reading all of a league's games."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.reasons import public_trouble
from nightmarket.tournaments.storage.results import GameResult
from nightmarket.tournaments.storage.running_totals import VersionTotals
from nightmarket.tournaments.storage.store import TournamentStore

GAMES_SEARCHED = 5000


class SampleGame(NamedTuple):
    """As one version played it."""

    key: GameKey
    seat: int
    place: int
    forfeit: bool
    trouble: str | None
    """In words that are safe to make public."""


def sample_games(
    store: TournamentStore, totals: Mapping[int, VersionTotals]
) -> tuple[dict[int, list[SampleGame]], dict[GameKey, GameResult]]:
    """Each of these versions' latest win, loss and fault, and the games themselves."""
    latest: dict[tuple[int, bool], GameKey] = {}
    for key, seats in islice(store.outcomes(backwards=True), GAMES_SEARCHED):
        if not any(seat.forfeit for seat in seats):  # a stand-in would have played part of the game
            for seat in seats:
                latest.setdefault((seat.entrant, seat.place == 1), key)
    chosen = {}
    for version, own in totals.items():
        recent = [latest.get((version, won)) for won in (True, False)]
        keys = [*(recent if any(recent) else [own.last_game]), own.last_trouble]
        chosen[version] = [key for key in dict.fromkeys(keys) if key is not None]
    games = store.games_of({key for keys in chosen.values() for key in keys})
    samples = {
        version: [_sample(games[key], version) for key in keys if key in games] for version, keys in chosen.items()
    }
    return samples, games


def _sample(game: GameResult, version: int) -> SampleGame:
    index, seat = next((index, seat) for index, seat in enumerate(game.seats) if seat.entrant == version)
    return SampleGame(game.key, index, seat.place, seat.forfeit, seat.trouble and public_trouble(seat.trouble))
