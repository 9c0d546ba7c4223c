"""What a seat can work out from what it has seen: the next slots, the chance of a bluff, and what a sale is worth.

The state may be the real one, so a card of the line is read only through `seen_card`, and no hand but the seat's own.
"""

from __future__ import annotations

from functools import lru_cache
from math import comb
from operator import truediv
from typing import Final

from nightmarket.games.merchants.pack import ANY, NO_CARD, NO_LETTER, is_tainted, letter_of
from nightmarket.games.merchants.rules.money import BRIBE, MOST_CONVICTIONS
from nightmarket.games.merchants.rules.sale import pass_chance
from nightmarket.games.merchants.rules.supply import is_to_name, settled_letter
from nightmarket.games.merchants.state_data import HAND_SIZE, MerchantsStateData
from nightmarket.games.primitives.piles import count_of, index_of, remove_card

# Guesses, with money in the game's own units.
FAULTS_OF_UNSEEN_CARD: Final = 0.8
COST_OF_CONVICTION: Final = 3.5
COST_OF_GOING_OUT: Final = 30.0
WORTH_OF_WINNING: Final = 20.0
NEEDLESS_BLUFFS: Final = 0.25  # how often a supplier that could have stopped goes on with a fake


class Sale:
    """A way to sell the line: what it is worth, how many cards it adds, and the first of them."""

    def __init__(self, worth: float, count: int, first_card: int) -> None:
        self.worth = worth
        self.count = count
        self.first_card = first_card


def conviction_cost(state: MerchantsStateData, seat: int, cash: int) -> float:
    is_ko = "ko" in state.variants
    if state.convictions[seat] < MOST_CONVICTIONS:
        return COST_OF_CONVICTION * (2 if is_ko else 1)
    return COST_OF_GOING_OUT if is_ko or cash < BRIBE else float(BRIBE)


def payment_cost(state: MerchantsStateData, seat: int, amount: int) -> float:
    """What it costs a seat to pay `amount`, with any loan that it needs."""
    if amount <= state.cash[seat]:
        return float(amount)
    return amount + (COST_OF_GOING_OUT if "ko" in state.variants else conviction_cost(state, seat, 0))


def seen_card(state: MerchantsStateData, seat: int, slot: int) -> int:
    """`NO_CARD` if the seat has not seen it."""
    return state.cards[slot] if state.has_seen(seat, slot) else NO_CARD


def batch_has_known_fake(state: MerchantsStateData, seat: int) -> bool:
    for slot in range(len(state.letters) - state.batch, len(state.letters)):
        card = seen_card(state, seat, slot)
        if card != NO_CARD and letter_of(card) != state.letters[slot]:
            return True
    return False


def next_letter(state: MerchantsStateData) -> int:
    """The next slot's letter, or `NO_LETTER` if whoever fills it names it."""
    recipe = state.recipe()
    return NO_LETTER if is_to_name(recipe, len(state.letters)) else settled_letter(recipe, state.letters)


def sorted_by_taint(hand: list[int], tainted_first: bool) -> list[int]:
    cards = [card for card in hand if is_tainted(card) == tainted_first]
    for card in hand:
        if is_tainted(card) != tainted_first:
            cards.append(card)
    return cards


def count_letter(cards: list[int], letter: int) -> int:
    count = 0
    for card in cards:
        if letter_of(card) == letter:
            count += 1
    return count


def card_of_commonest_letter(cards: list[int]) -> int:
    """The first, among equals."""
    best, most = NO_CARD, 0
    for card in cards:
        count = count_letter(cards, letter_of(card))
        if count > most:
            best, most = card, count
    return best


def _take_match(cards: list[int], letter: int) -> int:
    for card in cards:
        if letter_of(card) == letter:
            remove_card(cards, card)
            return card
    return NO_CARD


def finish_set(state: MerchantsStateData, seat: int, length: int, count: int) -> tuple[int, int]:
    """Of the hand's best `count` cards to follow the line's first `length`: the first, and the faults of them all."""
    recipe, letters = state.recipe(), state.letters[:length]
    left = sorted_by_taint(state.hands[seat], False)
    first_card, faults, unmatched = NO_CARD, 0, 0
    for slot in range(length, length + count):
        takes_any_card = False
        if not is_to_name(recipe, slot):
            letter = settled_letter(recipe, letters)
        elif recipe[slot] == ANY:
            letter, takes_any_card = NO_LETTER, True
        else:
            letter = int(letter_of(card_of_commonest_letter(left)))
        letters.append(letter)
        card = _take_match(left, letter)
        if card == NO_CARD:
            unmatched += 1
            faults += int(not takes_any_card)
        else:
            faults += int(is_tainted(card))
        if slot == length:
            first_card = card
    for index in range(unmatched):
        faults += int(is_tainted(left[index]))
    return left[0] if first_card == NO_CARD else first_card, faults


def sale_worth(state: MerchantsStateData, seat: int, length: int, count: int, new_faults: int) -> float:
    """What `seat` expects to gain by adding `count` cards to the line's first `length`, and selling them."""
    faults, owed = float(new_faults), 0
    for slot in range(length):
        card, owner = seen_card(state, seat, slot), state.owners[slot]
        if card == NO_CARD:
            faults += FAULTS_OF_UNSEEN_CARD
        else:
            faults += int(is_tainted(card)) + int(letter_of(card) != state.letters[slot])
        if owner != seat and not state.is_out(owner):
            owed += 1
    price, sets = state.price(), (length + count) // len(state.recipe())
    chance = pass_chance(faults / sets)
    cash = state.cash[seat] - owed
    gain = price + (WORTH_OF_WINNING if cash + sets * price >= state.winning_sum() else 0.0)
    return sets * (chance * gain - (1 - chance) * conviction_cost(state, seat, cash)) - payment_cost(state, seat, owed)


def best_sale(state: MerchantsStateData, seat: int, length: int) -> Sale | None:
    """The best sale that the hand can make of the line's first `length` cards, if it can make one."""
    size = len(state.recipe())
    count, most = size - length % size, min(len(state.hands[seat]), state.slots() - length)
    best: Sale | None = None
    while count <= most:
        first_card, faults = finish_set(state, seat, length, count)
        worth = sale_worth(state, seat, length, count, faults)
        if best is None or worth > best.worth:
            best = Sale(worth, count, first_card)
        count += size
    return best


def bluff_chance(state: MerchantsStateData, seat: int) -> float:
    """The chance that the batch holds a fake, by counting cards."""
    if batch_has_known_fake(state, seat):
        return 1.0
    length = len(state.letters)
    shown = state.hands[seat].copy()
    claimed: list[int] = []
    for slot in range(length):
        card = seen_card(state, seat, slot)
        if card != NO_CARD:
            shown.append(card)
        elif slot >= length - state.batch and not is_to_name(state.recipe(), slot):
            claimed.append(state.letters[slot])  # a supplier that names a slot's letter has no need to lie about it
    unseen = len(state.pack.ingredient_deck) - len(state.ingredient_pile) - len(shown)
    held = min(unseen, max(HAND_SIZE, len(state.hands[state.supplier]) + state.batch))
    could = 1.0
    for index, letter in enumerate(claimed):
        if index_of(claimed, letter) == index:
            printed = state.pack.ingredients[letter]
            gone = count_letter(state.ingredient_pile, letter) + count_letter(shown, letter)
            could *= _chance_of_holding(count_of(claimed, letter), printed.pure + printed.tainted - gone, held, unseen)
    lied = (1 - could) * (NEEDLESS_BLUFFS if state.batch > 1 else 1.0)
    return lied / (lied + could)


@lru_cache(maxsize=16384)
def _chance_of_holding(count: int, copies: int, held: int, unseen: int) -> float:
    """That `held` of the `unseen` cards include `count` or more of a letter's `copies`."""
    too_few = sum([comb(copies, n) * comb(unseen - copies, held - n) for n in range(min(count, held + 1))])
    share: float = truediv(too_few, comb(unseen, held))  # compiled, `/` rounds large integers before it divides
    return 1 - share
