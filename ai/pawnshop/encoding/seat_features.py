"""The features of each seat's shop, and of how it has played."""

from __future__ import annotations

from nightmarket.ai.learning.encoder import FeatureList, FeatureRows, seat_labels, steps_to
from nightmarket.ai.pawnshop.encoding.actions import MOST_SEATS
from nightmarket.ai.pawnshop.encoding.history import PawnshopHistory
from nightmarket.games.base import NOBODY
from nightmarket.games.pawnshop.pack import PawnshopPack
from nightmarket.games.pawnshop.state_data import INCOME, PawnshopStateData, Shop
from nightmarket.games.pawnshop.turns import LAST_MARKER
from nightmarket.games.primitives import bitset
from nightmarket.games.primitives.native import i64


class SeatFeatures:
    def __init__(self, features: FeatureList, pack: PawnshopPack) -> None:
        each, seats = features.add_each, [f"seat {label}" for label in seat_labels(MOST_SEATS)]
        goods, quests = list(pack.card_names[: pack.first_function]), [f"quest {quest.number}" for quest in pack.quests]
        self._present: i64 = each("{}: at the table", seats)
        self._to_play: i64 = each("{}: still to play this round", seats)
        self._coins: i64 = each("{}: coins", seats, 20)
        self._markers: i64 = each("{}: clue markers", seats, LAST_MARKER + 1)
        self._score: i64 = each("{}: score", seats, 30)
        self._functions: i64 = each("{}: function cards", seats, 2)
        self._income: i64 = each("{}: extra income", seats, 3)
        self._discount: i64 = each("{}: discount", seats, 2)
        self._tip: i64 = each("{}: tip", seats, 2)
        self._coins_taken: i64 = each("{}: turns spent taking coins", seats, 5)
        self._bought: i64 = each("{}: goods bought", seats, 20)
        self._served: i64 = each("{}: customers served", seats, 10)
        self._held: i64 = each("{} held", _for_each_seat(seats, goods), 3)
        self._circles: i64 = each("{} covered", _for_each_seat(seats, pack.circles))
        self._nearness: i64 = each("{}, how near while open, from 0 to 3", _for_each_seat(seats, quests), 3)
        self._rights: i64 = each("{} won but unclaimed", _for_each_seat(seats, quests))
        self._claimed: i64 = each("{} claimed", _for_each_seat(seats, quests))
        self._lead: i64 = each("score against the best rival's: {}", ["up", "down"], 10)
        self._coin_lead: i64 = each("coins against that rival's: {}", ["up", "down"], 5)

    def write(self, state: PawnshopStateData, seat: int, history: PawnshopHistory, row: FeatureRows) -> None:
        own, best, coins_of_best = i64(0), i64(-1), i64(0)
        for other, shop in enumerate(state.shops):
            place, score = steps_to(other, seat, state.players), i64(state.score(shop) if shop.quests else shop.markers)
            row.mark(self._present + place)
            row.mark(self._to_play + place, state.actor != NOBODY and other > state.actor)
            row.put(self._score + place, score)
            row.put(self._coins_taken + place, history.coins_taken[other])
            row.put(self._bought + place, history.bought[other])
            row.put(self._served + place, history.served[other])
            self._write_shop(state, shop, place, row)
            if other == seat:
                own = score
            elif score > best or (score == best and shop.coins > coins_of_best):
                best, coins_of_best = score, shop.coins
        row.put_signed(self._lead, own - best)
        row.put_signed(self._coin_lead, state.shops[seat].coins - coins_of_best)

    def _write_shop(self, state: PawnshopStateData, shop: Shop, place: i64, row: FeatureRows) -> None:
        pack = state.pack
        row.put(self._coins + place, shop.coins)
        row.put(self._markers + place, shop.markers)
        row.put(self._income + place, shop.income - INCOME)
        row.put(self._discount + place, shop.discount)
        row.put(self._tip + place, shop.tip)
        goods, functions = i64(pack.first_function), i64(0)
        kinds = shop.kinds
        while kinds:
            card = bitset.lowest(kinds)
            kinds = bitset.minus(kinds, card)
            if card < goods:
                row.put(self._held + place * goods + card, shop.held[card])
            else:
                functions += shop.held[card]
        row.put(self._functions + place, functions)
        covered, quests = shop.circles, i64(len(pack.quests))
        while covered:
            circle = bitset.lowest(covered)
            covered = bitset.minus(covered, circle)
            row.mark(self._circles + place * len(pack.circles) + circle)
        for index in range(quests):
            feature = place * quests + index
            if state.right_holders[index] == NOBODY:
                row.put(self._nearness + feature, 4 - bitset.size(shop.uncovered(pack.quests[index].line)))
            elif bitset.has(shop.rights, index):
                row.mark((self._claimed if bitset.has(shop.quests, index) else self._rights) + feature)


def _for_each_seat(seats: list[str], things: list[str]) -> list[str]:
    return [f"{seat}: {thing}" for seat in seats for thing in things]
