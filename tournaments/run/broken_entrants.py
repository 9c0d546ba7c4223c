"""`skip_broken`: finding the entrants that cannot start. That is settled before the first game, and then stays."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from threading import Event

from nightmarket.games.errors import BadInput
from nightmarket.tournaments.config.definition import LeftOut, Tournament
from nightmarket.tournaments.run.pools import cores, raise_limits_for
from nightmarket.tournaments.run.referee import EntrantCannotStart, Referee, needs_process
from nightmarket.tournaments.storage.bot_versions import files_digest
from nightmarket.tournaments.storage.store import open_to_read


def without_broken(tournament: Tournament, database: Path | None = None, workers: int | None = None) -> Tournament:
    """Without those that the run in `database` left out or, if it has not begun, those that cannot start now."""
    if not tournament.skip_broken or tournament.left_out is not None:
        return tournament
    if database is not None:
        with suppress(BadInput), open_to_read(database) as store:
            if store.count():
                return tournament.without(store.tournament().left_out or ())
    size, stop = min(workers or cores(), cores()), Event()
    raise_limits_for(tournament, size)
    numbers = [number for number, entrant in enumerate(tournament.entrants) if needs_process(entrant)]
    with ThreadPoolExecutor(size) as threads:
        try:
            left_out = tuple(filter(None, threads.map(partial(_try_starting, tournament, stop), numbers)))
        finally:
            stop.set()
    rest = tournament.without(left_out)
    if not rest.entrants or (tournament.challengers and not rest.challengers):
        who = "challenger" if rest.entrants else "entrant"
        raise BadInput("\n".join([f"no {who} can start, so nothing was played.", *map(str, left_out)]))
    return rest


def _try_starting(tournament: Tournament, stop: Event, number: int) -> LeftOut | None:
    try:
        with closing(Referee(stop=stop)) as referee:
            referee.check_starts(tournament, number)
    except EntrantCannotStart as failure:
        entrant = tournament.entrants[number]
        return LeftOut(entrant, failure.why, failure.output, files_digest(tournament, entrant))
    return None
