"""What playing a card is worth to a seat, in money, from its effects. Only public facts are read."""

from __future__ import annotations

from typing import Final

from nightmarket.games.base import NOBODY
from nightmarket.games.merchants.effect import EffectCard
from nightmarket.games.merchants.rules.money import BRIBE, MOST_CONVICTIONS
from nightmarket.games.merchants.rules.sale import pass_chance
from nightmarket.games.merchants.rules.targets import choices, reach
from nightmarket.games.merchants.state_data import CHALLENGE, EFFECT, HAND_SIZE, SUPPLY, MerchantsStateData

# Guesses, in money.
KEPT_SKILL: Final = 0.4  # a skill that would gain less now is kept for later
NEW_SKILL: Final = 2.0
CONVICTION: Final = 3.5
GOING_OUT: Final = 30.0
WINNING: Final = 20.0
INGREDIENT: Final = 0.5
PEEK: Final = 1.0  # at a batch that the seat could challenge
LOOK: Final = 0.5  # at the hand of that batch's supplier
SUPPLYING_FIRST: Final = 1.0
NEXT_PRICE_SHARE: Final = -0.1  # a rival is likelier to sell the next product
LEADER_WEIGHT: Final = 0.5  # what the richest rival's loss is worth, beside a gain of the seat's own
RIVAL_WEIGHT: Final = 0.25


def best_choice(state: MerchantsStateData, seat: int, card: EffectCard) -> int:
    """The best of `choices`, or `NOBODY` if the card is better not played now."""
    best, most = NOBODY, -0.01 if state.phase == EFFECT else KEPT_SKILL
    for chosen in choices(state, seat, card):
        worth = card_worth(state, seat, card, chosen)
        if worth > most:
            best, most = chosen, worth
    return best


def card_worth(state: MerchantsStateData, seat: int, card: EffectCard, chosen: int) -> float:
    """Targets and conditions are judged as the table stands, though an earlier effect of the card may change them."""
    outcome = _Outcome(state, seat)
    for effect in card.effects:
        for target, amount in reach(state, seat, effect, chosen, state.phase != EFFECT):
            outcome.add(effect.name, target, amount)
    richest = max([state.cash[rival] for rival in state.others(seat)])
    worth = 0.0
    for other in range(state.players):
        weight = 1.0 if other == seat else -LEADER_WEIGHT if state.cash[other] == richest else -RIVAL_WEIGHT
        worth += weight * outcome.gain_of(other)
    return worth


class _Outcome:
    """What the effects so far would do to each seat."""

    def __init__(self, state: MerchantsStateData, seat: int) -> None:
        self.state = state
        self.seat = seat
        self.cash = state.cash.copy()
        self.convictions = state.convictions.copy()
        self.cards = [len(hand) for hand in state.hands]
        self.extras = [0.0] * state.players
        self.die_change = 0
        self.price_change = 0
        self.rerolls = False

    def add(self, effect: str, target: int, amount: int) -> None:
        state, seat = self.state, self.seat
        if effect == "take" or effect == "give":
            payer, payee = (target, seat) if effect == "take" else (seat, target)
            paid = min(amount, self.cash[payer])
            self.cash[payer] -= paid
            self.cash[payee] += paid
        elif effect == "gain":
            self.cash[target] += amount
        elif effect == "pay" or effect == "fine":
            self.cash[target] = max(0, self.cash[target] - amount)
        elif effect == "pardon":
            self.convictions[target] = max(0, self.convictions[target] - amount)
        elif effect == "convict":
            if self.convictions[target] < MOST_CONVICTIONS:
                self.convictions[target] += 1
            elif _can_bribe(state, self.cash[target]):
                self.cash[target] -= BRIBE
            else:
                self.extras[target] -= GOING_OUT
        elif effect == "draw":
            self.cards[target] += amount
        elif effect == "discard" or effect == "discard_hand" or effect == "steal":
            lost = self.cards[target] if effect == "discard_hand" else min(amount, self.cards[target])
            self.cards[target] -= lost
            self.cards[seat] += lost if effect == "steal" else 0
        elif effect == "swap":
            self.cards[seat], self.cards[target] = self.cards[target], self.cards[seat]
        elif effect == "draw_skill":
            self.extras[target] += NEW_SKILL * amount
        elif effect == "steal_skill":
            stolen = NEW_SKILL * min(amount, len(state.skills[target]))
            self.extras[target] -= stolen
            self.extras[seat] += stolen
        elif effect == "peek" or effect == "look":
            if state.phase == CHALLENGE and target == state.supplier and not state.has_seen(seat, len(state.cards) - 1):
                self.extras[seat] += PEEK if effect == "peek" else LOOK
        elif effect == "die":
            self.die_change += amount
        elif effect == "price":
            self.price_change += amount
        elif effect == "reroll":
            self.rerolls = True
        elif effect == "next_price":
            self.extras[seat] += NEXT_PRICE_SHARE * amount
        else:
            self.extras[seat] += SUPPLYING_FIRST

    def gain_of(self, seat: int) -> float:
        state = self.state
        gain = self.extras[seat] + self.cash[seat] - state.cash[seat]
        gain -= (self.convictions[seat] - state.convictions[seat]) * CONVICTION * (2 if "ko" in state.variants else 1)
        # A hand is refilled after its turn, so cards count most when they are about to be laid.
        is_to_lay = seat == state.supplier and state.phase == SUPPLY
        cards = min(self.cards[seat], 2 * HAND_SIZE) - min(len(state.hands[seat]), 2 * HAND_SIZE)
        gain += cards * INGREDIENT * (2 if is_to_lay or seat != self.seat else 1)
        if seat != state.supplier:
            return gain
        if state.phase == EFFECT:
            return gain + WINNING * int(self.cash[seat] >= state.winning_sum())
        if self.die_change or self.price_change or self.rerolls:
            before = _set_worth(state, state.cash[seat], 0, 0, False)
            gain += _set_worth(state, self.cash[seat], self.die_change, self.price_change, self.rerolls) - before
        return gain


def _can_bribe(state: MerchantsStateData, cash: int) -> bool:
    return "ko" not in state.variants and cash >= BRIBE


def _set_worth(state: MerchantsStateData, cash: int, die_change: int, price_change: int, rerolls: bool) -> float:
    """What the seller expects of the set being inspected."""
    faults = state.faults[len(state.passed)] - state.die_change - die_change
    chance = pass_chance(float(faults)) if rerolls else float(state.die > faults)
    price = max(0, state.price() + price_change)
    cost = CONVICTION
    if state.convictions[state.supplier] == MOST_CONVICTIONS:
        cost = float(BRIBE) if _can_bribe(state, cash) else GOING_OUT
    return chance * (price + WINNING * int(cash + price >= state.winning_sum())) - (1 - chance) * cost
