"""Finding a game, an entrant's error output, and the games with faults."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.names import typed_form
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.definition import FILL, Tournament
from nightmarket.tournaments.entrants.child_process import shown_output
from nightmarket.tournaments.formats.game_key import GameKey, parse_game
from nightmarket.tournaments.storage.store import TournamentStore

FAULTS_LISTED = 10


def find_game(store: TournamentStore, written: str) -> GameKey:
    """A game by its id, the path of its exported record, or its number in the list of games."""
    given = parse_game(written)
    if (key := store.key_of(given) if isinstance(given, int) else given) is not None:
        if key in store.seats_of([key]):
            return key
        if store.damaged:
            raise BadInput(f"{store.path}: the record of {key} is missing or damaged")
    examples = [f"; it has {store.count():,}, and its first is {first}" for first, _ in islice(store.outcomes(), 1)]
    raise BadInput(f"the database has no game {quoted(written, 80)}{''.join(examples)}")


def find_entrant(tournament: Tournament, written: str) -> int:
    for number in (*range(len(tournament.entrants)), FILL):
        if typed_form(tournament.entrant(number).name) == typed_form(written):
            return number
    names = ", ".join(entrant.name for entrant in tournament.entrants)
    raise BadInput(f"there is no entrant {quoted(written)}; choose from: {names}")


def overview(store: TournamentStore) -> Iterator[str]:
    """Who wrote anything, and the first of each entrant's games with faults."""
    tournament = store.tournament()
    games, written, troubled = Counter[int](), Counter[int](), Counter[int]()
    faults = defaultdict[int, list[str]](list)
    for key, seats in store.seats_by_game():
        for seat in seats:
            games[seat.entrant] += 1
            if seat.output is not None:
                written[seat.entrant] += 1
            if seat.trouble is not None:
                troubled[seat.entrant] += 1
                if troubled[seat.entrant] <= FAULTS_LISTED:
                    faults[seat.entrant].append(f"  {key}: {_fault(seat.forfeit, seat.trouble)}")
    for n in (listed := sorted(written.keys() | troubled.keys())):
        name = tournament.entrant(n).name
        yield f"{name}: of {games[n]:,} games, {troubled[n]:,} with faults and {written[n]:,} with error output"
        yield from faults[n]
        if troubled[n] > FAULTS_LISTED:
            yield f"  and {troubled[n] - FAULTS_LISTED:,} more"
    yield "\nAdd --entrant NAME or --game GAME to read the output." if listed else "No faults, and no error output."
    yield from store.damage_notes()


def details(store: TournamentStore, entrant: str | None, game: str | None) -> Iterator[str]:
    """Every fault and all the kept output of an entrant, a game, or both."""
    tournament = store.tournament()
    wanted = None if entrant is None else find_entrant(tournament, entrant)
    is_empty = True
    for key, seats in store.seats_by_game() if game is None else store.seats_of([find_game(store, game)]).items():
        for index, seat in enumerate(seats):
            if wanted in (None, seat.entrant) and (seat.trouble is not None or seat.output is not None):
                is_empty = False
                yield f"{key}, {tournament.entrant(seat.entrant).name} in seat {index + 1}"
                if seat.trouble is not None:
                    yield f"  {_fault(seat.forfeit, seat.trouble)} (late moves: {seat.late}, illegal: {seat.illegal})"
                yield from (f"  | {shown_output(line)}" for line in (seat.output or "").splitlines())
    if is_empty:
        yield "No faults, and no error output."
    yield from store.damage_notes()


def _fault(forfeit: bool, trouble: str) -> str:
    return ("forfeited: " if forfeit else "") + plain(trouble)
