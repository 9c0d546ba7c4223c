"""Drawing from the three decks."""

from __future__ import annotations

from nightmarket.games.merchants.position import HAND_SIZE, Position


def _draw(
    state: Position, stream: str, deck: list[int], pile: list[int], names: tuple[str, ...], count: int
) -> list[int]:
    drawn: list[int] = []
    while len(drawn) < count and (deck or pile):
        if not deck:
            deck.extend(pile)
            pile.clear()
            if state.log is not None:
                state.log.add({"kind": "reshuffle", "deck": stream})
        drawn.append(state.draw(stream, deck, names))
    return drawn


def draw_ingredients(state: Position, seat: int, count: int) -> None:
    drawn = _draw(state, "ingredients", state.ingredient_deck, state.ingredient_pile, state.pack.card_names, count)
    state.hands[seat].extend(drawn)
    if drawn and state.log is not None:
        state.log.add({"kind": "draw", "seat": seat, "count": len(drawn)}, seat, {"cards": state.names_of(drawn)})


def refill(state: Position, seat: int) -> None:
    if seat not in state.out:
        draw_ingredients(state, seat, HAND_SIZE - len(state.hands[seat]))


def draw_skill(state: Position, seat: int, reason: str) -> None:
    names = state.pack.skill_names
    for skill in _draw(state, "skills", state.skill_deck, state.skill_pile, names, 1):
        state.skills[seat].append(skill)
        if state.log is not None:
            state.log.add({"kind": "draw_skill", "seat": seat, "reason": reason}, seat, {"skill": names[skill]})


def turn_up_product(state: Position) -> None:
    names = state.pack.product_names
    state.product = _draw(state, "products", state.product_deck, state.product_pile, names, 1)[0]
    state.price_change = state.next_price_change
    state.next_price_change = 0
    if state.log is not None:
        state.log.add({"kind": "product", "product": names[state.product], "price": state.price()})
