"""What a seat can work out from its view alone. Hints and reviews share it."""

from __future__ import annotations

from collections import Counter
from random import Random
from typing import NamedTuple, cast

from nightmarket.games.catalogue import Setup
from nightmarket.games.merchants.rules.money import BRIBE, MOST_CONVICTIONS
from nightmarket.games.merchants.state_data import MerchantsStateData
from nightmarket.games.merchants.view import MerchantsView, SlotView


class Batch(NamedTuple):
    cards: list[str]  # that the seat lays
    letters: list[str]  # that it claims them to be
    line: list[SlotView]  # once they are laid
    size: int  # with any guaranteed cards
    sets: int  # that it sells
    short: int  # how many more cards the set needs
    owed: int  # to rivals, in a sale

    @property
    def fakes(self) -> int:
        return sum(card.upper() != letter for card, letter in zip(self.cards, self.letters, strict=True))

    @property
    def tainted(self) -> int:
        return sum(map(str.islower, self.cards))


def batch_of(setup: Setup, view: MerchantsView, moves: list[str]) -> Batch | None:
    """None if the moves are not a batch."""
    if not moves[0].startswith(("place", "stop")):
        return None
    state, seat = cast(MerchantsStateData, setup.sample(view, Random(0))), view["supplier"]
    for move in moves:
        if move != "stop":
            state.apply(seat, move)
    line, size = cast(MerchantsView, state.view(seat))["line"], len(state.recipe())
    laid, short = line[len(view["line"]) :], -len(line) % size
    owed = sum(slot["owner"] != seat and slot["owner"] not in view["out"] for slot in line)
    cards, letters = [cast(str, slot["card"]) for slot in laid], [slot["letter"] for slot in laid]
    return Batch(cards, letters, line, state.batch, 0 if short else len(line) // size, short, owed)


def held_for_named(view: MerchantsView, batch: Batch) -> list[str]:
    """The cards left in the hand that are true for a later X or Y of the set, whose letter this batch names."""
    recipe, start, end = view["product"]["recipe"], len(view["line"]), len(batch.line)
    named = {
        batch.line[recipe.index(sign)]["letter"]
        for sign in "XY"
        if sign in recipe[end:] and start <= recipe.index(sign) < end
    }
    return [card for card in (Counter(view["hand"]) - Counter(batch.cards)).elements() if card.upper() in named]


def cards_short(view: MerchantsView, without_batch: bool = False) -> int:
    """How many more cards would finish a set."""
    size = len(view["product"]["recipe"])
    return size - (len(view["line"]) - view["batch"] * without_batch) % size


def copies_seen(view: MerchantsView, letter: str) -> int:
    """In the seat's hand, the discards, and the line before the batch."""
    earlier = view["line"][: len(view["line"]) - view["batch"]]
    cards = view["hand"] + [slot["card"] for slot in earlier if slot["card"]]
    discards = view["discards"]["ingredients"]
    return sum(card.upper() == letter for card in cards) + discards.get(letter, 0) + discards.get(letter.lower(), 0)


def conviction_brings(view: MerchantsView, seat: int, cash: int) -> str:
    """To a seat that has that much: `mark`, `bribe` or `out`."""
    if view["seats"][seat]["convictions"] < MOST_CONVICTIONS:
        return "mark"
    return "out" if "ko" in view["variants"] or cash < BRIBE else "bribe"


def wins_with(view: MerchantsView, seat: int, gain: int) -> bool:
    return view["seats"][seat]["cash"] + gain >= view["winning_sum"]
