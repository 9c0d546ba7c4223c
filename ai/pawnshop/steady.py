"""A rule-of-thumb player: it buys towards the best customer in reach, and lays its clues towards quests."""

from __future__ import annotations

from typing import Any, cast

from nightmarket.ai.bots.bot import Bot
from nightmarket.ai.pawnshop.search.card_worth import CARD, ENOUGH_COINS, NO_STEP, POINT, compound_step, play_worth
from nightmarket.games.base import NOBODY
from nightmarket.games.catalogue import make_setup
from nightmarket.games.pawnshop import moves
from nightmarket.games.pawnshop.row import EMPTY, SLOTS
from nightmarket.games.pawnshop.state_data import NO_CLUE, PawnshopStateData, Shop
from nightmarket.games.pawnshop.view import PawnshopView
from nightmarket.games.primitives import bitset
from nightmarket.games.primitives.actions import action, first_of, second_of, verb_of

BARGAIN = 1  # in coins, as every worth here is


class Steady(Bot):
    def start(self, info: dict[str, Any]) -> None:
        self._setup = make_setup(info["game"], len(info["names"]), info["variants"], info["pack"])

    def decide(self, view: PawnshopView, legal: list[str]) -> str:
        if len(legal) == 1:
            return legal[0]
        # It reads only what is public, and its own cards, so any sample will do.
        state = cast(PawnshopStateData, self._setup.sample(view, self.rng))
        shop, actions = state.shops[state.actor], state.actions()
        if state.clue_colour != NO_CLUE:
            return state.move_text(max(actions, key=lambda clue: _clue_move_worth(state, shop, clue)))
        return state.move_text(_trade(state, shop, actions))


def _circle_worth(state: PawnshopStateData, shop: Shop, circle: int) -> float:
    """Each open quest through the circle counts for more, the nearer it is to done."""
    worth = 0.0
    for quest, holder in zip(state.pack.quests, state.right_holders, strict=True):
        if holder == NOBODY and bitset.has(quest.line, circle):
            worth += POINT * quest.number / bitset.size(shop.uncovered(quest.line)) ** 2
    return worth


def _clue_move_worth(state: PawnshopStateData, shop: Shop, clue: int) -> float:
    if clue == moves.SPARE:
        return 0.0
    worth = _circle_worth(state, shop, first_of(clue))
    if verb_of(clue) == moves.CLUE_WITH:
        return worth - CARD + play_worth(state, state.pack.cards[second_of(clue)], 0, False)
    return worth


def _colour_worth(state: PawnshopStateData, shop: Shop, colour: int) -> float:
    free = [circle for circle in state.pack.circles_by_colour[colour] if not shop.covers(circle)]
    return max([_circle_worth(state, shop, circle) for circle in free], default=0.0)


def _trade(state: PawnshopStateData, shop: Shop, actions: list[int]) -> int:
    claims = [step for step in actions if verb_of(step) == moves.CLAIM]
    if claims:
        return max(claims, key=lambda claim: state.pack.quests[first_of(claim)].number)
    if gains := _plays(state, actions, "gain"):
        return gains[0]
    plans = [_plan(state, shop, slot, actions) for slot in range(SLOTS) if state.customers.slots[slot] != EMPTY]
    worth, first_step = max(plans, default=(0.0, 0))
    can_sell = worth > 0 and first_step in actions
    if state.pack.compound_set and (card_step := compound_step(state, can_sell)) != NO_STEP:
        return card_step
    if can_sell:
        return first_step
    if moves.COINS in actions and shop.coins < ENOUGH_COINS:
        return moves.COINS
    restocks = _plays(state, actions, "restock")
    if restocks and state.customers.slots.count(EMPTY) + state.goods.slots.count(EMPTY) >= 3:
        return restocks[0]
    return _stock_up(state, shop, actions)


def _plays(state: PawnshopStateData, actions: list[int], effect: str) -> list[int]:
    plays = [step for step in actions if verb_of(step) == moves.PLAY]
    return [step for step in plays if state.pack.cards[first_of(step)].sole_effect == effect]


def _plan(state: PawnshopStateData, shop: Shop, slot: int, actions: list[int]) -> tuple[float, int]:
    """What serving a customer this turn is worth, and the first step towards it. Out of reach, it is worth 0."""
    customer = state.pack.customers[state.customers.slots[slot]]
    held, wilds = shop.held.copy(), state.wilds(shop)
    steps: list[int] = []
    coins, cards = 0, 0
    for item in (customer.first, customer.second):
        if held[item]:
            held[item] -= 1
            continue
        ways = [way for way in _ways_to_get(state, shop, item, actions) if not _clashes(way[2], steps)]
        _, cost, step = min(ways, default=(0.0, 0, moves.END))
        if ways and coins + cost <= shop.coins and (cost <= CARD or not wilds):
            coins += cost
            cards += verb_of(step) == moves.PLAY
            steps.append(step)
        elif wilds:
            wilds -= 1
            cards += 1
        else:
            return 0.0, moves.END
    gain = state.payment(shop, slot) + POINT + _colour_worth(state, shop, customer.colour)
    return max(0.1, gain - coins - CARD * cards), steps[0] if steps else action(moves.SERVE, slot)


def _ways_to_get(state: PawnshopStateData, shop: Shop, item: int, actions: list[int]) -> list[tuple[float, int, int]]:
    """Each way's worth given up, its cost in coins, and its step."""
    ways: list[tuple[float, int, int]] = []
    for slot, card in enumerate(state.goods.slots):
        if card == item or card in state.pack.wilds:
            ways.append((state.cost(shop, slot), state.cost(shop, slot), action(moves.BUY, slot)))
            plays = _plays(state, actions, "free_buy")
            ways += [(CARD, 0, play) for play in plays if play == action(moves.PLAY, first_of(play), slot)]
    plays = _plays(state, actions, "salvage")
    return ways + [(CARD, 0, play) for play in plays if play == action(moves.PLAY, first_of(play), item)]


def _clashes(step: int, steps: list[int]) -> bool:
    """Whether an earlier step has bought that slot, or played that card."""
    return any((verb_of(other), first_of(other)) == (verb_of(step), first_of(step)) for other in steps)


def _stock_up(state: PawnshopStateData, shop: Shop, actions: list[int]) -> int:
    """Pick up a bargain that it lacks or, when rich, anything that it lacks. Otherwise end the turn."""
    for step in actions:
        if verb_of(step) == moves.BUY:
            card, cost = state.goods.slots[first_of(step)], state.cost(shop, first_of(step))
            is_wanted = shop.held[card] == 0 and (cost <= BARGAIN or shop.coins >= ENOUGH_COINS)
            if is_wanted or (cost == 0 and state.pack.cards[card].effect != "restock"):
                return step
    return actions[0]
