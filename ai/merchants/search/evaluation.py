"""A seat's chance of winning, judged between two products."""

from __future__ import annotations

from math import exp
from typing import Final

from nightmarket.ai.merchants.search.weights import EVALUATION
from nightmarket.games.merchants.pack import is_tainted
from nightmarket.games.merchants.state_data import STARTING_CASH, MerchantsStateData

PEEK_WORTH: Final = 0.2  # beside another skill, which can turn a whole sale


def seat_features(state: MerchantsStateData, seat: int) -> list[float]:
    """What counts for or against a seat that is still in the game."""
    goal, convictions = state.winning_sum(), state.convictions[seat]
    cash = float(min(state.cash[seat], goal))
    lateness = (min(max(state.cash), goal) - STARTING_CASH) / (goal - STARTING_CASH)
    pure = 0
    for card in state.hands[seat]:
        pure += int(not is_tainted(card))
    skills = 0.0
    for index in state.skills[seat]:
        skill = state.pack.skills[index]
        skills += PEEK_WORTH if skill.only_looks else 1.0
    is_short = len(state.recipe()) <= len(state.hands[state.supplier])
    return [
        cash,
        cash * lateness,
        float(cash >= goal - 8),
        float(convictions == 1),
        float(convictions == 2),
        float(convictions == 2 and (cash < 12 or "ko" in state.variants)),
        min(skills, 3.0),
        float(pure),
        float(seat == state.supplier and is_short),
        float(seat == state.supplier and not is_short),
        float(seat == state.left_of(state.supplier) and not is_short),
    ]


def winning_chance(state: MerchantsStateData, seat: int) -> float:
    if state.is_over():
        places = state.places()
        return 1 / places.count(1) if places[seat] == 1 else 0.0
    own, total = 0.0, 0.0
    for other in range(state.players):
        if not state.is_out(other):
            score = 0.0
            for index, amount in enumerate(seat_features(state, other)):
                score += EVALUATION[index] * amount
            total += exp(score)
            own = exp(score) if other == seat else own
    return own / total
