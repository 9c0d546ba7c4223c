"""Where a stored tournament is in its schedule."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count, islice

from nightmarket.tournaments.config.definition import Tournament
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.formats.knockout import Knockout
from nightmarket.tournaments.formats.lineups import lineups
from nightmarket.tournaments.formats.schedule import Fixture, Meeting, fixtures
from nightmarket.tournaments.formats.swiss import Swiss
from nightmarket.tournaments.storage.facts import as_json
from nightmarket.tournaments.storage.rounds import read_bracket, score_round
from nightmarket.tournaments.storage.store import TournamentStore


def unplayed_rounds(tournament: Tournament, store: TournamentStore) -> Iterator[Iterator[Fixture]]:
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
            if store.damaged and not drawn.finished:  # the next round would be drawn from part of the results
                raise store.too_damaged()
        if number >= len(bracket) - 1:
            store.set_round(number, as_json(drawn))
        pairing.note(drawn)


def _unplayed(
    tournament: Tournament, store: TournamentStore, number: int, tables: Sequence[tuple[int, ...]] | None
) -> Iterator[Fixture]:
    """Deal by deal, so that the standings of a run under way are balanced, and more deals only add games."""
    has_gaps = store.run_state().reached > store.count()
    last, secret = store.last_packed() if has_gaps else store.last_game(), store.secret()
    if last is None or last.round < number:
        last = GameKey(number, 0, 0, -1)
    endless = tournament.hours is not None and tables is None
    for deal in count(last.deal) if endless else range(last.deal, tournament.deals):
        first = last.lineup if deal == last.deal else 0
        for lineup, entrants in islice(enumerate(lineups(tournament) if tables is None else tables), first, None):
            games = fixtures(tournament, Meeting(number, deal, lineup, entrants), secret)
            yield from (game for game in games if game.key > last and not (has_gaps and store.has(game.key)))


def find_fixture(store: TournamentStore, key: GameKey) -> Fixture:
    """A stored game as it was scheduled, before the fill bot took any withdrawn entrant's seat."""
    tournament, drawn = store.tournament(), store.drawn_round(key.round)
    if drawn is None:
        entrants = next(islice(lineups(tournament), key.lineup, None))
    elif drawn.number == key.round and key.lineup < len(drawn.tables):
        entrants = tuple(sorted(drawn.tables[key.lineup].entrants))
    else:
        raise store.too_damaged()
    return list(fixtures(tournament, Meeting(key.round, key.deal, key.lineup, entrants), store.secret()))[key.rotation]
