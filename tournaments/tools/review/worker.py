"""Judging one stored game, in a worker process. Only this file knows who the judge is."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from nightmarket.ai.coach.review import judge_decisions
from nightmarket.ai.workers.worker import Worker, serve
from nightmarket.games.chance import ReplayChance
from nightmarket.games.errors import BadInput
from nightmarket.games.match import Match
from nightmarket.games.move_words import move_words_for
from nightmarket.games.records import replay, split_move
from nightmarket.tournaments.formats.game_key import GameKey
from nightmarket.tournaments.storage.notes import notes_of_game
from nightmarket.tournaments.storage.results import unpack_record
from nightmarket.tournaments.storage.store import open_to_read
from nightmarket.tournaments.tools.review.habits import Finding, JudgedGame


class ReviewJob(NamedTuple):
    database: Path
    game: GameKey
    seat: int


class ReviewProcess(Worker):
    def __init__(self) -> None:
        super().__init__(__name__)

    def play(self, job: ReviewJob) -> JudgedGame | None:
        judged: JudgedGame | BadInput | None = self.call(job)
        if isinstance(judged, BadInput):
            raise judged
        return judged


def judge_game(job: ReviewJob) -> JudgedGame | None:
    """None if its record is damaged."""
    with open_to_read(job.database) as store:
        game = next(store.games(job.game), None)
        if game is None or game.key != job.game:
            return None
        names = store.tournament().names(tuple(seat.entrant for seat in game.seats))
    match, result = replay(unpack_record(game.record)), game.seats[job.seat]
    had_faults = bool(result.late or result.illegal)
    stood_in = {note.move for note in notes_of_game(game.seats) if note.seat == job.seat and note.fault}
    if len(stood_in) < result.late + result.illegal:
        stood_in = _default_moves(match, job.seat)
    words, decisions, chances, findings = move_words_for(match.setup), 0, Counter[str](), []
    for verdict in judge_decisions(match, job.seat, stood_in):
        choice, better = verdict.choice, verdict.better
        decisions += 1
        chances.update({words.contrast(choice.view, choice.moves, other) for other in verdict.others})
        if better is not None:
            kind = words.contrast(choice.view, choice.moves, better)
            costs = verdict.rough_cost, verdict.cost, verdict.error
            findings.append(Finding(kind, job.game, job.seat, names, choice.number, choice.moves, better, *costs))
    return JudgedGame(result.win, had_faults, decisions, chances, findings)


def _default_moves(played: Match, seat: int) -> set[int]:
    """The moves that may have been played for the bot. Earlier releases did not store which of them were."""
    match, numbers = Match(played.setup, ReplayChance(played.log.outcomes)), set()
    for number, (mover, move) in enumerate(map(split_move, played.moves), 1):
        if mover == seat and move == match.state.default_move(seat):
            numbers.add(number)
        match.play(mover, move)
    return numbers


def _judge_or_refuse(job: ReviewJob) -> JudgedGame | BadInput | None:
    try:
        return judge_game(job)
    except BadInput as error:
        return error


if __name__ == "__main__":
    serve(lambda job, _: _judge_or_refuse(job))
