"""Effects that show, discard or move the cards that a seat holds."""

from __future__ import annotations

from typing import Final

from nightmarket.games.chance import UNNUMBERED, Stream
from nightmarket.games.merchants.state_data import MerchantsStateData
from nightmarket.games.primitives.piles import insert_sorted, remove_card

HELD_INGREDIENTS: Final[Stream] = (UNNUMBERED, "held_ingredients")
HELD_SKILLS: Final[Stream] = (UNNUMBERED, "held_skills")


def peek(state: MerchantsStateData, seat: int, target: int) -> None:
    slots = [slot for slot in range(len(state.cards)) if state.owners[slot] == target]
    for slot in slots:
        state.show_to(seat, slot)
    if state.log is not None:
        cards = state.names_of([state.cards[slot] for slot in slots])
        state.log.add({"kind": "peek", "seat": seat, "target": target, "slots": slots}, seat, {"cards": cards})


def look(state: MerchantsStateData, seat: int, target: int) -> None:
    if state.log is not None:
        cards = state.names_of(state.hands[target])
        state.log.add({"kind": "look", "seat": seat, "target": target}, seat, {"cards": cards})


def discard(state: MerchantsStateData, seat: int, count: int) -> None:
    cards = _take_at_random(state, state.hands[seat], count, False)
    state.ingredient_pile.extend(cards)
    if state.log is not None:
        state.log.add({"kind": "discard", "seat": seat, "cards": state.names_of(cards)})


def steal(state: MerchantsStateData, seat: int, target: int, count: int, are_skills: bool) -> None:
    held = state.skills if are_skills else state.hands
    cards = _take_at_random(state, held[target], count, are_skills)
    for card in cards:
        insert_sorted(held[seat], card)
    _forget_reshuffle(state, are_skills)
    _tell(state, False, target, seat, cards, are_skills)
    _tell(state, True, target, seat, cards, are_skills)


def swap(state: MerchantsStateData, seat: int, target: int) -> None:
    own, theirs = state.hands[seat], state.hands[target]
    state.hands[seat], state.hands[target] = theirs, own
    _forget_reshuffle(state, False)
    for is_received in (False, True):
        _tell(state, is_received, seat, target, own, False)
        _tell(state, is_received, target, seat, theirs, False)


def _take_at_random(state: MerchantsStateData, held: list[int], count: int, are_skills: bool) -> list[int]:
    """Taking them all needs no luck, so a record lists none."""
    if count >= len(held):
        cards = held.copy()
        held.clear()
        return cards
    stream = HELD_SKILLS if are_skills else HELD_INGREDIENTS
    names = state.pack.skill_names if are_skills else state.pack.card_names
    cards = []
    for _ in range(count):
        cards.append(state.draw(stream, held.copy(), names))
        remove_card(held, cards[-1])
    return cards


def _forget_reshuffle(state: MerchantsStateData, are_skills: bool) -> None:
    """What each seat held and drew no longer says where a card can be."""
    if are_skills:
        state.skill_shuffle = None
    else:
        state.ingredient_shuffle = None


def _tell(
    state: MerchantsStateData, is_received: bool, giver: int, taker: int, cards: list[int], are_skills: bool
) -> None:
    """An event has a secret for one seat, so each end of a passing has an event of its own."""
    if state.log is None or not cards:
        return
    names = state.pack.skill_names if are_skills else state.pack.card_names
    secret = {"cards": [names[card] for card in cards]}
    deck, count = "skills" if are_skills else "ingredients", len(cards)
    if is_received:
        state.log.add({"kind": "receive", "seat": taker, "giver": giver, "deck": deck, "count": count}, taker, secret)
    else:
        state.log.add({"kind": "hand_over", "seat": giver, "to": taker, "deck": deck, "count": count}, giver, secret)
