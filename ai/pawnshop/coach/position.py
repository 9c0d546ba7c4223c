"""What a seat can work out from its view alone. Hints and reviews share it."""

from __future__ import annotations

from collections import Counter
from random import Random
from typing import Any, cast

from nightmarket.games.catalogue import Setup
from nightmarket.games.event_log import Event, EventLog
from nightmarket.games.pawnshop.pack import PawnshopPack
from nightmarket.games.pawnshop.state_data import PawnshopStateData
from nightmarket.games.pawnshop.view import PawnshopView


class PlannedTurn:
    """A plan played from a view. What a last step draws is only a sample, so nothing here tells of it."""

    def __init__(self, setup: Setup, view: PawnshopView, moves: list[str]) -> None:
        self._pack, self._view, seat = cast(PawnshopPack, setup.pack), view, view["asked"][0]
        state = cast(PawnshopStateData, setup.sample(view, Random(0)))
        state.log = log = EventLog()
        for move in moves:
            if move != "end":
                state.apply(seat, move)
        shop = state.shops[seat]
        self.events = log.events
        self._last_move = moves[-1]
        self.is_whole = moves[-1] in ("end", "coins")
        self.coins, self.markers, self.score = shop.coins, shop.markers, state.score(shop)
        self.points = self.score - view["seats"][seat]["score"]
        self.circles = self._pack.circle_names(shop.circles)
        self.spent = sum(event["cost"] for event in self.of_kind("buy"))
        self.earned = sum(event["earned"] for event in self.of_kind("serve"))
        self.quest_points = {quest.number: quest.number + state.bonus(shop, quest) for quest in state.quests_of(shop)}
        self.unclaimed = [
            quest.number
            for index, quest in enumerate(self._pack.quests)
            if state.right_holders[index] == seat and not state.is_claimed(index)
        ]
        self.held = Counter(state.cards_held(shop, 0, self._pack.first_function))

    def of_kind(self, kind: str) -> list[Event]:
        return [event for event in self.events if event["kind"] == kind]

    def values(self, kind: str, key: str) -> list[Any]:
        return [event[key] for event in self.of_kind(kind) if event[key] is not None]

    def kept_purchases(self) -> list[Event]:
        """Of cards that the seat still holds, beyond those that it had."""
        gained = self.held - Counter(self._view["seats"][self._view["asked"][0]]["held"])
        kept = []
        for event in reversed(self.of_kind("buy")):
            if gained[event["card"]] > 0:
                gained[event["card"]] -= 1
                kept.append(event)
        return kept[::-1]

    def cards_used(self) -> list[str]:
        """Spirits and function cards."""
        spent = [card for cards in self.values("serve", "spent") for card in cards]
        cards = spent + self.values("play", "card") + self.values("clue", "card")
        return [card for card in cards if self._pack.card_names.index(card) >= self._pack.first_spirit]

    def restocks_with(self) -> str | None:
        """The card that fills the rows, if the plan stops at it."""
        verb, *words = self._last_move.split()
        if verb == "play" and self._pack.cards[self._pack.card_names.index(words[0])].sole_effect == "restock":
            return words[0]
        return None

    def wanting(self, item: str) -> int:
        """How many customers want it, of those left in the row, as the table counts them."""
        served = self.values("serve", "slot")
        left = [each for slot, each in enumerate(self._view["customers"], 1) if slot not in served]
        return sum(item in customer["wants"] for customer in left if customer)

    def circles_short(self) -> dict[int, int]:
        """For each quest to which nobody had the right."""
        return {
            quest.number: len(set(self._pack.circle_names(quest.line)) - set(self.circles))
            for quest, status in zip(self._pack.quests, self._view["quests"], strict=True)
            if status["right"] is None
        }
