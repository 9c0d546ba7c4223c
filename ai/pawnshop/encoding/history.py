"""What the table has seen of each Pawnshop seat: how often it saves, buys and sells."""

from __future__ import annotations

from typing import Any

from nightmarket.ai.learning.encoder import PlayHistory
from nightmarket.games.base import State
from nightmarket.games.pawnshop import moves
from nightmarket.games.primitives.actions import verb_of


class PawnshopHistory(PlayHistory):
    def __init__(self, players: int) -> None:
        self.coins_taken = [0] * players
        self.bought = [0] * players
        self.served = [0] * players

    def copy(self) -> PlayHistory:
        twin = PawnshopHistory(0)
        twin.coins_taken, twin.bought, twin.served = self.coins_taken.copy(), self.bought.copy(), self.served.copy()
        return twin

    def note_move(self, state: State, move: int) -> None:
        verb = verb_of(move)
        if verb == moves.COINS:
            self.coins_taken[state.actor] += 1
        elif verb == moves.BUY:
            self.bought[state.actor] += 1
        elif verb == moves.SERVE:
            self.served[state.actor] += 1

    def note_event(self, event: dict[str, Any]) -> None:
        counts = {"coins": self.coins_taken, "buy": self.bought, "serve": self.served}.get(event["kind"])
        if counts is not None:
            counts[event["seat"]] += 1
