"""Dealing a full Pawnshop state that agrees with one seat's view. Only function cards are hidden."""

from __future__ import annotations

from random import Random

from nightmarket.games.base import NOBODY
from nightmarket.games.chance import QuickChance
from nightmarket.games.pawnshop.pack import PawnshopPack
from nightmarket.games.pawnshop.row import EMPTY, Row
from nightmarket.games.pawnshop.state import PawnshopState
from nightmarket.games.pawnshop.state_data import NO_CLUE, Shop
from nightmarket.games.pawnshop.view import EXTRA_TURNS, PawnshopView, SeatView
from nightmarket.games.primitives.piles import from_counts, without


def sample(pack: PawnshopPack, view: PawnshopView, rng: Random) -> PawnshopState:
    state = PawnshopState(pack, len(view["seats"]), tuple(view["variants"]), QuickChance(rng.getrandbits(48)), None)
    state.actor = view["asked"][0] if view["asked"] else NOBODY
    state.round = view["round"]
    state.steps = view["steps"]
    state.has_bought = view["has_bought"]
    state.cost_cut = view["cost_cut"]
    state.payment_rise = view["payment_rise"]
    state.extra_turn = EXTRA_TURNS.index(view["extra_turn"])
    state.clue_colour = NO_CLUE if view["clue_colour"] is None else pack.colours.index(view["clue_colour"])
    state.function_deals = view["function_deals"]
    for index, quest in enumerate(view["quests"]):
        if quest["right"] is not None:
            state.give_right(quest["right"], index)
    for shop, public in zip(state.shops, view["seats"], strict=True):
        _stock_shop(state, shop, public)

    held = [pack.card_names.index(card) for public in view["seats"] for card in public["held"]]
    _lay_row(state.goods, [*view["goods"], view["goods_top"]], view["discards"]["goods"], held)
    customers = [customer["id"] if customer else None for customer in [*view["customers"], view["customers_top"]]]
    _lay_row(state.customers, customers, view["discards"]["customers"], [])
    _deal_functions(state, view, rng)
    return state


def _stock_shop(state: PawnshopState, shop: Shop, public: SeatView) -> None:
    pack = state.pack
    shop.coins = public["coins"]
    shop.circles = pack.circle_set(public["circles"])
    shop.markers = len(public["circles"]) + public["spare"]
    for card in public["held"]:
        shop.add(pack.card_names.index(card))
    for index, quest in enumerate(pack.quests):
        if quest.number in public["quests"]:
            state.give_quest(shop, index)
    shop.income = public["income"]


def _lay_row(row: Row, slots_and_top: list[str | None], discards: dict[str, int], held: list[int]) -> None:
    shown = [EMPTY if name is None else row.names.index(name) for name in slots_and_top]
    row.slots, row.top = shown[:-1], shown[-1]
    row.pile = from_counts(discards, row.names)
    row.deck = without(row.deck, [card for card in shown if card != EMPTY] + row.pile + held)


def _deal_functions(state: PawnshopState, view: PawnshopView, rng: Random) -> None:
    names = state.pack.card_names
    own = [names.index(card) for card in view["functions"]]
    state.functions_used = from_counts(view["discards"]["functions"], names)
    unseen = without(state.function_deck, own + state.functions_used)
    rng.shuffle(unseen)
    for seat, public in enumerate(view["seats"]):
        for card in own if seat == view["seat"] else [unseen.pop() for _ in range(public["function_count"])]:
            state.shops[seat].add(card)
    state.function_deck = unseen
