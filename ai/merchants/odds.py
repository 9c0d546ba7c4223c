"""What a seat can work out from its view: the next slots, the chance of a bluff, and what a sale is worth."""

from __future__ import annotations

from collections import Counter
from math import comb

from nightmarket.games.merchants.pack import WILD_SIGNS
from nightmarket.games.merchants.rules.money import BRIBE, MOST_CONVICTIONS
from nightmarket.games.merchants.rules.sale import pass_chance
from nightmarket.games.merchants.state_data import HAND_SIZE
from nightmarket.games.merchants.view import MerchantsView, SlotView

# Guesses, with money in the game's own units.
FAULTS_OF_UNSEEN_CARD = 0.8
COST_OF_CONVICTION = 3.5
COST_OF_GOING_OUT = 30.0
WORTH_OF_WINNING = 20.0
NEEDLESS_BLUFFS = 0.25  # how often a supplier that could have stopped goes on with a fake


def conviction_cost(view: MerchantsView, seat: int, cash: float) -> float:
    if view["seats"][seat]["convictions"] < MOST_CONVICTIONS:
        return COST_OF_CONVICTION * (2 if "ko" in view["variants"] else 1)
    return COST_OF_GOING_OUT if "ko" in view["variants"] or cash < BRIBE else BRIBE


def payment_cost(view: MerchantsView, seat: int, amount: int) -> float:
    """What it costs a seat to pay `amount`, with any loan that it needs."""
    if amount <= view["seats"][seat]["cash"]:
        return amount
    return amount + (COST_OF_GOING_OUT if "ko" in view["variants"] else conviction_cost(view, seat, 0))


def is_known_fake(slot: SlotView) -> bool:
    return slot["card"] is not None and slot["card"].upper() != slot["letter"]


def _is_to_name(recipe: str, slot: int) -> bool:
    return (
        slot < len(recipe) and recipe[slot] in WILD_SIGNS and (recipe[slot] == "?" or recipe[slot] not in recipe[:slot])
    )


def _slot_letter(recipe: str, letters: list[str]) -> str | None:
    slot = len(letters)
    if slot >= len(recipe):
        return letters[slot % len(recipe)]
    if _is_to_name(recipe, slot):
        return None
    return letters[recipe.index(recipe[slot])] if recipe[slot] in WILD_SIGNS else recipe[slot]


def next_letter(view: MerchantsView) -> str | None:
    """The next slot's letter, or None if whoever fills it names it."""
    return _slot_letter(view["product"]["recipe"], [slot["letter"] for slot in view["line"]])


def finish_set(recipe: str, line: list[SlotView], hand: list[str], count: int) -> tuple[list[str], int]:
    """The best `count` cards of `hand` for the next slots, in their order, and the faults that they bring."""
    letters = [slot["letter"] for slot in line]
    left = sorted(hand, key=str.islower)
    chosen: list[str | None] = []
    open_slots: list[int] = []
    for index in range(count):
        letter = _slot_letter(recipe, letters)
        if letter is None and recipe[len(letters)] != "?" and left:
            letter = max(left, key=lambda card: left.count(card.upper()) + left.count(card.lower())).upper()
        if letter is None:
            open_slots.append(index)
        match = next((card for card in left if card.upper() == letter), None)
        if match is not None:
            left.remove(match)
        chosen.append(match)
        letters.append(letter or "?")
    fakes = chosen.count(None) - len(open_slots)
    cards = [card or left.pop(0) for card in chosen]
    return cards, fakes + sum([card.islower() for card in cards])


def sale_worth(view: MerchantsView, seat: int, line: list[SlotView], count: int, new_faults: float) -> float:
    """What `seat` expects to gain by adding `count` cards to `line` and selling it."""
    faults, owed = new_faults, 0
    for slot in line:
        card = slot["card"]
        faults += FAULTS_OF_UNSEEN_CARD if card is None else card.islower() + is_known_fake(slot)
        owed += slot["owner"] != seat and slot["owner"] not in view["out"]
    product = view["product"]
    sets = (len(line) + count) // len(product["recipe"])
    chance = pass_chance(faults / sets)
    cash = view["seats"][seat]["cash"] - owed
    gain = product["price"] + (WORTH_OF_WINNING if cash + sets * product["price"] >= view["winning_sum"] else 0)
    return sets * (chance * gain - (1 - chance) * conviction_cost(view, seat, cash)) - payment_cost(view, seat, owed)


def best_sale(view: MerchantsView, seat: int, line: list[SlotView]) -> tuple[float, list[str]] | None:
    """The worth and the cards of the best sale that the hand can make of `line`, if it can make one."""
    recipe, hand = view["product"]["recipe"], view["hand"]
    room = len(recipe) * view["product"]["sets"] - len(line)
    best = None
    for count in range(len(recipe) - len(line) % len(recipe), min(len(hand), room) + 1, len(recipe)):
        cards, faults = finish_set(recipe, line, hand, count)
        worth = sale_worth(view, seat, line, count, faults)
        if best is None or worth > best[0]:
            best = worth, cards
    return best


def bluff_chance(view: MerchantsView, printed: dict[str, int]) -> float:
    """The chance that the batch holds a fake, by counting cards. `printed` is the pack's count of each letter."""
    line, recipe = view["line"], view["product"]["recipe"]
    batch = range(len(line) - view["batch"], len(line))
    if any(is_known_fake(line[slot]) for slot in batch):
        return 1.0
    # A supplier that names a slot's letter has no need to lie about it.
    claimed = Counter([line[slot]["letter"] for slot in batch if not (line[slot]["card"] or _is_to_name(recipe, slot))])
    unseen = printed.copy()
    for card, count in view["discards"]["ingredients"].items():
        unseen[card.upper()] -= count
    for card in view["hand"] + [slot["card"] for slot in line if slot["card"] is not None]:
        unseen[card.upper()] -= 1
    total = sum(unseen.values())
    held = min(total, max(HAND_SIZE, view["seats"][view["supplier"]]["hand_size"] + view["batch"]))
    could = 1.0
    for letter, count in claimed.items():
        too_few = sum(
            [comb(unseen[letter], n) * comb(total - unseen[letter], held - n) for n in range(min(count, held + 1))]
        )
        could *= 1 - too_few / comb(total, held)
    lied = (1 - could) * (NEEDLESS_BLUFFS if view["batch"] > 1 else 1)
    return lied / (lied + could)
