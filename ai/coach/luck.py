"""How a seat's luck ran. This is hindsight, from its own events, and no judgement depends on it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from random import Random

from nightmarket.ai.coach.evaluators import ChampionDecision, Decision
from nightmarket.ai.coach.explainer import Explainer
from nightmarket.ai.coach.findings import BadLuck, Fact, Luck, fact, percent
from nightmarket.games.event_log import Event

REDRAWS = 16
LARGE_SWING = 0.1  # in the chance of winning, from one decision to the next


class Hindsight:
    def __init__(self, explainer: Explainer, events: list[Event], decisions: Sequence[Decision]) -> None:
        self._explainer = explainer
        self._events = events
        self._decisions = decisions
        self._by_champion = [decision for decision in decisions if isinstance(decision, ChampionDecision)]
        chances = [decision.lookahead.chance_now() for decision in self._by_champion]
        self._swings: dict[Decision, tuple[float, float]] = dict(
            zip(self._by_champion, pairwise(chances), strict=False)
        )

    def came_off(self, decision: Decision) -> Fact | None:
        """How a mistake turned out well, if it did."""
        choice = decision.choice
        if outcome := self._explainer.outcome(choice.view, choice.moves, self._events[choice.seen :]):
            return outcome.fact if outcome.is_good else None
        before, after = self._swings.get(decision, (0.0, 0.0))
        return fact("rose", before=percent(before), after=percent(after)) if after - before >= LARGE_SWING else None

    def luck(self) -> Luck:
        if not self._decisions:
            return Luck()
        dice = self._explainer.dice(self._decisions[0].choice.view["seat"], self._events)
        return Luck(self._draws(), dice, self._worst_luck())

    def _worst_luck(self) -> BadLuck | None:
        """A gamble that was lost comes before a fall with no one cause."""
        found = []
        for decision in filter(lambda decision: decision.is_usual, self._decisions):
            choice, (before, after) = decision.choice, self._swings.get(decision, (0.0, 0.0))
            outcome = self._explainer.outcome(choice.view, choice.moves, self._events[choice.seen :])
            if outcome is not None and not outcome.is_good:
                found.append((1 + before - after, choice, outcome.fact))
            elif outcome is None and before - after >= LARGE_SWING:
                found.append((before - after, choice, fact("fell", before=percent(before), after=percent(after))))
        if not found:
            return None
        _, choice, cause = max(found, key=lambda entry: entry[0])
        return BadLuck(choice.seen, dict(choice.view), choice.moves, cause)

    def _draws(self) -> float | None:
        """At each decision, the position is set against the same one with other cards in place of those just drawn."""
        gains, rng, seen = [], Random(0), 0
        for decision in self._by_champion:
            events, seen = self._events[seen : decision.choice.seen], decision.choice.seen
            if self._explainer.redraw(decision.problem.deal(0), events, rng):
                others = list(map(decision.problem.deal, range(REDRAWS)))
                for state in others:
                    self._explainer.redraw(state, events, rng)
                gains.append(decision.lookahead.chance_now() - decision.lookahead.chance_now(others))
        return sum(gains) if gains else None
