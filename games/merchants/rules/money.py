"""Payments, debts, convictions and going out."""

from __future__ import annotations

from typing import Final

from nightmarket.games.merchants.state_data import MerchantsStateData

LOAN: Final = 6
BRIBE: Final = 6
MOST_CONVICTIONS: Final = 2


def pay(state: MerchantsStateData, payer: int, payee: int, amount: int, reason: str) -> None:
    state.cash[payer] -= amount
    state.cash[payee] += amount
    if amount and state.log is not None:
        state.log.add({"kind": "pay", "seat": payer, "to": payee, "amount": amount, "reason": reason})


def raise_sum(state: MerchantsStateData, seat: int, amount: int) -> bool:
    """Take loans until the seat holds `amount`. False if it goes out instead."""
    while state.cash[seat] < amount:
        if "ko" in state.variants or state.convictions[seat] == MOST_CONVICTIONS:
            _go_out(state, seat, "debt")
            return False
        state.cash[seat] += LOAN
        state.convictions[seat] += 1
        if state.log is not None:
            state.log.add({"kind": "loan", "seat": seat, "amount": LOAN})
    return True


def convict(state: MerchantsStateData, seat: int) -> None:
    if state.convictions[seat] < MOST_CONVICTIONS:
        state.convictions[seat] += 1
        if state.log is not None:
            state.log.add({"kind": "conviction", "seat": seat, "convictions": state.convictions[seat]})
    elif "ko" not in state.variants and state.cash[seat] >= BRIBE:
        state.cash[seat] -= BRIBE
        if state.log is not None:
            state.log.add({"kind": "bribe", "seat": seat, "amount": BRIBE})
    else:
        _go_out(state, seat, "convictions")


def pardon(state: MerchantsStateData, seat: int) -> None:
    if state.convictions[seat]:
        state.convictions[seat] -= 1
        if state.log is not None:
            state.log.add({"kind": "pardon", "seat": seat})


def _go_out(state: MerchantsStateData, seat: int, reason: str) -> None:
    hand, skills = state.hands[seat], state.skills[seat]
    state.put_out(seat)
    state.cash[seat] = 0
    state.convictions[seat] = 0
    state.hands[seat] = []
    state.skills[seat] = []
    state.ingredient_pile.extend(hand)
    state.skill_pile.extend(skills)
    if state.log is not None:
        shown = [state.pack.skill_names[skill] for skill in skills]
        state.log.add({"kind": "out", "seat": seat, "reason": reason, "hand": state.names_of(hand), "skills": shown})
    if len(state.out) == state.players - 1:
        state.finish(state.left_of(seat), "last_standing")
