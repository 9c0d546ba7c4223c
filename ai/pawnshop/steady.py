"""A rule-of-thumb player. Its thinking is compiled, and this class makes a bot of it."""

from __future__ import annotations

from functools import cached_property
from typing import Any, cast

from nightmarket.ai.bots.state_bot import StateBot
from nightmarket.ai.pawnshop.rules_of_thumb import best_step
from nightmarket.games.catalogue import Setup, make_setup
from nightmarket.games.pawnshop.state_data import PawnshopStateData
from nightmarket.games.pawnshop.view import PawnshopView


class Steady(StateBot[PawnshopStateData]):
    def start(self, info: dict[str, Any]) -> None:
        self._pack_content = info["pack"]

    @cached_property
    def _sampler(self) -> Setup:
        """Reading a pack is slow beside a whole game, and only `decide` needs it. The view gives seats and variants."""
        return make_setup("pawnshop", pack=self._pack_content)

    def decide(self, view: PawnshopView, legal: list[str]) -> str:
        if len(legal) == 1:
            return legal[0]
        # It reads only what is public, and its own cards, so any sample will do.
        state = cast(PawnshopStateData, self._sampler.sample(view, self.rng))
        return state.move_text(self.choose_action(state, state.actor, state.actions()))

    def choose_action(self, state: PawnshopStateData, seat: int, actions: list[int]) -> int:
        return actions[0] if len(actions) == 1 else best_step(state, actions)
