"""What a compound card is worth now, in coins, as the sum of its effects."""

from __future__ import annotations

from typing import Final

from nightmarket.games.base import NOBODY
from nightmarket.games.pawnshop import moves
from nightmarket.games.pawnshop.card_options import amount_of, choices_for, holds, is_possible, targets_of
from nightmarket.games.pawnshop.pack import Card, Customer, Effect
from nightmarket.games.pawnshop.row import EMPTY, SLOTS
from nightmarket.games.pawnshop.state_data import PawnshopStateData, Shop
from nightmarket.games.pawnshop.trade import MOST_STEPS
from nightmarket.games.pawnshop.turns import LAST_MARKER, ending
from nightmarket.games.primitives import bitset
from nightmarket.games.primitives.actions import action

NO_STEP: Final = -1
POINT: Final = 4.0
MARKER: Final = 6.0  # its point, and the lead in the race to end the game
ITEM: Final = 1.5
COMPLETES_PAIR: Final = 2.0  # more for an item that is all that a customer still wants
CARD: Final = 2.0  # a spirit or function card kept for later
TURN: Final = 6.0
NEW_ROW: Final = 2.0
WORTH_A_STEP: Final = 0.9  # a card that gains less is kept for a better moment
ENOUGH_COINS: Final = 9  # with this many, a turn spent on coins is a turn wasted


def circle_worth(state: PawnshopStateData, shop: Shop, circle: int) -> float:
    """In points: each open quest through the circle counts for more, the nearer it is to done."""
    worth = 0.0
    for index in range(len(state.right_holders)):
        quest = state.pack.quests[index]
        if state.right_holders[index] == NOBODY and bitset.has(quest.line, circle):
            missing = bitset.size(shop.uncovered(quest.line))
            worth += quest.number / (missing * missing)
    return worth


def compound_step(state: PawnshopStateData, can_sell: bool) -> int:
    """The best step that plays a compound card, or buys one to play it, or else `NO_STEP`.

    `can_sell` is whether the seat to move has a customer within reach.
    """
    seat, pack = state.actor, state.pack
    shop = state.shops[seat]
    best, most = NO_STEP, WORTH_A_STEP
    if state.steps == 0 and not can_sell and shop.coins < ENOUGH_COINS:
        most = shop.income - 1.5  # any step gives up taking coins
    if state.steps >= MOST_STEPS // 2:  # cards that bring one another back must not use up the turn
        return NO_STEP
    for index in pack.playable:
        if shop.held[index] and pack.cards[index].is_compound():
            for choice in choices_for(state, seat, pack.cards[index]):
                worth = play_worth(state, pack.cards[index], choice, can_sell)
                if worth > most:
                    best, most = action(moves.PLAY, index, choice), worth
    if best != NO_STEP:
        return best
    for slot in range(SLOTS):
        index, cost = state.goods.slots[slot], state.cost(shop, slot)
        if index != EMPTY and cost <= shop.coins and not shop.held[index] and pack.cards[index].is_compound():
            shop.coins -= cost  # its price and its conditions will be judged by the coins then left
            worth = _best_worth(state, index, can_sell) - cost
            shop.coins += cost
            if worth > most:
                best, most = action(moves.BUY, slot), worth
    return best


def _best_worth(state: PawnshopStateData, index: int, can_sell: bool) -> float:
    card, most = state.pack.cards[index], 0.0
    if bitset.has(state.pack.playable_set, index):
        for choice in choices_for(state, state.actor, card):
            most = max(most, play_worth(state, card, choice, can_sell))
    return most


def play_worth(state: PawnshopStateData, card: Card, choice: int, can_sell: bool) -> float:
    """To the seat to move. For a `wild` or `any_colour` card, it is the worth of what follows its spending."""
    seat, worth = state.actor, 0.0
    for effect in card.effects:
        if is_possible(state, effect):
            for target in targets_of(state, seat, effect, moves.rival_of(choice)):
                if holds(state, seat, effect, target):
                    worth += _effect_worth(state, effect, target, moves.pick_of(choice), can_sell)
    return worth


def _effect_worth(state: PawnshopStateData, effect: Effect, target: int, pick: int, can_sell: bool) -> float:
    seat, name = state.actor, effect.name
    shop, other, amount = state.shops[seat], state.shops[target], amount_of(state, seat, effect, target)
    share = 1.0 if target == seat else -_threat(state, target)  # what the target's gain is worth to the seat
    if name == "gain":
        return amount * share
    if name == "lose":
        return -min(amount, other.coins) * share
    if name == "take":
        return min(amount, other.coins) * (1 - share)
    if name == "pay":
        return -1.0 * amount if target == seat else -amount * (1 - share)
    if name == "swap_coins":
        return (other.coins - shop.coins) * (1 - share)
    if name == "free_buy":
        return _gain_worth(state, shop, state.goods.slots[pick])
    if name == "salvage":
        return _gain_worth(state, shop, pick)
    if name == "steal":
        return _gain_worth(state, shop, pick) - share * _loss_worth(state, other, pick)
    if name == "discard":
        return -share * _loss_worth(state, other, pick)
    if name == "draw_goods":
        return amount * ITEM
    if name == "draw_function":
        return CARD + 1
    if name == "clue":
        return MARKER + 1 + POINT * circle_worth(state, shop, pick)
    if name == "spare_clue":
        return MARKER
    if name == "extra_turn":
        return TURN
    if name == "raise_income":
        clues_to_go = LAST_MARKER - max([each.markers for each in state.shops])
        return 0.0 if ending(state) is not None else amount * clues_to_go / 3
    if name == "raise_payments":
        return 1.2 * amount if can_sell else 0.0
    if name == "lower_costs":
        return 1.5 * amount if can_sell or shop.coins >= ENOUGH_COINS else 0.0
    if name == "restock":
        return 0.4 * (state.goods.slots.count(EMPTY) + state.customers.slots.count(EMPTY))
    if name == "new_goods" or name == "new_customers":
        return -TURN if can_sell else NEW_ROW
    return 0.0


def _threat(state: PawnshopStateData, rival: int) -> float:
    """How much a rival's loss is the seat's gain: less at a large table, and more if that rival has many clues."""
    return (0.6 + 0.04 * min(LAST_MARKER, state.shops[rival].markers)) / (state.players - 1)


def _gain_worth(state: PawnshopStateData, shop: Shop, card: int) -> float:
    if card >= state.pack.first_spirit:
        return CARD
    for index in state.customers.slots:
        if index != EMPTY:
            customer = state.pack.customers[index]
            if shop.lacking(customer) == 1 and shop.held[card] == _wanted(customer, card) - 1:
                return ITEM + COMPLETES_PAIR
    return ITEM / 2 if shop.held[card] else ITEM


def _loss_worth(state: PawnshopStateData, shop: Shop, item: int) -> float:
    for index in state.customers.slots:
        if index != EMPTY:
            customer = state.pack.customers[index]
            if shop.lacking(customer) == 0 and shop.held[item] == _wanted(customer, item):
                return ITEM + 2 * COMPLETES_PAIR
    return ITEM / 2 if shop.held[item] > 1 else ITEM


def _wanted(customer: Customer, item: int) -> int:
    return int(customer.first == item) + int(customer.second == item)
