"""The `expert` bot: it plays its choices out on deals that agree with its view, and takes the best."""

from __future__ import annotations

from typing import Any

from nightmarket.ai.bots.bot import Bot, BotDriver
from nightmarket.ai.bots.levels import RECKLESS, SUSPICIOUS, TemperamentBot
from nightmarket.ai.bots.registry import load_bot, plays_at_random
from nightmarket.ai.search.general import GeneralPlanner
from nightmarket.ai.search.kept_plan import KeptPlan
from nightmarket.ai.search.plan_search import Budget, Plan, Planner, rank_plans
from nightmarket.games.catalogue import Setup, find_plugin, make_setup

DEFAULT_MS = 200
CLOCK_SHARE = 0.5  # of the time left on a clock, at most
SEARCH_SHARE = 0.94  # of its own time; the rest is for the last playout and the answer
FEWEST_DEALS = 4
CLOSE_CALL = 0.003  # in the chance of winning

Weighed = tuple[list[str], float]


def planner_for(setup: Setup) -> Planner:
    """The game's own search, or the general one."""
    plugin = find_plugin(setup.game.name)
    if plugin.planner is None:
        return GeneralPlanner(setup)
    planner: Planner = plugin.load(plugin.planner)(setup.pack, setup.players)
    return planner


class Expert(Bot):
    keeps_plans = True
    """Whether it plays the rest of a batch or turn as it planned it, or thinks again at every move."""

    def __init__(self, ms: float | None = None, iterations: int | None = None) -> None:
        """`iterations` is the playouts for a decision. With that alone, the same seed gives the same play."""
        self._own_ms = DEFAULT_MS if ms is None and iterations is None else ms
        self._iterations = iterations or 0
        self._plan = KeptPlan()

    def start(self, info: dict[str, Any]) -> None:
        self._setup = setup = make_setup(info["game"], len(info["names"]), info["variants"], info["pack"])
        has_steady = not plays_at_random("steady", setup.game.name)
        self._steady = BotDriver(load_bot("steady"), info).bot if has_steady else None
        self._planner = planner_for(setup)

    def observe(self, events: list[dict[str, Any]]) -> None:
        self._planner.observe(events)
        self._plan.observe(events)

    def decide(self, view: Any, legal: list[str]) -> str:
        if not self.keeps_plans:
            self._plan = KeptPlan()
        return self._plan.next_move(legal) or self._plan.begin(self.choose(self.weigh(view)))

    def choose(self, plans: list[Weighed]) -> list[str]:
        return plans[0][0]

    def weigh(self, view: Any) -> list[Weighed]:
        """The plans that it tried, best first: each one's moves, and about its chance of winning the game."""
        budget, problem = self._budget(), self._planner.problem(view)
        plans: list[Plan] = rank_plans(problem, problem.plans(budget), budget, self.rng.getrandbits(40))
        state = problem.deal(0)
        if self._steady and len(plans) > 1 and len(plans[0].values) < FEWEST_DEALS and not self._iterations:
            # Rules of thumb play better than so few playouts.
            return [([self._steady.decide(view, state.legal(state.actor))], 0.0)]
        return [([state.move_text(action) for action in plan.actions], plan.mean()) for plan in plans]

    def _budget(self) -> Budget:
        """For a decision that begins now."""
        return Budget(self._iterations, self._seconds())

    def _seconds(self) -> float:
        """0 if there is no limit."""
        limits = [ms for ms in (self._own_ms, self.ms and self.ms * CLOCK_SHARE) if ms is not None]
        return max(1e-6, min(limits) * SEARCH_SHARE / 1000) if limits else 0.0


class Hard(TemperamentBot, Expert):
    """For a game that brings no `hard` of its own: the expert, whose temper settles close calls."""

    def choose(self, plans: list[Weighed]) -> list[str]:
        close = [moves for moves, chance in plans[:2] if plans[0][1] - chance <= CLOSE_CALL]
        if self.temper == RECKLESS:
            return max(close, key=len)
        favourite = ["challenge"] if self.temper == SUSPICIOUS else ["pass"]
        return favourite if favourite in close else close[0]
