"""How `steady` chooses: it buys towards the best customer in reach, and lays its clues towards quests."""

from __future__ import annotations

from typing import Final

from nightmarket.ai.pawnshop.search.card_worth import CARD, ENOUGH_COINS, NO_STEP, POINT, compound_step, play_worth
from nightmarket.games.base import NOBODY
from nightmarket.games.pawnshop import moves
from nightmarket.games.pawnshop.row import EMPTY, SLOTS
from nightmarket.games.pawnshop.state_data import NO_CLUE, PawnshopStateData, Shop
from nightmarket.games.primitives import bitset
from nightmarket.games.primitives.actions import action, first_of, second_of, verb_of
from nightmarket.games.primitives.piles import count_of, index_of

BARGAIN: Final = 1  # in coins, as every worth here is


def best_step(state: PawnshopStateData, actions: list[int]) -> int:
    """For the seat to move."""
    shop = state.shops[state.actor]
    if state.clue_colour == NO_CLUE:
        return _trade(state, shop, actions)
    worths = [_clue_move_worth(state, shop, clue) for clue in actions]
    return actions[worths.index(max(worths))]


def _circle_worth(state: PawnshopStateData, shop: Shop, circle: int) -> float:
    """Each open quest through the circle counts for more, the nearer it is to done."""
    worth = 0.0
    for index, quest in enumerate(state.pack.quests):
        if bitset.has(quest.line, circle) and state.right_holders[index] == NOBODY:
            missing = bitset.size(shop.uncovered(quest.line))
            worth += POINT * quest.number / (missing * missing)
    return worth


def _clue_move_worth(state: PawnshopStateData, shop: Shop, clue: int) -> float:
    if clue == moves.SPARE:
        return 0.0
    worth = _circle_worth(state, shop, first_of(clue))
    if verb_of(clue) == moves.CLUE_WITH:
        return worth - CARD + play_worth(state, state.pack.cards[second_of(clue)], 0, False)
    return worth


def _colour_worth(state: PawnshopStateData, shop: Shop, colour: int) -> float:
    most = 0.0
    for circle in state.pack.circles_by_colour[colour]:
        if not shop.covers(circle):
            most = max(most, _circle_worth(state, shop, circle))
    return most


def _trade(state: PawnshopStateData, shop: Shop, actions: list[int]) -> int:
    if (claim := _highest_claim(state, actions)) != NO_STEP:
        return claim
    if (gain := _first_play(state, actions, "gain")) != NO_STEP:
        return gain
    first_step = _step_towards_best_customer(state, shop, actions)
    can_sell = index_of(actions, first_step) >= 0
    if state.pack.compound_set and (card_step := compound_step(state, can_sell)) != NO_STEP:
        return card_step
    if can_sell:
        return first_step
    if shop.coins < ENOUGH_COINS and index_of(actions, moves.COINS) >= 0:
        return moves.COINS
    restock = _first_play(state, actions, "restock")
    if restock != NO_STEP and count_of(state.customers.slots, EMPTY) + count_of(state.goods.slots, EMPTY) >= 3:
        return restock
    return _stock_up(state, shop, actions)


def _highest_claim(state: PawnshopStateData, actions: list[int]) -> int:
    best, quests = NO_STEP, state.pack.quests
    for step in actions:
        if verb_of(step) != moves.CLAIM:
            continue
        if best == NO_STEP or quests[first_of(step)].number > quests[first_of(best)].number:
            best = step
    return best


def _plays(state: PawnshopStateData, step: int, effect: str) -> bool:
    return verb_of(step) == moves.PLAY and state.pack.cards[first_of(step)].sole_effect == effect


def _first_play(state: PawnshopStateData, actions: list[int], effect: str) -> int:
    for step in actions:
        if _plays(state, step, effect):
            return step
    return NO_STEP


def _step_towards_best_customer(state: PawnshopStateData, shop: Shop, actions: list[int]) -> int:
    """`NO_STEP` if none is in reach."""
    best, most = NO_STEP, 0.0
    for slot in range(SLOTS):
        if state.customers.slots[slot] != EMPTY:
            worth, step = _plan(state, shop, slot, actions)
            if step != NO_STEP and (worth > most or (worth == most and step > best)):
                best, most = step, worth
    return best


def _plan(state: PawnshopStateData, shop: Shop, slot: int, actions: list[int]) -> tuple[float, int]:
    """What serving a customer this turn is worth, and the first step towards it. Out of reach, that is `NO_STEP`."""
    customer = state.pack.customers[state.customers.slots[slot]]
    wilds, first_step = state.wilds(shop), NO_STEP
    coins, cards = 0, 0
    for position in range(2):
        item: int = customer.second if position else customer.first
        if shop.held[item] > (position if customer.first == customer.second else 0):
            continue
        step = _cheapest_way(state, shop, item, actions, first_step)
        cost = state.cost(shop, first_of(step)) if verb_of(step) == moves.BUY else 0
        if step != NO_STEP and coins + cost <= shop.coins and (cost <= CARD or not wilds):
            coins += cost
            cards += int(verb_of(step) == moves.PLAY)
            if first_step == NO_STEP:
                first_step = step
        elif wilds:
            wilds -= 1
            cards += 1
        else:
            return 0.0, NO_STEP
    if first_step == NO_STEP:
        first_step = action(moves.SERVE, slot)
    gain = state.payment(shop, slot) + POINT + _colour_worth(state, shop, customer.colour)
    return max(0.1, gain - coins - CARD * cards), first_step


def _cheapest_way(state: PawnshopStateData, shop: Shop, item: int, actions: list[int], earlier: int) -> int:
    """The step that gets an item, or a wild for it, for the least. At the same worth, a card goes before coins."""
    purchase, price = NO_STEP, 0
    for slot in range(SLOTS):  # the nearer slots cost less
        step: int = action(moves.BUY, slot)
        if _stands_for(state, state.goods.slots[slot], item) and not _clashes(step, earlier):
            purchase, price = step, state.cost(shop, slot)
            break
    if purchase != NO_STEP and price < CARD:
        return purchase
    play = NO_STEP
    for step in actions:
        if _fetches(state, step, item) and not _clashes(step, earlier) and (play == NO_STEP or step < play):
            play = step
    return purchase if play == NO_STEP else play


def _stands_for(state: PawnshopStateData, card: int, item: int) -> bool:
    return card == item or (card != EMPTY and bitset.has(state.pack.wild_set, card))


def _fetches(state: PawnshopStateData, step: int, item: int) -> bool:
    """Whether the step plays a card that brings the item, or a wild, for nothing."""
    if _plays(state, step, "free_buy"):
        return _stands_for(state, state.goods.slots[second_of(step)], item)
    return _plays(state, step, "salvage") and second_of(step) == item


def _clashes(step: int, earlier: int) -> bool:
    """Whether an earlier step has bought that slot, or played that card."""
    return earlier != NO_STEP and verb_of(earlier) == verb_of(step) and first_of(earlier) == first_of(step)


def _stock_up(state: PawnshopStateData, shop: Shop, actions: list[int]) -> int:
    """Pick up a bargain that it lacks or, when rich, anything that it lacks. Otherwise end the turn."""
    for step in actions:
        if verb_of(step) == moves.BUY:
            card, cost = state.goods.slots[first_of(step)], state.cost(shop, first_of(step))
            is_wanted = shop.held[card] == 0 and (cost <= BARGAIN or shop.coins >= ENOUGH_COINS)
            if is_wanted or (cost == 0 and state.pack.cards[card].effect != "restock"):
                return step
    return actions[0]
