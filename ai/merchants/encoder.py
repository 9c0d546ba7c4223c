"""Merchants as arrays. In actions a seat is counted from the viewer's, and `arrange #N` is the Nth legal one."""

from __future__ import annotations

from typing import cast

from nightmarket.ai.learning.encoder import Encoder, count_each, one_hot
from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.games.merchants.state_data import PHASES
from nightmarket.games.merchants.view import MerchantsView


class MerchantsEncoder(Encoder):
    @property
    def _pack(self) -> MerchantsPack:
        return cast(MerchantsPack, self.setup.pack)

    def name_actions(self) -> list[str]:
        pack, seats = self._pack, [f"+{step}" for step in range(self.setup.players)]
        names = ["pass", "challenge", "guarantee", "stop", "use", "skip", *(f"name {seat}" for seat in seats)]
        names += [f"place {card}" for card in pack.card_names]
        names += [f"place {card} as {letter}" for card in pack.card_names for letter in pack.letters]
        for skill in pack.skills:
            names += [f"skill {skill.id} {seat}" for seat in seats] if skill.has_target else [f"skill {skill.id}"]
        if any(product.has_target for product in pack.products):
            names += [f"use {seat}" for seat in seats]
        arrangements = 128 if max(product.sets for product in pack.products) <= 3 else 2048
        return names + [f"arrange #{number}" for number in range(arrangements)]

    def action_name(self, view: MerchantsView, move: str, position: int) -> str:
        words = move.split()
        if words[0] == "arrange":
            return f"arrange #{position}"
        if (words[0], len(words)) in (("name", 2), ("use", 2), ("skill", 3)):
            words[-1] = f"+{self.from_own_seat(view).index(int(words[-1]))}"
        return " ".join(words)

    def features(self, view: MerchantsView) -> list[float]:
        pack, order, product, sale = self._pack, self.from_own_seat(view), view["product"], view["sale"]
        out = one_hot(view["phase"], PHASES) + one_hot(product["id"], pack.product_names)
        out += [view["turn"], view["winning_sum"], product["price"], view["next_price_change"], view["batch"]]
        out += [view["has_laid"], view["decks"]["ingredients"], view["decks"]["skills"]]
        for seat in order:
            public = view["seats"][seat]
            out += [public["cash"], public["convictions"], public["out"], public["hand_size"], public["skill_count"]]
            out += [seat == view["supplier"], seat == view["guaranteed"], seat in view["asked"]]
        out += count_each(view["hand"], pack.card_names) + count_each(view["discards"]["ingredients"], pack.card_names)
        out += count_each(view["skills"], pack.skill_names) + count_each(view["discards"]["skills"], pack.skill_names)
        for index in range(max(len(each.recipe) * each.sets for each in pack.products)):
            slot = view["line"][index] if index < len(view["line"]) else None
            out += one_hot(slot and slot["letter"], pack.letters) + one_hot(slot and slot["card"], pack.card_names)
            out += [*one_hot(slot and slot["owner"], order), bool(slot and slot["face_up"])]
        faults = sale["faults"][len(sale["passed"]) :] if sale else []
        out += (faults + [-1] * 5)[:5]
        return out + ([sale["die"], sale["die_change"]] if sale else [0, 0])
