"""Dealing a full Merchants state that agrees with one seat's view."""

from __future__ import annotations

from random import Random

from nightmarket.games.base import NOBODY
from nightmarket.games.chance import SeededChance
from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.games.merchants.position import CHALLENGE, FACE_UP, PHASES, VERDICT
from nightmarket.games.merchants.state import MerchantsState
from nightmarket.games.merchants.view import MerchantsView
from nightmarket.games.piles import spread, without


def sample(pack: MerchantsPack, view: MerchantsView, rng: Random) -> MerchantsState:
    state = MerchantsState(pack, len(view["seats"]), tuple(view["variants"]), SeededChance(rng.getrandbits(64)), None)
    _copy_public(state, view)
    _deal_ingredients(state, view, rng)
    _deal_skills(state, view, rng)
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
    state.out = view["out"].copy()
    state.product = pack.product_names.index(view["product"]["id"])
    state.price_change = view["product"]["price_change"]
    state.next_price_change = view["next_price_change"]
    state.product_pile = spread(view["discards"]["products"], pack.product_names)
    state.product_deck = without(state.product_deck, [*state.product_pile, state.product])
    state.letters = [pack.letters.index(slot["letter"]) for slot in view["line"]]
    state.owners = [slot["owner"] for slot in view["line"]]
    state.laid_by = [slot["laid_by"] for slot in view["line"]]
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


def _deal_ingredients(state: MerchantsState, view: MerchantsView, rng: Random) -> None:
    names, viewer = state.pack.card_names, view["seat"]
    hand = [names.index(card) for card in view["hand"]]
    in_line = [names.index(slot["card"]) for slot in view["line"] if slot["card"] is not None]
    state.ingredient_pile = spread(view["discards"]["ingredients"], names)
    unseen = without(state.ingredient_deck, hand + in_line + state.ingredient_pile)
    rng.shuffle(unseen)
    for slot in view["line"]:
        card = slot["card"]
        state.cards.append(unseen.pop() if card is None else names.index(card))
        seen_by_viewer = 0 if card is None or viewer is None else 1 << viewer
        state.known.append(FACE_UP if slot["face_up"] else 1 << slot["laid_by"] | seen_by_viewer)
    for seat, public in enumerate(view["seats"]):
        state.hands[seat] = hand if seat == viewer else [unseen.pop() for _ in range(public["hand_size"])]
    state.ingredient_deck = unseen


def _deal_skills(state: MerchantsState, view: MerchantsView, rng: Random) -> None:
    names = state.pack.skill_names
    held = [names.index(skill) for skill in view["skills"]]
    state.skill_pile = spread(view["discards"]["skills"], names)
    unseen = without(state.skill_deck, held + state.skill_pile)
    rng.shuffle(unseen)
    for seat, public in enumerate(view["seats"]):
        state.skills[seat] = held if seat == view["seat"] else [unseen.pop() for _ in range(public["skill_count"])]
    state.skill_deck = unseen
