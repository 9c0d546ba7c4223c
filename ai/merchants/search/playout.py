"""The rules of thumb that every seat follows in a playout. Each goes only by what that seat can know."""

from __future__ import annotations

from typing import Final

from nightmarket.ai.merchants.search.card_worth import best_choice, card_worth
from nightmarket.ai.merchants.search.opponent_model import OpponentModel, Tendencies, naming_situation, window_situation
from nightmarket.games.base import NOBODY
from nightmarket.games.chance import QuickChance
from nightmarket.games.merchants import moves
from nightmarket.games.merchants.pack import NO_LETTER, is_tainted, letter_of
from nightmarket.games.merchants.rules.sale import pass_chance
from nightmarket.games.merchants.rules.supply import (
    FINE_FOR_BLUFF,
    FINE_FOR_DOUBT,
    is_to_name,
    settled_letter,
    slot_letters,
)
from nightmarket.games.merchants.state import MerchantsState
from nightmarket.games.merchants.state_data import ARRANGE, CHALLENGE, HAND_SIZE, NAME, SUPPLY, VERDICT
from nightmarket.games.primitives import bitset
from nightmarket.games.primitives.actions import action, first_of, second_of, verb_of
from nightmarket.games.primitives.native import i64
from nightmarket.games.primitives.piles import index_of, remove_card

UNSEEN_FAULTS: Final = 0.85  # expected of a face-down card
CONVICTION_COSTS: Final = [2.0, 4.0, 7.0]  # of one more, in money
HABITUAL: Final = 0.6  # a choice made more often than this is taken to be made whatever the cards
LEAST_SALE: Final = -1.0  # a sale worth less is left to a rival
BLUFFS: Final = 0.2  # how often a seat adds a fake to an honest batch
NAMING_WORTH: Final = 1.5  # the worth of getting to name the next supplier
WINNING_WORTH: Final = 8.0  # added to the price of a sale that would win
MOST_DECISIONS: Final = 2000  # in a playout to the end, since a line may never be finished

_usual_tendencies: Final[list[Tendencies]] = []  # of a seat that nothing is known about, once they are worked out


def conviction_cost(state: MerchantsState, seat: int) -> float:
    is_last = state.convictions[seat] == 2 and (state.cash[seat] < 10 or "ko" in state.variants)
    return 20.0 if is_last else CONVICTION_COSTS[state.convictions[seat]]


def sale_worth(state: MerchantsState, seat: int, laid: int) -> float:
    """About what the seat gains by finishing a line of the first `laid` cards; very low if it has too few."""
    recipe = state.recipe()
    size = len(recipe)
    gap = size - laid % size
    if gap > len(state.hands[seat]):
        return -99.0
    faults, owed = 0.0, 0
    used: i64 = 0  # a bitset of positions in the hand
    for slot in range(laid):
        owed += int(state.owners[slot] != seat)
        faults += float(state.faults_at(slot)) if state.has_seen(seat, slot) else UNSEEN_FAULTS
    hand = state.hands[seat]
    for slot in range(laid, laid + gap):
        letter = recipe[slot % size] if slot < size or slot % size >= laid else state.letters[slot % size]
        best, least = 0, 9
        for index in range(len(hand)):
            cost = int(is_tainted(hand[index])) + int(letter >= 0 and letter_of(hand[index]) != letter)
            if cost < least and not bitset.has(used, index):
                best, least = index, cost
        used = bitset.plus(used, best)
        faults += least
    sets = (laid + gap) // size
    chance = pass_chance(faults / sets)
    wins = state.cash[seat] - owed + sets * state.price() >= state.winning_sum()
    gain = state.price() + (WINNING_WORTH if wins else 0.0)
    return sets * (chance * gain - (1 - chance) * conviction_cost(state, seat)) - owed


def placing(state: MerchantsState, card: int) -> int:
    """Lay the card, naming its own letter where that is allowed."""
    if not is_to_name(state.recipe(), len(state.cards)):
        return action(moves.PLACE, card)
    letters = slot_letters(state.recipe(), state.letters, len(state.pack.letters))
    return action(moves.PLACE_AS, card, letter_of(card) if index_of(letters, letter_of(card)) >= 0 else letters[0])


def best_card(state: MerchantsState, hand: list[int], wants_pure: bool) -> int:
    """A card that matches the next slot if there is one; then pure for a sale, and tainted for a rival's."""
    recipe, slot = state.recipe(), len(state.cards)
    letter = NO_LETTER if is_to_name(recipe, slot) else settled_letter(recipe, state.letters)
    best, most = hand[0], -9
    for card in hand:
        worth = 4 * int(letter_of(card) == letter) + 2 * int(is_tainted(card) != wants_pure)
        if wants_pure and letter_of(card) != letter and slot + 1 < len(recipe) and recipe[slot + 1] == letter_of(card):
            worth -= 3
        if worth > most:
            best, most = card, worth
    return best


def _is_honest(state: MerchantsState, card: int) -> bool:
    recipe = state.recipe()
    return is_to_name(recipe, len(state.cards)) or letter_of(card) == settled_letter(recipe, state.letters)


def lay_in_order(state: MerchantsState, cards: list[int], actions: list[int]) -> None:
    """Lay exactly these cards, as honestly as they allow, and note the actions."""
    while cards:
        card = best_card(state, cards, True)
        remove_card(cards, card)
        actions.append(placing(state, card))
        state.step(actions[-1])


def play_to_end(state: MerchantsState, rng: QuickChance) -> None:
    """For `Position.playout`: every seat challenges and names as players usually do."""
    if not _usual_tendencies:
        model = OpponentModel(state.pack, 1)
        _usual_tendencies.append(Tendencies(model.challenges[0].table(), model.namings[0].table()))
    tendencies = [_usual_tendencies[0]] * state.players
    for _ in range(MOST_DECISIONS):
        if state.is_over():
            break
        play_on(state, tendencies, rng)


def play_on(state: MerchantsState, tendencies: list[Tendencies], rng: QuickChance) -> None:
    """Make the next decision, or a whole batch."""
    seat = state.actor
    if state.phase == SUPPLY:
        _supply(state, seat, tendencies[seat], rng)
    elif state.phase == CHALLENGE and tendencies[seat].is_own:
        state.step(_own_answer(state, seat, tendencies))
    elif state.phase == CHALLENGE:
        is_next = seat == state.left_of(state.supplier)
        situation = window_situation(state.recipe(), len(state.cards), state.batch, len(state.hands[seat]), is_next)
        state.step(moves.CHALLENGE if rng.happens(tendencies[seat].challenges[situation]) else moves.PASS)
    elif state.phase == VERDICT:
        state.step(_verdict(state, seat))
    elif state.phase == NAME:
        state.step(action(moves.NAME, _named(state, seat, tendencies[seat], rng)))
    elif state.phase == ARRANGE:
        state.step(_arrangement(state))
    else:
        state.step(_use(state, seat))


def _use(state: MerchantsState, seat: int) -> int:
    product = state.pack.products[state.product]
    if product.is_basic:
        return moves.SKIP if product.amount > 0 and product.effect == "next_price" else moves.USE
    chosen = best_choice(state, seat, product)
    if chosen == NOBODY:
        return moves.SKIP
    return action(moves.USE_AT, chosen) if product.has_target else moves.USE


def _play_by_worth(state: MerchantsState, seat: int, index: int) -> int:
    """The action that plays a skill which is not basic, or `PASS` if it is better kept."""
    skill = state.pack.skills[index]
    chosen = best_choice(state, seat, skill)
    if chosen == NOBODY:
        return moves.PASS
    return action(moves.SKILL_AT, index, chosen) if skill.has_target else action(moves.SKILL, index)


def _own_answer(state: MerchantsState, seat: int, tendencies: list[Tendencies]) -> int:
    recipe, laid, batch = state.recipe(), len(state.cards), state.batch
    fake = _bluff_chance(state, seat)
    if fake == 0:
        return moves.PASS
    won = FINE_FOR_BLUFF * batch + NAMING_WORTH + max(0.0, sale_worth(state, seat, laid - batch) - LEAST_SALE)
    gain = fake * won - (1 - fake) * FINE_FOR_DOUBT * batch
    if gain > 0 and seat == state.left_of(state.supplier):
        # It supplies next, unless a later seat challenges.
        coming = max(0.0, sale_worth(state, seat, laid) - LEAST_SALE)
        situation = window_situation(recipe, laid, batch, HAND_SIZE, False)
        for later in state.others(state.supplier)[1:]:
            coming *= 1 - tendencies[later].challenges[situation]
        gain -= coming
    return moves.CHALLENGE if gain > 0 else moves.PASS


def _bluff_chance(state: MerchantsState, seat: int) -> float:
    """Roughly, from the batch's shape and any of its cards that the seat has seen."""
    recipe, laid = state.recipe(), len(state.cards)
    is_unsure = False
    for slot in range(laid - state.batch, laid):
        if not state.has_seen(seat, slot):
            is_unsure = is_unsure or not is_to_name(recipe, slot)
        elif state.is_fake(slot):
            return 1.0
    if not is_unsure:
        return 0.0
    if state.batch > 1:
        return 0.2
    if len(state.hands[state.supplier]) + 1 < HAND_SIZE:  # it went on with the hand that had just stopped short
        return 0.85
    # An honest supplier would often have gone on, unless one more card would finish the set.
    return 0.4 if (laid + 1) % len(recipe) == 0 else 0.65


def _supply(state: MerchantsState, seat: int, tendencies: Tendencies, rng: QuickChance) -> None:
    if not state.has_laid and _play_turn_skill(state, seat):
        return
    size, hand = len(state.recipe()), state.hands[seat]
    if not (state.has_laid and len(state.cards) % size == 0):
        is_last_slot = size - len(state.cards) % size == 1
        sells = sale_worth(state, seat, len(state.cards)) > LEAST_SALE or (not state.has_laid and is_last_slot)
        wants_pure, bluffs = sells, 0.0 if tendencies.expects_challenge else BLUFFS
        is_wary = tendencies.expects_challenge and not is_last_slot
        if sells and is_wary and _is_honest(state, best_card(state, hand, True)):
            sells = False  # true cards first win the challenge, and with it the turn
        while hand:
            card = best_card(state, hand, wants_pure)
            is_honest = _is_honest(state, card)
            if (
                state.has_laid
                and not sells
                and (size - len(state.cards) % size == 1 or not (is_honest or rng.happens(bluffs)))
            ):
                break
            state.step(placing(state, card))
            if len(state.cards) % size == 0 or not (sells or is_honest):
                break
    state.step(moves.STOP)


def _play_turn_skill(state: MerchantsState, seat: int) -> bool:
    for index in state.skills[seat]:
        skill, target = state.pack.skills[index], NOBODY
        if skill.when == "verdict":
            continue
        if not skill.is_basic:
            play = _play_by_worth(state, seat, index)
            if play != moves.PASS:
                state.step(play)
                return True
        elif skill.effect == "take":
            richest = _richest(state, seat)
            target = richest if state.cash[richest] else NOBODY
        elif skill.effect == "pardon" and state.convictions[seat]:
            target = seat
        elif skill.effect == "draw":
            short = len(state.recipe()) - len(state.cards) % len(state.recipe()) - len(state.hands[seat])
            target = seat if -1 <= short <= skill.amount else NOBODY
        if target != NOBODY:
            state.step(action(moves.SKILL_AT, index, target))
            return True
    return False


def _richest(state: MerchantsState, seat: int) -> int:
    richest = state.left_of(seat)
    for other in state.others(seat):
        if state.cash[other] > state.cash[richest]:
            richest = other
    return richest


def _verdict(state: MerchantsState, seat: int) -> int:
    is_seller, faults = seat == state.supplier, state.faults[len(state.passed)]
    margin = state.die + state.die_change - faults
    passes = margin > 0
    for index in state.skills[seat]:
        skill = state.pack.skills[index]
        if not skill.is_basic:
            play = moves.PASS if skill.when == "turn" else _play_by_worth(state, seat, index)
            if play != moves.PASS:
                return play
            continue
        if skill.has_target:
            continue
        if skill.effect == "price":
            helps = passes and (skill.amount > 0) == is_seller
        elif skill.effect == "die":
            helps = passes != is_seller and (margin + skill.amount > 0) == is_seller
        else:
            chance = pass_chance(faults - state.die_change)
            helps = passes != is_seller and (chance if is_seller else 1 - chance) > 0.3
        if helps:
            return action(moves.SKILL, index)
    return moves.PASS


def _named(state: MerchantsState, seat: int, tendencies: Tendencies, rng: QuickChance) -> int:
    hand = state.hands[seat]
    if hand:
        habit = tendencies.namings[
            naming_situation(state.recipe(), len(state.cards), len(hand), seat == state.supplier)
        ]
        # Only a rival that has named itself more often than its cards could explain is expected to do so regardless.
        if (habit > HABITUAL and rng.happens(habit)) or sale_worth(state, seat, len(state.cards)) > LEAST_SALE:
            return seat
        if tendencies.expects_challenge and _is_honest(state, best_card(state, hand, False)):
            return seat
    # The seat on its right brings the set nearer, and then the turn comes here.
    return state.others(seat)[-1]


def _arrangement(state: MerchantsState) -> int:
    best, most = 0, -1.0
    for arrangement in state.actions()[:8]:
        worth = 0.0
        for faults in moves.faults_of(arrangement):
            worth += pass_chance(faults)
        if worth > most:
            best, most = arrangement, worth
    return best


def is_pointless(state: MerchantsState, seat: int, choice: int) -> bool:
    """Whether a skill would plainly help a rival or waste the card, so that no playouts need be spent on it."""
    if verb_of(choice) != moves.SKILL and verb_of(choice) != moves.SKILL_AT:
        return False
    skill, target = state.pack.skills[first_of(choice)], second_of(choice)
    if not skill.is_basic:
        # New cards for old are worth nothing by their number, but the search can tell a bad hand from a good one.
        worth = card_worth(state, seat, skill, target if skill.has_target else seat)
        return worth < 0 if skill.empties_hands else worth <= 0
    if skill.has_target:
        if skill.effect == "peek":
            return not (state.phase == CHALLENGE and target == state.supplier and 0 < _bluff_chance(state, seat) < 1)
        return skill.effect != "take" and target != seat
    is_seller = seat == state.supplier
    passes = state.die + state.die_change > state.faults[len(state.passed)]
    if skill.effect == "price":
        return not passes or (skill.amount > 0) != is_seller
    return passes == is_seller or (skill.effect == "die" and (skill.amount > 0) != is_seller)
