"""A built-in bot that thinks on the rules' own state, so that a tournament need build it no views."""

from __future__ import annotations

from typing import Generic, TypeVar

from nightmarket.ai.bots.bot import Bot
from nightmarket.games.base import State

GameState = TypeVar("GameState", bound=State)


class StateBot(Bot, Generic[GameState]):
    """Its `decide` makes a state of the view and asks `choose_action`. A referee passes the real state instead.

    The real state holds every secret, so `choose_action` must read only what the seat's view shows, and leave the state
    as it was. tests/ai/bots/test_state_bots.py checks that for each such bot.
    """

    def choose_action(self, state: GameState, seat: int, actions: list[int]) -> int:
        """Return one of `actions`."""
        raise NotImplementedError


def decides_from_state(kind: type[Bot]) -> bool:
    """False for a subclass that reads views or events on its own account."""
    decider = next(each for each in kind.__mro__ if "decide" in vars(each))
    return StateBot in decider.__bases__ and kind.observe is Bot.observe and kind.finish is Bot.finish
