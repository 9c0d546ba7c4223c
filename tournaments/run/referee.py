"""Playing games. A `Job` in and `GameResult`s out are all that passes between the runner and a worker."""

from __future__ import annotations

from collections.abc import Mapping
from random import Random
from threading import Event
from time import monotonic
from typing import NamedTuple

import msgpack

from nightmarket.ai.bots.bot import BotFactory
from nightmarket.ai.bots.bot_spec import parse_bot
from nightmarket.ai.bots.registry import is_builtin, load_bot
from nightmarket.games.chance import SeededChance
from nightmarket.games.errors import BadInput
from nightmarket.games.match import Match
from nightmarket.tournaments.config.definition import Entrant, Tournament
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
from nightmarket.tournaments.run.builtin_seat import BuiltinSeat
from nightmarket.tournaments.storage.results import GameResult, SeatResult, pack_record

KEPT_PROCESSES = 16
"""The most entrants' processes that a referee has running, unless one table needs more."""


class Job(NamedTuple):
    tournament: Tournament
    fixtures: tuple[Fixture, ...]


def needs_process(entrant: Entrant) -> bool:
    return entrant.command is not None or (entrant.bot is not None and not is_builtin(entrant.bot))


class Referee:
    """Plays one game at a time, and keeps the entrants' processes from one job of a tournament to the next."""

    def __init__(self, remotes: Mapping[int, EntrantConnection] | None = None, stop: Event | None = None) -> None:
        self._remotes = remotes or {}
        self._stop = stop or Event()
        self._factories: dict[str, BotFactory] = {}
        self._processes: dict[tuple[int, int, int], LocalProcess] = {}
        self._running: list[LocalProcess] = []
        self._rng = Random(0)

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
        self._make_room([connection])
        try:
            connection.open()
        except EntrantUnavailable as absent:
            output = connection.take_output()
            said = f" Its error output:\n{output}" if output else ""
            raise BadInput(f"entrant {entrant.name!r} cannot start: {absent}.{said}") from None

    def interrupt(self) -> None:
        self._stop.set()

    def close(self) -> None:
        for connection in self._running:
            connection.say_done()
        for connection in self._running:
            connection.close()
        self._running.clear()

    def _process(self, tournament: Tournament, number: int, copy: int, process_set: int) -> LocalProcess:
        if (key := (number, copy, process_set)) not in self._processes:
            self._processes[key] = LocalProcess(tournament, tournament.entrant(number), self._stop)
        return self._processes[key]

    def _make_room(self, wanted: list[LocalProcess]) -> None:
        """End idle processes, at random: schedules go in cycles, so the one unused longest is often needed next."""
        self._running += [connection for connection in wanted if connection not in self._running]
        while len(self._running) > max(KEPT_PROCESSES, len(wanted)):
            idle = self._rng.choice([connection for connection in self._running if connection not in wanted])
            self._running.remove(idle)
            idle.say_done()
            idle.close()

    def _local_processes(self, tournament: Tournament, fixture: Fixture) -> dict[int, LocalProcess]:
        """By seat."""
        return {
            index: self._process(tournament, number, fixture.seats[:index].count(number), fixture.process_set)
            for index, number in enumerate(fixture.seats)
            if needs_process(tournament.entrant(number))
        }

    def seat(self, tournament: Tournament, fixture: Fixture, match: Match, index: int, names: list[str]) -> EntrantSeat:
        number = fixture.seats[index]
        spec = tournament.entrant(number).bot
        if spec is not None and is_builtin(spec):
            if settings := fixture.settings.get(number):
                spec = str(parse_bot(spec).with_settings(settings))
            if spec not in self._factories:
                self._factories[spec] = load_bot(spec)
            seat = BuiltinSeat(match, fixture, index, names)
            seat.seat_bot(self._factories[spec])
            return seat
        local = self._local_processes(tournament, fixture)
        self._make_room(list(local.values()))
        connection = self._remotes.get(number) or local[index]
        clock = MoveClock(tournament.move_ms, tournament.bank_ms, tournament.start_ms)
        return ProtocolSeat(match, fixture, index, names, connection, clock, self._stop)

    def _play_game(self, tournament: Tournament, fixture: Fixture, match: Match) -> GameResult | None:
        if self._remotes and not all(self._remotes[n].is_ready() for n in fixture.seats if n in self._remotes):
            return None
        began, names = monotonic(), tournament.names_for_bots(fixture.seats)
        seats = [self.seat(tournament, fixture, match, index, names) for index in range(len(names))]
        protocol_seats = [seat for seat in seats if isinstance(seat, ProtocolSeat)]
        self._play_moves(match, seats, protocol_seats)
        places = _places(match.state.places(), [seat.forfeited for seat in seats])
        for seat in seats:
            seat.finish(places)
        if any(seat.never_began for seat in protocol_seats):
            return None
        results = (_result(seat, places, figures) for seat, figures in zip(seats, match.figures(), strict=True))
        game = GameResult(fixture.key, tuple(results), pack_record(match.record()))
        waited = sum(seat.seconds_waited() for seat in protocol_seats)
        return game._replace(seconds=max(0.0, monotonic() - began - waited))

    def _play_moves(self, match: Match, seats: list[EntrantSeat], protocol_seats: list[ProtocolSeat]) -> None:
        """A run spends most of its time in this loop."""
        state, stop = match.state, self._stop
        speakers = {seat.seat for seat in protocol_seats}
        while asked := state.asked():
            if stop.is_set():
                raise RunStopped
            if not speakers.isdisjoint(asked):
                await_answers([seat for seat in protocol_seats if seat.seat in asked and not seat.forfeited], stop)
            for index in asked:
                seat = seats[index]
                match.answer_unchecked(asked, index, seat.decide(), seat.action)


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
        notes=seat.notes,
        figures=msgpack.packb(figures),
    )
