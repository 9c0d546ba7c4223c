"""The levels that are the champion with lapses, in which they play the obvious move instead."""

from __future__ import annotations

from typing import Any

from nightmarket.ai.bots.bot import BotDriver
from nightmarket.ai.bots.levels import TemperamentBot
from nightmarket.ai.bots.state_bot import StateBot
from nightmarket.ai.champion.champion import Champion
from nightmarket.ai.search.expert import Weighed


class LapsingChampion(TemperamentBot, Champion):
    """It counts its effort, so it is the same player on any machine. `ms` and a clock only cut that short."""

    lapses: float
    """The share of its batches, turns and answers that it leaves to `rules_of_thumb`. This sets its strength."""
    rules_of_thumb: type[StateBot[Any]]
    positions = 0
    """The champion's `iterations`."""
    playouts: int
    """The expert's `iterations`, for a pack that the network cannot read."""

    def __init__(self, ms: float | None = None, iterations: int | None = None) -> None:
        super().__init__(ms, iterations or self.positions)
        self.playouts = iterations or self.playouts

    def start(self, info: dict[str, Any]) -> None:
        super().start(info)
        if self._trained is None:
            self._iterations = self.playouts
        self._careless = self.rules_of_thumb()
        BotDriver(lambda game: self._careless, info | {"seed": self.rng.getrandbits(32)})
        if isinstance(self._careless, TemperamentBot):
            self.temper = self._careless.temper

    def note(self, text: object) -> None:
        """The champion's notes are not true of a level."""

    def weigh(self, view: Any) -> list[Weighed]:
        if self.rng.random() >= self.lapses:
            return super().weigh(view)
        problem = self._planner.problem(view)
        state, moves = problem.deal(0), []
        while True:
            action = self._careless.choose_action(state, state.actor, state.actions())
            moves.append(state.move_text(action))
            state.step(action)
            if problem.is_whole_plan(action, state):
                return [(moves, 0.0)]
