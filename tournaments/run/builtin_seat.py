"""A seat for a built-in bot, which builds no view, event or list of move strings for one that reads the state."""

from __future__ import annotations

from time import monotonic
from typing import Any

from nightmarket.ai.bots.bot import BotFactory
from nightmarket.ai.bots.state_bot import StateBot, decides_from_state
from nightmarket.tournaments.entrants.entrant_seat import EntrantSeat


class BuiltinSeat(EntrantSeat):
    _state_bot: StateBot[Any] | None = None

    def seat_bot(self, factory: BotFactory) -> None:
        super().seat_bot(factory)
        bot = self._driver and self._driver.bot
        self._state_bot = bot if isinstance(bot, StateBot) and decides_from_state(type(bot)) else None

    def decide(self) -> str:
        if self._state_bot is None or self.forfeited:  # a stand-in's decisions are not counted
            return super().decide()
        state, seat = self.match.state, self.seat
        actions = state.actions_of(seat)
        began = monotonic()
        try:
            action = self._state_bot.choose_action(state, seat, actions)
            if action not in actions:  # the rules would play it unchecked
                raise ValueError(f"action {action} is not legal now")
        except Exception as error:
            self.crash(error)
            return self.decide()
        self.count_decision(monotonic() - began)
        self.action = action
        return state.move_text(action)
