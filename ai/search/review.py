"""A seat's costliest decisions, as the expert judges them from what that seat could know.

Among many noisy figures the largest is mostly luck, so no figure is used twice: one set of deals finds a better plan,
another ranks the suspects, and the cost that is reported comes from a third. Effort is counted in playouts, never in
time, so a review comes out the same on any machine.
"""

from __future__ import annotations

from collections.abc import Callable, Container
from dataclasses import dataclass
from math import sqrt
from operator import sub
from statistics import fmean, stdev
from typing import Any, NamedTuple

import msgspec

from nightmarket.ai.search.expert import planner_for
from nightmarket.ai.search.plan_search import Budget, Plan, Problem, race
from nightmarket.games.base import View
from nightmarket.games.catalogue import Setup, find_plugin
from nightmarket.games.chance import ReplayChance
from nightmarket.games.event_log import Event
from nightmarket.games.match import Match
from nightmarket.games.records import replay, split_move

MISTAKES = 3
MOST_DECISIONS = 120  # a longer game has an even spread of its decisions judged
SUSPECTS, FINALISTS = 6, 5
LEAST_COST = 0.01  # in the chance of winning
SURE = 2.5  # standard errors

# Shares of the playouts.
_SCREENING, _RANKING, _CONFIRMING = 0.45, 0.3, 0.25
_FEWEST_DEALS = 8
_DEALS_APART = 1 << 20  # between the seeds of one set of deals and the next

Progress = Callable[[float], None]


class RatedChoice(NamedTuple):
    """A whole batch, turn or answer, with all that the seat knew when it began."""

    seen: int  # how many events
    view: View
    moves: list[str]


class Mistake(msgspec.Struct, frozen=True):
    seen: int  # how many events had happened
    view: dict[str, Any]
    played: list[str]
    better: list[str]
    chance: float  # of winning, after what was played
    cost: float  # how much higher it was after the better plan
    margin: float  # half the cost's 95% interval


class Review(msgspec.Struct, frozen=True):
    mistakes: list[Mistake]  # the costliest first
    judged: int
    skipped: int = 0  # decisions of a very long game


@dataclass
class _Case:
    choice: RatedChoice
    problem: Problem
    played: list[int]
    plans: list[list[int]]  # the expert's, the best so far first
    chance: float = 0.0
    cost: float = 0.0
    error: float = 0.0


def review(record: dict[str, Any], seat: int, playouts: int | None = None, progress: Progress | None = None) -> Review:
    match = replay(record)
    setup, events = match.setup, match.log.seen_by(seat)
    choices = choices_of(match, seat, record.get("stood_in", ()))
    return judge(setup, events, choices, playouts or find_plugin(setup.game.name).review_playouts, progress)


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
        choice = choice or RatedChoice(seen, match.state.view(seat), [])
        choice.moves.append(move)
        is_free = is_free or len(match.state.actions()) > 1
        is_own = is_own and number not in stood_in
        match.play(mover, move)
        if planner.ends_plan(move, match.log.seen_by(seat, seen)):
            choices += [choice] * (is_free and is_own)
            choice, is_free, is_own = None, False, True
    return choices


def judge(
    setup: Setup, events: list[Event], choices: list[RatedChoice], playouts: int, progress: Progress | None = None
) -> Review:
    """It is given only the seat's own events and views, and reads the events no further than each choice."""
    tell = progress or (lambda _share: None)
    count = min(len(choices), MOST_DECISIONS)
    planner, observed = planner_for(setup), 0
    cases = []
    for index in range(count):
        tell(_SCREENING * index / count)
        choice = choices[index * len(choices) // count]
        planner.observe(events[observed : choice.seen])
        observed = choice.seen
        cases.append(_open_case(choice, planner.problem(choice.view)))
        _weigh(cases[-1], int(playouts * _SCREENING / count), stage=0)

    # A rough figure gets the benefit of its doubt, since a second look costs only time.
    suspects = sorted((case for case in cases if case.cost + case.error > 0), key=lambda case: -case.cost - case.error)
    del suspects[SUSPECTS:]
    for index, case in enumerate(suspects):
        tell(_SCREENING + _RANKING * index / len(suspects))
        _weigh(case, int(playouts * _RANKING / SUSPECTS), stage=2)

    finalists = sorted((case for case in suspects if case.cost > 0), key=lambda case: -case.cost)[:FINALISTS]
    mistakes: list[Mistake] = []
    for index, case in enumerate(finalists):
        tell(_SCREENING + _RANKING + _CONFIRMING * index / len(finalists))
        _measure(case, int(playouts * _CONFIRMING / MISTAKES), stage=4)
        if case.cost >= max(LEAST_COST, SURE * case.error):
            mistakes.append(_mistake(case))
        if len(mistakes) == MISTAKES:
            break
    return Review(sorted(mistakes, key=lambda mistake: -mistake.cost), count, len(choices) - count)


def _open_case(choice: RatedChoice, problem: Problem) -> _Case:
    state, played = problem.deal(0), []
    for move in choice.moves:
        played.append(next(action for action in state.actions() if state.move_text(action) == move))
        state.step(played[-1])
    plans = [plan.actions for plan in problem.plans(Budget(1, 0.0))]
    return _Case(choice, problem, played, [plan for plan in plans if plan != played])


def _first_deal(case: _Case, stage: int) -> int:
    return (case.choice.seen * 8 + stage) * _DEALS_APART


def _weigh(case: _Case, playouts: int, stage: int) -> None:
    """Find the best plan other than the one played, and then set the two against each other on fresh deals."""
    if len(case.plans) > 1:
        searching = max(playouts * 2 // 3, 2 * len(case.plans))
        plans = race(case.problem, list(map(Plan, case.plans)), Budget(searching, 0.0), _first_deal(case, stage))
        case.plans, playouts = [plan.actions for plan in plans], playouts // 3
    if case.plans:
        _measure(case, playouts, stage + 1)


def _measure(case: _Case, playouts: int, stage: int) -> None:
    problem, first, better = case.problem, _first_deal(case, stage), case.plans[0]
    # A move that leaves the better plan open is not to blame for a worse one that the rules of thumb would pick next.
    sequels = [case.played] + [case.played + better] * problem.can_follow(case.played, better)
    deals = map(problem.deal, range(first, first + max(_FEWEST_DEALS, playouts // 2)))
    rows = [[problem.play_out(state.copy(), plan) for plan in (*sequels, better)] for state in deals]
    *played, best = zip(*rows, strict=True)
    chances = max(played, key=fmean)
    gaps = list(map(sub, best, chances))
    case.chance, case.cost, case.error = fmean(chances), fmean(gaps), stdev(gaps) / sqrt(len(gaps))


def _mistake(case: _Case) -> Mistake:
    choice, better = case.choice, list(map(case.problem.deal(0).move_text, case.plans[0]))
    return Mistake(choice.seen, dict(choice.view), choice.moves, better, case.chance, case.cost, 1.96 * case.error)
