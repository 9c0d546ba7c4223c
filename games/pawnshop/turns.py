"""From one turn to the next: restocking, taking coins, and the end of the game."""

from __future__ import annotations

from typing import Final

from nightmarket.games.base import NOBODY
from nightmarket.games.pawnshop.row import EMPTY
from nightmarket.games.pawnshop.state_data import EXTRA_TURN_NEXT, EXTRA_TURN_NOW, NO_EXTRA_TURN, PawnshopStateData
from nightmarket.games.primitives import bitset

LAST_MARKER: Final = 9
LAST_ROUND: Final = 100


def restock(state: PawnshopStateData, discard: bool) -> None:
    good = state.goods.discard_first() if discard else EMPTY
    customer = state.customers.discard_first() if discard else EMPTY
    state.goods.fill(state)
    state.customers.fill(state)
    if state.log is not None:
        state.log.add(
            {
                "kind": "restock",
                "discarded_good": state.goods.name_of(good),
                "discarded_customer": state.customers.name_of(customer),
                "goods": [state.goods.name_of(card) for card in state.goods.slots],
                "customers": [state.customers.name_of(card) for card in state.customers.slots],
            }
        )


def begin_turn(state: PawnshopStateData, seat: int) -> None:
    state.actor = seat
    restock(state, discard=seat > 0 or state.round > 1 or state.extra_turn == EXTRA_TURN_NOW)
    if state.log is not None:
        state.log.add({"kind": "turn", "seat": seat, "round": state.round})


def take_coins(state: PawnshopStateData, seat: int) -> None:
    shop = state.shops[seat]
    shop.coins += shop.income
    if state.log is not None:
        state.log.add({"kind": "coins", "seat": seat, "amount": shop.income})
    end_turn(state, seat)


def end_turn(state: PawnshopStateData, seat: int) -> None:
    state.steps = 0
    state.has_bought = False
    state.cost_cut = 0
    state.payment_rise = 0
    if state.extra_turn == EXTRA_TURN_NEXT:
        state.extra_turn = EXTRA_TURN_NOW
        begin_turn(state, seat)
        return
    state.extra_turn = NO_EXTRA_TURN
    if seat + 1 < state.players:
        begin_turn(state, seat + 1)
        return
    reason = ending(state)
    if reason is None:
        state.round += 1
        begin_turn(state, 0)
    else:
        state.actor = NOBODY
        if state.log is not None:
            state.log.add({"kind": "end", "reason": reason})


def ending(state: PawnshopStateData) -> str | None:
    """Why the game will end with this round, if it will."""
    for shop in state.shops:
        if shop.markers >= LAST_MARKER:
            return "markers"
    if state.claimed and state.claimed == bitset.all_below(len(state.pack.quests)):
        return "quests"
    return "turn_limit" if state.round == LAST_ROUND else None
