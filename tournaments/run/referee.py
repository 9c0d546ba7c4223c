"""Playing games. A `Job` in and `GameResult`s out are all that passes between the runner and a worker."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from random import Random
from threading import Event
from time import monotonic
from typing import NamedTuple

import msgpack
from msgspec.structs import replace

from nightmarket.ai.bots.bot import BotFactory
from nightmarket.ai.bots.bot_spec import parse_bot
from nightmarket.ai.bots.registry import is_builtin, load_bot
from nightmarket.games.chance import SeededChance
from nightmarket.games.errors import BadInput
from nightmarket.games.match import Match
from nightmarket.tournaments.config.definition import FILL, LEAGUE, Entrant, Tournament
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
from nightmarket.tournaments.reasons import TroubleReason, english
from nightmarket.tournaments.run.builtin_seat import BuiltinSeat
from nightmarket.tournaments.sandbox.availability import require_sandbox
from nightmarket.tournaments.storage.results import GameResult, SeatResult, pack_record

KEPT_PROCESSES = 16
"""The most entrants' processes that a referee has running, unless one table needs more."""
REMEMBERED_PROCESSES = 256
"""How many it keeps track of, running or not. One that is started again need not look for its build again."""
_NEVER_RAN = (TroubleReason.NOT_A_BOT, TroubleReason.NOT_BUILT, TroubleReason.CANNOT_RUN)
_UNSEATED = Entrant("", bot="random")


class Job(NamedTuple):
    tournament: Tournament
    fixtures: tuple[Fixture, ...]
    folders: Mapping[int, str] = {}
    """By entrant: where its paths start from, if that is not the tournament's folder."""

    def seated(self) -> set[int]:
        return {number for fixture in self.fixtures for number in fixture.seats}

    def for_sending(self) -> Job:
        """A league has thousands of versions. Each is a folder apart, so a worker need know only of those seated."""
        if self.tournament.format != LEAGUE:
            return self
        entrants = [_UNSEATED] * len(self.tournament.entrants)
        for number in self.seated() - {FILL}:
            entrants[number] = self.tournament.entrants[number]
        return self._replace(tournament=replace(self.tournament, entrants=tuple(entrants)))


class EntrantCannotStart(BadInput):
    def __init__(self, entrant: Entrant, why: str, output: str = "", never_ran: bool = False) -> None:
        said = f" Its error output:\n{output}" if output else ""
        super().__init__(f"entrant {entrant.name!r} cannot start: {why}.{said}")
        self.why = english(why)
        self.output = output
        self.never_ran = never_ran
        """It could not even be read, built or run, as on a machine without its compiler or interpreter."""


def needs_process(entrant: Entrant) -> bool:
    return entrant.command is not None or (entrant.bot is not None and not is_builtin(entrant.bot))


def require_sandbox_for(tournament: Tournament, numbers: Iterable[int] | None = None) -> None:
    """Raises `BadInput` if one of these entrants, by default any, needs the sandbox and this machine has none."""
    entrants = map(tournament.entrant, (*range(len(tournament.entrants)), FILL) if numbers is None else numbers)
    if any(tournament.is_sandboxed(entrant) and needs_process(entrant) for entrant in entrants):
        require_sandbox()


class Referee:
    """Plays one game at a time, and keeps the entrants' processes from one job of a tournament to the next."""

    def __init__(self, remotes: Mapping[int, EntrantConnection] | None = None, stop: Event | None = None) -> None:
        self._remotes = remotes or {}
        self._stop = stop or Event()
        self._factories: dict[str, BotFactory] = {}
        self._processes: dict[tuple[int, int, int], LocalProcess] = {}
        """The one used longest ago comes first."""
        self._running: list[LocalProcess] = []
        self._folders: Mapping[int, str] = {}
        self._to_come: Counter[int] = Counter()
        """By entrant: its games that are left in this job."""
        self._rng = Random(0)

    def play(self, job: Job) -> list[GameResult]:
        """Leaves out any game that a remote entrant could not begin."""
        setup, games = job.tournament.setup(), []
        self._folders = job.folders
        self._to_come = Counter(number for fixture in job.fixtures for number in fixture.seats)
        for fixture in job.fixtures:
            self._to_come.subtract(fixture.seats)
            match = Match(setup, SeededChance(fixture.deal_seed), await_all=True)
            games.append(self._play_game(job.tournament, fixture, match))
        return [game for game in games if game is not None]

    def check_starts(self, tournament: Tournament, number: int) -> None:
        """Start an entrant once, or raise `BadInput`: `EntrantCannotStart`, if the trouble is the entrant's own."""
        entrant = tournament.entrant(number)
        if entrant.remote:
            return
        if entrant.bot is not None and is_builtin(entrant.bot):
            load_bot(entrant.bot)(tournament.game)  # refuses a game that it does not play
            return
        require_sandbox_for(tournament, [number])
        connection = self._process(replace(tournament, skip_broken=True), number, 0, 0)  # so that it only reports
        self._make_room(tournament, [connection])
        try:
            connection.open()
        except EntrantUnavailable as absent:
            never_ran = absent.why.reason in _NEVER_RAN
            raise EntrantCannotStart(entrant, absent.why, connection.take_output(), never_ran) from None

    def interrupt(self) -> None:
        self._stop.set()

    def close(self) -> None:
        for connection in self._running:
            connection.say_done()
        for connection in self._running:
            connection.close()
        self._running.clear()

    def _process(self, tournament: Tournament, number: int, copy: int, process_set: int) -> LocalProcess:
        if (process := self._processes.pop(key := (number, copy, process_set), None)) is None:
            if number in self._folders:
                tournament = replace(tournament, folder=self._folders[number])
            process = LocalProcess(tournament, tournament.entrant(number), self._stop)
        self._processes[key] = process
        return process

    def _make_room(self, tournament: Tournament, wanted: list[LocalProcess]) -> None:
        self._running += [connection for connection in wanted if connection not in self._running]
        while len(self._running) > max(KEPT_PROCESSES, len(wanted)):
            idle = self._least_needed(tournament, set(self._running).difference(wanted))
            self._running.remove(idle)
            idle.say_done()
            idle.close()
        if (surplus := len(self._processes) - REMEMBERED_PROCESSES) > 0:
            for key in [key for key, each in self._processes.items() if each not in self._running][:surplus]:
                del self._processes[key]

    def _least_needed(self, tournament: Tournament, idle: set[LocalProcess]) -> LocalProcess:
        """If it can be, one that this job has done with.

        In a league it is the one unused longest, since new versions play far more than others, and old ones never. A
        tournament's schedule goes in cycles, where that one is often needed next, so chance chooses.
        """
        keys = [key for key, process in self._processes.items() if process in idle]
        keys = [key for key in keys if self._to_come[key[0]] <= 0] or keys
        return self._processes[keys[0] if tournament.format == LEAGUE else self._rng.choice(keys)]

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
        self._make_room(tournament, list(local.values()))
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
