"""Playing a stored game again, with one bot in the foreground and no clock."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from threading import Event

import msgspec

from nightmarket.ai.bots.bot_spec import parse_bot
from nightmarket.ai.bots.registry import find_bot_folder, is_builtin, load_bot
from nightmarket.games.base import PASS
from nightmarket.games.chance import SeededChance
from nightmarket.games.errors import BadInput
from nightmarket.games.match import Match
from nightmarket.games.move_words import move_words_for
from nightmarket.games.records import split_move
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tournaments.config.definition import LEAGUE, Entrant
from nightmarket.tournaments.entrants.clock import MoveClock
from nightmarket.tournaments.entrants.entrant_seat import STAND_IN, EntrantSeat
from nightmarket.tournaments.entrants.local_process import LocalProcess
from nightmarket.tournaments.entrants.protocol_seat import ProtocolSeat, await_answers
from nightmarket.tournaments.run.referee import Referee, needs_process, require_sandbox_for
from nightmarket.tournaments.sandbox.availability import require_sandbox
from nightmarket.tournaments.storage.bot_versions import find_own_edit
from nightmarket.tournaments.storage.results import unpack_record
from nightmarket.tournaments.storage.store import open_to_read
from nightmarket.tournaments.storage.unplayed import find_fixture
from nightmarket.tournaments.tools.departure import fault_at, is_same_code, known_change, not_repeating
from nightmarket.tournaments.tools.logs import find_entrant, find_game


class BotCrashed(Exception):
    """The bot in the foreground raised the exception that is this one's cause."""


class _ForegroundSeat(EntrantSeat):
    def crash(self, error: Exception, is_over: bool = False) -> None:
        raise BotCrashed from error

    def take_note(self) -> str:
        return "" if self._driver is None else " | ".join(self._driver.take_notes())


def _from_anywhere(bot: str) -> str:
    """`--bot` is found from the current folder, and the game is played in another."""
    if is_builtin(bot):
        return bot
    find_bot_folder(bot)  # which refuses it in the user's own words
    spec = parse_bot(bot)
    return str(replace(spec, name=str(spec.path().absolute())))


class Rerun:
    """The others repeat their recorded moves for as long as the game matches its record."""

    def __init__(self, database: Path, game: str, entrant: str, tell: Callable[[str], None]) -> None:
        with open_to_read(database) as store:
            tournament = self._tournament = store.tournament()
            key = find_game(store, game)
            _, results, record, _ = store.game(key)
            seats = tuple(result.entrant for result in results)
            number = find_entrant(tournament, entrant, seats)
            # A league's bots are copies that nobody edits.
            self._edit = None if tournament.format == LEAGUE else find_own_edit(store, tournament, number)
            self._fixture = find_fixture(store, key)._replace(seats=seats)
        self._names, self._names_for_bots = tournament.names(seats), tournament.names_for_bots(seats)
        if number not in seats:
            raise BadInput(f"{key} was played by {', '.join(self._names)}; give one of them as --entrant")
        self._entrant = tournament.entrant(number)
        self._own: int = seats.index(number)
        self._result = results[self._own]
        self._change: str | None = None
        self._recorded = [split_move(entry) for entry in unpack_record(record)["moves"]]
        self._match = Match(tournament.setup(), SeededChance(self._fixture.deal_seed))
        self._tell: Callable[[str], None] = lambda line: tell(plain(line))
        self._never_stop = Event()
        self._referee = Referee()
        self._seats: dict[int, EntrantSeat] = {}
        self._is_on_record = True
        self._note = ""  # of the foreground bot's latest decision

    def play(self, bot: str | None = None, no_sandbox: bool = False) -> bool:
        """Play it with `bot` in place of the entrant's own, and say whether that seat had no trouble.

        `no_sandbox` is for that seat alone.
        """
        own, folder = self._own, Path(self._tournament.folder)
        self._tell(f"{self._fixture.key}: {self._names[own]} in seat {own + 1}. In order: {', '.join(self._names)}.")
        if self._result.trouble is not None:
            self._tell(f"Its trouble in the tournament: {self._result.trouble}")
        if bot is None and self._entrant.remote:
            raise BadInput(f"{self._entrant.name} is a remote entrant; say which bot plays for it with --bot")
        player = self._entrant if bot is None else Entrant(self._entrant.name, _from_anywhere(bot))
        is_sandboxed = not no_sandbox and needs_process(player) and self._was_sandboxed(bot)
        player = msgspec.structs.replace(player, sandbox=is_sandboxed)
        require_sandbox_for(self._tournament, {n for seat, n in enumerate(self._fixture.seats) if seat != own})
        if is_sandboxed:
            require_sandbox()
            self._tell("It runs in the sandbox, where no debugger reaches it. If you trust it, add --no-sandbox.")
        self._change = known_change(self._entrant, folder, bot, self._edit)
        with closing(self._referee), ExitStack() as cleanup:
            seat = self._seats[own] = self._seat_own(player, folder, cleanup)
            while asked := self._match.state.asked():
                self._settle(asked)
            places = self._match.state.places()
            for each in self._seats.values():
                with self._reporting_faults(each):
                    each.finish(places)
        if self._is_on_record:
            self._tell(f"All {len(self._recorded)} moves are as recorded.")
        place = len(places) if seat.forfeited else places[own]
        self._tell(f"Place {place} of {len(places)}; in the tournament it was {self._result.place}.")
        return seat.trouble is None

    def _was_sandboxed(self, bot: str | None) -> bool:
        """Whether this seat was or, if `bot` is another entrant's code, that entrant."""
        tournament = self._tournament
        return tournament.is_sandboxed(self._entrant) or any(
            tournament.is_sandboxed(other) and is_same_code(other.bot, Path(tournament.folder), bot)
            for other in (*tournament.entrants, *(each.entrant for each in tournament.left_out or ()))
            if bot is not None and other.bot is not None
        )

    def _seat_own(self, player: Entrant, folder: Path, cleanup: ExitStack) -> EntrantSeat:
        home = None if player.bot is None else find_bot_folder(player.bot, folder)
        if player.bot is None or player.sandbox or (home is not None and home.command is not None):
            return self._seat_command(player, cleanup)
        if (runs_in := folder if home is None else home.path).is_dir():
            cleanup.enter_context(chdir(runs_in))
        seat = _ForegroundSeat(self._match, self._fixture, self._own, self._names_for_bots)
        seat.seat_bot(load_bot(player.bot, folder))
        return seat

    def _seat_command(self, player: Entrant, cleanup: ExitStack) -> EntrantSeat:
        connection = cleanup.enter_context(closing(LocalProcess(self._tournament, player, debug=True)))
        cleanup.callback(connection.say_done)
        seat = ProtocolSeat(
            self._match, self._fixture, self._own, self._names_for_bots, connection, MoveClock(), self._never_stop
        )
        if seat.forfeited or connection.child is None:
            raise BadInput(f"entrant {self._entrant.name!r} cannot start: {seat.trouble}")
        self._tell(f"It is process {connection.child.pid}.")
        return seat

    def _settle(self, asked: list[int]) -> None:
        # As in the tournament, the bot is asked even where an earlier seat's answer will make its own void.
        wanted = [index for index in asked if index == self._own or not self._is_on_record]
        moves = {index: self._decide(index) for index in wanted}
        for index in asked:
            played = len(self._match.moves)
            recorded = self._recorded[played][1] if self._is_on_record else None
            move = moves.get(index) or recorded or self._decide(index)
            if recorded is not None and recorded != move:
                self._is_on_record = False
                words = move_words_for(self._match.setup)
                self._tell(
                    f"Move {played + 1} departs from the record: {self._names[index]} plays "
                    f"{words.shown(move, self._names)}, "
                    f"not {words.shown(recorded, self._names)}. The others now play for themselves."
                )
                self._explain_departure(played + 1)
            self._match.play(index, move)
            if move != PASS:
                return

    def _explain_departure(self, move: int) -> None:
        if self._note:
            self._tell(f"Its note now: {self._note}")
        known = [line for line in (fault_at(self._result, move), self._change) if line is not None]
        if self._seats[self._own].forfeited and not known:
            return  # that has just been told, and the move is the stand-in's
        for line in known or not_repeating(self._entrant, isinstance(self._seats[self._own], _ForegroundSeat)):
            self._tell(line)

    def _decide(self, index: int) -> str:
        if index not in self._seats:
            self._seats[index] = self._seat_other(index)
        seat = self._seats[index]
        with self._reporting_faults(seat):
            if isinstance(seat, ProtocolSeat) and not seat.forfeited:
                await_answers([seat], self._never_stop)
            move = seat.decide()
        if isinstance(seat, _ForegroundSeat):
            self._note = seat.take_note()
        return move

    def _seat_other(self, index: int) -> EntrantSeat:
        if self._tournament.entrant(self._fixture.seats[index]).remote:
            self._tell(f"{self._names[index]} is remote, so {STAND_IN} plays for it.")
            seat = EntrantSeat(self._match, self._fixture, index, self._names_for_bots)
            seat.seat_bot(load_bot(STAND_IN))
            return seat
        seat = self._referee.seat(self._tournament, self._fixture, self._match, index, self._names_for_bots)
        if seat.forfeited:
            self._tell(f"{self._names[index]} {seat.trouble}, so {STAND_IN} plays for it.")
        return seat

    @contextmanager
    def _reporting_faults(self, seat: EntrantSeat) -> Iterator[None]:
        before = (seat.trouble, seat.late + seat.illegal)
        yield
        if (seat.trouble, seat.late + seat.illegal) != before:
            outcome = f" It forfeits, and {STAND_IN} takes over." * seat.forfeited
            self._tell(f"After {len(self._match.moves)} moves, {self._names[seat.seat]}: {seat.trouble}.{outcome}")
