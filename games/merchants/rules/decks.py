"""Drawing from the three decks."""

from __future__ import annotations

from typing import Final

from nightmarket.games.chance import Stream
from nightmarket.games.merchants.reshuffle import Reshuffle
from nightmarket.games.merchants.state_data import HAND_SIZE, MerchantsStateData
from nightmarket.games.primitives.piles import insert_sorted

INGREDIENTS: Final[Stream] = (0, "ingredients")
SKILLS: Final[Stream] = (1, "skills")
PRODUCTS: Final[Stream] = (2, "products")


def _reshuffle(state: MerchantsStateData, stream: Stream, deck: list[int], pile: list[int]) -> None:
    deck.extend(pile)
    pile.clear()
    nothing: list[list[int]] = [[] for _ in range(state.players)]
    if stream == INGREDIENTS:
        state.ingredient_shuffle = Reshuffle(deck, state.hands, nothing, len(state.cards))
    elif stream == SKILLS:
        state.skill_shuffle = Reshuffle(deck, state.skills, nothing, 0)
    if state.log is not None:
        state.log.add({"kind": "reshuffle", "deck": stream[1]})


def draw_ingredients(state: MerchantsStateData, seat: int, count: int) -> None:
    deck, names = state.ingredient_deck, state.pack.card_names
    count = min(count, len(deck) + len(state.ingredient_pile))
    for _ in range(count):
        if not deck:
            _reshuffle(state, INGREDIENTS, deck, state.ingredient_pile)
        card = state.draw(INGREDIENTS, deck, names)
        insert_sorted(state.hands[seat], card)
        if state.ingredient_shuffle is not None:
            state.ingredient_shuffle.drawn[seat].append(card)
    if count > 0 and state.log is not None:
        drawn = state.log.outcomes["ingredients"][-count:]
        state.log.add({"kind": "draw", "seat": seat, "count": count}, seat, {"cards": drawn})


def refill(state: MerchantsStateData, seat: int) -> None:
    if not state.is_out(seat):
        draw_ingredients(state, seat, HAND_SIZE - len(state.hands[seat]))


def draw_skill(state: MerchantsStateData, seat: int, reason: str) -> None:
    if not state.skill_deck:
        if not state.skill_pile:
            return
        _reshuffle(state, SKILLS, state.skill_deck, state.skill_pile)
    skill = state.draw(SKILLS, state.skill_deck, state.pack.skill_names)
    insert_sorted(state.skills[seat], skill)
    if state.skill_shuffle is not None:
        state.skill_shuffle.drawn[seat].append(skill)
    if state.log is not None:
        name = state.pack.skill_names[skill]
        state.log.add({"kind": "draw_skill", "seat": seat, "reason": reason}, seat, {"skill": name})


def turn_up_product(state: MerchantsStateData) -> None:
    if not state.product_deck:
        _reshuffle(state, PRODUCTS, state.product_deck, state.product_pile)
    state.product = state.draw(PRODUCTS, state.product_deck, state.pack.product_names)
    state.price_change = state.next_price_change
    state.next_price_change = 0
    if state.log is not None:
        state.log.add({"kind": "product", "product": state.pack.product_names[state.product], "price": state.price()})
