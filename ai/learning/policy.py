"""A policy written for the environment, as a bot. It needs NumPy alone."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import Any

from numpy.typing import NDArray

from nightmarket.ai.bots.bot import Bot
from nightmarket.ai.learning.encoder import Coding
from nightmarket.games.catalogue import Setup, make_setup


def coding_for(setup: Setup) -> Coding:
    name = setup.game.name
    coding: Coding = resolve_name(f"nightmarket.ai.{name}.encoder:{name.title()}Encoder")(setup)
    return coding


class PolicyBot(Bot):
    """Override `act`, which gets what the environment's `observe` gives. If you override `start`, call this one too."""

    def act(self, observation: dict[str, NDArray[Any]]) -> int:
        raise NotImplementedError(f"{type(self).__name__} needs an act(self, observation) method")

    def start(self, info: dict[str, Any]) -> None:
        self._coding = coding_for(make_setup(info["game"], len(info["names"]), info["variants"], info["pack"]))
        self.action_names = self._coding.actions

    def decide(self, view: Any, legal: list[str]) -> str:
        action = int(self.act(self._coding.observe(view, legal)))
        return self._coding.moves(view, legal).get(action, f"action {action}, which is masked")
