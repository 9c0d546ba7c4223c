"""Who judges a seat's decisions: the champion's network, or the expert's playouts where there is none."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

from nightmarket.ai.champion.advice import advised_plan
from nightmarket.ai.champion.guided_search import list_finalists, search_sizes
from nightmarket.ai.champion.lookahead import Lookahead
from nightmarket.ai.champion.trained import trained_network
from nightmarket.ai.coach.choices import RatedChoice
from nightmarket.ai.coach.explainer import Playout
from nightmarket.ai.search.expert import planner_for
from nightmarket.ai.search.plan_search import Budget, Plan, SearchProblem, rank_plans
from nightmarket.games.base import State
from nightmarket.games.catalogue import Setup, find_plugin
from nightmarket.games.event_log import Event, EventLog

NETWORK_PLAYOUTS = 3000  # for the review of a whole game
USUAL_SHARE = 0.15  # a move that the champion makes so often is part of its mix, and no mistake
MOST_ALTERNATIVES = 3
LISTING_WIDTH = 6
SCREENED_WIDTH = 16  # where the value screens the plans, it can sort out more of them
UNLIKELY_GAP = 2.0  # in the log of the policy's chance, behind the likeliest plan
MOVES_AFTER_WINDOW = 6  # enough for a playout to see the next turn through
FEWEST_RANKING_DEALS = 12


class Decision(ABC):
    """One choice, as an evaluator sees it. A plan is a list of the engine's actions, and a deal is a seed."""

    def __init__(self, choice: RatedChoice, problem: SearchProblem) -> None:
        self.choice = choice
        self.problem = problem
        state = problem.deal(0)
        self.played: list[int] = []
        for move in choice.moves:
            self.played.append(next(action for action in state.actions() if state.move_text(action) == move))
            state.step(self.played[-1])

    @property
    def is_usual(self) -> bool:
        """Whether it is known to be sound without a look ahead."""
        return False

    def is_advised(self) -> bool:
        """Whether a hint would have given just this, so that a review must not fault it."""
        return False

    def open_plans(self) -> list[list[int]]:
        """A wide range of what else the seat could have done."""
        return [plan.actions for plan in self.problem.plans(Budget(1, 0.0)) if plan.actions != self.played]

    @abstractmethod
    def alternatives(self) -> list[list[int]]:
        """The plans that may be better than the one played, the likeliest first."""

    @abstractmethod
    def best_first(self, plans: list[list[int]], playouts: int, first_deal: int) -> list[list[int]]: ...

    @abstractmethod
    def chances(self, plans: Sequence[list[int]], deals: range) -> list[list[float]]:
        """Of winning, by plan and then by deal."""

    @abstractmethod
    def playouts(self, plan: int) -> list[Playout]:
        """What happened on each deal to the plan at that place in the last call of `chances`."""

    def _logged_deal(self, deal: int) -> tuple[State, list[Event]]:
        state = self.problem.deal(deal)
        state.log = log = EventLog()
        return state, log.events


class ExpertDecision(Decision):
    def alternatives(self) -> list[list[int]]:
        return self.open_plans()

    def best_first(self, plans: list[list[int]], playouts: int, first_deal: int) -> list[list[int]]:
        budget = Budget(max(playouts, 2 * len(plans)), 0.0)
        return [plan.actions for plan in rank_plans(self.problem, list(map(Plan, plans)), budget, first_deal)]

    def chances(self, plans: Sequence[list[int]], deals: range) -> list[list[float]]:
        self._plans, self._deals = plans, deals
        states = list(map(self.problem.deal, deals))
        return [[self.problem.play_out(state.copy(), plan) for state in states] for plan in plans]

    def playouts(self, plan: int) -> list[Playout]:
        playouts = []
        for state, events in map(self._logged_deal, self._deals):
            self.problem.play_out(state, self._plans[plan])
            playouts.append(Playout(events, state))
        return playouts


class ChampionDecision(Decision):
    def __init__(self, choice: RatedChoice, lookahead: Lookahead, setup: Setup) -> None:
        super().__init__(choice, lookahead.problem)
        self.lookahead = lookahead
        self._game = setup.game.name
        sizes = search_sizes(setup.game.name)
        self._screening = sizes._replace(finalists=MOST_ALTERNATIVES + 1) if sizes and sizes.screening_deals else None
        self._moves_ahead = setup.players + MOVES_AFTER_WINDOW

    @cached_property
    def is_usual(self) -> bool:
        if self.lookahead.share_of(self.played) >= USUAL_SHARE:
            return True
        return self._screening is not None and self._favourites[0] == self.played

    def is_advised(self) -> bool:
        return advised_plan(self.lookahead, self._game) == self.played

    @cached_property
    def _favourites(self) -> list[list[int]]:
        if self._screening is not None:
            return [plan.actions for plan in list_finalists(self.lookahead, self._screening, SCREENED_WIDTH, 0)]
        plans = self.lookahead.likely_plans(LISTING_WIDTH)
        return [plan.actions for plan in plans if plan.log_chance >= plans[0].log_chance - UNLIKELY_GAP]

    def alternatives(self) -> list[list[int]]:
        return [plan for plan in self._favourites if plan != self.played][:MOST_ALTERNATIVES]

    def best_first(self, plans: list[list[int]], playouts: int, first_deal: int) -> list[list[int]]:
        if (deals := playouts // len(plans)) < FEWEST_RANKING_DEALS:  # the champion's own order is better than so few
            return plans
        totals = list(map(sum, self.chances(plans, range(first_deal, first_deal + deals))))
        return [plans[index] for index in sorted(range(len(plans)), key=lambda index: -totals[index])]

    def chances(self, plans: Sequence[list[int]], deals: range) -> list[list[float]]:
        games = self.lookahead.play_out(plans, deals, self._moves_ahead, to_own_turn=True)
        self._deals, self._lines = deals, [[game.moves for game in games[n :: len(plans)]] for n in range(len(plans))]
        chances: list[list[float]] = self.lookahead.judge(games).reshape(len(deals), len(plans)).T.tolist()
        return chances

    def playouts(self, plan: int) -> list[Playout]:
        playouts = []
        for (state, events), line in zip(map(self._logged_deal, self._deals), self._lines[plan], strict=True):
            for action in line:
                state.step(action)
            playouts.append(Playout(events, state))
        return playouts


class Evaluator:
    """It is given only the seat's own events, and reads them no further than each choice."""

    def __init__(self, setup: Setup, events: list[Event]) -> None:
        self._setup = setup
        self._events = events
        self._observed = 0
        self._planner = planner_for(setup)
        self._trained = trained_network(setup)
        if self._trained is not None:
            self._history = self._trained.encoder.new_history(setup.players)
        self.is_champion = self._trained is not None
        self.playouts = NETWORK_PLAYOUTS if self.is_champion else find_plugin(setup.game.name).review_playouts

    def decision(self, choice: RatedChoice) -> Decision:
        """Choices must come in the order of the game."""
        events, self._observed = self._events[self._observed : choice.seen], choice.seen
        self._planner.observe(events)
        problem = self._planner.problem(choice.view)
        if self._trained is None:
            return ExpertDecision(choice, problem)
        for event in events:
            self._history.note_event(event)
        return ChampionDecision(choice, Lookahead(self._trained, problem, self._history.copy()), self._setup)
