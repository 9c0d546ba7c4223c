"""What one seat may know of a Pawnshop table. docs/bots/pawnshop-view.md explains each key."""

from __future__ import annotations

from typing import Final, TypedDict

from nightmarket.games.base import NOBODY
from nightmarket.games.event_log import SPECTATOR
from nightmarket.games.pawnshop.row import EMPTY, SLOTS
from nightmarket.games.pawnshop.state_data import NO_CLUE, PawnshopStateData, Shop
from nightmarket.games.pawnshop.turns import ending
from nightmarket.games.primitives.piles import to_counts

EXTRA_TURNS: Final[list[str | None]] = [None, "next", "now"]  # by `PawnshopStateData.extra_turn`


class CustomerView(TypedDict):
    id: str
    colour: str
    wants: list[str]


class ScoreParts(TypedDict):
    markers: int
    quests: int
    bonuses: int


class SeatView(TypedDict):
    coins: int
    income: int
    held: list[str]
    function_count: int
    circles: list[str]
    spare: int
    quests: list[int]
    score: int
    score_parts: ScoreParts


class QuestView(TypedDict):
    number: int
    right: int | None
    claimed: bool


class DeckSizes(TypedDict):
    goods: int
    customers: int
    functions: int


class Discards(TypedDict):
    goods: dict[str, int]
    customers: dict[str, int]
    functions: dict[str, int]


class PawnshopView(TypedDict):
    game: str
    seat: int | None
    variants: list[str]
    phase: str
    asked: list[int]
    round: int
    last_round: bool
    steps: int
    has_bought: bool
    cost_cut: int
    payment_rise: int
    extra_turn: str | None
    clue_colour: str | None
    goods: list[str | None]
    goods_top: str | None
    costs: list[int]
    customers: list[CustomerView | None]
    customers_top: CustomerView | None
    payments: list[int]
    seats: list[SeatView]
    functions: list[str]
    function_deals: int
    quests: list[QuestView]
    decks: DeckSizes
    discards: Discards


def build_view(state: PawnshopStateData, seat: int) -> PawnshopView:
    pack, seated = state.pack, seat != SPECTATOR
    trader = state.shops[0 if state.is_over() else state.actor]
    return {
        "game": "pawnshop",
        "seat": seat if seated else None,
        "variants": list(state.variants),
        "phase": "over" if state.is_over() else "trade" if state.clue_colour == NO_CLUE else "clue",
        "asked": state.asked(),
        "round": state.round,
        "last_round": ending(state) is not None,
        "steps": state.steps,
        "has_bought": state.has_bought,
        "cost_cut": state.cost_cut,
        "payment_rise": state.payment_rise,
        "extra_turn": EXTRA_TURNS[state.extra_turn],
        "clue_colour": None if state.clue_colour == NO_CLUE else pack.colours[state.clue_colour],
        "goods": [state.goods.name_of(card) for card in state.goods.slots],
        "goods_top": state.goods.name_of(state.goods.top),
        "costs": [state.cost(trader, slot) for slot in range(SLOTS)],
        "customers": [_customer(state, customer) for customer in state.customers.slots],
        "customers_top": _customer(state, state.customers.top),
        "payments": [state.payment(trader, slot) for slot in range(SLOTS)],
        "seats": [seat_view(state, shop) for shop in state.shops],
        "functions": state.cards_held(state.shops[seat], pack.first_function, len(pack.cards)) if seated else [],
        "function_deals": state.function_deals,
        "quests": [_quest(state, index) for index in range(len(pack.quests))],
        "decks": {
            "goods": len(state.goods.deck),
            "customers": len(state.customers.deck),
            "functions": len(state.function_deck),
        },
        "discards": {
            "goods": to_counts(state.goods.pile, pack.card_names),
            "customers": to_counts(state.customers.pile, pack.customer_names),
            "functions": to_counts(state.functions_used, pack.card_names),
        },
    }


def seat_view(state: PawnshopStateData, shop: Shop) -> SeatView:
    circles, score = state.pack.circle_names(shop.circles), state.score(shop)
    quests = [quest.number for quest in state.quests_of(shop)]
    return {
        "coins": shop.coins,
        "income": shop.income,
        "held": state.cards_held(shop, 0, state.pack.first_function),
        "function_count": sum(shop.held[state.pack.first_function :]),
        "circles": circles,
        "spare": shop.markers - len(circles),
        "quests": quests,
        "score": score,
        "score_parts": {"markers": shop.markers, "quests": sum(quests), "bonuses": score - shop.markers - sum(quests)},
    }


def _customer(state: PawnshopStateData, index: int) -> CustomerView | None:
    if index == EMPTY:
        return None
    customer, names = state.pack.customers[index], state.pack.card_names
    wants = [names[customer.first], names[customer.second]]
    return {"id": customer.id, "colour": state.pack.colours[customer.colour], "wants": wants}


def _quest(state: PawnshopStateData, index: int) -> QuestView:
    holder = state.right_holders[index]
    return {
        "number": state.pack.quests[index].number,
        "right": None if holder == NOBODY else holder,
        "claimed": state.is_claimed(index),
    }
