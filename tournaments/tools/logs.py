"""Finding a game, an entrant's notes and output, and the games with faults."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from nightmarket.ai.protocol_bot import MAX_NOTE_CHARS
from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.files.checking import MAX_SHOWN
from nightmarket.games.names import typed_form
from nightmarket.net.protocol.plain_text import plain, shown_lines
from nightmarket.tournaments.config.definition import FILL, LEAGUE, Tournament
from nightmarket.tournaments.entrants.note_keeper import MAX_GAME_NOTE_CHARS
from nightmarket.tournaments.formats.game_key import GameKey, parse_game
from nightmarket.tournaments.storage.notes import Note, read_notes, unpack_notes
from nightmarket.tournaments.storage.results import SeatResult
from nightmarket.tournaments.storage.store import TournamentStore

FAULTS_LISTED = 10
NOTHING = "No faults, notes or error output."
_CUTS = {
    "note": f"[the rest was not kept: a note has {MAX_NOTE_CHARS:,} characters at most]",
    "game": f"[the rest and later notes were not kept: a game's notes have {MAX_GAME_NOTE_CHARS:,} characters at most]",
}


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


def find_entrant(tournament: Tournament, written: str, seated: Sequence[int] = ()) -> int:
    """In a league, a name alone means the version that is `seated`, or else the latest."""
    for number in (*range(len(tournament.entrants)), FILL):
        if typed_form(tournament.entrant(number).name) == typed_form(written):
            return number
    for left_out in tournament.left_out or ():
        if typed_form(left_out.entrant.name) == typed_form(written):
            raise BadInput(str(left_out))
    names = [entrant.name for entrant in tournament.entrants]
    if tournament.format == LEAGUE:
        for number in (*seated, *reversed(range(len(names)))):
            if typed_form(tournament.entrant(number).name.rpartition(" v")[0]) == typed_form(written):
                return number
    shown = ", ".join(names[:MAX_SHOWN] + ["…"] * (len(names) > MAX_SHOWN))
    raise BadInput(f"there is no entrant {quoted(written)}; choose from: {shown}")


def overview(store: TournamentStore) -> Iterator[str]:
    """Who wrote anything, and the first of each entrant's games with faults."""
    tournament = store.tournament()
    games, written, noted, troubled = Counter[int](), Counter[int](), Counter[int](), Counter[int]()
    faults = defaultdict[int, list[str]](list)
    for key, seats in store.seats_by_game(with_notes=True):
        for seat in seats:
            games[seat.entrant] += 1
            if seat.output is not None:
                written[seat.entrant] += 1
            if seat.notes is not None and any(note.text for note in unpack_notes(seat.notes)):
                noted[seat.entrant] += 1
            if seat.trouble is not None:
                troubled[seat.entrant] += 1
                if troubled[seat.entrant] <= FAULTS_LISTED:
                    faults[seat.entrant].append(f"  {key}: {_fault(seat.forfeit, seat.trouble)}")
    for n in (listed := sorted(written.keys() | noted.keys() | troubled.keys())):
        name = tournament.entrant(n).name
        notes = f", {noted[n]:,} with notes" if noted[n] else ""
        yield f"{name}: of {games[n]:,} games, {troubled[n]:,} with faults{notes} and {written[n]:,} with error output"
        yield from faults[n]
        if troubled[n] > FAULTS_LISTED:
            yield f"  and {troubled[n] - FAULTS_LISTED:,} more"
    yield from map(str, tournament.left_out or ())
    yield "\nAdd --entrant NAME or --game GAME to read them move by move." if listed else NOTHING
    yield from store.damage_notes()


def details(store: TournamentStore, entrant: str | None, game: str | None) -> Iterator[str]:
    """Every fault and all the kept notes and output of an entrant, a game, or both."""
    tournament = store.tournament()
    start = None if game is None else find_game(store, game)
    seated = [] if start is None else [seat.entrant for seat in store.seats_of([start])[start]]
    wanted = None if entrant is None else find_entrant(tournament, entrant, seated)
    is_empty = True
    for key, seats in islice(store.seats_by_game(start, with_notes=True), None if game is None else 1):
        if start not in (None, key):
            raise BadInput(f"{store.path}: the record of {start} is missing or damaged")
        for index, seat in enumerate(seats):
            if wanted in (None, seat.entrant) and (seat.trouble, seat.output, seat.notes) != (None, None, None):
                is_empty = False
                yield from seat_lines(key, tournament.entrant(seat.entrant).name, seat, index)
    if is_empty:
        yield NOTHING
    yield from store.damage_notes()


def seat_lines(key: GameKey, name: str, result: SeatResult, seat: int) -> Iterator[str]:
    """One seat's fault, notes and output in one game, move by move."""
    yield f"{key}, {name} in seat {seat + 1}"
    if result.trouble is not None:
        yield f"  {_fault(result.forfeit, result.trouble)} (late moves: {result.late}, illegal: {result.illegal})"
    notes, rest = read_notes(result, seat)
    for note in notes:
        yield from note_lines(note)
    if rest and notes:
        yield "  after its last decision:"
    yield from (f"    | {line}" for line in shown_lines(rest))


def note_lines(note: Note) -> Iterator[str]:
    """Printed lines begin with a bar."""
    faults = {"late": "late", "illegal": f"{note.answer!r} is not legal", "forfeit": "it forfeited"}
    remarks = [faults[note.fault]] if note.fault else []
    if note.is_void and note.fault is None:
        remarks.append(f"its answer {note.answer!r} came to nothing")
    if note.follows_late and note.output:
        remarks.append("its output may be from the late decision before")
    heading = (f"move {note.move}" if note.move else "start") + (f" ({'; '.join(remarks)})" if remarks else "")
    lines = shown_lines(note.text) + ([_CUTS[note.cut]] if note.cut else [])
    if lines or remarks or note.output:
        yield f"  {heading}: {''.join(lines[:1])}".rstrip()
    yield from (f"    {line}" for line in lines[1:])
    yield from (f"    | {line}" for line in shown_lines(note.output))


def _fault(forfeit: bool, trouble: str) -> str:
    return ("forfeited: " if forfeit else "") + plain(trouble)
