"""Everything on a Pawnshop table, and the small questions that the rules ask of it."""

from __future__ import annotations

from typing import Final

from nightmarket.games.base import NOBODY, State
from nightmarket.games.chance import Chance
from nightmarket.games.event_log import EventLog
from nightmarket.games.native import i64
from nightmarket.games.pawnshop.pack import Customer, PawnshopPack, Quest
from nightmarket.games.pawnshop.row import SLOTS, Row

STARTING_COINS: Final = 5
INCOME: Final = 5
NO_CLUE: Final = -1


class Shop:
    """What one seat has."""

    def __init__(self, held: list[int]) -> None:
        self.coins = STARTING_COINS
        self.held = held  # how many of each card, function cards included; change it by `add`
        self.kinds: i64 = 0  # a bit for each card that it holds
        self.pairs: i64 = 0  # and for each that it holds twice or more
        self.circles: i64 = 0
        self.markers = 0  # on circles, and spare
        self.rights: i64 = 0  # a bit for each quest that it has the right to, claimed or not
        self.quests: i64 = 0  # a bit for each quest claimed
        self.income = INCOME
        self.discount = 0
        self.tip = 0

    def add(self, card: i64, count: i64 = 1) -> None:
        count += self.held[card]
        self.held[card] = count
        self.kinds = self.kinds & ~(1 << card) | i64(count > 0) << card
        self.pairs = self.pairs & ~(1 << card) | i64(count > 1) << card

    def lacking(self, wants: Customer) -> i64:
        """How many of a customer's two items the seat does not hold."""
        seconds = self.pairs if wants.first == wants.second else self.kinds
        return 2 - (self.kinds >> wants.first & 1) - (seconds >> wants.second & 1)

    def gain_quest(self, index: int, quest: Quest) -> None:
        self.quests |= 1 << index
        if quest.ability == "income":
            self.income += quest.amount
        elif quest.ability == "discount":
            self.discount += quest.amount
        elif quest.ability == "tip":
            self.tip += quest.amount

    def copy(self) -> Shop:
        twin = Shop(self.held.copy())
        twin.coins = self.coins
        twin.kinds = self.kinds
        twin.pairs = self.pairs
        twin.circles = self.circles
        twin.markers = self.markers
        twin.rights = self.rights
        twin.quests = self.quests
        twin.income = self.income
        twin.discount = self.discount
        twin.tip = self.tip
        return twin


class PawnshopPosition(State):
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
        self.rights = [NOBODY] * len(pack.quests)
        self.claimed = 0  # a bit for each quest

        self.steps = 0
        self.has_bought = False
        self.clue_colour = NO_CLUE  # the colour of the customer just served

    def give_right(self, seat: int, index: int) -> None:
        self.rights[index] = seat
        self.shops[seat].rights |= 1 << index

    def markup(self, shop: Shop) -> i64:
        """What a good costs beyond its slot's place in the row. A discount can take this below zero."""
        return int(self.advanced) - (0 if self.has_bought else shop.discount)

    def cost(self, shop: Shop, slot: int) -> int:
        cost = slot + self.markup(shop)
        return cost if cost > 0 else 0

    def payment(self, shop: Shop, slot: int) -> int:
        return SLOTS - slot + shop.tip

    def wilds(self, shop: Shop) -> int:
        count: i64 = 0
        if shop.kinds & self.pack.wild_bits:
            for card in self.pack.wilds:
                count += shop.held[card]
        return count

    def cards_held(self, shop: Shop, first: int, last: int) -> list[str]:
        return [self.pack.card_names[card] for card in range(first, last) for _ in range(shop.held[card])]

    def quests_of(self, shop: Shop) -> list[Quest]:
        return [quest for index, quest in enumerate(self.pack.quests) if shop.quests >> index & 1]

    def bonus(self, shop: Shop, quest: Quest) -> int:
        if quest.bonus == "quests":
            counted = len(self.quests_of(shop)) - 1
        elif quest.bonus == "full_colours":
            counted = len([circles for circles in self.pack.colour_circles if shop.circles & circles == circles])
        elif quest.bonus == "items":
            counted = sum(shop.held[: self.pack.first_spirit])
        else:
            counted = shop.coins
        return min(quest.most, counted // quest.per)

    def score(self, shop: Shop) -> int:
        return shop.markers + sum([quest.number + self.bonus(shop, quest) for quest in self.quests_of(shop)])
