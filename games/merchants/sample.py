"""Dealing a full Merchants state that agrees with one seat's view."""

from __future__ import annotations

from random import Random

from nightmarket.games.base import NOBODY
from nightmarket.games.chance import QuickChance
from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.games.merchants.reshuffle import UNKNOWN, Reshuffle
from nightmarket.games.merchants.state import MerchantsState
from nightmarket.games.merchants.state_data import CHALLENGE, PHASES, VERDICT
from nightmarket.games.merchants.unseen import UnseenCards
from nightmarket.games.merchants.view import MerchantsView, ReshuffleView
from nightmarket.games.primitives import bitset
from nightmarket.games.primitives.piles import from_counts, without


class StateSampler:
    """Reads a view once, and then deals any number of states from it."""

    def __init__(self, pack: MerchantsPack, view: MerchantsView) -> None:
        self.viewer = viewer = NOBODY if view["seat"] is None else view["seat"]
        self.known = state = known_state(pack, view)
        hand, held = ([], []) if viewer == NOBODY else (state.hands[viewer], state.skills[viewer])
        seen = hand + [card for card in state.cards if card != UNKNOWN] + state.ingredient_pile
        self._ingredients = UnseenCards(pack.ingredient_deck, seen, state.ingredient_shuffle, viewer)
        self._skills = UnseenCards(pack.skill_deck, held + state.skill_pile, state.skill_shuffle, viewer)

    def deal(self, seed: int) -> MerchantsState:
        state = self.known.copy()
        state.chance = chance = QuickChance(seed)
        state.ingredient_deck = self._ingredients.deal(state.hands, state.cards, chance)
        state.skill_deck = self._skills.deal(state.skills, [], chance)
        return state


def sample(pack: MerchantsPack, view: MerchantsView, rng: Random) -> MerchantsState:
    return StateSampler(pack, view).deal(rng.getrandbits(48))


def known_state(pack: MerchantsPack, view: MerchantsView) -> MerchantsState:
    """A state with `UNKNOWN` for every card that the view does not show. It can be read, but not played on."""
    viewer = NOBODY if view["seat"] is None else view["seat"]
    state = MerchantsState(pack, len(view["seats"]), tuple(view["variants"]), QuickChance(0), None)
    _copy_public(state, view)
    _copy_line(state, view, viewer)
    state.ingredient_pile = from_counts(view["discards"]["ingredients"], pack.card_names)
    state.skill_pile = from_counts(view["discards"]["skills"], pack.skill_names)
    state.ingredient_shuffle = _reshuffle(view["reshuffles"]["ingredients"], pack.card_names, viewer)
    state.skill_shuffle = _reshuffle(view["reshuffles"]["skills"], pack.skill_names, viewer)
    hand = [pack.card_names.index(card) for card in view["hand"]]
    held = [pack.skill_names.index(skill) for skill in view["skills"]]
    for seat, public in enumerate(view["seats"]):
        state.hands[seat] = hand if seat == viewer else [UNKNOWN] * public["hand_size"]
        state.skills[seat] = held if seat == viewer else [UNKNOWN] * public["skill_count"]
    state.skill_deck = [UNKNOWN] * view["decks"]["skills"]
    return state


def _copy_public(state: MerchantsState, view: MerchantsView) -> None:
    pack = state.pack
    state.phase = PHASES.index(view["phase"])
    state.actor = view["asked"][0] if view["asked"] else NOBODY
    state.window = view["asked"].copy() if state.phase in (CHALLENGE, VERDICT) else []
    state.turns = view["turn"]
    state.supplier = view["supplier"]
    state.winner = NOBODY if view["winner"] is None else view["winner"]
    state.cash = [seat["cash"] for seat in view["seats"]]
    state.convictions = [seat["convictions"] for seat in view["seats"]]
    for gone in view["out"]:
        state.put_out(gone)
    state.product = pack.product_names.index(view["product"]["id"])
    state.price_change = view["product"]["price_change"]
    state.next_price_change = view["next_price_change"]
    state.seller_supplies_next = view["seller_supplies_next"]
    state.product_pile = from_counts(view["discards"]["products"], pack.product_names)
    state.product_deck = without(pack.product_deck, [*state.product_pile, state.product])
    state.batch = view["batch"]
    state.has_laid = view["has_laid"]
    state.guaranteed = NOBODY if view["guaranteed"] is None else view["guaranteed"]
    sale = view["sale"]
    if sale is not None:
        state.faults = sale["faults"].copy()
        state.passed = sale["passed"].copy()
        state.die = sale["die"]
        state.die_change = sale["die_change"]
        state.set_price_change = sale["price_change"]


def _copy_line(state: MerchantsState, view: MerchantsView, viewer: int) -> None:
    for slot in view["line"]:
        card = slot["card"]
        state.cards.append(UNKNOWN if card is None else state.pack.card_names.index(card))
        state.letters.append(state.pack.letters.index(slot["letter"]))
        state.owners.append(slot["owner"])
        state.laid_by.append(slot["laid_by"])
        state.seen_by.append(bitset.EVERY if slot["face_up"] else bitset.only(slot["laid_by"]))
        if card is not None and viewer != NOBODY:
            state.show_to(viewer, len(state.cards) - 1)


def _reshuffle(told: ReshuffleView | None, names: tuple[str, ...], viewer: int) -> Reshuffle | None:
    if told is None:
        return None
    held = [[UNKNOWN] * count for count in told["held"]]
    drawn = [[UNKNOWN] * count for count in told["drawn"]]
    if viewer != NOBODY:
        held[viewer] = [names.index(card) for card in told["own_held"]]
        drawn[viewer] = [names.index(card) for card in told["own_drawn"]]
    return Reshuffle(from_counts(told["pile"], names), held, drawn, told["laid_before"])
