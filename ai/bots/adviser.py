"""A built-in bot as another bot gets it from `self.builtin`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from nightmarket.ai.bots.bot import Bot, BotDriver
from nightmarket.ai.bots.context import BotContext
from nightmarket.ai.bots.registry import BUILTINS, is_builtin, load_bot
from nightmarket.games.errors import BadInput, quoted


class Adviser(Bot):
    """It needs no `start` or `observe`: when it is asked, it catches up on its owner's game."""

    def __init__(self, spec: str, owner: Bot, context_for: Callable[[Any], BotContext]) -> None:
        if not isinstance(spec, str) or not is_builtin(spec):
            raise BadInput(f"there is no built-in bot {quoted(spec)}; choose from: {', '.join(BUILTINS)}")
        self._factory = load_bot(spec)
        self._owner = owner
        self._context_for = context_for
        self._context: BotContext | None = None
        self._bots: dict[int, Bot] = {}  # by seat, since a search may ask what a rival would do
        self._told = 0  # events

    def decide(self, view: Any, legal: list[str]) -> str:
        context, seat = self._context_for(view), view["seat"]
        if seat is None or not legal:
            raise BadInput("a built-in bot needs the view of a seat that is to move, and its legal moves")
        if context is not self._context:
            self._context, self._bots, self._told = context, {}, 0
        if seat not in self._bots:
            self._bots[seat] = BotDriver(self._factory, context.start | {"seat": seat}).bot
            if hasattr(self._bots[seat], "keeps_plans"):  # the owner may not follow it, or may ask about other games
                self._bots[seat].keeps_plans = False  # type: ignore[attr-defined]
        bot = self._bots[seat]
        if seat == context.start["seat"]:
            events = context.events_after(self._told)
            self._told += len(events)
            bot.observe(events)
        bot.ms = self._owner.ms
        return bot.decide(view, legal)
