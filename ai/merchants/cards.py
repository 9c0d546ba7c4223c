"""How a rule-of-thumb player uses a card that is more than one basic effect: by what its effects are worth now."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from nightmarket.ai.merchants.search.card_worth import best_choice
from nightmarket.games.base import NOBODY
from nightmarket.games.merchants.effect import is_basic
from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.games.merchants.sample import StateSampler
from nightmarket.games.merchants.view import MerchantsView


class CardJudge:
    def __init__(self, content: dict[str, Any], seat: int) -> None:
        self._content = content
        self._seat = seat
        self.skills = {card["id"] for card in content["skills"] if not is_basic(card, True)}
        self.products = {card["id"] for card in content["products"] if not is_basic(card, False)}

    @cached_property
    def _pack(self) -> MerchantsPack:
        """Reading a pack is slow beside a whole game of `steady`, and most packs never need it."""
        return MerchantsPack(self._content)

    def skill_move(self, view: MerchantsView, legal: list[str]) -> str | None:
        offered = self.skills and [move.split()[1] for move in legal if move.startswith("skill ")]
        playable = [name for name in dict.fromkeys(offered) if name in self.skills]
        if not playable:
            return None
        state = StateSampler(self._pack, view).known
        for name in playable:
            skill = self._pack.skills[self._pack.skill_names.index(name)]
            if (chosen := best_choice(state, self._seat, skill)) != NOBODY:
                return f"skill {name} {chosen}" if skill.has_target else f"skill {name}"
        return None

    def product_move(self, view: MerchantsView) -> str:
        state = StateSampler(self._pack, view).known
        product = self._pack.products[state.product]
        chosen = best_choice(state, self._seat, product)
        return "skip" if chosen == NOBODY else f"use {chosen}" if product.has_target else "use"
