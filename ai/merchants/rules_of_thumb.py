"""How `steady` chooses in each phase. Merchants is about who gets to sell, so most choices ask what a sale is worth."""

from __future__ import annotations

from random import Random
from typing import Final

from nightmarket.ai.merchants.odds import (
    batch_has_known_fake,
    best_sale,
    bluff_chance,
    card_of_commonest_letter,
    conviction_cost,
    count_letter,
    next_letter,
    payment_cost,
    sale_worth,
    sorted_by_taint,
)
from nightmarket.ai.merchants.search.card_worth import best_choice
from nightmarket.games.base import NOBODY
from nightmarket.games.merchants import moves
from nightmarket.games.merchants.pack import NO_LETTER, letter_of
from nightmarket.games.merchants.rules.sale import pass_chance
from nightmarket.games.merchants.rules.supply import FINE_FOR_BLUFF, FINE_FOR_DOUBT
from nightmarket.games.merchants.state_data import MerchantsStateData
from nightmarket.games.primitives.actions import action, first_of, verb_of
from nightmarket.games.primitives.piles import index_of

LEAST_SALE: Final = -1.0  # a sale worth less than this is left to a rival
NAMING_WORTH: Final = 1.5  # the worth of getting to name the next supplier
UNCHALLENGED: Final = 0.8  # how often the later seats let a batch pass
CHALLENGE_NOISE: Final = 1.0  # how far chance moves the worth of a challenge, so that rivals cannot predict it exactly


def supply(state: MerchantsStateData, seat: int, actions: list[int], rng: Random, bluff: float) -> int:
    length = len(state.letters)
    gap = -length % len(state.recipe())
    sale = best_sale(state, seat, length)
    if state.has_laid and gap == 0:
        if sale is not None and sale.worth > sale_worth(state, seat, length, 0, 0):
            return lay(sale.first_card, actions, rng)
        return moves.STOP
    if sale is not None and (sale.worth > LEAST_SALE or (sale.count == 1 and not state.has_laid)):
        return lay(sale.first_card, actions, rng)
    # A lie is kept short, since a caught batch is fined by the card.
    if state.has_laid and (gap == 1 or batch_has_known_fake(state, seat)):
        return moves.STOP
    # Somebody else will sell this line, so it gets the tainted cards.
    hand, letter = sorted_by_taint(state.hands[seat], True), next_letter(state)
    for card in hand:
        if letter_of(card) == letter or index_of(actions, _named_honestly(card)) >= 0:
            return lay(card, actions, rng)
    if state.has_laid and not (state.cash[seat] > state.batch and rng.random() < bluff):
        return moves.STOP
    # Bluffing with a spare letter keeps a hand that can be honest next time.
    return lay(card_of_commonest_letter(hand), actions, rng)


def _named_honestly(card: int) -> int:
    return action(moves.PLACE_AS, card, letter_of(card))


def lay(card: int, actions: list[int], rng: Random) -> int:
    if index_of(actions, _named_honestly(card)) >= 0:
        return _named_honestly(card)
    return rng.choice([move for move in actions if is_placing(move) and first_of(move) == card])


def is_placing(move: int) -> bool:
    return verb_of(move) == moves.PLACE or verb_of(move) == moves.PLACE_AS


def answer_batch(state: MerchantsStateData, seat: int, actions: list[int], rng: Random) -> int:
    challenging, passing = _challenge_worth(state, seat, rng), 0.0
    if state.window[0] == seat:
        # It supplies next, unless a later seat challenges; a guarantee shuts that out at no extra cost.
        coming = best_sale(state, seat, len(state.letters))
        if coming is not None and coming.worth > LEAST_SALE:
            supplying = coming.worth - LEAST_SALE
            if supplying > challenging and index_of(actions, moves.GUARANTEE) >= 0:
                return moves.GUARANTEE
            passing = supplying * UNCHALLENGED
    return moves.CHALLENGE if challenging > passing else moves.PASS


def _challenge_worth(state: MerchantsStateData, seat: int, rng: Random) -> float:
    count, fake = state.batch, bluff_chance(state, seat)
    seized = best_sale(state, seat, len(state.letters) - count)
    won = FINE_FOR_BLUFF * count + NAMING_WORTH
    if seized is not None and seized.worth > LEAST_SALE:
        won += seized.worth - LEAST_SALE
    lost = payment_cost(state, seat, FINE_FOR_DOUBT * count)
    return fake * won - (1 - fake) * lost + rng.uniform(-CHALLENGE_NOISE, CHALLENGE_NOISE) * fake


def name_supplier(state: MerchantsStateData, seat: int, actions: list[int]) -> int:
    own: int = action(moves.NAME, seat)
    can_supply = index_of(actions, own) >= 0
    sale = best_sale(state, seat, len(state.letters))
    if can_supply and sale is not None and sale.worth > LEAST_SALE:
        return own
    rivals = [first_of(move) for move in actions if move != own]
    if sale is not None:
        # The set is not worth selling: make the leader finish it, or else leave it to the poorest.
        by_cash = sorted([(state.cash[rival], rival) for rival in rivals])
        return action(moves.NAME, by_cash[-1 if sale.count == 1 else 0][1])
    hand, letter = state.hands[seat], next_letter(state)
    if can_supply and (len(hand) if letter == NO_LETTER else count_letter(hand, letter)) > 0:
        return own
    # Its right-hand neighbour brings the set nearer, and then the turn comes here.
    return action(moves.NAME, max([rival for rival in rivals if rival < seat] or rivals))


def arrange(state: MerchantsStateData, seat: int, actions: list[int]) -> int:
    worths = [_arrangement_worth(state, seat, move) for move in actions]
    return actions[worths.index(max(worths))]


def _arrangement_worth(state: MerchantsStateData, seat: int, move: int) -> tuple[float, float]:
    chances = [pass_chance(float(faults)) for faults in moves.faults_of(move)]
    price, cost = state.price(), conviction_cost(state, seat, state.cash[seat])
    # Among equals, the safest set goes first: its price may win the game, or pay for a bribe.
    return round(sum([chance * price - (1 - chance) * cost for chance in chances]), 6), chances[0]


def use_or_skip(state: MerchantsStateData, seat: int) -> int:
    product = state.pack.products[state.product]
    if product.is_basic:
        # A seller supplies last for the next product, so a lower price mostly costs its rivals.
        return moves.USE if product.effect != "next_price" or product.amount < 0 else moves.SKIP
    chosen = best_choice(state, seat, product)
    if chosen == NOBODY:
        return moves.SKIP
    return action(moves.USE_AT, chosen) if product.has_target else moves.USE
