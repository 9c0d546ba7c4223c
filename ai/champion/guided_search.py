"""The champion's search: the policy lists the plans, and the value judges them."""

from __future__ import annotations

import numpy as np

from nightmarket.ai.champion.lookahead import PRIOR, Lookahead
from nightmarket.ai.search.plan_search import Budget


def rank_likely_plans(lookahead: Lookahead, budget: Budget, seed: int) -> list[tuple[list[int], float]]:
    """The plans, best first, each with about its chance of winning."""

    def used() -> float:
        budget.played = lookahead.positions
        return budget.used()

    plans = lookahead.likely_plans(16, lambda: used() > 0.6)
    chances = lookahead.chances([plan.actions for plan in plans], range(seed, seed + 2)).mean(1)
    order = np.argsort([-chance - PRIOR * plan.log_chance for plan, chance in zip(plans, chances, strict=True)])
    return [(plans[index].actions, float(chances[index])) for index in order]
