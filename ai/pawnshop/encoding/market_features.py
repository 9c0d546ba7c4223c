"""The features of the two rows, and of what each card in them would do for the seat."""

from __future__ import annotations

from typing import Final

from nightmarket.ai.learning.encoder import FeatureList, FeatureRows, counted
from nightmarket.games.base import NOBODY
from nightmarket.games.pawnshop.pack import Customer, PawnshopPack
from nightmarket.games.pawnshop.row import EMPTY, SLOTS, Row
from nightmarket.games.pawnshop.state_data import PawnshopStateData, Shop
from nightmarket.games.primitives import bitset
from nightmarket.games.primitives.native import i64
from nightmarket.games.primitives.piles import count_one

_NOT_ON_SALE: Final = -1


class MarketFeatures:
    def __init__(self, features: FeatureList, pack: PawnshopPack) -> None:
        each, slots, kinds = (
            features.add_each,
            [*counted(1, SLOTS), "next"],
            list(pack.card_names[: pack.first_function]),
        )
        items = kinds[: pack.first_spirit]
        self._good: i64 = each("good {}", [f"{slot}: {kind}" for slot in slots for kind in kinds])
        self._cost: i64 = each("good {}: cost", slots[:SLOTS], SLOTS)
        self._good_held: i64 = each("good {}: own of its kind", slots, 2)
        self._good_wanted: i64 = each("good {}: customers who want it", slots, 4)
        self._in_deck: i64 = each("goods deck: {}", kinds, max([card.count for card in pack.cards]))
        self._in_pile: i64 = each("goods discarded: {}", items, 2)
        self._colour: i64 = each("customer {}", [f"{slot}: {colour}" for slot in slots for colour in pack.colours])
        self._wants: i64 = each("customer {}", [f"{slot}: wants {item}" for slot in slots for item in items], 2)
        self._lacking: i64 = each("customer {}: items lacking", slots, 2)
        self._in_reach: i64 = each("customer {}: can be served this turn, by buying", slots)
        self._outlay: i64 = each("customer {}: cost of those purchases", slots, 8)
        self._wins_quest: i64 = each("customer {}: best quest that its clue would win", slots, 6)
        self._nears_quest: i64 = each("customer {}: best quest that its clue would leave one short", slots, 6)
        self._spare: i64 = each("customer {}: its clue would be a spare", slots)
        self._circle_wins: i64 = each("circle {}: quest that it would win", pack.circles, 6)
        self._deck_counts = [0] * len(kinds)
        self._pile_counts = [0] * len(kinds)
        self._wanted = [0] * len(kinds)

    def write(self, state: PawnshopStateData, shop: Shop, row: FeatureRows) -> None:
        for slot in range(i64(SLOTS + 1)):
            card = _card_at(state.customers, slot)
            if card != EMPTY:
                self._write_customer(state, shop, state.pack.customers[card], slot, row)
        for slot in range(i64(SLOTS + 1)):
            card = _card_at(state.goods, slot)
            if card != EMPTY:
                row.mark(self._good + slot * len(self._wanted) + card)
                row.put(self._good_held + slot, shop.held[card])
                row.put(self._good_wanted + slot, self._wanted[card])
                if slot < SLOTS:
                    row.put(self._cost + slot, state.cost(shop, slot))
        # Which cards the deck holds can be counted by anyone, and it has no order.
        for good in state.goods.deck:
            count_one(self._deck_counts, good)
        for good in state.goods.pile:
            count_one(self._pile_counts, good)
        for kind in range(len(self._wanted)):
            row.put(self._in_deck + kind, self._deck_counts[kind])
            if kind < state.pack.first_spirit:
                row.put(self._in_pile + kind, self._pile_counts[kind])
            self._deck_counts[kind] = self._pile_counts[kind] = self._wanted[kind] = 0
        self._write_quests(state, shop, row)

    def _write_customer(
        self, state: PawnshopStateData, shop: Shop, customer: Customer, slot: i64, row: FeatureRows
    ) -> None:
        pack = state.pack
        wants = self._wants + slot * pack.first_spirit
        row.mark(self._colour + slot * len(pack.colours) + customer.colour)
        row.mark(wants + customer.first)
        row.put(wants + customer.second, 1 + i64(customer.first == customer.second))
        row.put(self._lacking + slot, shop.lacking(customer))
        row.mark(self._spare + slot, not shop.uncovered(pack.colour_circles[customer.colour]))
        count_one(self._wanted, customer.first)
        count_one(self._wanted, customer.second)
        outlay = _outlay(state, shop, customer) if slot < SLOTS else i64(_NOT_ON_SALE)
        row.mark(self._in_reach + slot, 0 <= outlay <= shop.coins)
        row.put(self._outlay + slot, outlay)

    def _write_quests(self, state: PawnshopStateData, shop: Shop, row: FeatureRows) -> None:
        pack = state.pack
        for index, quest in enumerate(pack.quests):
            missing = shop.uncovered(quest.line)
            if state.right_holders[index] != NOBODY or bitset.size(missing) > 2:
                continue
            is_last = bitset.size(missing) == 1
            for circle in range(i64(len(pack.circles)) if is_last else 0):
                if bitset.has(missing, circle):
                    row.raise_to(self._circle_wins + circle, quest.number)
            for slot in range(i64(SLOTS + 1)):
                card = _card_at(state.customers, slot)
                if card != EMPTY and bitset.intersection(missing, pack.colour_circles[pack.customers[card].colour]):
                    row.raise_to((self._wins_quest if is_last else self._nears_quest) + slot, quest.number)


def _card_at(row: Row, slot: i64) -> i64:
    """After the last slot comes the top of the deck."""
    return row.top if slot == SLOTS else row.slots[slot]


def _outlay(state: PawnshopStateData, shop: Shop, customer: Customer) -> i64:
    """What the cheapest of the items that the shop lacks would cost, with its wilds for those not on sale."""
    first, second = customer.first, customer.second
    if bitset.has(shop.pairs if first == second else shop.kinds, second):
        second = EMPTY
    if bitset.has(shop.kinds, first):
        first = EMPTY
    cost, bought = i64(0), i64(0)
    for slot in range(i64(SLOTS)):
        good: i64 = state.goods.slots[slot]
        if good == EMPTY:
            continue
        if good == first:
            first = EMPTY
        elif good == second:
            second = EMPTY
        else:
            continue
        undiscounted = max(slot + i64(state.advanced) - state.cost_cut, i64(0))
        cost += undiscounted if bought else i64(state.cost(shop, slot))
        bought += 1
    return cost if i64(first != EMPTY) + i64(second != EMPTY) <= state.wilds(shop) else i64(_NOT_ON_SALE)
