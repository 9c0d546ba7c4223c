"""The Pawnshop state machine: where each move leads."""

from __future__ import annotations

from typing import Any

from nightmarket.games.base import View, rank
from nightmarket.games.pawnshop import card_effects, moves, trade, turns
from nightmarket.games.pawnshop.row import EMPTY
from nightmarket.games.pawnshop.state_data import NO_CLUE, PawnshopStateData
from nightmarket.games.pawnshop.view import build_view, seat_view
from nightmarket.games.primitives.actions import first_of, second_of, verb_of
from nightmarket.games.primitives.pickling import reduced


class PawnshopState(PawnshopStateData):
    def actions_of(self, seat: int) -> list[int]:
        return trade.trading_actions(self, seat) if self.clue_colour == NO_CLUE else trade.clue_actions(self, seat)

    def step(self, action: int) -> None:
        seat, verb, first = self.actor, verb_of(action), first_of(action)
        if verb == moves.COINS:
            turns.take_coins(self, seat)
        elif verb == moves.END:
            turns.end_turn(self, seat)
        elif verb == moves.SPARE:
            trade.place_clue(self, seat, trade.NO_CIRCLE, EMPTY)
        elif verb == moves.CLUE:
            trade.place_clue(self, seat, first, EMPTY)
        elif verb == moves.CLUE_WITH:
            trade.place_clue(self, seat, first, second_of(action))
            card_effects.after_spending(self, seat, second_of(action))
        else:
            self.steps += 1
            if verb == moves.BUY:
                trade.buy(self, seat, first)
            elif verb == moves.SERVE:
                one, other = trade.serve(self, seat, first)
                if self.pack.compound_set:
                    card_effects.after_spending(self, seat, one)
                    card_effects.after_spending(self, seat, other)
            elif verb == moves.CLAIM:
                trade.claim(self, seat, first)
            else:
                card_effects.play_card(self, seat, first, second_of(action))

    def move_text(self, action: int) -> str:
        text = self.pack.move_table.text_of(action)
        return self.pack.move_table.add(action, moves.text(self.pack, action)) if text is None else text

    def find_move(self, actions: list[int], move: str) -> int:
        found = self.pack.move_table.find(actions, move)
        return found if found >= 0 else super().find_move(actions, move)

    def default_move(self, seat: int) -> str:
        """`coins`, `end`, or a clue that uses up no card."""
        return self.move_text(self.actions_of(seat)[0])

    def view(self, seat: int) -> View:
        return build_view(self, seat)

    def places(self) -> list[int]:
        return rank([(self.score(shop), shop.coins) for shop in self.shops])

    def seat_summary(self, seat: int) -> dict[str, Any]:
        public = seat_view(self, self.shops[seat])
        return {
            "coins": public["coins"],
            "score": public["score"],
            "held": sorted(public["held"]),
            "functions": sorted(self.cards_held(self.shops[seat], self.pack.first_function, len(self.pack.cards))),
            "circles": public["circles"],
            "spare": public["spare"],
            "quests": sorted(public["quests"]),
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced(self, (self.pack, self.players, self.variants, self.chance, self.log))

    def copy(self) -> PawnshopState:
        log = None if self.log is None else self.log.copy()
        clone = PawnshopState(self.pack, self.players, self.variants, self.chance.copy(), log)
        clone.actor = self.actor
        clone.round = self.round
        clone.shops = [shop.copy() for shop in self.shops]
        clone.goods = self.goods.copy()
        clone.customers = self.customers.copy()
        clone.function_deck = self.function_deck.copy()
        clone.functions_used = self.functions_used.copy()
        clone.function_deals = self.function_deals
        clone.right_holders = self.right_holders.copy()
        clone.claimed = self.claimed
        clone.steps = self.steps
        clone.has_bought = self.has_bought
        clone.clue_colour = self.clue_colour
        clone.cost_cut = self.cost_cut
        clone.payment_rise = self.payment_rise
        clone.extra_turn = self.extra_turn
        clone.card_draws = self.card_draws
        return clone
