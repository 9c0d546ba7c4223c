"""Merchants for the coach: why a move was a mistake, and how the luck ran."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile
from random import Random
from typing import cast

from nightmarket.ai.coach.explainer import Analysis, Explainer, Outcome, first
from nightmarket.ai.coach.findings import Fact, fact
from nightmarket.ai.merchants.coach.mistakes import MerchantsMistake
from nightmarket.games.base import State, View
from nightmarket.games.event_log import Event
from nightmarket.games.merchants.rules.sale import pass_chance
from nightmarket.games.merchants.state_data import MerchantsStateData


class MerchantsExplainer(Explainer):
    def habit(self, analysis: Analysis) -> str:
        return MerchantsMistake(self.setup, analysis).habit()

    def reasons(self, analysis: Analysis) -> Iterator[Fact]:
        return MerchantsMistake(self.setup, analysis).reasons()

    def outcome(self, view: View, moves: list[str], events: list[Event]) -> Outcome | None:
        turn = list(takewhile(lambda event: event["kind"] != "turn", events))
        reveal = first(turn, "reveal")
        if moves == ["challenge"] and reveal is not None:
            return Outcome(bool(reveal["fakes"]), fact("was_bluff" if reveal["fakes"] else "was_true"))
        if moves[-1] != "stop":
            return None
        if first(turn, "sale"):
            return _sale_outcome(turn)
        if not any(event["kind"] == "place" and event["card"].upper() != event["letter"] for event in turn):
            return None
        if reveal is not None:
            return Outcome(False, fact("was_caught"))
        return Outcome(True, fact("got_through")) if first(turn, "accepted") else None

    def redraw(self, state: State, events: list[Event], rng: Random) -> bool:
        table, seat, is_changed = cast(MerchantsStateData, state), state.actor, False
        ingredients = [card for event in events if event["kind"] == "draw" for card in event.get("cards", ())]
        skills = [event["skill"] for event in events if event["kind"] == "draw_skill" and "skill" in event]
        for drawn, names, hand, deck in (
            (ingredients, table.pack.card_names, table.hands[seat], table.ingredient_deck),
            (skills, table.pack.skill_names, table.skills[seat], table.skill_deck),
        ):
            size = len(hand)
            for card in map(names.index, drawn):
                if card in hand:
                    hand.remove(card)
                    deck.append(card)
                    is_changed = True
            while len(hand) < size:
                hand.append(deck.pop(rng.randrange(len(deck))))
            hand.sort()
        return is_changed

    def dice(self, seat: int, events: list[Event]) -> Fact | None:
        rolls = [event for event in events if event["kind"] == "roll" and event["seat"] == seat]
        if not rolls:
            return None
        expected = round(sum(pass_chance(roll["faults"]) for roll in rolls), 1)
        return fact(
            "dice", count=len(rolls), good=sum(roll["die"] > roll["faults"] for roll in rolls), expected=expected
        )


def _sale_outcome(turn: list[Event]) -> Outcome | None:
    """Only the die is luck here: a set that a skill saved or spoiled does not count."""
    last_rolls = {event["set"]: event for event in turn if event["kind"] == "roll"}
    verdicts = [event for event in turn if event["kind"] == "verdict"]
    for verdict in sorted(verdicts, key=lambda verdict: (verdict["passed"], -verdict["faults"])):
        die, faults = last_rolls[verdict["set"]]["die"], verdict["faults"]
        if verdict["passed"] == (die > faults) and 0 < pass_chance(faults) < 1:
            kind = "roll_passed" if verdict["passed"] else "roll_failed"
            return Outcome(verdict["passed"], fact(kind, die=die, faults=faults))
        if not verdict["passed"]:
            return None
    return None
