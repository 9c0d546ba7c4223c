"""Merchants' encoder, with the features of the decision, the product, the inspection and the skills."""

from __future__ import annotations

from typing import Final, cast

from nightmarket.ai.learning.encoder import Choices, Encoder, FeatureRows, PlayHistory, counted
from nightmarket.ai.merchants.encoding.actions import MOST_SEATS, MerchantsActions
from nightmarket.ai.merchants.encoding.history import MerchantsHistory
from nightmarket.ai.merchants.encoding.letters import Letters
from nightmarket.ai.merchants.encoding.line_features import LineFeatures
from nightmarket.ai.merchants.encoding.seat_features import SeatFeatures
from nightmarket.games.base import State
from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.games.merchants.pack_check import MAX_RECIPE
from nightmarket.games.merchants.state_data import OVER, PHASES, MerchantsStateData
from nightmarket.games.primitives.native import i64
from nightmarket.games.primitives.piles import count_one, index_of

WIDEST_MARGIN: Final = 4
_SIGNS: Final = ["up", "down"]


class MerchantsEncoder(Encoder):
    def __init__(self, pack: MerchantsPack) -> None:
        super().__init__()
        add, each, skills = self.features.add, self.features.add_each, list(pack.skill_names)
        effects = sorted({product.effect for product in pack.products if product.effect is not None})
        self._pack = pack
        self._letters = Letters(pack)
        self._actions = MerchantsActions(self, pack, self._letters)
        self._phase: i64 = each("phase: {}", PHASES[:OVER])
        self._has_laid: i64 = add("supplier has laid a card")
        self._asked_first: i64 = add("window: asked first")
        self._asked_after: i64 = add("window: seats asked after this one", MOST_SEATS - 1)
        self._players: i64 = each("{} seats in the game", counted(2, MOST_SEATS))
        self._goal: i64 = add("winning sum", 40)
        self._ko: i64 = add("variant: ko")
        self._guarantor: i64 = add("variant: guarantor")
        self._turns: i64 = add("turns played", 100)
        self._deck: i64 = add("ingredients in the deck", len(pack.ingredient_deck))
        self._lead: i64 = each("money against the richest rival's: {}", _SIGNS, 20)
        self._price: i64 = add("product: price", 25)
        self._size: i64 = add("product: letters", MAX_RECIPE)
        self._sets: i64 = add("product: sets allowed", 3)
        self._effect: i64 = each("product: effect {}", effects)
        self._effect_of = [-1 if card.effect is None else effects.index(card.effect) for card in pack.products]
        self._amount: i64 = each("product: effect's amount {}", _SIGNS, 6)
        self._next_price: i64 = each("next product's price {}", _SIGNS, 6)
        self._supplies_next: i64 = add("seller supplies next")
        self._faults: i64 = add("inspection: faults of this set", 8)
        self._die: i64 = add("inspection: die", 6)
        self._die_change: i64 = each("inspection: die changed {}", _SIGNS, 4)
        self._passing: i64 = add("inspection: passing")
        self._margin: i64 = each("inspection: die less faults is {}", counted(1 - WIDEST_MARGIN, WIDEST_MARGIN))
        self._sets_left: i64 = add("inspection: sets after this one", 2)
        self._next_faults: i64 = add("inspection: faults of the next set", 8)
        self._set_wins: i64 = add("inspection: this set would win the game")
        self._held: i64 = each("skill {}: held", skills, 2)
        self._unseen: i64 = each("skill {}: unseen", skills, max([1, *[skill.count for skill in pack.skills]]))
        self._skill_counts = [0] * len(skills)
        self._line = LineFeatures(self.features, pack, self._letters)
        self._seats = SeatFeatures(self.features)

    def new_history(self, players: int) -> PlayHistory:
        return MerchantsHistory(self._pack, players)

    def list_choices(self, state: State, seat: int, choices: Choices) -> None:
        self._actions.add_choices(cast(MerchantsStateData, state), seat, choices)

    def write(self, state: State, seat: int, history: PlayHistory, row: FeatureRows) -> None:
        table, seen = cast(MerchantsStateData, state), cast(MerchantsHistory, history)
        self._write_table(table, seat, row)
        self._write_product(table, row)
        if len(table.passed) < len(table.faults):
            self._write_inspection(table, row)
        self._write_skills(table, seat, row)
        self._letters.read(table, seat)
        self._line.write(table, seat, seen, row)
        self._seats.write(table, seat, seen, row)

    def _write_table(self, state: MerchantsStateData, seat: int, row: FeatureRows) -> None:
        row.mark(self._phase + state.phase, state.phase != OVER)
        row.mark(self._has_laid, state.has_laid)
        place = index_of(state.window, seat)
        if place >= 0:
            row.mark(self._asked_first, place == 0)
            row.put(self._asked_after, len(state.window) - 1 - place)
        in_game = state.players - len(state.out)
        row.mark(self._players + in_game - 2, in_game >= 2)
        row.put(self._goal, state.winning_sum())
        row.mark(self._ko, "ko" in state.variants)
        row.mark(self._guarantor, state.has_guarantors)
        row.put(self._turns, state.turns)
        row.put(self._deck, len(state.ingredient_deck))
        richest: i64 = 0
        for other in range(state.players):
            if other != seat and state.cash[other] > richest:
                richest = state.cash[other]
        row.put_signed(self._lead, state.cash[seat] - richest)

    def _write_product(self, state: MerchantsStateData, row: FeatureRows) -> None:
        product = state.pack.products[state.product]
        row.put(self._price, state.price())
        row.put(self._size, len(state.recipe()))
        row.put(self._sets, product.sets)
        row.mark(self._effect + self._effect_of[state.product], product.effect is not None)
        row.put_signed(self._amount, product.amount)
        row.put_signed(self._next_price, state.next_price_change)
        row.mark(self._supplies_next, state.seller_supplies_next)

    def _write_inspection(self, state: MerchantsStateData, row: FeatureRows) -> None:
        index = len(state.passed)
        margin = state.die + state.die_change - state.faults[index]
        row.put(self._faults, state.faults[index])
        row.put(self._die, state.die)
        row.put_signed(self._die_change, state.die_change)
        row.mark(self._passing, margin > 0)
        row.mark(self._margin + min(max(margin, 1 - WIDEST_MARGIN), WIDEST_MARGIN) + WIDEST_MARGIN - 1)
        row.put(self._sets_left, len(state.faults) - 1 - index)
        if index + 1 < len(state.faults):
            row.put(self._next_faults, state.faults[index + 1])
        row.mark(self._set_wins, state.cash[state.supplier] + state.price() >= state.winning_sum())

    def _write_skills(self, state: MerchantsStateData, seat: int, row: FeatureRows) -> None:
        seen = self._skill_counts
        for skill in state.skills[seat]:
            count_one(seen, skill)
            row.put(self._held + skill, seen[skill])
        for skill in state.skill_pile:
            count_one(seen, skill)
        for skill in range(len(seen)):
            row.put(self._unseen + skill, state.pack.skills[skill].count - seen[skill])
            seen[skill] = 0
