"""A rule-of-thumb player. Its thinking is compiled, and this class lets other bots replace a part of it."""

from __future__ import annotations

from functools import cached_property
from typing import Any, cast

from nightmarket.ai.bots.state_bot import StateBot
from nightmarket.ai.merchants import rules_of_thumb
from nightmarket.ai.merchants.skills import NO_SKILL, useful_skill
from nightmarket.games.catalogue import make_setup
from nightmarket.games.merchants import moves
from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.games.merchants.sample import known_state
from nightmarket.games.merchants.state_data import ARRANGE, CHALLENGE, EFFECT, NAME, SUPPLY, MerchantsStateData
from nightmarket.games.merchants.view import MerchantsView


class Steady(StateBot[MerchantsStateData]):
    def __init__(self, bluff: float = 0.2) -> None:
        """`bluff` is how often it adds a fake to a batch that it could have left honest."""
        self.bluff = bluff

    def start(self, info: dict[str, Any]) -> None:
        self.seat: int = info["seat"]
        self._pack_content = info["pack"]

    @cached_property
    def _pack(self) -> MerchantsPack:
        """Reading a pack is slow beside a whole game, and only `decide` needs it."""
        return cast(MerchantsPack, make_setup("merchants", pack=self._pack_content).pack)

    def decide(self, view: MerchantsView, legal: list[str]) -> str:
        state, seat = known_state(self._pack, view), cast(int, view["seat"])
        actions = [action for action in state.actions_of(seat) if state.move_text(action) in legal]
        return state.move_text(self.choose_action(state, seat, actions))

    def choose_action(self, state: MerchantsStateData, seat: int, actions: list[int]) -> int:
        if len(actions) == 1:
            return actions[0]
        if (skill := useful_skill(state, seat, actions)) != NO_SKILL:
            return skill
        phase = state.phase
        if phase == CHALLENGE:
            return self.answer_batch(state, seat, actions)
        if phase == SUPPLY:
            return self.supply(state, seat, actions)
        if phase == NAME:
            return self.name_supplier(state, seat, actions)
        if phase == ARRANGE:
            return rules_of_thumb.arrange(state, seat, actions)
        return rules_of_thumb.use_or_skip(state, seat) if phase == EFFECT else moves.PASS

    def supply(self, state: MerchantsStateData, seat: int, actions: list[int]) -> int:
        return rules_of_thumb.supply(state, seat, actions, self.rng, self.bluff)

    def answer_batch(self, state: MerchantsStateData, seat: int, actions: list[int]) -> int:
        return rules_of_thumb.answer_batch(state, seat, actions, self.rng)

    def name_supplier(self, state: MerchantsStateData, seat: int, actions: list[int]) -> int:
        return rules_of_thumb.name_supplier(state, seat, actions)
