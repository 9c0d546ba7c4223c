"""A seat's costliest decisions, judged from what that seat could know.

Among many noisy figures the largest is mostly luck, so no figure is used twice: one set of deals finds a better plan,
another ranks the candidates, and the cost that is reported comes from a third. Effort is counted in playouts, never in
time, so a review always comes out the same.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from itertools import islice
from math import sqrt
from operator import sub
from statistics import fmean, stdev
from typing import Any, NamedTuple
from zlib import crc32

from nightmarket.ai.coach.choices import RatedChoice, choices_of
from nightmarket.ai.coach.evaluators import Decision, Evaluator
from nightmarket.ai.coach.explainer import MOST_REASONS, Analysis, Explainer, Trial, explainer_for
from nightmarket.ai.coach.findings import Fact, Mistake, Review
from nightmarket.ai.coach.luck import Hindsight
from nightmarket.games.catalogue import Setup
from nightmarket.games.event_log import Event
from nightmarket.games.match import Match
from nightmarket.games.records import replay

MOST_MISTAKES = 5
MOST_DECISIONS = 120  # that need a look ahead; with more, an even spread of them is judged
MOST_CANDIDATES = 10
LEAST_COST = 0.02  # in the chance of winning
CLEAR_GAP = 2.5  # standard errors
LIKELY_COST, LIKELY_GAP = 0.002, 1.0  # the same, for a verdict: it is one of many, so it need not be sure
VERDICT_SHARE = 1 / 50  # of a review's playouts, to look for a better plan at one decision

# Shares of the playouts.
_SCREENING, _RANKING, _CONFIRMING = 0.3, 0.3, 0.4
_FEWEST_DEALS = 8
_DEALS_APART = 1 << 20  # between the seeds of one set of deals and the next

Progress = Callable[[float], None]


class Verdict(NamedTuple):
    """One decision, judged. Costs are in the chance of winning."""

    choice: RatedChoice
    others: list[list[str]]  # the plans that were open
    better: list[str] | None = None
    rough_cost: float = 0.0  # what made `better` seem so. It is inflated, and only good for choosing examples.
    cost: float = 0.0  # on deals that had no part in any choice, so sums of it are fair. It may be below 0.
    error: float = 0.0  # the standard error of `cost`


@dataclass
class _Evaluation:
    decision: Decision
    plans: list[list[int]]  # the alternatives, the best so far first
    offset: int = 0  # moves its sets of deals
    deals: range = range(0)  # which gave the figures below
    chance: float = 0.0
    cost: float = 0.0
    error: float = 0.0


def review(record: dict[str, Any], seat: int, playouts: int | None = None, progress: Progress | None = None) -> Review:
    match = replay(record)
    choices = choices_of(match, seat, record.get("stood_in", ()))
    return review_choices(match.setup, match.log.seen_by(seat), choices, playouts, progress)


def judge_decisions(match: Match, seat: int, stood_in: Container[int] = ()) -> Iterator[Verdict]:
    """A quick verdict on each of the seat's choices, from its own view and events. One is rough, but many add up."""
    evaluator = Evaluator(match.setup, match.log.seen_by(seat))
    playouts = int(evaluator.playouts * VERDICT_SHARE)
    for choice in choices_of(match, seat, stood_in):
        decision = evaluator.decision(choice)
        plans = [] if decision.is_usual else decision.alternatives()
        # Each decision has deals of its own, or the errors of a thousand would not cancel out.
        evaluation = _Evaluation(decision, plans, offset=crc32(repr(choice).encode()) << 8)
        _find_better_plan(evaluation, playouts, stage=0)
        wider = decision.open_plans() if evaluator.is_champion else []
        others, rough_cost = list(map(decision.problem.deal(0).move_texts, evaluation.plans + wider)), evaluation.cost
        if rough_cost > max(LIKELY_COST, LIKELY_GAP * evaluation.error):
            _measure(evaluation, playouts // 2, stage=2)
            yield Verdict(choice, others, others[0], rough_cost, evaluation.cost, evaluation.error)
        else:
            yield Verdict(choice, others)


def review_choices(
    setup: Setup,
    events: list[Event],
    choices: list[RatedChoice],
    playouts: int | None = None,
    progress: Progress | None = None,
) -> Review:
    """It is given only the seat's own events and views."""
    evaluator, explainer = Evaluator(setup, events), explainer_for(setup)
    decisions = list(map(evaluator.decision, choices))
    unusual = [decision for decision in decisions if not decision.is_usual]
    count = min(len(unusual), MOST_DECISIONS)
    spread = [unusual[index * len(unusual) // count] for index in range(count)]
    costly = _find_costly(spread, playouts or evaluator.playouts, progress or (lambda _share: None))
    hindsight, skipped = Hindsight(explainer, events, decisions), len(unusual) - count
    mistakes = [_mistake(each, explainer, hindsight.came_off(each.decision)) for each in costly]
    return Review(mistakes, len(decisions) - skipped, skipped, evaluator.is_champion, hindsight.luck())


def _find_costly(decisions: list[Decision], playouts: int, tell: Progress) -> list[_Evaluation]:
    """The costliest first."""
    evaluations = []
    for index, decision in enumerate(decisions):
        tell(_SCREENING * index / len(decisions))
        evaluations.append(_Evaluation(decision, decision.alternatives()))
        _find_better_plan(evaluations[-1], int(playouts * _SCREENING / len(decisions)), stage=0)

    # A rough cost counts as high as its error allows, since a second look costs only time.
    candidates = _highest(evaluations, lambda each: each.cost + each.error)[:MOST_CANDIDATES]
    for index, evaluation in enumerate(candidates):
        tell(_SCREENING + _RANKING * index / len(candidates))
        _find_better_plan(evaluation, int(playouts * _RANKING / MOST_CANDIDATES), stage=2)

    to_confirm = _highest(candidates, lambda each: each.cost)[:MOST_MISTAKES]
    for index, evaluation in enumerate(to_confirm):
        tell(_SCREENING + _RANKING + _CONFIRMING * index / len(to_confirm))
        _measure(evaluation, int(playouts * _CONFIRMING / MOST_MISTAKES), stage=4)
    clear = [each for each in to_confirm if each.cost >= max(LEAST_COST, CLEAR_GAP * each.error)]
    return _highest([each for each in clear if not each.decision.is_advised()], lambda each: each.cost)


def _highest(evaluations: list[_Evaluation], figure: Callable[[_Evaluation], float]) -> list[_Evaluation]:
    return sorted((each for each in evaluations if figure(each) > 0), key=figure, reverse=True)


def _first_deal(evaluation: _Evaluation, stage: int) -> int:
    return (evaluation.offset + evaluation.decision.choice.seen * 8 + stage) * _DEALS_APART


def _find_better_plan(evaluation: _Evaluation, playouts: int, stage: int) -> None:
    """Find the best plan other than the one played, and then set the two against each other on fresh deals."""
    if len(evaluation.plans) > 1:
        playouts //= 2
        evaluation.plans = evaluation.decision.best_first(evaluation.plans, playouts, _first_deal(evaluation, stage))
    if evaluation.plans:
        _measure(evaluation, playouts, stage + 1)


def _measure(evaluation: _Evaluation, playouts: int, stage: int) -> None:
    decision, first, better = evaluation.decision, _first_deal(evaluation, stage), evaluation.plans[0]
    # A move that leaves the better plan open is not to blame for a worse one that a playout would pick next.
    sequels = [decision.played] + [decision.played + better] * decision.problem.can_follow(decision.played, better)
    evaluation.deals = range(first, first + max(_FEWEST_DEALS, playouts // 2))
    best, *played = decision.chances([better, *sequels], evaluation.deals)
    chances = max(played, key=fmean)
    gaps = list(map(sub, best, chances))
    evaluation.chance, evaluation.cost, evaluation.error = fmean(chances), fmean(gaps), stdev(gaps) / sqrt(len(gaps))


def _mistake(evaluation: _Evaluation, explainer: Explainer, came_off: Fact | None) -> Mistake:
    decision, choice = evaluation.decision, evaluation.decision.choice
    deals = list(map(decision.problem.deal, evaluation.deals))
    better = deals[0].move_texts(evaluation.plans[0])
    analysis = Analysis(
        choice.view, deals, Trial(choice.moves, decision.playouts(1)), Trial(better, decision.playouts(0))
    )
    figures = evaluation.chance, evaluation.cost, 1.96 * evaluation.error
    reasons = list(islice(explainer.reasons(analysis), MOST_REASONS))
    habit = explainer.habit(analysis)
    return Mistake(choice.seen, dict(choice.view), choice.moves, better, *figures, habit, reasons, came_off)
