"""Darkminded Merchants, as the catalogue offers it."""

from __future__ import annotations

from random import Random
from typing import Any, cast

from nightmarket.games.base import Game, Pack, Rate, State, View
from nightmarket.games.chance import Chance
from nightmarket.games.event_log import Event, EventLog
from nightmarket.games.merchants.figures import count_figures
from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.games.merchants.rules.decks import draw_skill, refill, turn_up_product
from nightmarket.games.merchants.rules.supply import begin_turn
from nightmarket.games.merchants.sample import sample
from nightmarket.games.merchants.state import MerchantsState
from nightmarket.games.merchants.view import MerchantsView


class Merchants(Game):
    def __init__(self) -> None:
        super().__init__(
            name="merchants",
            title={"en": "Darkminded Merchants", "zh-TW": "無良商人"},
            summary="Lay ingredients face down, call bluffs, and sell past the inspector.",
            seats=(3, 6),
            default_players=4,
            variants={
                "guarantor": "Buy the last batch unseen, and shut out every challenge.",
                "ko": "No loans and no bribes: one slip too many and you are out.",
            },
            version=1,
        )

    def read_pack(self, content: dict[str, Any]) -> Pack:
        return MerchantsPack(content)

    def new_state(
        self, pack: Pack, players: int, variants: tuple[str, ...], chance: Chance, log: EventLog | None
    ) -> State:
        return MerchantsState(cast(MerchantsPack, pack), players, variants, chance, log)

    def deal(self, state: State) -> None:
        table = cast(MerchantsState, state)
        table.actor = 0
        table.ingredient_deck = table.pack.ingredient_deck.copy()
        table.skill_deck = table.pack.skill_deck.copy()
        table.product_deck = table.pack.product_deck.copy()
        turn_up_product(table)
        for seat in range(table.players):
            refill(table, seat)
            draw_skill(table, seat, "deal")
        begin_turn(table, 0)

    def sample(self, pack: Pack, view: View, rng: Random) -> State:
        return sample(cast(MerchantsPack, pack), cast(MerchantsView, view), rng)

    def figures(self, players: int, events: list[Event]) -> list[dict[str, int]]:
        return count_figures(players, events)

    def rates(self) -> list[Rate]:
        return [
            Rate("Bluff rate", "Its batches in which it laid a fake.", "bluffs", ("batches",)),
            Rate("Bluffs caught", "Its bluffs that a challenge exposed.", "bluffs_caught", ("bluffs",)),
            Rate("Challenge rate", "Others' open batches on which it was the challenger.", "challenges", ("windows",)),
            Rate("Challenges won", "Its challenges that found a fake.", "challenges_won", ("challenges",)),
            Rate("Sales", "Sales in a game.", "sales"),
            Rate("Sets passed", "Its sets that got past the inspector.", "sets_passed", ("sets_passed", "sets_failed")),
            Rate("Guarantees", "Batches that it guaranteed in a game.", "guarantees"),
            Rate("Bought fakes", "Its guarantees of a batch that held a fake.", "fakes_guaranteed", ("guarantees",)),
            Rate("Loans", "Loans taken in a game.", "loans"),
            Rate("Bribes", "Bribes paid to the judge in a game.", "bribes"),
            Rate("Went out", "Times that it went out in a game, from 0 to 1.", "went_out"),
        ]

    def usable_cards(self, pack: Pack) -> dict[str, list[str]]:
        cards = cast(MerchantsPack, pack)
        return {"products sold": list(cards.product_names), "skills played": list(cards.skill_names)}

    def cards_used(self, events: list[Event]) -> list[tuple[str, str, int]]:
        used: list[tuple[str, str, int]] = []
        product = ""
        for event in events:
            if event["kind"] == "product":
                product = event["product"]
            elif event["kind"] == "sale":
                used.append(("products sold", product, event["seat"]))
            elif event["kind"] == "skill":
                used.append(("skills played", event["skill"], event["seat"]))
        return used
