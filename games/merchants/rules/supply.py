"""A turn: laying a batch, and the challenge window that follows."""

from __future__ import annotations

from typing import Final

from nightmarket.games.base import NOBODY
from nightmarket.games.merchants.pack import ANY, NO_LETTER, X, Y
from nightmarket.games.merchants.rules.decks import refill
from nightmarket.games.merchants.rules.money import pay, raise_sum
from nightmarket.games.merchants.state_data import CHALLENGE, NAME, SUPPLY, MerchantsStateData
from nightmarket.games.primitives import bitset
from nightmarket.games.primitives.piles import index_of, remove_card

MOST_TURNS: Final = 500
FINE_FOR_BLUFF: Final = 1
FINE_FOR_DOUBT: Final = 2


def slot_letters(recipe: list[int], letters: list[int], alphabet: int) -> list[int]:
    """The letters that the slot after `letters` can have: one, unless it is still to be named."""
    if not is_to_name(recipe, len(letters)):
        return [settled_letter(recipe, letters)]
    barred = barred_letter(recipe, letters)
    return [letter for letter in range(alphabet) if letter != barred]


def barred_letter(recipe: list[int], letters: list[int]) -> int:
    """X and Y must differ, so naming one bars its letter for the other. `NO_LETTER` if none is barred."""
    sign = recipe[len(letters)]
    if sign == ANY:
        return NO_LETTER
    other = index_of(recipe, X if sign == Y else Y)
    return letters[other] if 0 <= other < len(letters) else NO_LETTER


def is_to_name(recipe: list[int], slot: int) -> bool:
    """Whether whoever fills the slot names its letter: a `?`, or the first X or Y, in the first set."""
    if slot >= len(recipe):
        return False
    sign = recipe[slot]
    return sign == ANY or (sign < 0 and index_of(recipe, sign) == slot)


def settled_letter(recipe: list[int], letters: list[int]) -> int:
    """The letter of the slot after `letters`, where that is not to be named."""
    slot = len(letters)
    if slot >= len(recipe):
        return letters[slot % len(recipe)]
    sign = recipe[slot]
    return sign if sign >= 0 else letters[index_of(recipe, sign)]


def begin_turn(state: MerchantsStateData, seat: int) -> None:
    """Make `seat` the supplier. A batch that it has guaranteed stays its batch."""
    if state.turns == MOST_TURNS:
        state.finish(NOBODY, "turn_limit")
    elif not state.hands[seat]:
        state.finish(NOBODY, "no_cards")
    else:
        state.turns += 1
        state.supplier = seat
        state.has_laid = False
        state.ask(SUPPLY, seat)
        if state.log is not None:
            state.log.add({"kind": "turn", "seat": seat})


def resume_turn(state: MerchantsStateData) -> None:
    """After a skill, which may have left the supplier out of the game, or with nothing to lay."""
    if state.is_out(state.supplier):
        _forget_batch(state)
        begin_turn(state, state.left_of(state.supplier))
    elif state.phase == CHALLENGE:
        open_challenge(state)
    elif not state.hands[state.supplier]:
        state.finish(NOBODY, "no_cards")


def place(state: MerchantsStateData, card: int, letter: int) -> None:
    seat = state.supplier
    remove_card(state.hands[seat], card)
    state.cards.append(card)
    state.letters.append(letter)
    state.owners.append(seat)
    state.laid_by.append(seat)
    state.seen_by.append(bitset.only(seat))
    state.batch += 1
    state.has_laid = True
    if state.log is not None:
        event = {"kind": "place", "seat": seat, "slot": len(state.cards) - 1, "letter": state.pack.letters[letter]}
        state.log.add(event, seat, {"card": state.pack.card_names[card]})


def close_batch(state: MerchantsStateData) -> bool:
    """End the batch. True if the line now holds whole sets, so that the supplier sells."""
    sells = len(state.cards) % len(state.recipe()) == 0
    if state.log is not None:
        claimed = [state.pack.letters[letter] for letter in state.letters[-state.batch :]]
        state.log.add({"kind": "batch", "seat": state.supplier, "letters": claimed, "sells": sells})
    if sells:
        _forget_batch(state)
    return sells


def open_challenge(state: MerchantsStateData) -> None:
    seats = state.others(state.supplier)
    if state.guaranteed != NOBODY and not state.is_out(state.guaranteed):
        remove_card(seats, state.guaranteed)
    state.open_window(CHALLENGE, seats)
    if not state.window:
        accept_batch(state)


def can_guarantee(state: MerchantsStateData, seat: int) -> bool:
    return state.has_guarantors and seat == state.left_of(state.supplier) and state.cash[seat] >= state.batch


def accept_batch(state: MerchantsStateData) -> None:
    _forget_batch(state)
    if state.log is not None:
        state.log.add({"kind": "accepted", "seat": state.supplier})
    refill(state, state.supplier)
    begin_turn(state, state.left_of(state.supplier))


def guarantee(state: MerchantsStateData, guarantor: int) -> None:
    supplier = state.supplier
    for slot in range(len(state.cards) - state.batch, len(state.cards)):
        state.owners[slot] = guarantor
    state.guaranteed = supplier
    if state.log is not None:
        state.log.add({"kind": "guarantee", "seat": guarantor, "supplier": supplier, "count": state.batch})
    pay(state, guarantor, supplier, state.batch, "guarantee")
    refill(state, supplier)
    begin_turn(state, guarantor)


def challenge(state: MerchantsStateData, challenger: int) -> None:
    supplier, count = state.supplier, state.batch
    first = len(state.cards) - count
    is_bluff = any(state.is_fake(slot) for slot in range(first, len(state.cards)))
    if state.log is not None:
        state.log.add({"kind": "challenge", "seat": challenger, "supplier": supplier})
    state.turn_up(first)
    if state.log is not None:
        cards, fakes = state.names_of(state.cards[first:]), state.fakes(first)
        state.log.add({"kind": "reveal", "seat": supplier, "slot": first, "cards": cards, "fakes": fakes})
    _forget_batch(state)
    if is_bluff:
        state.discard_line(first)
        loser, winner, fine = supplier, challenger, FINE_FOR_BLUFF * count
    else:
        loser, winner, fine = challenger, supplier, FINE_FOR_DOUBT * count
    if raise_sum(state, loser, fine):
        pay(state, loser, winner, fine, "challenge")
    if state.is_over():
        return
    if is_bluff:
        refill(state, supplier)
    state.ask(NAME, winner)


def can_name(state: MerchantsStateData, namer: int, named: int) -> bool:
    """A supplier that names itself does not refill, so it needs a card in hand."""
    if named == namer and namer == state.supplier and not state.hands[namer]:
        return False
    return not state.is_out(named)


def name_supplier(state: MerchantsStateData, namer: int, named: int) -> None:
    if state.log is not None:
        state.log.add({"kind": "name", "seat": namer, "named": named})
    if namer == state.supplier and named != namer:
        refill(state, namer)
    begin_turn(state, named)


def _forget_batch(state: MerchantsStateData) -> None:
    state.batch = 0
    state.guaranteed = NOBODY
