"""Reading runs. All of it blocks, so the screens call it in a thread."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from math import ceil, inf
from pathlib import Path
from time import monotonic
from typing import Generic, NamedTuple, TypeVar

from msgspec import MsgspecError

from nightmarket.games.errors import BadInput
from nightmarket.games.messages import Message
from nightmarket.tournaments.config.definition import Tournament
from nightmarket.tournaments.formats.bracket import Round
from nightmarket.tournaments.formats.schedule import entrant_key
from nightmarket.tournaments.formats.sizes import planned_games
from nightmarket.tournaments.stats.standings import Standings, read_standings
from nightmarket.tournaments.storage.rounds import bracket_if_sound
from nightmarket.tournaments.storage.store import RunState, open_to_read
from nightmarket.tui.i18n.language import _
from nightmarket.tui.screens.tournaments.process import is_running, sidecar_file

Reading = TypeVar("Reading")


class RunSummary(NamedTuple):
    tournament: Tournament
    games: int
    planned: int | None
    complete: bool
    share: float
    seconds_left: float | None = None  # known only for a run with `hours`

    def counted(self) -> str:
        text = _("{games:,} games") if self.complete or self.planned is None else _("{games:,} of {planned:,} games")
        return text.format(games=self.games, planned=self.planned)


class RunDetails(NamedTuple):
    summary: RunSummary
    standings: Standings
    rounds: list[Round]
    keys: dict[str, str]  # by name, for the remote entrants of a run that is not over
    waiting: Message | None


def read_summary(database: Path) -> RunSummary:
    with open_to_read(database) as store:
        tournament, (games, planned, complete) = store.tournament(), store.progress()
        if tournament.hours and not complete:
            state = store.run_state()
            left = seconds_left_by_clock(tournament, games, state)
            return RunSummary(tournament, games, planned, complete, state.seconds / (state.seconds + left), left)
        return RunSummary(tournament, games, planned, complete, games / planned if planned else complete)


def seconds_left_by_clock(tournament: Tournament, games: int, state: RunState) -> float:
    """What remains of the `hours`, and then of the round under way, which is always finished."""
    allowed = (tournament.hours or 0) * 3600
    if not games or not state.seconds:
        return allowed
    each = state.seconds / games
    at_time_up = max(games, state.reached, ceil(allowed / each))
    return ((planned_games(tournament, at_time_up, inf, state.withdrawn) or games) - games) * each


def read_details(database: Path) -> RunDetails:
    summary = read_summary(database)
    with open_to_read(database) as store:
        rounds = bracket_if_sound(store) or []
        remote = [each.name for each in summary.tournament.entrants if each.remote and not summary.complete]
        keys = {name: entrant_key(store.secret(), name) for name in remote}
        waiting = store.waiting()
    return RunDetails(summary, read_standings(database), rounds, keys, waiting)


class DatabaseWatcher(Generic[Reading]):
    """Reads a database again only once it has changed, and rests after a slow reading to leave the run its cores."""

    def __init__(self, database: Path, read: Callable[[Path], Reading]) -> None:
        self.database = database
        self.reading: Reading | None = None
        self.problem = ""
        self.running = False
        self.changed_at = 0
        self._read = read
        self._seen: object = None
        self._rests_until = 0.0

    def look(self) -> None:
        was_running, self.running = self.running, is_running(self.database)
        marks, began = self._marks(), monotonic()
        if marks == self._seen or (was_running and self.running and began < self._rests_until):
            return
        try:
            self.reading, self.problem = self._read(self.database), ""
        except (BadInput, OSError, MsgspecError) as error:
            self.reading, self.problem = None, str(error)
        self._seen, self.changed_at = marks, max(marks, default=(0, 0))[0]
        self._rests_until = began + 5 * (monotonic() - began)

    def _marks(self) -> list[tuple[int, int]]:
        marks = []
        for path in (self.database, sidecar_file(self.database, "wal")):
            with suppress(OSError):
                if (status := path.stat()).st_size:  # a mere reader makes an empty log
                    marks.append((status.st_mtime_ns, status.st_size))
        return marks


class TimeLeftEstimate:
    """The time left: by the run's own clock if it has `hours`, and otherwise from the pace of the last minutes."""

    def __init__(self) -> None:
        self._samples: deque[tuple[float, float]] = deque(maxlen=240)

    def seconds_left(self, summary: RunSummary, running: bool) -> float | None:
        if summary.seconds_left is not None:
            return summary.seconds_left if running else None
        share = summary.share
        if not running:
            self._samples.clear()
        elif share and (not self._samples or share != self._samples[-1][1]):
            self._samples.append((monotonic(), share))
        if len(self._samples) < 3:
            return None
        (then, before), (now, after) = self._samples[1], self._samples[-1]  # the first may be an old run's
        return (1 - after) * (now - then) / (after - before) if after > before else None
