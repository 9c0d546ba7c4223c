"""The Time Pawnshop, as the catalogue offers it."""

from __future__ import annotations

from random import Random
from typing import Any, Final, cast

from nightmarket.games.base import Game, Pack, Rate, State, View
from nightmarket.games.chance import Chance
from nightmarket.games.event_log import Event, EventLog
from nightmarket.games.pawnshop.pack import PawnshopPack
from nightmarket.games.pawnshop.sample import sample
from nightmarket.games.pawnshop.state import PawnshopState
from nightmarket.games.pawnshop.turns import begin_turn
from nightmarket.games.pawnshop.view import PawnshopView

# The figure that each kind of event counts towards.
_FIGURES: Final = {
    "turn": "turns",
    "coins": "coin_turns",
    "buy": "purchases",
    "serve": "customers",
    "claim": "quests",
    "play": "cards_played",
}


class Pawnshop(Game):
    def __init__(self) -> None:
        super().__init__(
            name="pawnshop",
            title={"en": "The Time Pawnshop", "zh-TW": "時光當舖"},
            summary="Buy old goods, sell them in pairs, and join the clues into quests.",
            seats=(2, 5),
            default_players=3,
            variants={"advanced": "Goods cost 1 more, and everyone gets secret function cards."},
            version=1,
        )

    def read_pack(self, content: dict[str, Any]) -> Pack:
        return PawnshopPack(content)

    def new_state(
        self, pack: Pack, players: int, variants: tuple[str, ...], chance: Chance, log: EventLog | None
    ) -> State:
        return PawnshopState(cast(PawnshopPack, pack), players, variants, chance, log)

    def deal(self, state: State) -> None:
        begin_turn(cast(PawnshopState, state), 0)

    def sample(self, pack: Pack, view: View, rng: Random) -> State:
        return sample(cast(PawnshopPack, pack), cast(PawnshopView, view), rng)

    def figures(self, players: int, events: list[Event]) -> list[dict[str, int]]:
        figures = [dict.fromkeys(_FIGURES.values(), 0) for _ in range(players)]
        for event in events:
            if event["kind"] in _FIGURES:
                figures[event["seat"]][_FIGURES[event["kind"]]] += 1
        return figures

    def rates(self) -> list[Rate]:
        return [
            Rate("Takes coins", "Its turns in which it took coins.", "coin_turns", ("turns",)),
            Rate("Purchases", "Goods bought in a game.", "purchases"),
            Rate("Customers", "Customers served in a game.", "customers"),
            Rate("Quests", "Quests claimed in a game.", "quests"),
            Rate("Cards played", "Spirits and function cards played in a game.", "cards_played"),
        ]

    def usable_cards(self, pack: Pack) -> dict[str, list[str]]:
        cards = cast(PawnshopPack, pack)
        return {
            "quests claimed": [f"quest {quest.number}" for quest in cards.quests],
            "spirits and functions": list(cards.card_names[cards.first_spirit :]),
            "items spent": list(cards.card_names[: cards.first_spirit]),
            "customers served": list(cards.customer_names),
        }

    def cards_used(self, events: list[Event]) -> list[tuple[str, str, int]]:
        used: list[tuple[str, str, int]] = []
        for event in events:
            if event["kind"] == "claim":
                used.append(("quests claimed", f"quest {event['quest']}", event["seat"]))
            elif event["kind"] in ("play", "clue") and event["card"]:
                used.append(("spirits and functions", event["card"], event["seat"]))
            elif event["kind"] == "serve":
                used.append(("customers served", event["customer"], event["seat"]))
                for card in event["spent"]:  # an item or a wild; it counts only where it is listed
                    used += [("items spent", card, event["seat"]), ("spirits and functions", card, event["seat"])]
        return used
