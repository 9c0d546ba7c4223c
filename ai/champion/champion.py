"""The `champion` bot, and `master`, which is how people meet it."""

from __future__ import annotations

from math import inf
from typing import Any

from nightmarket.ai.champion.guided_search import POSITIONS_A_SECOND, best_plan, search_sizes
from nightmarket.ai.champion.lookahead import Lookahead
from nightmarket.ai.champion.trained import trained_network
from nightmarket.ai.search.expert import DEFAULT_MS, Expert, Weighed

STAND_IN_PLAYOUTS = 200  # for `iterations=0` with no network, which must stay quick and repeatable
MASTER_POSITIONS = 1000
STAND_IN_NOTE = "champion has no network for this game and these cards, so it plays as expert"


class Champion(Expert):
    """Where it has no network that can read the game, it is `expert` and nothing else."""

    def __init__(self, ms: float | None = None, iterations: int | None = None) -> None:
        """`iterations` is the positions and playouts for a decision. With 0 it does not search."""
        self._is_bare = iterations == 0
        super().__init__(ms, STAND_IN_PLAYOUTS if self._is_bare else iterations)

    def start(self, info: dict[str, Any]) -> None:
        super().start(info)
        self._trained = trained_network(self._setup)
        if self._trained is None:
            self.note(STAND_IN_NOTE)
            return
        self._history = self._trained.encoder.new_history(self._setup.players)
        self._sizes = None if self._is_bare else search_sizes(self._setup.game.name)

    def observe(self, events: list[dict[str, Any]]) -> None:
        super().observe(events)
        for event in events if self._trained else ():
            self._history.note_event(event)

    def lookahead(self, view: Any) -> Lookahead | None:
        if self._trained is None:
            return None
        return Lookahead(self._trained, self._planner.problem(view), self._history)

    def weigh(self, view: Any) -> list[Weighed]:
        """With a network it gives only the best plan, and 0 for its chance."""
        budget, lookahead = self._budget(), self.lookahead(view)
        if lookahead is None:
            return super().weigh(view)
        if self._sizes is None:
            plan = lookahead.own_plan(self.rng.random)
        else:
            positions = min(self._iterations or inf, self._seconds() * POSITIONS_A_SECOND or inf)
            plan = best_plan(lookahead, self._sizes, budget, positions, self.rng.getrandbits(40))
        return [(lookahead.move_texts(plan), 0.0)]


class Master(Champion):
    """It counts its effort, so that it is the same opponent on any machine."""

    def __init__(self, ms: float | None = None, iterations: int | None = None) -> None:
        self._has_default_effort = iterations is None and ms is None
        super().__init__(ms, MASTER_POSITIONS if self._has_default_effort else iterations)

    def start(self, info: dict[str, Any]) -> None:
        super().start(info)
        if self._trained is None and self._has_default_effort:  # so many of the expert's playouts may take seconds
            self._own_ms, self._iterations = DEFAULT_MS, 0
