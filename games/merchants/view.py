"""What one seat may know of a Merchants table. docs/bots/merchants-view.md explains each key."""

from __future__ import annotations

from typing import TypedDict

from nightmarket.games.base import NOBODY
from nightmarket.games.event_log import SPECTATOR
from nightmarket.games.merchants.reshuffle import UNKNOWN, Reshuffle
from nightmarket.games.merchants.state_data import PHASES, MerchantsStateData
from nightmarket.games.primitives.piles import to_counts


class SeatView(TypedDict):
    cash: int
    convictions: int
    out: bool
    hand_size: int
    skill_count: int


class ProductView(TypedDict):
    id: str
    recipe: str
    sets: int
    price: int
    price_change: int
    effect: str | None
    amount: int


class SlotView(TypedDict):
    letter: str
    owner: int
    laid_by: int
    face_up: bool
    card: str | None


class SaleView(TypedDict):
    faults: list[int]
    passed: list[bool]
    die: int
    die_change: int
    price_change: int


class DeckSizes(TypedDict):
    ingredients: int
    skills: int
    products: int


class Discards(TypedDict):
    ingredients: dict[str, int]
    skills: dict[str, int]
    products: dict[str, int]


class ReshuffleView(TypedDict):
    pile: dict[str, int]
    held: list[int]
    drawn: list[int]
    own_held: list[str]
    own_drawn: list[str]
    laid_before: int


class Reshuffles(TypedDict):
    ingredients: ReshuffleView | None
    skills: ReshuffleView | None


class MerchantsView(TypedDict):
    game: str
    seat: int | None
    variants: list[str]
    phase: str
    asked: list[int]
    turn: int
    supplier: int
    winning_sum: int
    winner: int | None
    seats: list[SeatView]
    out: list[int]
    hand: list[str]
    skills: list[str]
    product: ProductView
    next_price_change: int
    seller_supplies_next: bool
    line: list[SlotView]
    batch: int
    has_laid: bool
    guaranteed: int | None
    sale: SaleView | None
    decks: DeckSizes
    discards: Discards
    reshuffles: Reshuffles


def build_view(state: MerchantsStateData, seat: int) -> MerchantsView:
    pack, seated = state.pack, seat != SPECTATOR
    return {
        "game": "merchants",
        "seat": seat if seated else None,
        "variants": list(state.variants),
        "phase": PHASES[state.phase],
        # The whole window, so that no view tells who has passed so far.
        "asked": state.window.copy() if state.window else state.asked(),
        "turn": state.turns,
        "supplier": state.supplier,
        "winning_sum": state.winning_sum(),
        "winner": None if state.winner == NOBODY else state.winner,
        "seats": [_seat(state, other) for other in range(state.players)],
        "out": state.out.copy(),
        "hand": state.names_of(sorted(state.hands[seat])) if seated else [],
        "skills": [pack.skill_names[skill] for skill in sorted(state.skills[seat])] if seated else [],
        "product": _product(state),
        "next_price_change": state.next_price_change,
        "seller_supplies_next": state.seller_supplies_next,
        "line": [_slot(state, slot, seat) for slot in range(len(state.cards))],
        "batch": state.batch,
        "has_laid": state.has_laid,
        "guaranteed": None if state.guaranteed == NOBODY else state.guaranteed,
        "sale": _sale(state) if state.faults else None,
        "decks": {
            "ingredients": len(state.ingredient_deck),
            "skills": len(state.skill_deck),
            "products": len(state.product_deck),
        },
        "discards": {
            "ingredients": to_counts(state.ingredient_pile, pack.card_names),
            "skills": to_counts(state.skill_pile, pack.skill_names),
            "products": to_counts(state.product_pile, pack.product_names),
        },
        "reshuffles": {
            "ingredients": _reshuffle(state.ingredient_shuffle, pack.card_names, seat),
            "skills": _reshuffle(state.skill_shuffle, pack.skill_names, seat),
        },
    }


def _reshuffle(shuffle: Reshuffle | None, names: tuple[str, ...], seat: int) -> ReshuffleView | None:
    if shuffle is None:
        return None
    held, drawn = ([], []) if seat == SPECTATOR else (shuffle.held[seat], shuffle.drawn[seat])
    return {
        "pile": to_counts(shuffle.cards, names),
        "held": [len(cards) for cards in shuffle.held],
        "drawn": [len(cards) for cards in shuffle.drawn],
        "own_held": [names[card] for card in held if card != UNKNOWN],
        "own_drawn": [names[card] for card in drawn if card != UNKNOWN],
        "laid_before": shuffle.line,
    }


def _seat(state: MerchantsStateData, seat: int) -> SeatView:
    return {
        "cash": state.cash[seat],
        "convictions": state.convictions[seat],
        "out": state.is_out(seat),
        "hand_size": len(state.hands[seat]),
        "skill_count": len(state.skills[seat]),
    }


def _product(state: MerchantsStateData) -> ProductView:
    product = state.pack.products[state.product]
    return {
        "id": product.id,
        "recipe": product.recipe,
        "sets": product.sets,
        "price": state.price(),
        "price_change": state.price_change,
        "effect": product.effect,
        "amount": product.amount,
    }


def _slot(state: MerchantsStateData, slot: int, seat: int) -> SlotView:
    face_up = state.is_face_up(slot)
    seen = face_up or (seat != SPECTATOR and state.has_seen(seat, slot))
    return {
        "letter": state.pack.letters[state.letters[slot]],
        "owner": state.owners[slot],
        "laid_by": state.laid_by[slot],
        "face_up": face_up,
        "card": state.pack.card_names[state.cards[slot]] if seen else None,
    }


def _sale(state: MerchantsStateData) -> SaleView:
    return {
        "faults": state.faults.copy(),
        "passed": state.passed.copy(),
        "die": state.die,
        "die_change": state.die_change,
        "price_change": state.set_price_change,
    }
