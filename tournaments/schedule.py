"""Which games a tournament plays. A format says who meets in each round; the rest is the same for all."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from itertools import combinations
from math import comb
from typing import NamedTuple, Protocol

from nightmarket.tournaments.definition import FILL, Tournament
from nightmarket.tournaments.results import GameKey
from nightmarket.tournaments.store import Store


class Meeting(NamedTuple):
    """One line-up on one deal. It is played once for each rotation of the seats."""

    round: int
    deal: int
    lineup: int
    entrants: tuple[int, ...]


class Fixture(NamedTuple):
    """All that sets one game apart. It holds the deal's seed, so no bot may see it."""

    key: GameKey
    seats: tuple[int, ...]
    table: str
    deal_seed: str
    bot_seeds: tuple[int, ...]


class Schedule(Protocol):
    def total_games(self) -> int: ...

    def rounds(self, store: Store) -> Iterator[Iterable[Meeting]]:
        """Every round from the first, played or not. The next is asked for once the last one's games are stored."""


class RoundRobin:
    def __init__(self, tournament: Tournament) -> None:
        self._tournament = tournament
        self._entrants = len(tournament.entrants)
        self._at_a_table = min(self._entrants, tournament.players)

    def total_games(self) -> int:
        return comb(self._entrants, self._at_a_table) * self._tournament.deals * self._tournament.players

    def rounds(self, store: Store) -> Iterator[Iterable[Meeting]]:
        # Deal by deal, so that the standings of a run under way are balanced, and more deals only add games.
        yield (
            Meeting(0, deal, lineup, entrants)
            for deal in range(self._tournament.deals)
            for lineup, entrants in enumerate(combinations(range(self._entrants), self._at_a_table))
        )


FORMATS: dict[str, Callable[[Tournament], Schedule]] = {"round-robin": RoundRobin}


def make_schedule(tournament: Tournament) -> Schedule:
    return FORMATS[tournament.format](tournament)


def derive(*parts: object) -> str:
    """A one-way hash. Stored tournaments resume by it, so it can never change."""
    return blake2b("/".join(map(str, parts)).encode(), digest_size=16).hexdigest()


def fixtures(tournament: Tournament, meeting: Meeting, secret: str) -> Iterator[Fixture]:
    """A meeting's games: its line-up filled, shuffled, and turned through every seat."""
    players = tournament.players
    base = (tournament.seed, meeting.round, meeting.deal, meeting.lineup)
    lineup = meeting.entrants + (FILL,) * (players - len(meeting.entrants))
    order = tuple(lineup[index] for index in sorted(range(players), key=lambda index: derive("order", *base, index)))
    fresh = tournament.fresh_deals or any(tournament.entrant(number).remote for number in meeting.entrants)
    for rotation in range(players):
        yield Fixture(
            key=GameKey(meeting.round, meeting.deal, meeting.lineup, rotation),
            seats=order[rotation:] + order[:rotation],
            table=derive("table", *base, rotation)[:12],
            deal_seed=derive("fresh", secret, *base, rotation) if fresh else derive("deal", *base),
            bot_seeds=tuple(int(derive("bot", *base, rotation, seat)[:8], 16) >> 1 for seat in range(players)),
        )
