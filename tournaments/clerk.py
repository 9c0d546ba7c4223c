"""Storing results in the schedule's order, and all that is decided by that order: withdrawals, and the end."""

from __future__ import annotations

from time import monotonic

from nightmarket.tournaments.changes import fingerprints
from nightmarket.tournaments.definition import FILL, FORFEITS_TO_WITHDRAW, Tournament
from nightmarket.tournaments.formats.sizes import planned_games
from nightmarket.tournaments.results import GameResult
from nightmarket.tournaments.schedule import Fixture
from nightmarket.tournaments.store import Store, as_json


class Clerk:
    def __init__(self, tournament: Tournament, store: Store) -> None:
        self._tournament = tournament
        self._store = store
        self._ledger = store.ledger()
        self._began: float | None = None
        self.withdrawn = self._ledger.withdrawn
        self.played, self.total, _ = store.progress()

    def is_finished(self) -> bool:
        return self.total is not None and self.played >= self.total

    def start_clock(self) -> None:
        self._began = monotonic() - self._ledger.seconds

    def reseat(self, game: Fixture) -> Fixture:
        """The game with the fill bot in the seats of those withdrawn."""
        if self.withdrawn.keys().isdisjoint(game.seats):
            return game
        return game._replace(seats=tuple(FILL if number in self.withdrawn else number for number in game.seats))

    def is_void(self, game: GameResult) -> bool:
        """It was played ahead of a withdrawal, and by the entrant that went."""
        return bool(self.withdrawn) and any(seat.entrant in self.withdrawn for seat in game.seats)

    def enter(self, games: list[GameResult]) -> int:
        """Store the next games of the schedule, up to a withdrawal or the end, and return how many."""
        if self._began is not None:
            self._ledger.seconds = monotonic() - self._began
        self._plan()
        first = self.played
        for game in games:
            if self.is_finished():
                break
            self.played += 1
            if self._withdraws(game):
                self._plan()
                break
        self._store.add(games[: self.played - first], self._ledger)
        return self.played - first

    def _plan(self) -> None:
        self.total = planned_games(self._tournament, self.played, self._ledger.seconds, self.withdrawn)

    def _withdraws(self, game: GameResult) -> bool:
        streaks, before = self._ledger.streaks, len(self.withdrawn)
        for seat in game.seats:
            if not seat.forfeit:
                streaks.pop(seat.entrant, None)
            elif seat.entrant != FILL:
                streaks[seat.entrant] = streaks.get(seat.entrant, 0) + 1
                if streaks[seat.entrant] == FORFEITS_TO_WITHDRAW:
                    self.withdrawn[seat.entrant] = game.key
        return len(self.withdrawn) > before

    def note_changed_files(self) -> None:
        """Compare the bots' files with what they were when the run last started."""
        tournament, store = self._tournament, self._store
        notes = store.file_notes()
        digests = {}
        for number in (*range(len(tournament.entrants)), FILL):
            entrant = tournament.entrant(number)
            for file, digest in fingerprints(tournament.folder, entrant).items():
                fact = f"file {number} {file}"
                digests[fact] = digest
                note = (
                    f"{entrant.name}: {file} changed after game {self.played:,} of the tournament, so an earlier "
                    "version played until then. To rank the new one alone, give another --db."
                )
                if self.played and store.fact(fact) not in (None, digest) and note not in notes:
                    notes.append(note)
        store.set_facts(file_notes=as_json(notes), **digests)
