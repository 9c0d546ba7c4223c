"""Carrying out the effects of a skill or a product."""

from __future__ import annotations

from nightmarket.games.merchants.effect import EffectCard
from nightmarket.games.merchants.rules import hands
from nightmarket.games.merchants.rules.decks import draw_ingredients, draw_skill
from nightmarket.games.merchants.rules.die import roll_die
from nightmarket.games.merchants.rules.money import convict, pardon, pay
from nightmarket.games.merchants.rules.targets import named_seats, reach_among
from nightmarket.games.merchants.state_data import EFFECT, MerchantsStateData


def resolve(state: MerchantsStateData, seat: int, card: EffectCard, chosen: int) -> None:
    """Any seat may be out afterwards, and the game over."""
    direct = card.direct_effect
    if direct is not None:
        _apply(state, seat, direct.name, chosen if card.has_target else seat, direct.amount)
        return
    holders = [other for other in range(state.players) if state.hands[other]] if card.empties_hands else None
    named: dict[str, list[int]] = {}  # "the richest" stays one seat, though the card takes its money
    for effect in card.effects:
        if effect.target not in named:
            named[effect.target] = named_seats(state, seat, effect.target, chosen)
        for target, amount in reach_among(state, seat, effect, named[effect.target], False):
            if not state.is_over():
                _apply(state, seat, effect.name, target, amount)
        if state.is_over():
            return
        if state.is_out(seat):
            break
    if holders is not None:
        for holder in holders:
            if not state.hands[holder] and not state.is_out(holder):  # it would have nothing to supply
                draw_ingredients(state, holder, 1)


def _apply(state: MerchantsStateData, seat: int, effect: str, target: int, amount: int) -> None:
    reason = "effect" if state.phase == EFFECT else "skill"
    if effect == "take":
        pay(state, target, seat, min(amount, state.cash[target]), reason)
    elif effect == "draw_skill":
        for _ in range(amount):
            # A skill that could shuffle itself back and be drawn again would let a turn go on for ever.
            if state.skill_deck or state.phase == EFFECT:
                draw_skill(state, target, "effect")
    elif effect == "pardon":
        for _ in range(amount):
            pardon(state, target)
    elif effect == "draw":
        draw_ingredients(state, target, amount)
    elif effect == "peek":
        hands.peek(state, seat, target)
    elif effect == "reroll":
        roll_die(state)
    elif effect == "gain":
        state.cash[target] += amount
        if amount and state.log is not None:
            state.log.add({"kind": "gain", "seat": target, "amount": amount})
    elif effect == "next_price":
        state.next_price_change += amount
        if state.log is not None:
            state.log.add({"kind": "next_price", "change": state.next_price_change})
    elif effect == "give":
        pay(state, seat, target, min(amount, state.cash[seat]), reason)
    elif effect == "pay" or effect == "fine":
        paid = min(amount, state.cash[target])
        state.cash[target] -= paid
        if paid and state.log is not None:
            state.log.add({"kind": "pay_bank", "seat": target, "amount": paid})
    elif effect == "convict":
        convict(state, target)
    elif effect == "die":
        state.die_change += amount
        if state.log is not None:
            state.log.add({"kind": "die_change", "amount": amount})
    elif effect == "price":
        state.set_price_change += amount
        if state.log is not None:
            state.log.add({"kind": "price_change", "amount": amount})
    elif effect == "supply_next":
        state.seller_supplies_next = True
        if state.log is not None:
            state.log.add({"kind": "supply_next", "seat": seat})
    elif effect == "look":
        hands.look(state, seat, target)
    elif effect == "discard" or effect == "discard_hand":
        hands.discard(state, target, amount if effect == "discard" else len(state.hands[target]))
    elif effect == "swap":
        hands.swap(state, seat, target)
    else:
        hands.steal(state, seat, target, amount, effect == "steal_skill")
