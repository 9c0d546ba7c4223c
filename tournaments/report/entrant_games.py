"""The games that the report lists for each entrant: all of them, or the first few with each kind of result."""

from __future__ import annotations

from collections import defaultdict
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.storage.results import SeatResult

MOST_IN_ALL = 2000
MOST_EACH, FEWEST_EACH = 250, 4


class EntrantGame(NamedTuple):
    key: GameKey
    seat: int
    place: int
    forfeit: bool
    trouble: str | None
    entrants: tuple[int, ...]

    def severity(self) -> tuple[bool, bool, int]:
        return self.forfeit, self.trouble is not None, self.place


class EntrantGames:
    def __init__(self, entrants: int) -> None:
        self._most = max(FEWEST_EACH, min(MOST_EACH, MOST_IN_ALL // entrants))
        self._kept = defaultdict[int, dict[tuple[bool, bool, int], list[EntrantGame]]](dict)

    def add(self, key: GameKey, seats: list[SeatResult]) -> None:
        for index, seat in enumerate(seats):
            alike = self._kept[seat.entrant].setdefault((seat.forfeit, seat.trouble is not None, seat.place), [])
            if len(alike) < self._most:
                entrants = tuple(each.entrant for each in seats)
                alike.append(EntrantGame(key, index, seat.place, seat.forfeit, seat.trouble, entrants))

    def of(self, entrant: int) -> list[EntrantGame]:
        """Forfeits first, then other faults, then the worst places. No kind crowds out a rarer one."""
        kinds = [games for _, games in sorted(self._kept[entrant].items(), reverse=True)]
        in_turn = (game for game in chain.from_iterable(zip_longest(*kinds)) if game is not None)
        return sorted(islice(in_turn, self._most), key=EntrantGame.severity, reverse=True)
