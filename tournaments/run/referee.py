"""Playing games. A `Job` in and `GameResult`s out are all that passes between the runner and a worker."""

from __future__ import annotations

from collections.abc import Mapping
from threading import Event
from typing import NamedTuple

import msgpack

from nightmarket.ai.bots.bot import BotFactory
from nightmarket.ai.bots.registry import is_builtin, load_bot
from nightmarket.games.chance import SeededChance
from nightmarket.games.errors import BadInput
from nightmarket.games.match import Match
from nightmarket.tournaments.config.definition import Tournament
from nightmarket.tournaments.entrants.clock import MoveClock
from nightmarket.tournaments.entrants.entrant_seat import EntrantSeat
from nightmarket.tournaments.entrants.local_process import (
    EntrantConnection,
    EntrantUnavailable,
    LocalProcess,
    RunStopped,
)
from nightmarket.tournaments.entrants.protocol_seat import ProtocolSeat, await_answers
from nightmarket.tournaments.formats.schedule import Fixture
from nightmarket.tournaments.storage.results import GameResult, SeatResult, pack_record


class Job(NamedTuple):
    tournament: Tournament
    fixtures: tuple[Fixture, ...]


class Referee:
    """Plays one game at a time, and keeps the entrants' processes from one job of a tournament to the next."""

    def __init__(self, remotes: Mapping[int, EntrantConnection] | None = None, stop: Event | None = None) -> None:
        self._remotes = remotes or {}
        self._stop = stop or Event()
        self._factories: dict[str, BotFactory] = {}
        self._processes: dict[tuple[int, int, int], LocalProcess] = {}

    def play(self, job: Job) -> list[GameResult]:
        """Leaves out any game that a remote entrant could not begin."""
        setup = job.tournament.setup()
        games = (
            self._play_game(job.tournament, fixture, Match(setup, SeededChance(fixture.deal_seed), await_all=True))
            for fixture in job.fixtures
        )
        return [game for game in games if game is not None]

    def check_starts(self, tournament: Tournament, number: int) -> None:
        """Start an entrant once, or raise `BadInput` with its error output."""
        entrant = tournament.entrant(number)
        if entrant.remote:
            return
        if entrant.bot is not None and is_builtin(entrant.bot):
            load_bot(entrant.bot)(tournament.game)  # refuses a game that it does not play
            return
        connection = self._process(tournament, number, 0, 0)
        try:
            connection.open()
        except EntrantUnavailable as absent:
            output = connection.take_output()
            said = f" Its error output:\n{output}" if output else ""
            raise BadInput(f"entrant {entrant.name!r} cannot start: {absent}.{said}") from None

    def interrupt(self) -> None:
        self._stop.set()

    def close(self) -> None:
        for connection in self._processes.values():
            connection.say_done()
        for connection in self._processes.values():
            connection.close()
        self._processes.clear()

    def _process(self, tournament: Tournament, number: int, copy: int, process_set: int) -> LocalProcess:
        if (key := (number, copy, process_set)) not in self._processes:
            self._processes[key] = LocalProcess(tournament, tournament.entrant(number), self._stop)
        return self._processes[key]

    def seat(self, tournament: Tournament, fixture: Fixture, match: Match, index: int, names: list[str]) -> EntrantSeat:
        number = fixture.seats[index]
        spec = tournament.entrant(number).bot
        if spec is not None and is_builtin(spec):
            if spec not in self._factories:
                self._factories[spec] = load_bot(spec)
            seat = EntrantSeat(match, fixture, index, names)
            seat.seat_bot(self._factories[spec])
            return seat
        copy = fixture.seats[:index].count(number)
        connection = self._remotes.get(number) or self._process(tournament, number, copy, fixture.process_set)
        clock = MoveClock(tournament.move_ms, tournament.bank_ms, tournament.start_ms)
        return ProtocolSeat(match, fixture, index, names, connection, clock, self._stop)

    def _play_game(self, tournament: Tournament, fixture: Fixture, match: Match) -> GameResult | None:
        if self._remotes and not all(self._remotes[n].is_ready() for n in fixture.seats if n in self._remotes):
            return None
        names = tournament.names(fixture.seats)
        seats = [self.seat(tournament, fixture, match, index, names) for index in range(len(names))]
        protocol_seats = [seat for seat in seats if isinstance(seat, ProtocolSeat)]
        state, stop = match.state, self._stop
        while asked := state.asked():
            if stop.is_set():
                raise RunStopped
            if protocol_seats:
                await_answers([seat for seat in protocol_seats if seat.seat in asked and not seat.forfeited], stop)
            for index in asked:
                seat = seats[index]
                match.answer_unchecked(asked, index, seat.decide(), seat.action)
        places = _places(match.state.places(), [seat.forfeited for seat in seats])
        for seat in seats:
            seat.finish(places)
        if any(seat.never_began for seat in protocol_seats):
            return None
        results = (_result(seat, places, figures) for seat, figures in zip(seats, match.figures(), strict=True))
        return GameResult(fixture.key, tuple(results), pack_record(match.record()))


def _places(played: list[int], forfeited: list[bool]) -> list[int]:
    """Every forfeit takes last place, and the others move up."""
    kept = [place for place, out in zip(played, forfeited, strict=True) if not out]
    return [
        len(played) if out else 1 + sum(other < place for other in kept)
        for place, out in zip(played, forfeited, strict=True)
    ]


def _result(seat: EntrantSeat, places: list[int], figures: dict[str, int]) -> SeatResult:
    place = places[seat.seat]
    return SeatResult(
        entrant=seat.fixture.seats[seat.seat],
        place=place,
        win=1 / places.count(1) if place == 1 else 0.0,
        decisions=seat.decisions,
        seconds=seat.seconds,
        slowest=seat.slowest,
        late=seat.late,
        illegal=seat.illegal,
        forfeit=seat.forfeited,
        trouble=seat.trouble,
        output=seat.output,
        figures=msgpack.packb(figures),
    )
