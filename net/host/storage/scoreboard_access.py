"""Reading and resetting a scoreboard from another process than its host, which may be running.

No frame resets a scoreboard. The organiser is whoever may write in the host's data folder.
"""

from __future__ import annotations

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from nightmarket.games.errors import BadInput
from nightmarket.games.files.database import DatabaseInUse, read_database, version_of, write_database
from nightmarket.net.host.storage.queries import ReadQueries
from nightmarket.net.host.storage.schema import FIRST_WITH_SCOREBOARD, HOST_DATABASE
from nightmarket.net.host.storage.scoreboard import Evening, begin_evening, evenings, score_rows
from nightmarket.net.protocol.host_frames import ScoreRow

RESET_SECONDS = 10
POLL_SECONDS = 0.05


class Scores(NamedTuple):
    evening: Evening
    rows: list[ScoreRow]


def read_evenings(database: Path) -> list[Evening]:
    """The latest first, which may have no game yet."""
    with read_database(database, HOST_DATABASE) as db:
        return (evenings(ReadQueries(db)) if version_of(db) >= FIRST_WITH_SCOREBOARD else []) or [Evening()]


def read_scores(database: Path, number: int | None = None) -> Scores:
    """All the rows of that evening, or of the latest."""
    with read_database(database, HOST_DATABASE) as db:
        db.execute("BEGIN")  # one snapshot, while games go on ending
        reads = ReadQueries(db)
        known = (evenings(reads) if version_of(db) >= FIRST_WITH_SCOREBOARD else []) or [Evening()]
        evening = next((each for each in known if number in (None, each.number)), None)
        if evening is None:
            raise BadInput(f"{database}: it has no evening {number}; the latest is {known[0].number}")
        return Scores(evening, score_rows(reads, evening.number) if evening.games else [])


def reset_request(database: Path) -> Path:
    """A running host is its database's only writer. It resets the scoreboard on seeing this file, and deletes it."""
    return Path(f"{database}-reset-scoreboard")


def reset_scoreboard(database: Path) -> None:
    """Returns once the reset is on disk. Raises `BadInput`."""
    with suppress(DatabaseInUse), write_database(database, HOST_DATABASE) as db, db:
        begin_evening(db)
        return
    request, deadline = reset_request(database), time.monotonic() + RESET_SECONDS
    try:
        request.touch(0o600)
        try:
            while os.path.exists(request):
                if time.monotonic() > deadline:
                    raise BadInput(f"{database}: its host did not reset the scoreboard; restart it, and try again")
                time.sleep(POLL_SECONDS)
        finally:
            request.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"{request}: cannot write there: {error.strerror}") from None
