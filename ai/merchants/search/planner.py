"""One Merchants decision as a search: whole batches as the choices, on deals that fit how the rivals play."""

from __future__ import annotations

from itertools import combinations
from typing import Any, Final, cast

from nightmarket.ai.merchants.search.choice_model import SITUATIONS, features_of, from_log_odds, log_odds
from nightmarket.ai.merchants.search.evaluation import winning_chance
from nightmarket.ai.merchants.search.missing_letters import chance_of_none
from nightmarket.ai.merchants.search.opponent_model import OpponentModel, Tendencies
from nightmarket.ai.merchants.search.playout import HABITUAL, is_pointless, lay_in_order, play_on
from nightmarket.ai.search.plan_search import Budget, Plan, Planner, SearchProblem
from nightmarket.games.base import Pack, State
from nightmarket.games.chance import QuickChance
from nightmarket.games.merchants import moves
from nightmarket.games.merchants.pack import MerchantsPack, is_tainted, letter_of
from nightmarket.games.merchants.reshuffle import UNKNOWN
from nightmarket.games.merchants.sample import StateSampler
from nightmarket.games.merchants.state import MerchantsState
from nightmarket.games.merchants.state_data import ARRANGE, HAND_SIZE, SUPPLY
from nightmarket.games.primitives.actions import first_of, verb_of

MOST_PLANS: Final = 40
MOST_CARDS_WEIGHED: Final = 7
MOST_PLAYOUT_STEPS: Final = 150  # in a playout, since a line may never be finished


class MerchantsPlanner(Planner):
    def __init__(self, pack: Pack, players: int) -> None:
        self._pack = cast(MerchantsPack, pack)
        self._opponent_model = OpponentModel(self._pack, players)

    def observe(self, events: list[dict[str, Any]]) -> None:
        for event in events:
            self._opponent_model.observe(event)

    def problem(self, view: Any) -> SearchProblem:
        return MerchantsProblem(StateSampler(self._pack, view), self._opponent_model)

    def ends_plan(self, move: str, events: list[dict[str, Any]]) -> bool:
        return not move.startswith("place")


class MerchantsProblem(SearchProblem):
    def __init__(self, sampler: StateSampler, opponent_model: OpponentModel) -> None:
        self._sampler = sampler
        self._seat = sampler.viewer
        self._tendencies = [
            Tendencies(challenges.table(), namings.table())
            for challenges, namings in zip(opponent_model.challenges, opponent_model.namings, strict=True)
        ]
        own = self._tendencies[self._seat] = Tendencies([0.0] * SITUATIONS, [0.0] * SITUATIONS)
        own.is_own = True
        own.expects_challenge = any(each.challenges[0] > HABITUAL for each in self._tendencies)
        known, dealt = sampler.known, sampler.deal(0)
        unseen = dealt.ingredient_deck + [
            card for seat, hand in enumerate(dealt.hands) if seat != self._seat for card in hand
        ]
        self._is_selling = known.phase >= ARRANGE
        self._slots = [
            slot for slot in range(min(len(known.cards), len(opponent_model.line))) if known.cards[slot] == UNKNOWN
        ]
        self._fake_chances: list[float] = []
        self._taint_chances: list[float] = []
        for slot in self._slots:
            laid = opponent_model.line[slot]
            chance = opponent_model.fakes[laid.seat].chance(laid.fake_features())
            if laid.is_forced():
                # A card that had to be laid is mostly fake when the hand lacked its letter: count the cards.
                matching = len([card for card in unseen if letter_of(card) == laid.letter])
                lack = chance_of_none(matching / (len(unseen) + 1), HAND_SIZE)
                usual = chance_of_none(opponent_model.shares[laid.letter], HAND_SIZE)
                chance = from_log_odds(log_odds(chance) + log_odds(lack) - log_odds(usual))
            self._fake_chances.append(chance)
            self._taint_chances.append(opponent_model.taints[laid.seat].chance(features_of(laid.situation)))

    def plans(self, budget: Budget) -> list[Plan]:
        state = cast(MerchantsState, self.deal(0))
        choices = [choice for choice in state.actions() if not is_pointless(state, self._seat, choice)]
        if state.phase != SUPPLY:
            return [Plan([choice]) for choice in choices[:MOST_PLANS]]
        others = [[choice] for choice in choices if verb_of(choice) not in (moves.PLACE, moves.PLACE_AS)]
        return [Plan(actions) for actions in _batches(state)[:MOST_PLANS] + others]

    def deal(self, seed: int) -> State:
        state = self._sampler.deal(seed)
        rng = cast(QuickChance, state.chance)
        for index, slot in enumerate(self._slots):
            _make_likely(state, slot, rng.happens(self._fake_chances[index]), rng.happens(self._taint_chances[index]))
        while state.actor != self._seat:  # its answer counts only if those before it have passed
            state.step(moves.PASS)
        return state

    def is_whole_plan(self, action: int, state: State) -> bool:
        return verb_of(action) not in (moves.PLACE, moves.PLACE_AS)

    def can_follow(self, first: list[int], second: list[int]) -> bool:
        if verb_of(first[-1]) not in (moves.SKILL, moves.SKILL_AT) or second[-1] != moves.STOP:
            return False
        skill = self._sampler.known.pack.skills[first_of(first[-1])]
        return not (skill.empties_hands or skill.convicts)  # either may take away the cards to be laid

    def play_out(self, state: State, actions: list[int]) -> float:
        table = cast(MerchantsState, state)
        rng = cast(QuickChance, table.chance)
        for action in actions:
            table.step(action)
        is_selling = self._is_selling or table.phase == ARRANGE
        for _ in range(MOST_PLAYOUT_STEPS):
            if table.is_over() or (is_selling and table.phase == SUPPLY):
                break
            is_selling = table.phase >= ARRANGE
            play_on(table, self._tendencies, rng)
        return winning_chance(table, self._seat)


def _batches(state: MerchantsState) -> list[list[int]]:
    """Each different handful of cards that fits the line, the honest and the short ones first."""
    hand, room = state.hands[state.actor][:MOST_CARDS_WEIGHED], state.slots() - len(state.cards)
    found: list[tuple[int, list[int]]] = []
    for count in range(1, min(len(hand), room) + 1):
        for cards in sorted(set(combinations(hand, count))):
            trial = state.copy()
            actions: list[int] = []
            lay_in_order(trial, list(cards), actions)
            fakes = len([slot for slot in range(len(state.cards), len(trial.cards)) if trial.is_fake(slot)])
            sells = len(trial.cards) % len(state.recipe()) == 0
            found.append((fakes if sells else 3 * fakes + 1, [*actions, moves.STOP]))
    return [actions for _, actions in sorted(found, key=lambda entry: entry[0])]


def _make_likely(state: MerchantsState, slot: int, wants_fake: bool, wants_tainted: bool) -> None:
    """Swap a face-down card for one of that kind from the deck, or the nearest that it has."""
    deck, letter = state.ingredient_deck, state.letters[slot]
    start = cast(QuickChance, state.chance).below(len(deck))
    for step in range(len(deck)):
        held, position = state.cards[slot], (start + step) % len(deck)
        is_right_letter = (letter_of(held) != letter) == wants_fake
        if is_right_letter and is_tainted(held) == wants_tainted:
            return
        if (letter_of(deck[position]) != letter) == wants_fake:
            state.cards[slot], deck[position] = deck[position], held
