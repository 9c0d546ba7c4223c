"""A seat's costliest decisions, as the expert judges them from what that seat could know.

Among many noisy figures the largest is mostly luck, so no figure is used twice: one set of deals finds a better plan,
another ranks the candidates, and the cost that is reported comes from a third. Effort is counted in playouts, never in
time, so a review comes out the same on any machine.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from math import sqrt
from operator import sub
from statistics import fmean, stdev
from typing import Any, NamedTuple
from zlib import crc32

import msgspec

from nightmarket.ai.search.expert import planner_for
from nightmarket.ai.search.plan_search import Budget, Plan, SearchProblem, rank_plans
from nightmarket.games.base import View
from nightmarket.games.catalogue import Setup, find_plugin
from nightmarket.games.chance import ReplayChance
from nightmarket.games.event_log import Event
from nightmarket.games.match import Match
from nightmarket.games.records import replay, split_move

MOST_MISTAKES = 3
MOST_DECISIONS = 120  # a longer game has an even spread of its decisions judged
MOST_CANDIDATES, MOST_TO_CONFIRM = 6, 5
LEAST_COST = 0.01  # in the chance of winning
CLEAR_GAP = 2.5  # standard errors
LIKELY_GAP = 1.0  # the same, for a verdict: it is one of many, so it need not be sure
VERDICT_SHARE = 1 / 50  # of a review's playouts, to look for a better plan at one decision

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
    number: int = 0  # of its first move in the record, from 1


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


class Verdict(NamedTuple):
    """One decision, judged. Costs are in the chance of winning."""

    choice: RatedChoice
    others: list[list[str]]  # the plans that it was set against
    better: list[str] | None = None
    rough_cost: float = 0.0  # what made `better` seem so. It is inflated, and only good for choosing examples.
    cost: float = 0.0  # on deals that had no part in any choice, so sums of it are fair. It may be below 0.
    error: float = 0.0  # the standard error of `cost`


@dataclass
class _Evaluation:
    choice: RatedChoice
    problem: SearchProblem
    played: list[int]
    plans: list[list[int]]  # the expert's, the best so far first
    chance: float = 0.0
    cost: float = 0.0
    error: float = 0.0
    offset: int = 0  # moves its sets of deals


def review(record: dict[str, Any], seat: int, playouts: int | None = None, progress: Progress | None = None) -> Review:
    match = replay(record)
    setup, events = match.setup, match.log.seen_by(seat)
    choices = choices_of(match, seat, record.get("stood_in", ()))
    return find_mistakes(setup, events, choices, playouts or find_plugin(setup.game.name).review_playouts, progress)


def judge_decisions(match: Match, seat: int, stood_in: Container[int] = ()) -> Iterator[Verdict]:
    """A quick verdict on each of the seat's choices, from its own view and events. One is rough, but many add up."""
    playouts = int(find_plugin(match.setup.game.name).review_playouts * VERDICT_SHARE)
    planner, events, observed = planner_for(match.setup), match.log.seen_by(seat), 0
    for choice in choices_of(match, seat, stood_in):
        planner.observe(events[observed : choice.seen])
        observed = choice.seen
        evaluation = _begin_evaluation(choice, planner.problem(choice.view))
        # Each decision has deals of its own, or the errors of a thousand would not cancel out.
        evaluation.offset = crc32(repr(choice).encode()) << 8
        _find_better_plan(evaluation, playouts, stage=0)
        texts = evaluation.problem.deal(0).move_texts
        others, rough_cost = list(map(texts, evaluation.plans)), evaluation.cost
        if rough_cost > max(LEAST_COST / 5, LIKELY_GAP * evaluation.error):
            _measure(evaluation, playouts // 2, stage=2)
            yield Verdict(choice, others, others[0], rough_cost, evaluation.cost, evaluation.error)
        else:
            yield Verdict(choice, others)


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


def find_mistakes(
    setup: Setup, events: list[Event], choices: list[RatedChoice], playouts: int, progress: Progress | None = None
) -> Review:
    """It is given only the seat's own events and views, and reads the events no further than each choice."""
    tell = progress or (lambda _share: None)
    count = min(len(choices), MOST_DECISIONS)
    planner, observed = planner_for(setup), 0
    evaluations = []
    for index in range(count):
        tell(_SCREENING * index / count)
        choice = choices[index * len(choices) // count]
        planner.observe(events[observed : choice.seen])
        observed = choice.seen
        evaluations.append(_begin_evaluation(choice, planner.problem(choice.view)))
        _find_better_plan(evaluations[-1], int(playouts * _SCREENING / count), stage=0)

    # A rough cost counts as high as its error allows, since a second look costs only time.
    candidates = sorted(
        (evaluation for evaluation in evaluations if evaluation.cost + evaluation.error > 0),
        key=lambda evaluation: -evaluation.cost - evaluation.error,
    )
    del candidates[MOST_CANDIDATES:]
    for index, evaluation in enumerate(candidates):
        tell(_SCREENING + _RANKING * index / len(candidates))
        _find_better_plan(evaluation, int(playouts * _RANKING / MOST_CANDIDATES), stage=2)

    to_confirm = sorted(
        (evaluation for evaluation in candidates if evaluation.cost > 0), key=lambda evaluation: -evaluation.cost
    )[:MOST_TO_CONFIRM]
    mistakes: list[Mistake] = []
    for index, evaluation in enumerate(to_confirm):
        tell(_SCREENING + _RANKING + _CONFIRMING * index / len(to_confirm))
        _measure(evaluation, int(playouts * _CONFIRMING / MOST_MISTAKES), stage=4)
        if evaluation.cost >= max(LEAST_COST, CLEAR_GAP * evaluation.error):
            mistakes.append(_mistake(evaluation))
        if len(mistakes) == MOST_MISTAKES:
            break
    return Review(sorted(mistakes, key=lambda mistake: -mistake.cost), count, len(choices) - count)


def _begin_evaluation(choice: RatedChoice, problem: SearchProblem) -> _Evaluation:
    state, played = problem.deal(0), []
    for move in choice.moves:
        played.append(next(action for action in state.actions() if state.move_text(action) == move))
        state.step(played[-1])
    plans = [plan.actions for plan in problem.plans(Budget(1, 0.0))]
    return _Evaluation(choice, problem, played, [plan for plan in plans if plan != played])


def _first_deal(evaluation: _Evaluation, stage: int) -> int:
    return (evaluation.offset + evaluation.choice.seen * 8 + stage) * _DEALS_APART


def _find_better_plan(evaluation: _Evaluation, playouts: int, stage: int) -> None:
    """Find the best plan other than the one played, and then set the two against each other on fresh deals."""
    if len(evaluation.plans) > 1:
        searching = max(playouts * 2 // 3, 2 * len(evaluation.plans))
        plans = rank_plans(
            evaluation.problem,
            list(map(Plan, evaluation.plans)),
            Budget(searching, 0.0),
            _first_deal(evaluation, stage),
        )
        evaluation.plans, playouts = [plan.actions for plan in plans], playouts // 3
    if evaluation.plans:
        _measure(evaluation, playouts, stage + 1)


def _measure(evaluation: _Evaluation, playouts: int, stage: int) -> None:
    problem, first, better = evaluation.problem, _first_deal(evaluation, stage), evaluation.plans[0]
    # A move that leaves the better plan open is not to blame for a worse one that the rules of thumb would pick next.
    sequels = [evaluation.played] + [evaluation.played + better] * problem.can_follow(evaluation.played, better)
    deals = map(problem.deal, range(first, first + max(_FEWEST_DEALS, playouts // 2)))
    rows = [[problem.play_out(state.copy(), plan) for plan in (*sequels, better)] for state in deals]
    *played, best = zip(*rows, strict=True)
    chances = max(played, key=fmean)
    gaps = list(map(sub, best, chances))
    evaluation.chance, evaluation.cost, evaluation.error = fmean(chances), fmean(gaps), stdev(gaps) / sqrt(len(gaps))


def _mistake(evaluation: _Evaluation) -> Mistake:
    choice, better = evaluation.choice, list(map(evaluation.problem.deal(0).move_text, evaluation.plans[0]))
    return Mistake(
        choice.seen,
        dict(choice.view),
        choice.moves,
        better,
        evaluation.chance,
        evaluation.cost,
        1.96 * evaluation.error,
    )
