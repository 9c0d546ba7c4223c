"""One Pawnshop decision as a search: the most promising whole turns as the choices, each played out to the end."""

from __future__ import annotations

from math import exp
from random import Random
from typing import Any, Final, cast

from nightmarket.ai.pawnshop.search.playout import choose
from nightmarket.ai.search.plan_search import Budget, Plan, Planner, SearchProblem
from nightmarket.games.base import NOBODY, Pack, State
from nightmarket.games.chance import QuickChance
from nightmarket.games.pawnshop import moves
from nightmarket.games.pawnshop.pack import PawnshopPack
from nightmarket.games.pawnshop.sample import sample
from nightmarket.games.pawnshop.state import PawnshopState
from nightmarket.games.pawnshop.state_data import EXTRA_TURN_NEXT
from nightmarket.games.primitives import bitset

BEAM_WIDTH: Final = 50  # part-turns kept at each depth
LISTING_SHARE: Final = 0.4  # of the time, at most
MOST_PLAYOUT_STEPS: Final = 600
SAMPLES: Final = 8  # of the rivals' function cards
MOST_PLANS: Final = 16  # played out
TEMPERATURE: Final = 5.0  # of the softmax over the final scores, in points
HASH_RANGE: Final = 2**46  # small enough that the sums in `_turn_hash` fit a machine word

# Worths in points, for `rough_worth`.
MARKER: Final = 2.0  # of a marker, beyond its point
COIN: Final = 0.5
CARD: Final = 1.2
EXTRA_TURN: Final = 4.0
EACH_CIRCLE: Final = 0.35  # what is left of a quest's worth for each circle still to cover


class PawnshopPlanner(Planner):
    def __init__(self, pack: Pack, players: int) -> None:
        self._pack = cast(PawnshopPack, pack)

    def problem(self, view: Any) -> SearchProblem:
        return PawnshopProblem(self._pack, view)

    def ends_plan(self, move: str, events: list[dict[str, Any]]) -> bool:
        kinds = ("turn", "end", "restock", "draw_function")
        return any(event["kind"] in kinds or event.get("effect") == "draw_goods" for event in events)


class PartTurn:
    def __init__(self, state: PawnshopState, actions: list[int], worth: float) -> None:
        self.state = state
        self.actions = actions
        self.worth = worth


class PawnshopProblem(SearchProblem):
    def __init__(self, pack: PawnshopPack, view: Any) -> None:
        self._seat: int = view["seat"]
        rng = Random(view["round"])
        has_secrets = view["function_deals"] > 0 or any(public["function_count"] for public in view["seats"])
        self._samples = [sample(pack, view, rng) for _ in range(SAMPLES if has_secrets else 1)]

    def plans(self, budget: Budget) -> list[Plan]:
        """A plan ends with the turn, or at a step that draws a card, since the rest depends on that card."""
        root, seat = self._samples[0], self._seat
        level = [PartTurn(root, [], 0.0)]
        seen: set[int] = set()
        endings: list[PartTurn] = []
        while level and not (endings and budget.used() > LISTING_SHARE):
            following: list[PartTurn] = []
            for part in level:
                for step in part.state.actions():
                    if step == moves.END:
                        endings.append(PartTurn(part.state, [*part.actions, step], part.worth))
                    elif step != moves.COINS:
                        state = part.state.copy()
                        state.step(step)
                        key = _turn_hash(state, seat)
                        if key not in seen:
                            seen.add(key)
                            draws = _cards_left(state) != _cards_left(root)
                            grown = PartTurn(state, [*part.actions, step], rough_worth(state, seat) + 2.0 * draws)
                            (endings if draws else following).append(grown)
            level = sorted(following, key=lambda part: -part.worth)[:BEAM_WIDTH]
        turns = [_usual_turn(root)] + [
            part.actions for part in sorted(endings, key=lambda part: -part.worth)[:MOST_PLANS]
        ]
        turns += [[moves.COINS]] * (root.actions()[0] == moves.COINS)
        return [Plan(turn) for index, turn in enumerate(turns) if turn not in turns[:index]]

    def deal(self, seed: int) -> State:
        state = self._samples[seed % len(self._samples)].copy()
        state.chance = QuickChance(seed)
        return state

    def is_whole_plan(self, action: int, state: State) -> bool:
        if action == moves.END or action == moves.COINS:
            return True
        return _cards_left(cast(PawnshopState, state)) != _cards_left(self._samples[0])

    def play_out(self, state: State, actions: list[int]) -> float:
        table = cast(PawnshopState, state)
        for step in actions:
            table.step(step)
        for _ in range(MOST_PLAYOUT_STEPS):
            if table.is_over():
                break
            table.step(choose(table))
        # A soft win, by the margin over each rival, tells plans apart in fewer playouts than a plain one.
        own, total = table.score(table.shops[self._seat]) + 0.05 * table.shops[self._seat].coins, 0.0
        for shop in table.shops:
            total += exp(min(30.0, (table.score(shop) + 0.05 * shop.coins - own) / TEMPERATURE))
        return 1 / total


def _usual_turn(root: PawnshopState) -> list[int]:
    """What the rules of thumb would do, which is a good turn even when there was no time to list the others."""
    state = root.copy()
    turn: list[int] = []
    while state.actor == root.actor and _cards_left(state) == _cards_left(root):
        turn.append(choose(state))
        state.step(turn[-1])
        if turn[-1] == moves.END:  # an extra turn is planned afresh
            break
    return turn


def _cards_left(state: PawnshopState) -> tuple[int, int, int, int, int, int]:
    goods, customers = state.goods, state.customers
    return len(goods.deck), goods.top, len(customers.deck), customers.top, len(state.function_deck), state.card_draws


def _turn_hash(state: PawnshopState, seat: int) -> int:
    """The same for turns that did the same things in another order."""
    shop = state.shops[seat]
    key = (shop.circles * 31 + shop.quests) % 1_000_000_007
    for numbers in ([shop.coins, shop.markers, state.clue_colour], shop.held, state.goods.slots, state.customers.slots):
        for number in numbers:
            key = (key * 1009 + number + 2) % HASH_RANGE
    if state.pack.compound_set:  # these cards also reach rivals and the rest of the turn
        for number in [state.cost_cut, state.payment_rise, state.extra_turn, shop.income]:
            key = (key * 1009 + number) % HASH_RANGE
        for other in state.shops:
            for number in [other.coins, *other.held[: state.pack.first_spirit]]:
                key = (key * 1009 + number) % HASH_RANGE
    return key


def rough_worth(state: PawnshopState, seat: int) -> float:
    """A rough worth in points, good enough to choose which turns to play out."""
    shop, pack = state.shops[seat], state.pack
    worth = state.score(shop) + MARKER * (shop.markers + int(state.clue_colour >= 0) * 1.5) + COIN * shop.coins
    for card in range(len(shop.held)):
        if shop.held[card]:
            worth += CARD * (1 + 0.6 * (shop.held[card] - 1)) * (1.0 if card < pack.first_spirit else 1.2)
    for index, quest in enumerate(pack.quests):
        if state.right_holders[index] == NOBODY:
            missing = bitset.size(shop.uncovered(quest.line))
            worth += quest.number * EACH_CIRCLE ** (missing - 1) * 0.3
        elif state.right_holders[index] == seat and not state.is_claimed(index):
            worth += 0.45 * quest.number
    return worth + _compound_worth(state, seat) if pack.compound_set else worth


def _compound_worth(state: PawnshopState, seat: int) -> float:
    """What only a compound card can change: the turns to come, and what the rivals have."""
    worth = COIN * state.shops[seat].income + (EXTRA_TURN if state.extra_turn == EXTRA_TURN_NEXT else 0.0)
    for rival, shop in enumerate(state.shops):
        if rival != seat:
            worth -= (COIN * shop.coins + CARD * sum(shop.held[: state.pack.first_spirit])) / (state.players - 1)
    return worth
