"""What a card's effects would do now: whom they reach, for how much, and the ways in which the card can be played.

All of it reads public facts alone, so neither the legal moves nor the events can give a secret away.
"""

from __future__ import annotations

from typing import Final

from nightmarket.games.base import NOBODY
from nightmarket.games.pawnshop import moves
from nightmarket.games.pawnshop.pack import Card, Count, Effect
from nightmarket.games.pawnshop.row import EMPTY, SLOTS
from nightmarket.games.pawnshop.state_data import NO_EXTRA_TURN, PawnshopStateData
from nightmarket.games.primitives import bitset
from nightmarket.games.primitives.piles import index_of

_RANKED_BY: Final = {"richest": "coins", "poorest": "coins", "leader": "score"}


def count_of(state: PawnshopStateData, seat: int, name: str) -> int:
    shop, pack = state.shops[seat], state.pack
    if name == "coins":
        return shop.coins
    if name == "items":
        return sum(shop.held[: pack.first_spirit])
    if name == "spirits":
        return sum(shop.held[pack.first_spirit : pack.first_function])
    if name == "clues":
        return shop.markers
    if name == "clues_behind":
        return max([other.markers for other in state.shops]) - shop.markers
    if name == "quests":
        return bitset.size(shop.quests)
    return state.score(shop)


def _counted(state: PawnshopStateData, seat: int, target: int, count: Count) -> int:
    return count_of(state, target if count.of_target else seat, count.name)


def rivals_of(state: PawnshopStateData, seat: int) -> list[int]:
    """In the order of their turns."""
    return [(seat + step) % state.players for step in range(1, state.players)]


def targets_of(state: PawnshopStateData, seat: int, effect: Effect, rival: int) -> list[int]:
    """The seats that an effect is aimed at, before its condition. `rival` is the chosen one."""
    if effect.target == "self":
        return [seat]
    if effect.target == "rival":
        return [rival]
    rivals = rivals_of(state, seat)
    if effect.target == "rivals":
        return rivals
    if effect.target == "all":
        return [seat, *rivals]
    counts = [count_of(state, other, _RANKED_BY[effect.target]) for other in rivals]
    return [rivals[counts.index(min(counts) if effect.target == "poorest" else max(counts))]]


def holds(state: PawnshopStateData, seat: int, effect: Effect, target: int) -> bool:
    """Whether the effect's condition, if it has one, is met."""
    condition = effect.condition
    if condition is None:
        return True
    count, most = _counted(state, seat, target, condition), condition.at_most
    return count >= condition.at_least and (most is None or count <= most)


def amount_of(state: PawnshopStateData, seat: int, effect: Effect, target: int) -> int:
    per = effect.per
    return effect.amount if per is None else min(effect.most, effect.amount * _counted(state, seat, target, per))


def price_of(state: PawnshopStateData, seat: int, card: Card, rival: int) -> int:
    """The coins that the card's `pay` effects ask for."""
    price = 0
    for effect in card.effects:
        if effect.name == "pay":
            for target in targets_of(state, seat, effect, rival):
                if holds(state, seat, effect, target):
                    price += amount_of(state, seat, effect, target)
    return price


def has_empty_slot(state: PawnshopStateData) -> bool:
    return index_of(state.goods.slots, EMPTY) >= 0 or index_of(state.customers.slots, EMPTY) >= 0


def is_possible(state: PawnshopStateData, effect: Effect) -> bool:
    """Whether the table has what an effect without a choice needs."""
    if effect.name == "restock":
        return has_empty_slot(state)
    if effect.name == "draw_function":
        return len(state.function_deck) > 0
    if effect.name == "draw_goods":
        return state.goods.top != EMPTY or len(state.goods.pile) > 0
    return effect.name != "extra_turn" or state.extra_turn == NO_EXTRA_TURN


def does_something(state: PawnshopStateData, seat: int, card: Card, rival: int) -> bool:
    for effect in card.effects:
        if is_possible(state, effect) and (effect.name != "pay" or effect.target != "self" or len(card.effects) == 1):
            for target in targets_of(state, seat, effect, rival):
                if holds(state, seat, effect, target):
                    return True
    return False


def picks_for(state: PawnshopStateData, seat: int, effect: Effect, rival: int) -> list[int]:
    """The slots, items or circles that an effect offers."""
    items = state.pack.first_spirit
    if effect.name == "free_buy":
        return [slot for slot in range(SLOTS) if state.goods.slots[slot] != EMPTY]
    if effect.name == "salvage":
        return [item for item in range(items) if index_of(state.goods.pile, item) >= 0]
    shop = state.shops[targets_of(state, seat, effect, rival)[0]]
    if effect.name == "clue":
        return [circle for circle in range(len(state.pack.circles)) if not shop.covers(circle)]
    return [item for item in range(items) if shop.held[item]]


def choices_for(state: PawnshopStateData, seat: int, card: Card) -> list[int]:
    """Each way to play a card, as a `moves.choice`. With none, it cannot be played now."""
    picker = card.picker
    if card.sole_effect:  # most cards, which are spared the questions below
        if picker is not None:
            return picks_for(state, seat, picker, NOBODY)
        return [0] if card.sole_effect != "restock" or has_empty_slot(state) else []
    choices: list[int] = []
    for rival in rivals_of(state, seat) if card.picks_rival else [NOBODY]:
        if price_of(state, seat, card, rival) <= state.shops[seat].coins and does_something(state, seat, card, rival):
            for pick in [0] if picker is None else picks_for(state, seat, picker, rival):
                choices.append(moves.choice(rival, pick))
    return choices
