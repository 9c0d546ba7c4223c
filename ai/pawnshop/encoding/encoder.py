"""Pawnshop's encoder, with the features of the turn and of the function cards."""

from __future__ import annotations

from typing import Final, cast

from nightmarket.ai.learning.encoder import Choices, Encoder, FeatureRows, PlayHistory, counted
from nightmarket.ai.pawnshop.encoding.actions import MOST_SEATS, PawnshopActions
from nightmarket.ai.pawnshop.encoding.history import PawnshopHistory
from nightmarket.ai.pawnshop.encoding.market_features import MarketFeatures
from nightmarket.ai.pawnshop.encoding.seat_features import SeatFeatures
from nightmarket.games.base import State
from nightmarket.games.pawnshop.pack import PawnshopPack
from nightmarket.games.pawnshop.state_data import EXTRA_TURN_NEXT, EXTRA_TURN_NOW, NO_CLUE, PawnshopStateData
from nightmarket.games.pawnshop.turns import ending
from nightmarket.games.primitives.native import i64
from nightmarket.games.primitives.piles import count_of

CLEAR_LEAD: Final = 4.0  # points
TIE_BREAK: Final = 0.05  # points for a coin


class PawnshopEncoder(Encoder):
    def __init__(self, pack: PawnshopPack) -> None:
        super().__init__()
        add, each, functions = self.features.add, self.features.add_each, list(pack.card_names[pack.first_function :])
        self._actions = PawnshopActions(self, pack)
        self._players: i64 = each("{} seats", counted(2, MOST_SEATS))
        self._advanced: i64 = add("variant: advanced")
        self._round: i64 = add("round", 15)
        self._last_round: i64 = add("the game ends with this round")
        self._own_turn: i64 = add("own turn")
        self._trading: i64 = add("turn: has traded")
        self._has_bought: i64 = add("turn: has bought")
        self._clue: i64 = each("turn: a {} clue to place", pack.colours)
        self._cost_cut: i64 = add("turn: costs cut by cards", 3)
        self._payment_rise: i64 = add("turn: payments raised by cards", 3)
        self._extra_turn: i64 = each("turn: an extra turn {}", ["comes next", "is being played"])
        self._coins: i64 = each("own coins: {} or more", counted(1, 8))
        self._deals: i64 = add("deals of function cards so far", 2)
        self._functions: i64 = each("function {}: held", functions, 2)
        self._functions_used: i64 = each("function {}: used up", functions, 2)
        self._market = MarketFeatures(self.features, pack)
        self._seats = SeatFeatures(self.features, pack)

    def new_history(self, players: int) -> PlayHistory:
        return PawnshopHistory(players)

    def list_choices(self, state: State, seat: int, choices: Choices) -> None:
        self._actions.add_choices(cast(PawnshopStateData, state), seat, choices)

    def final_scores(self, state: State) -> list[float]:
        table = cast(PawnshopStateData, state)
        return [(table.score(shop) + TIE_BREAK * shop.coins) / CLEAR_LEAD for shop in table.shops]

    def write(self, state: State, seat: int, history: PlayHistory, row: FeatureRows) -> None:
        table = cast(PawnshopStateData, state)
        shop, first_function = table.shops[seat], table.pack.first_function
        row.mark(self._players + table.players - 2)
        row.mark(self._advanced, table.advanced)
        row.put(self._round, table.round)
        row.mark(self._last_round, ending(table) is not None)
        row.mark(self._own_turn, table.actor == seat)
        row.mark(self._trading, table.steps > 0)
        row.mark(self._has_bought, table.has_bought)
        row.mark(self._clue + table.clue_colour, table.clue_colour != NO_CLUE)
        row.put(self._cost_cut, table.cost_cut)
        row.put(self._payment_rise, table.payment_rise)
        row.mark(self._extra_turn, table.extra_turn == EXTRA_TURN_NEXT)
        row.mark(self._extra_turn + 1, table.extra_turn == EXTRA_TURN_NOW)
        for coins in range(min(shop.coins, 8)):
            row.mark(self._coins + coins)
        row.put(self._deals, table.function_deals)
        for card in range(first_function, len(shop.held) if table.function_deals else 0):
            row.put(self._functions + card - first_function, shop.held[card])
            row.put(self._functions_used + card - first_function, count_of(table.functions_used, card))
        self._market.write(table, shop, row)
        self._seats.write(table, seat, cast(PawnshopHistory, history), row)
