"""Which games a tournament plays. A format says who meets in each round; the rest is the same for all."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from hashlib import blake2b
from typing import NamedTuple

from nightmarket.tournaments.config.definition import FILL, Tournament
from nightmarket.tournaments.formats.game_key import GameKey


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
    process_set: int = 0
    """Games of different sets are never played by the same process of an entrant."""
    settings: Mapping[int, Mapping[str, object]] = {}
    """By entrant: settings for this game alone, on top of its own."""


def derive(*parts: object) -> str:
    """A one-way hash. Stored tournaments resume by it, so it can never change."""
    return blake2b("/".join(map(str, parts)).encode(), digest_size=16).hexdigest()


def entrant_key(secret: str, name: str) -> str:
    """For a remote entrant that has no `key` in the file."""
    return derive("key", secret, name)[:24]


def fixtures(tournament: Tournament, meeting: Meeting, secret: str) -> Iterator[Fixture]:
    """A meeting's games: its line-up filled, shuffled, and turned through every seat."""
    players = tournament.players
    base = (secret if tournament.seed is None else tournament.seed, meeting.round, meeting.deal, meeting.lineup)
    lineup = meeting.entrants + (FILL,) * (players - len(meeting.entrants))
    order = tuple(lineup[index] for index in sorted(range(players), key=lambda index: derive("order", *base, index)))
    fresh = tournament.fresh_deals or any(tournament.entrant(number).remote for number in meeting.entrants)
    for rotation in range(players):
        if fresh:
            deal_seed = derive("fresh", secret, *base, rotation)
        else:
            deal_seed = derive("own", *base, rotation) if tournament.fresh_deals is None else derive("deal", *base)
        yield Fixture(
            key=GameKey(meeting.round, meeting.deal, meeting.lineup, rotation),
            seats=order[rotation:] + order[:rotation],
            table=derive("table", *base, rotation)[:12],
            deal_seed=deal_seed,
            bot_seeds=tuple(int(derive("bot", *base, rotation, seat)[:8], 16) >> 1 for seat in range(players)),
        )
