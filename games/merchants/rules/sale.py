"""A sale: pay, arrange, inspect, renew."""

from __future__ import annotations

from nightmarket.games.base import NOBODY
from nightmarket.games.chance import DIE_FACES
from nightmarket.games.event_log import Event
from nightmarket.games.merchants.rules.decks import draw_skill, refill, turn_up_product
from nightmarket.games.merchants.rules.die import roll_die
from nightmarket.games.merchants.rules.effects import resolve
from nightmarket.games.merchants.rules.money import convict, pay, raise_sum
from nightmarket.games.merchants.rules.supply import begin_turn
from nightmarket.games.merchants.state_data import ARRANGE, EFFECT, VERDICT, MerchantsStateData
from nightmarket.games.primitives.piles import count_of, index_of


def begin_sale(state: MerchantsStateData) -> None:
    seller = state.supplier
    others = state.others(seller)
    state.turn_up(0)
    state.ask(ARRANGE, seller)
    fakes = state.fakes(0)
    if state.log is not None:
        sets = len(state.cards) // len(state.recipe())
        cards = state.names_of(state.cards)
        state.log.add({"kind": "sale", "seat": seller, "sets": sets, "cards": cards, "fakes": fakes})
    owed = len([owner for owner in state.owners if owner != seller and not state.is_out(owner)])
    if not raise_sum(state, seller, owed):
        _renew(state)
        return
    for seat in others:
        pay(state, seller, seat, count_of(state.owners, seat), "sale")
    fakers = [state.owners[slot] for slot in fakes]
    for seat in others:
        if index_of(fakers, seat) >= 0:
            draw_skill(state, seat, "fake")


def take_arrangement(state: MerchantsStateData, faults: list[int]) -> None:
    state.faults = faults
    if state.log is not None:
        state.log.add({"kind": "arrange", "seat": state.supplier, "faults": faults.copy()})
    _inspect_next(state)


def pass_chance(faults: float) -> float:
    """The chance that the die beats a set's faults. An expected number of faults need not be whole."""
    return min(1.0, max(0.0, 1 - faults / DIE_FACES))


def open_verdict(state: MerchantsStateData) -> None:
    if state.is_out(state.supplier):  # by a skill, so the set gets no verdict
        _inspect_next(state)
        return
    seats = state.others(state.supplier)
    seats.append(state.supplier)
    state.open_window(VERDICT, [seat for seat in seats if state.skills[seat]])
    if not state.window:
        give_verdict(state)


def give_verdict(state: MerchantsStateData) -> None:
    seller, index = state.supplier, len(state.passed)
    total = state.die + state.die_change
    passed = total > state.faults[index]
    earned = state.price() if passed else 0
    state.passed.append(passed)
    state.cash[seller] += earned
    if state.log is not None:
        verdict = {"kind": "verdict", "seat": seller, "set": index, "passed": passed, "earned": earned}
        state.log.add(verdict | {"total": total, "faults": state.faults[index]})
    if not passed:
        convict(state, seller)
        _inspect_next(state)
    elif state.cash[seller] >= state.winning_sum():
        state.finish(seller, "rich")
    elif state.pack.products[state.product].effect is not None:
        state.ask(EFFECT, seller)
    else:
        _inspect_next(state)


def choose_effect(state: MerchantsStateData, use: bool, chosen: int) -> None:
    seller, product = state.supplier, state.pack.products[state.product]
    if state.log is not None:
        event: Event = {"kind": "effect", "seat": seller, "effect": product.effect, "used": use}
        if chosen != NOBODY:
            event["target"] = chosen
        state.log.add(event)
    if use:
        resolve(state, seller, product, chosen)
    if state.is_over():
        return
    if state.cash[seller] >= state.winning_sum():
        state.finish(seller, "rich")
    else:
        _inspect_next(state)


def _inspect_next(state: MerchantsStateData) -> None:
    state.die = state.die_change = state.set_price_change = 0
    if state.is_out(state.supplier) or len(state.passed) == len(state.faults):
        _renew(state)
    else:
        state.ask(VERDICT, state.supplier)
        roll_die(state)
        open_verdict(state)


def _renew(state: MerchantsStateData) -> None:
    if state.is_over():
        return
    keeps_turn = state.seller_supplies_next and not state.is_out(state.supplier)
    state.seller_supplies_next = False
    state.faults = []
    state.passed = []
    state.discard_line(0)
    state.product_pile.append(state.product)
    refill(state, state.supplier)
    turn_up_product(state)
    begin_turn(state, state.supplier if keeps_turn else state.left_of(state.supplier))
