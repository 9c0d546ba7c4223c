"""Resolving a card's list of effects, in order, with an event for each result."""

from __future__ import annotations

from nightmarket.games.base import NOBODY
from nightmarket.games.pawnshop import moves, trade
from nightmarket.games.pawnshop.card_options import amount_of, holds, is_possible, targets_of
from nightmarket.games.pawnshop.pack import Card, Effect
from nightmarket.games.pawnshop.row import EMPTY
from nightmarket.games.pawnshop.state_data import EXTRA_TURN_NEXT, PawnshopStateData
from nightmarket.games.pawnshop.turns import restock
from nightmarket.games.primitives.piles import index_of


def play_card(state: PawnshopStateData, seat: int, index: int, choice: int) -> None:
    """The `play` event tells all that a card with a `sole_effect` does, so no `effect` event follows it."""
    card = state.pack.cards[index]
    # Who is richest, say, is settled as the card is played, since the choice was made knowing it.
    targets = None if card.sole_effect else _targets(state, seat, card, moves.rival_of(choice))
    trade.spend(state, state.shops[seat], index)
    taken = EMPTY
    if card.sole_effect == "gain":
        state.shops[seat].coins += card.amount
    elif card.sole_effect == "free_buy" or card.sole_effect == "salvage":
        taken = _move_card(state, seat, card.sole_effect, seat, choice)
    if state.log is not None:
        state.log.add({"kind": "play", "seat": seat, "card": card.id, "taken": state.goods.name_of(taken)})
    if targets is not None:
        _resolve(state, seat, card, targets, moves.pick_of(choice))
    elif card.sole_effect == "restock":
        restock(state, discard=False)


def after_spending(state: PawnshopStateData, seat: int, index: int) -> None:
    """The further effects of a card that was spent by `serve` or `clue`."""
    card = state.pack.cards[index]
    if len(card.effects) > 1:
        _resolve(state, seat, card, _targets(state, seat, card, NOBODY), 0)


def _targets(state: PawnshopStateData, seat: int, card: Card, rival: int) -> list[list[int]]:
    return [targets_of(state, seat, effect, rival) for effect in card.effects]


def _resolve(state: PawnshopStateData, seat: int, card: Card, targets: list[list[int]], pick: int) -> None:
    for position, effect in enumerate(card.effects):
        if effect.name == "wild" or effect.name == "any_colour":
            continue
        happened = False
        for target in targets[position]:
            if is_possible(state, effect) and holds(state, seat, effect, target):
                happened = _apply(state, seat, card, effect, target, pick) or happened
        if not happened and state.log is not None:
            state.log.add({"kind": "no_effect", "seat": seat, "card": card.id, "effect": effect.name})


def _apply(state: PawnshopStateData, seat: int, card: Card, effect: Effect, target: int, pick: int) -> bool:
    """False if an earlier effect of the card has left this one nothing to work on."""
    name, amount = effect.name, amount_of(state, seat, effect, target)
    if name == "draw_goods":
        return _draw_goods(state, seat, card, amount)
    if name == "clue" or name == "spare_clue":
        trade.add_marker(state, seat, pick if name == "clue" else trade.NO_CIRCLE, EMPTY)
    elif name == "draw_function":
        trade.draw_function(state, target)
    elif effect is card.picker:
        moved = _move_card(state, seat, name, target, pick)
        if moved == EMPTY:
            return False
        _announce(state, seat, card, name, target, 1, moved)
    elif name == "restock" or name == "new_goods" or name == "new_customers":
        if name != "restock":
            (state.goods if name == "new_goods" else state.customers).discard_all()
        state.card_draws += 1
        _announce(state, seat, card, name, target, 0, EMPTY)
        restock(state, discard=False)
    else:
        _announce(state, seat, card, name, target, _change_numbers(state, seat, name, target, amount), EMPTY)
    return True


def _change_numbers(state: PawnshopStateData, seat: int, name: str, target: int, amount: int) -> int:
    """Returns the amount as it turned out, since nobody loses more coins than they have."""
    shop, other = state.shops[seat], state.shops[target]
    if name == "gain":
        other.coins += amount
    elif name == "lose" or name == "take":
        amount = min(amount, other.coins)
        other.coins -= amount
        if name == "take":
            shop.coins += amount
    elif name == "pay":
        amount = min(amount, shop.coins)
        shop.coins -= amount
        if target != seat:
            other.coins += amount
    elif name == "swap_coins":
        amount = other.coins
        other.coins = shop.coins
        shop.coins = amount
    elif name == "lower_costs":
        state.cost_cut += amount
    elif name == "raise_payments":
        state.payment_rise += amount
    elif name == "raise_income":
        shop.income += amount
    else:
        state.extra_turn = EXTRA_TURN_NEXT
        return 0
    return amount


def _move_card(state: PawnshopStateData, seat: int, name: str, target: int, pick: int) -> int:
    """Returns the card that was picked, or `EMPTY` if it is no longer there."""
    card = pick
    if name == "free_buy":
        card = state.goods.take(pick)
    elif name == "salvage":
        if index_of(state.goods.pile, pick) < 0:
            return EMPTY
        state.goods.pile.remove(pick)
    elif name == "steal":
        state.shops[target].add(pick, -1)
    else:
        trade.spend(state, state.shops[target], pick)
        return pick
    if card != EMPTY:
        state.shops[seat].add(card)
    return card


def _draw_goods(state: PawnshopStateData, seat: int, card: Card, count: int) -> bool:
    state.card_draws += 1
    for drawn in range(count):
        good = state.goods.take_top(state)
        if good == EMPTY:
            return drawn > 0
        state.shops[seat].add(good)
        _announce(state, seat, card, "draw_goods", seat, 1, good)
    return count > 0


def _announce(state: PawnshopStateData, seat: int, card: Card, name: str, target: int, amount: int, moved: int) -> None:
    if state.log is not None:
        event = {"kind": "effect", "seat": seat, "card": card.id, "effect": name, "target": target, "amount": amount}
        state.log.add(event | {"moved": state.goods.name_of(moved)})
