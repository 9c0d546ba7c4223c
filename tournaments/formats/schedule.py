"""Which games a tournament plays. A format says who meets in each round; the rest is the same for all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import count, islice
from typing import NamedTuple

from nightmarket.tournaments.definition import FILL, Tournament
from nightmarket.tournaments.formats.bracket import read_bracket, score_round
from nightmarket.tournaments.formats.knockout import Knockout
from nightmarket.tournaments.formats.lineups import lineups
from nightmarket.tournaments.formats.swiss import Swiss
from nightmarket.tournaments.results import GameKey
from nightmarket.tournaments.store import Store, as_json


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


def unplayed_rounds(tournament: Tournament, store: Store) -> Iterator[Iterator[Fixture]]:
    """The games that are not stored yet, round by round. Store a round's games before asking for the next."""
    bracket = read_bracket(store)
    if bracket is None:
        yield _unplayed(tournament, store, 0, None)
        return
    pairing = Swiss(tournament) if tournament.format == "swiss" else Knockout(tournament)
    for number in count():
        if number < len(bracket):
            drawn = bracket[number]
        elif store.progress()[2]:
            return
        else:
            drawn = pairing.draw(number, store.withdrawn())
            store.set_round(number, as_json(drawn))
        if not drawn.finished:
            yield _unplayed(tournament, store, number, [tuple(sorted(table.entrants)) for table in drawn.tables])
            drawn = score_round(store, drawn)
        if number >= len(bracket) - 1:
            store.set_round(number, as_json(drawn))
        pairing.note(drawn)


def _unplayed(
    tournament: Tournament, store: Store, number: int, tables: Sequence[tuple[int, ...]] | None
) -> Iterator[Fixture]:
    """Deal by deal, so that the standings of a run under way are balanced, and more deals only add games."""
    last, secret = store.last_game(), store.secret()
    has_gaps = store.ledger().reached > store.count()
    if last is None or last.round < number or has_gaps:
        last = GameKey(number, 0, 0, -1)
    endless = tournament.hours is not None and tables is None
    for deal in count(last.deal) if endless else range(last.deal, tournament.deals):
        first = last.lineup if deal == last.deal else 0
        for lineup, entrants in islice(enumerate(lineups(tournament) if tables is None else tables), first, None):
            games = fixtures(tournament, Meeting(number, deal, lineup, entrants), secret)
            yield from (game for game in games if game.key > last and not (has_gaps and store.has(game.key)))


def find_fixture(store: Store, key: GameKey) -> Fixture:
    """A stored game as it was scheduled, before the fill bot took any withdrawn entrant's seat."""
    tournament, bracket = store.tournament(), read_bracket(store)
    if bracket is None:
        entrants = next(islice(lineups(tournament), key.lineup, None))
    else:
        entrants = tuple(sorted(bracket[key.round].tables[key.lineup].entrants))
    return list(fixtures(tournament, Meeting(key.round, key.deal, key.lineup, entrants), store.secret()))[key.rotation]


def derive(*parts: object) -> str:
    """A one-way hash. Stored tournaments resume by it, so it can never change."""
    return blake2b("/".join(map(str, parts)).encode(), digest_size=16).hexdigest()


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
