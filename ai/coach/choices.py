"""A seat's decisions in a game that has been played."""

from __future__ import annotations

from collections.abc import Container
from typing import NamedTuple

from nightmarket.ai.search.expert import planner_for
from nightmarket.games.base import View
from nightmarket.games.chance import ReplayChance
from nightmarket.games.match import Match
from nightmarket.games.records import split_move


class RatedChoice(NamedTuple):
    """A whole batch, turn or answer, with all that the seat knew when it began."""

    seen: int  # how many events
    view: View
    moves: list[str]
    number: int = 0  # of its first move in the record, from 1


def choices_of(played: Match, seat: int, stood_in: Container[int] = ()) -> list[RatedChoice]:
    """Those with more than one legal move, less any that the record breaks off or a stand-in had a part in."""
    match = Match(played.setup, ReplayChance(played.log.outcomes))
    planner = planner_for(match.setup)
    choices: list[RatedChoice] = []
    choice, is_free, is_own = None, False, True
    for number, (mover, move) in enumerate(map(split_move, played.moves), 1):
        seen = len(match.log.events)
        if mover != seat:
            match.play(mover, move)
            continue
        choice = choice or RatedChoice(seen, match.state.view(seat), [], number)
        choice.moves.append(move)
        is_free = is_free or len(match.state.actions()) > 1
        is_own = is_own and number not in stood_in
        match.play(mover, move)
        if planner.ends_plan(move, match.log.seen_by(seat, seen)):
            choices += [choice] * (is_free and is_own)
            choice, is_free, is_own = None, False, True
    return choices
