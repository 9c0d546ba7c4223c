"""Everything on a Pawnshop table, and the small questions that the rules ask of it."""

from __future__ import annotations

from typing import Any, Final

from nightmarket.games.base import NOBODY, State
from nightmarket.games.chance import Chance
from nightmarket.games.event_log import EventLog
from nightmarket.games.pawnshop.pack import Customer, PawnshopPack, Quest
from nightmarket.games.pawnshop.row import SLOTS, Row
from nightmarket.games.primitives import bitset
from nightmarket.games.primitives.native import i64
from nightmarket.games.primitives.pickling import reduced

STARTING_COINS: Final = 5
INCOME: Final = 5
NO_CLUE: Final = -1
NO_EXTRA_TURN: Final = 0
EXTRA_TURN_NEXT: Final = 1
EXTRA_TURN_NOW: Final = 2


class Shop:
    """What one seat has."""

    def __init__(self, held: list[int]) -> None:
        self.coins = STARTING_COINS
        self.held = held  # how many of each card, function cards included; change it by `add`
        self.kinds: i64 = 0  # the bitset of the cards that it holds
        self.pairs: i64 = 0  # and of those that it holds twice or more
        self.circles: i64 = 0  # the bitset of the circles that it has covered
        self.markers = 0  # on circles, and spare
        self.rights: i64 = 0  # the bitset of the quests that it has the right to, claimed or not
        self.quests: i64 = 0  # and of those that it has claimed
        self.income = INCOME
        self.discount = 0
        self.tip = 0

    def add(self, card: i64, count: i64 = 1) -> None:
        count += self.held[card]
        self.held[card] = count
        self.kinds = bitset.plus(self.kinds, card) if count > 0 else bitset.minus(self.kinds, card)
        self.pairs = bitset.plus(self.pairs, card) if count > 1 else bitset.minus(self.pairs, card)

    def lacking(self, wants: Customer) -> i64:
        """How many of a customer's two items the seat does not hold."""
        seconds = self.pairs if wants.first == wants.second else self.kinds
        return 2 - i64(bitset.has(self.kinds, wants.first)) - i64(bitset.has(seconds, wants.second))

    def covers(self, circle: i64) -> bool:
        return bitset.has(self.circles, circle)

    def uncovered(self, circles: i64) -> i64:
        """Those of a set of circles that have no marker of the seat's."""
        return bitset.difference(circles, self.circles)

    def gain_quest(self, index: int, quest: Quest) -> None:
        self.quests = bitset.plus(self.quests, index)
        if quest.ability == "income":
            self.income += quest.amount
        elif quest.ability == "discount":
            self.discount += quest.amount
        elif quest.ability == "tip":
            self.tip += quest.amount

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced(self, (self.held,))

    def copy(self) -> Shop:
        clone = Shop(self.held.copy())
        clone.coins = self.coins
        clone.kinds = self.kinds
        clone.pairs = self.pairs
        clone.circles = self.circles
        clone.markers = self.markers
        clone.rights = self.rights
        clone.quests = self.quests
        clone.income = self.income
        clone.discount = self.discount
        clone.tip = self.tip
        return clone


class PawnshopStateData(State):
    def __init__(
        self, pack: PawnshopPack, players: int, variants: tuple[str, ...], chance: Chance, log: EventLog | None
    ) -> None:
        super().__init__(players, chance, log)
        self.pack = pack
        self.variants = variants
        self.advanced = "advanced" in variants
        self.round = 1
        self.shops = [Shop([0] * len(pack.cards)) for _ in range(players)]
        self.goods = Row((0, "goods"), pack.card_names, pack.goods_deck.copy())
        self.customers = Row((1, "customers"), pack.customer_names, pack.customer_deck.copy())
        self.function_deck = pack.function_deck.copy()
        self.functions_used: list[int] = []
        self.function_deals = 0
        self.right_holders = [NOBODY] * len(pack.quests)  # a seat for each quest
        self.claimed: i64 = 0  # a bitset of quests

        self.steps = 0
        self.has_bought = False
        self.clue_colour = NO_CLUE  # the colour of the customer just served
        self.cost_cut: i64 = 0  # by cards, for this turn
        self.payment_rise: i64 = 0  # likewise
        self.extra_turn: i64 = NO_EXTRA_TURN
        self.card_draws: i64 = 0  # tells a search that a card's effect has uncovered goods or customers

    def give_right(self, seat: int, index: int) -> None:
        self.right_holders[index] = seat
        self.shops[seat].rights = bitset.plus(self.shops[seat].rights, index)

    def give_quest(self, shop: Shop, index: int) -> None:
        shop.gain_quest(index, self.pack.quests[index])
        self.claimed = bitset.plus(self.claimed, index)

    def is_claimed(self, index: int) -> bool:
        return bitset.has(self.claimed, index)

    def markup(self, shop: Shop) -> i64:
        """What a good costs beyond its slot's place in the row. A discount can take this below zero."""
        return int(self.advanced) - (0 if self.has_bought else shop.discount) - self.cost_cut

    def cost(self, shop: Shop, slot: int) -> int:
        cost = slot + self.markup(shop)
        return cost if cost > 0 else 0

    def payment(self, shop: Shop, slot: int) -> int:
        return SLOTS - slot + shop.tip + self.payment_rise

    def wilds(self, shop: Shop) -> int:
        count: i64 = 0
        if bitset.intersection(shop.kinds, self.pack.wild_set):
            for card in self.pack.wilds:
                count += shop.held[card]
        return count

    def cards_held(self, shop: Shop, first: int, last: int) -> list[str]:
        return [self.pack.card_names[card] for card in range(first, last) for _ in range(shop.held[card])]

    def quests_of(self, shop: Shop) -> list[Quest]:
        return [quest for index, quest in enumerate(self.pack.quests) if bitset.has(shop.quests, index)]

    def bonus(self, shop: Shop, quest: Quest) -> int:
        if quest.bonus == "quests":
            counted = len(self.quests_of(shop)) - 1
        elif quest.bonus == "full_colours":
            counted = len([circles for circles in self.pack.colour_circles if not shop.uncovered(circles)])
        elif quest.bonus == "items":
            counted = sum(shop.held[: self.pack.first_spirit])
        else:
            counted = shop.coins
        return min(quest.most, counted // quest.per)

    def score(self, shop: Shop) -> int:
        return shop.markers + sum([quest.number + self.bonus(shop, quest) for quest in self.quests_of(shop)])
