"""Finding a game, an entrant's error output, and the games with faults."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.names import typed_form
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.definition import FILL, Tournament
from nightmarket.tournaments.entrants.child_process import shown_output
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.storage.store import IS_GAME, KEY, TournamentStore

FAULTS_LISTED = 10
_GAME = re.compile(r"round(\d{1,9})-deal(\d{1,9})-lineup(\d{1,9})-rotation(\d{1,9})(?:\.json)?$")


def find_game(store: TournamentStore, written: str) -> GameKey:
    """A game by its name, or by the path of its exported record."""
    if found := _GAME.search(written.strip().lower().removesuffix(":")):
        key = GameKey(*(int(number) - 1 for number in found.groups()))
        if list(store.rows(f"SELECT 1 FROM games WHERE {IS_GAME}", *key)):
            return key
    examples = [
        f"; its first is {GameKey(*row)}" for row in store.rows(f"SELECT {KEY} FROM games ORDER BY {KEY} LIMIT 1")
    ]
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
    counts = "count(*) AS games, count(output) AS written, count(trouble) AS troubled"
    rows = list(store.rows(f"SELECT entrant, {counts} FROM seats GROUP BY entrant HAVING written + troubled"))
    for entrant, games, written, troubled in rows:
        name = tournament.entrant(entrant).name
        yield f"{name}: of {games:,} games, {troubled:,} with faults and {written:,} with error output"
        query = f"SELECT {KEY}, forfeit, trouble FROM seats WHERE entrant = ? AND trouble IS NOT NULL ORDER BY {KEY}"
        for *key, forfeit, trouble in store.rows(f"{query} LIMIT ?", entrant, FAULTS_LISTED):
            yield f"  {GameKey(*key)}: {_fault(forfeit, trouble)}"
        if troubled > FAULTS_LISTED:
            yield f"  and {troubled - FAULTS_LISTED:,} more"
    yield "\nAdd --entrant NAME or --game GAME to read the output." if rows else "No faults, and no error output."


def details(store: TournamentStore, entrant: str | None, game: str | None) -> Iterator[str]:
    """Every fault and all the kept output of an entrant, a game, or both."""
    tournament = store.tournament()
    conditions = ["(trouble IS NOT NULL OR output IS NOT NULL)"]
    values: list[int] = []
    if entrant is not None:
        conditions.append("entrant = ?")
        values.append(find_entrant(tournament, entrant))
    if game is not None:
        conditions.append(IS_GAME)
        values += find_game(store, game)
    columns = f"{KEY}, seat, entrant, late, illegal, forfeit, trouble, output"
    rows = store.rows(f"SELECT {columns} FROM seats WHERE {' AND '.join(conditions)} ORDER BY {KEY}, seat", *values)
    key = None
    for key, seats in groupby(rows, lambda row: GameKey(*row[:4])):
        for seat, number, late, illegal, forfeit, trouble, output in (row[4:] for row in seats):
            yield f"{key}, {tournament.entrant(number).name} in seat {seat}"
            if trouble is not None:
                yield f"  {_fault(forfeit, trouble)} (late moves: {late}, illegal: {illegal})"
            yield from (f"  | {shown_output(line)}" for line in (output or "").splitlines())
    if key is None:
        yield "No faults, and no error output."


def _fault(forfeit: bool, trouble: str) -> str:
    return ("forfeited: " if forfeit else "") + plain(trouble)
