"""The rules of thumb that every seat follows in a playout."""

from __future__ import annotations

from typing import Final

from nightmarket.ai.pawnshop.search.card_worth import (
    ENOUGH_COINS,
    NO_STEP,
    POINT,
    circle_worth,
    compound_step,
    play_worth,
)
from nightmarket.games.chance import QuickChance
from nightmarket.games.pawnshop import moves
from nightmarket.games.pawnshop.row import EMPTY, SLOTS
from nightmarket.games.pawnshop.state import PawnshopState
from nightmarket.games.pawnshop.state_data import NO_CLUE, Shop
from nightmarket.games.pawnshop.trade import MOST_STEPS
from nightmarket.games.primitives import bitset
from nightmarket.games.primitives.actions import action, first_of, second_of, verb_of

NOT_FOUND: Final = -1  # for a quest, a slot or an action
OUT_OF_REACH: Final = 99
BARGAIN: Final = 1
MOST_DECISIONS: Final = 2000  # in a playout to the end


def play_to_end(state: PawnshopState, rng: QuickChance) -> None:
    """For `Position.playout`."""
    for _ in range(MOST_DECISIONS):
        if state.is_over():
            break
        state.step(choose(state))


def choose(state: PawnshopState) -> int:
    shop = state.shops[state.actor]
    if state.clue_colour != NO_CLUE:
        return _clue(state, shop)
    if state.steps == MOST_STEPS:
        return moves.END
    claim = NOT_FOUND
    for index in range(len(state.right_holders)):
        if state.right_holders[index] == state.actor and not state.is_claimed(index):
            number = state.pack.quests[index].number
            if number <= shop.coins and (claim == NOT_FOUND or number > state.pack.quests[claim].number):
                claim = index
    if claim != NOT_FOUND:
        return action(moves.CLAIM, claim)
    step = _towards_a_customer(state, shop)
    if state.pack.compound_set and (card_step := compound_step(state, step != NOT_FOUND)) != NO_STEP:
        return card_step
    if step != NOT_FOUND:
        return step
    if state.steps == 0 and shop.coins < ENOUGH_COINS:
        return moves.COINS
    for card in state.pack.playable:
        if shop.held[card] and (play := _card_step(state, card)) != NOT_FOUND:
            return play
    for slot in range(SLOTS):
        card, cost = state.goods.slots[slot], state.cost(shop, slot)
        if card != EMPTY and cost <= shop.coins:
            is_new = shop.held[card] == 0 and (cost <= BARGAIN or shop.coins >= ENOUGH_COINS)
            if is_new or (cost == 0 and state.pack.cards[card].effect != "restock"):
                return action(moves.BUY, slot)
    return moves.END if state.steps else moves.COINS


def _clue(state: PawnshopState, shop: Shop) -> int:
    best, most = moves.SPARE, -99.0
    for clue in state.actions():
        worth = 0.0 if clue == moves.SPARE else circle_worth(state, shop, first_of(clue))
        if verb_of(clue) == moves.CLUE_WITH:
            worth -= 0.5
            if state.pack.compound_set:
                worth += play_worth(state, state.pack.cards[second_of(clue)], 0, False) / POINT
        if worth > most:
            best, most = clue, worth
    return best


def _card_step(state: PawnshopState, card: int) -> int:
    """Use a spirit or function card on the dearest good that the seat lacks, or to refill rows that are half empty."""
    shop, effect = state.shops[state.actor], state.pack.cards[card].sole_effect
    best = NOT_FOUND
    if not effect:
        return best
    for step in state.actions():
        if verb_of(step) == moves.PLAY and first_of(step) == card:
            if effect == "restock":
                best = step if state.steps >= 3 else NOT_FOUND
            elif (
                effect == "gain"
                or not shop.held[second_of(step) if effect == "salvage" else state.goods.slots[second_of(step)]]
            ):
                best = step
    return best


def _cheapest(state: PawnshopState, item: int, but: int) -> int:
    """The first slot that holds the item or a wild, or `NOT_FOUND`."""
    for slot in range(SLOTS):
        card = state.goods.slots[slot]
        if slot != but and card != EMPTY and (card == item or bitset.has(state.pack.wild_set, card)):
            return slot
    return NOT_FOUND


def _towards_a_customer(state: PawnshopState, shop: Shop) -> int:
    """The next step to the customer worth most that is within reach this turn, or `NOT_FOUND`."""
    best, most, wilds = NOT_FOUND, -99.0, state.wilds(shop)
    for slot in range(SLOTS):
        if state.customers.slots[slot] == EMPTY:
            continue
        customer = state.pack.customers[state.customers.slots[slot]]
        step, cost, spare_wilds, bought = action(moves.SERVE, slot), 0, wilds, NOT_FOUND
        for which in range(2):
            item = customer.second if which else customer.first
            if shop.held[item] > int(which == 1 and item == customer.first):
                continue
            where = _cheapest(state, item, bought)
            price = OUT_OF_REACH + shop.coins if where == NOT_FOUND else state.cost(shop, where)
            if spare_wilds and (price > 2 or cost + price > shop.coins):
                spare_wilds -= 1
            else:
                step, cost, bought = action(moves.BUY, where), cost + price, where
        if cost <= shop.coins:
            worth = (
                state.payment(shop, slot)
                - cost
                - 2 * (wilds - spare_wilds)
                + 4 * _colour_worth(state, shop, customer.colour)
            )
            if worth > most:
                best, most = step, worth
    return best


def _colour_worth(state: PawnshopState, shop: Shop, colour: int) -> float:
    most = 0.0
    for circle in state.pack.circles_by_colour[colour]:
        if not shop.covers(circle):
            most = max(most, circle_worth(state, shop, circle))
    return most
