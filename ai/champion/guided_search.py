"""The champion's search. The policy lists a few plans, and these are tried on the same sampled deals in two ways.

The expert's playouts are quick, and play each rival by the habits that it has shown. The network's look-ahead is slow,
and plays everyone well. They err differently, so a weighted sum of the two chooses better than either.
"""

from __future__ import annotations

from collections.abc import Callable
from math import sqrt
from typing import NamedTuple

import numpy as np

from nightmarket.ai.champion.lookahead import Lookahead
from nightmarket.ai.search.plan_search import Budget
from nightmarket.games.catalogue import find_plugin

POLICY_WEIGHT = 0.002  # in the chance of winning, for each unit of the log of the policy's chance of a plan
SCREENING_WEIGHT = 0.45
PLAYOUT_WEIGHT, LOOKAHEAD_WEIGHT = 0.66, 0.9  # with no noise; after one round each has half of it
CLEAR_GAP = 0.03  # after one round; it narrows as the noise does
MOST_ROUNDS = 64
POSITIONS_A_SECOND = 50_000  # about, compiled; it only sizes the listing
LISTING_SHARE, LAST_START, LAST_MOVE = 0.6, 0.8, 0.93  # of the budget
ROUNDS_APART = 1 << 10  # seeds


class SearchSizes(NamedTuple):
    """What suits one game."""

    widest: int
    """The most unfinished plans that the listing keeps."""
    screening_deals: int
    """On which the value judges each listed plan at once. With 0, the policy alone picks the finalists."""
    finalists: int
    unlikely: float
    """A plan whose log-chance is this far below the likeliest's is no finalist."""
    playouts: int
    """Of each finalist, in a round."""
    lookaheads: int


class Finalist(NamedTuple):
    actions: list[int]
    score: float
    """Before any playout."""


def search_sizes(game: str) -> SearchSizes | None:
    """None if the champion plays that game by its network alone."""
    plugin = find_plugin(game)
    return None if plugin.network_search is None else plugin.load(plugin.network_search)


def list_finalists(
    lookahead: Lookahead, sizes: SearchSizes, width: int, seed: int, is_hurried: Callable[[], bool] = lambda: False
) -> list[Finalist]:
    """The most promising first."""
    plans = lookahead.likely_plans(width, is_hurried)
    plans = [plan for plan in plans if plan.log_chance >= plans[0].log_chance - sizes.unlikely]
    scores = POLICY_WEIGHT * np.array([plan.log_chance for plan in plans])
    if sizes.screening_deals and len(plans) > 1:
        deals = range(seed, seed + sizes.screening_deals)
        scores += SCREENING_WEIGHT * lookahead.chances([plan.actions for plan in plans], deals).mean(1)
    return [Finalist(plans[index].actions, scores[index]) for index in np.argsort(-scores)[: sizes.finalists]]


def best_plan(lookahead: Lookahead, sizes: SearchSizes, budget: Budget, positions: float, seed: int) -> list[int]:
    """`positions` is about how many the budget will pay for. A playout counts as one."""
    played, judged_before = 0, lookahead.positions

    def is_past(share: float) -> bool:
        budget.played = lookahead.positions - judged_before + played
        return budget.used() >= share

    width = min(sizes.widest, max(4, int(positions / 32)))
    finalists = list_finalists(lookahead, sizes, width, seed, lambda: is_past(LISTING_SHARE))
    plans, scores = [each.actions for each in finalists], np.array([each.score for each in finalists])
    # Sums over the deals. Each starts with a round's worth of draws, so that a few deals count for little.
    first, by_playouts, by_lookaheads = scores, np.zeros(len(plans)), np.zeros(len(plans))
    playouts, lookaheads, running = sizes.playouts, sizes.lookaheads, np.arange(len(plans))
    for rounds in range(1, MOST_ROUNDS + 1):
        if len(running) == 1 or is_past(LAST_MOVE):
            break
        tried, seed = [plans[index] for index in running], seed + ROUNDS_APART
        for deal in range(seed, seed + sizes.playouts):
            state = lookahead.problem.deal(deal)
            by_playouts[running] += [lookahead.problem.play_out(state.copy(), plan) for plan in tried]
            playouts, played = playouts + 1, played + len(tried)
            if is_past(LAST_MOVE):
                break
        if not is_past(LAST_START):
            deals = range(seed, seed + sizes.lookaheads)
            games = lookahead.play_out(tried, deals, to_own_turn=True, is_hurried=lambda: is_past(LAST_MOVE))
            by_lookaheads[running] += lookahead.judge(games).reshape(len(deals), -1).sum(0)
            lookaheads += len(deals)
        scores = first + PLAYOUT_WEIGHT * by_playouts / playouts + LOOKAHEAD_WEIGHT * by_lookaheads / lookaheads
        running = running[scores[running] > scores[running].max() - CLEAR_GAP / sqrt(rounds)]
    return plans[int(running[scores[running].argmax()])]
