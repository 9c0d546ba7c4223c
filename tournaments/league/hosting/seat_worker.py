"""The worker process that referees one of a league's bots at a host's table.

It follows the game on a copy of its own, so the bot is seated, timed and told just what it would be in the league.
"""

from __future__ import annotations

import secrets
import signal
import sys
from contextlib import closing
from threading import Event

from nightmarket.ai.workers.worker import lower_priority, serve
from nightmarket.games.chance import SeededChance
from nightmarket.games.errors import BadInput
from nightmarket.games.match import Match
from nightmarket.games.records import split_move
from nightmarket.tournaments.config.definition import FILL
from nightmarket.tournaments.entrants.entrant_seat import EntrantSeat
from nightmarket.tournaments.entrants.machine_limits import MachineTrouble
from nightmarket.tournaments.entrants.protocol_seat import ProtocolSeat, await_answers
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.formats.schedule import Fixture
from nightmarket.tournaments.league.hosting.opponent import Failure, Moves, Start
from nightmarket.tournaments.run.referee import Referee


class SeatKeeper:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._seat: EntrantSeat | None = None

    def do(self, job: Start | Moves, _progress: object) -> str | Failure:
        try:
            return self._start(job) if isinstance(job, Start) else self._follow(job.moves)
        except (BadInput, MachineTrouble) as error:
            return Failure("cannot_start", f"{error}") if isinstance(job, Start) else Failure("failed", "")

    def _start(self, start: Start) -> str | Failure:
        tournament, players = start.tournament, start.tournament.players
        seats = tuple(0 if index == start.seat else FILL for index in range(players))
        fixture = Fixture(GameKey(0, 0, 0, 0), seats, secrets.token_hex(6), start.deal, (start.seed,) * players)
        match = Match(tournament.setup(), SeededChance(start.deal))
        self._seat = self._referee.seat(tournament, fixture, match, start.seat, tournament.names_for_bots(seats))
        return Failure("cannot_start", f"{self._seat.trouble}") if self._seat.forfeited else ""

    def _follow(self, moves: list[str]) -> str | Failure:
        seat = self._seat
        assert seat is not None
        for move in moves[len(seat.match.moves) :]:
            seat.match.play(*split_move(move))
        if seat.match.state.is_over():
            seat.finish(seat.match.state.places())
            return ""
        if isinstance(seat, ProtocolSeat):
            await_answers([seat], Event())
        answer = seat.decide()
        if seat.late:
            return Failure("late", "")
        return Failure("failed", "") if seat.illegal or seat.forfeited else answer


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    lower_priority()
    with closing(Referee()) as referee:
        serve(SeatKeeper(referee).do)
