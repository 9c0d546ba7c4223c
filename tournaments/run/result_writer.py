"""Storing results in the schedule's order, which also decides withdrawals and when the tournament ends."""

from __future__ import annotations

from math import inf

from nightmarket.tournaments.config.definition import FILL, FORFEITS_TO_WITHDRAW, Tournament
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.formats.schedule import Fixture
from nightmarket.tournaments.formats.sizes import planned_games
from nightmarket.tournaments.run.play_clock import PlayClock
from nightmarket.tournaments.storage.bot_versions import VersionWatch
from nightmarket.tournaments.storage.results import GameResult, SeatResult
from nightmarket.tournaments.storage.store import TournamentStore


class ResultWriter:
    def __init__(self, tournament: Tournament, store: TournamentStore, versions: VersionWatch | None) -> None:
        """With no `versions`, the bots are copies that nobody edits."""
        self.tournament = tournament
        self._store = store
        self._versions = versions
        self._run_state = store.run_state()
        self.clock = PlayClock(self._run_state.seconds)
        self.withdrawn = self._run_state.withdrawn
        self.played, self.total, _ = store.progress()

    def is_finished(self) -> bool:
        return self.total is not None and self.played >= self.total

    def reseat(self, game: Fixture) -> Fixture:
        """The game with the fill bot in the seats of those withdrawn."""
        if self.withdrawn.keys().isdisjoint(game.seats):
            return game
        return game._replace(seats=tuple(FILL if number in self.withdrawn else number for number in game.seats))

    def is_void(self, game: GameResult) -> bool:
        """Whether it was played early, by an entrant that has been withdrawn since."""
        return bool(self.withdrawn) and any(seat.entrant in self.withdrawn for seat in game.seats)

    def games_left(self, postponed: int) -> float:
        """How many games remain besides those `postponed`. Infinite while `hours` have not run out."""
        return inf if self.total is None else self.total - self.played - postponed

    def note_postponed(self, postponed: int) -> None:
        self._run_state.reached = max(self._run_state.reached, self.played + postponed)

    def withdraw_absent(self, entrant: int, first_missed: GameKey) -> None:
        self.withdrawn[entrant] = first_missed
        self._run_state.absent.add(entrant)
        self.store_games([])

    def store_games(self, games: list[GameResult], postponed: int = 0) -> int:
        """Store games up to a withdrawal or the end, and return how many. `postponed` earlier ones are still due."""
        if self._versions is not None:
            self._versions.check()
        self._run_state.seconds = self.clock.seconds
        self._plan()
        first = self.played
        for game in games:
            if self.games_left(postponed) <= 0:
                break
            self.played += 1
            self.note_postponed(postponed)
            if self._withdraws(game):
                self._plan()
                break
        self._store.add(games[: self.played - first], self._run_state)
        return self.played - first

    def _plan(self) -> None:
        reached = max(self.played, self._run_state.reached)
        self.total = planned_games(self.tournament, reached, self._run_state.seconds, self.withdrawn)

    def _withdraws(self, game: GameResult) -> bool:
        streaks, before = self._run_state.streaks, len(self.withdrawn)
        for seat in game.seats:
            if not seat.forfeit:
                streaks.pop(seat.entrant, None)
            elif seat.entrant != FILL:
                streaks[seat.entrant] = streaks.get(seat.entrant, 0) + 1
                if streaks[seat.entrant] == FORFEITS_TO_WITHDRAW:
                    self._withdraw(seat, game.key)
        return len(self.withdrawn) > before

    def _withdraw(self, seat: SeatResult, last_game: GameKey) -> None:
        self.withdrawn[seat.entrant] = last_game
