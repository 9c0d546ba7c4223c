"""The steps of a trading turn: which are open, and what each does."""

from __future__ import annotations

from typing import Final

from nightmarket.games.base import NOBODY
from nightmarket.games.pawnshop import moves
from nightmarket.games.pawnshop.card_options import choices_for
from nightmarket.games.pawnshop.row import EMPTY, SLOTS
from nightmarket.games.pawnshop.state_data import NO_CLUE, PawnshopStateData, Shop
from nightmarket.games.primitives import bitset
from nightmarket.games.primitives.actions import action

MOST_STEPS: Final = 50
FUNCTION_MARKERS: Final = [3, 7]
NO_CIRCLE: Final = -1


def trading_actions(state: PawnshopStateData, seat: int) -> list[int]:
    shop = state.shops[seat]
    actions = [moves.END if state.steps else moves.COINS]
    if state.steps == MOST_STEPS:
        return actions
    for slot in range(min(SLOTS, shop.coins - state.markup(shop) + 1)):
        if state.goods.slots[slot] != EMPTY:
            actions.append(action(moves.BUY, slot))
    wilds = state.wilds(shop)
    for slot, customer in enumerate(state.customers.slots):
        if customer != EMPTY and shop.lacking(state.pack.customers[customer]) <= wilds:
            actions.append(action(moves.SERVE, slot))
    if unclaimed := bitset.difference(shop.rights, shop.quests):
        for index in range(len(state.pack.quests)):
            if bitset.has(unclaimed, index) and state.pack.quests[index].number <= shop.coins:
                actions.append(action(moves.CLAIM, index))
    if playable := bitset.intersection(shop.kinds, state.pack.playable_set):
        for card in state.pack.playable:
            if bitset.has(playable, card):
                for choice in choices_for(state, seat, state.pack.cards[card]):
                    actions.append(action(moves.PLAY, card, choice))
    return actions


def clue_actions(state: PawnshopStateData, seat: int) -> list[int]:
    shop, own_colour = state.shops[seat], state.pack.colour_circles[state.clue_colour]
    actions: list[int] = []
    for circle in state.pack.circles_by_colour[state.clue_colour]:
        if not shop.covers(circle):
            actions.append(action(moves.CLUE, circle))
    if not actions:
        actions.append(moves.SPARE)
    for card in state.pack.any_colour_cards:
        if shop.held[card]:
            for circle in range(len(state.pack.circles)):
                if not (bitset.has(own_colour, circle) or shop.covers(circle)):
                    actions.append(action(moves.CLUE_WITH, circle, card))
    return actions


def buy(state: PawnshopStateData, seat: int, slot: int) -> None:
    shop = state.shops[seat]
    cost, card = state.cost(shop, slot), state.goods.take(slot)
    shop.coins -= cost
    shop.add(card)
    state.has_bought = True
    if state.log is not None:
        state.log.add({"kind": "buy", "seat": seat, "slot": slot + 1, "card": state.goods.names[card], "cost": cost})


def serve(state: PawnshopStateData, seat: int, slot: int) -> tuple[int, int]:
    """Returns the two cards spent."""
    shop = state.shops[seat]
    customer = state.customers.take(slot)
    state.customers.pile.append(customer)
    wants = state.pack.customers[customer]
    spent = (_hand_over(state, shop, wants.first), _hand_over(state, shop, wants.second))
    earned = state.payment(shop, slot)
    shop.coins += earned
    state.clue_colour = wants.colour
    if state.log is not None:
        event = {"kind": "serve", "seat": seat, "slot": slot + 1, "customer": wants.id, "earned": earned}
        state.log.add(event | {"spent": [state.pack.card_names[card] for card in spent]})
    return spent


def _hand_over(state: PawnshopStateData, shop: Shop, item: int) -> int:
    """Spend the item, or else the first wild in the pack."""
    card = item if shop.held[item] else next(wild for wild in state.pack.wilds if shop.held[wild])
    spend(state, shop, card)
    return card


def spend(state: PawnshopStateData, shop: Shop, card: int) -> None:
    shop.add(card, -1)
    (state.goods.pile if card < state.pack.first_function else state.functions_used).append(card)


def place_clue(state: PawnshopStateData, seat: int, circle: int, any_colour_card: int) -> None:
    state.clue_colour = NO_CLUE
    add_marker(state, seat, circle, any_colour_card)


def add_marker(state: PawnshopStateData, seat: int, circle: int, any_colour_card: int) -> None:
    shop = state.shops[seat]
    shop.markers += 1
    if circle != NO_CIRCLE:
        shop.circles = bitset.plus(shop.circles, circle)
    if any_colour_card != EMPTY:
        spend(state, shop, any_colour_card)
    if state.log is not None:
        name = None if circle == NO_CIRCLE else state.pack.circles[circle]
        state.log.add({"kind": "clue", "seat": seat, "circle": name, "card": state.goods.name_of(any_colour_card)})
    for index, quest in enumerate(state.pack.quests):
        if not shop.uncovered(quest.line) and state.right_holders[index] == NOBODY:
            state.give_right(seat, index)
            if state.log is not None:
                state.log.add({"kind": "right", "seat": seat, "quest": quest.number})
    if state.advanced and shop.markers in FUNCTION_MARKERS[state.function_deals :]:
        _deal_functions(state)


def _deal_functions(state: PawnshopStateData) -> None:
    state.function_deals += 1
    for seat in range(state.players):
        if state.function_deck:
            draw_function(state, seat)


def draw_function(state: PawnshopStateData, seat: int) -> None:
    card = state.draw((2, "functions"), state.function_deck, state.pack.card_names)
    state.shops[seat].add(card)
    if state.log is not None:
        state.log.add({"kind": "draw_function", "seat": seat}, seat, {"card": state.pack.card_names[card]})


def claim(state: PawnshopStateData, seat: int, index: int) -> None:
    shop, quest = state.shops[seat], state.pack.quests[index]
    shop.coins -= quest.number
    state.give_quest(shop, index)
    if state.log is not None:
        state.log.add({"kind": "claim", "seat": seat, "quest": quest.number})
