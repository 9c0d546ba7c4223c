"""Pawnshop as arrays. Its actions are named as its moves are."""

from __future__ import annotations

from typing import cast

from nightmarket.ai.learning.encoder import Encoder, count_each, one_hot
from nightmarket.games.base import NOBODY
from nightmarket.games.pawnshop import moves
from nightmarket.games.pawnshop.pack import PawnshopPack
from nightmarket.games.pawnshop.row import SLOTS
from nightmarket.games.pawnshop.view import PawnshopView
from nightmarket.games.primitives.actions import action


class PawnshopEncoder(Encoder):
    @property
    def _pack(self) -> PawnshopPack:
        return cast(PawnshopPack, self.setup.pack)

    def name_actions(self) -> list[str]:
        pack, slots = self._pack, [str(slot + 1) for slot in range(SLOTS)]
        names = ["coins", "end", "clue spare", *(f"{verb} {slot}" for verb in ("buy", "serve") for slot in slots)]
        names += [f"claim {quest.number}" for quest in pack.quests] + [f"clue {circle}" for circle in pack.circles]
        names += [
            f"clue {circle} with {pack.card_names[card]}" for card in pack.any_colour_cards for circle in pack.circles
        ]
        counts = {"free_buy": SLOTS, "clue": len(pack.circles)}
        for index in pack.playable:
            card = pack.cards[index]
            rivals = range(self.setup.players) if card.picks_rival else [NOBODY]
            picks = range(counts.get(card.picker.name, pack.first_spirit) if card.picker else 1)
            choices = [moves.choice(rival, pick) for rival in rivals for pick in picks]
            names += [moves.text(pack, action(moves.PLAY, index, choice)) for choice in choices]
        return names

    def features(self, view: PawnshopView) -> list[float]:
        pack, order = self._pack, self.from_own_seat(view)
        goods, functions = pack.card_names[: pack.first_function], pack.card_names[pack.first_function :]
        out: list[float] = [
            view["round"],
            view["last_round"],
            view["steps"],
            view["has_bought"],
            view["function_deals"],
        ]
        out += [*view["costs"], *view["payments"], *one_hot(view["clue_colour"], pack.colours)]
        for card in [*view["goods"], view["goods_top"]]:
            out += one_hot(card, goods)
        for customer in [*view["customers"], view["customers_top"]]:
            out += one_hot(customer and customer["colour"], pack.colours)
            out += count_each(customer["wants"] if customer else [], goods[: pack.first_spirit])
        for seat in order:
            public = view["seats"][seat]
            out += [
                seat,
                seat in view["asked"],
                public["coins"],
                public["score"],
                public["spare"],
                public["function_count"],
            ]
            out += count_each(public["held"], goods) + count_each(public["circles"], pack.circles)
        for quest in view["quests"]:
            out += [*one_hot(quest["right"], order), quest["claimed"]]
        out += count_each(view["functions"], functions) + count_each(view["discards"]["functions"], functions)
        return (
            out
            + count_each(view["discards"]["goods"], goods)
            + count_each(view["discards"]["customers"], pack.customer_names)
        )
