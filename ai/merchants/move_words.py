"""Merchants' moves in words, for a bot's author."""

from __future__ import annotations

from typing import NamedTuple

from nightmarket.games.base import View
from nightmarket.games.move_words import MoveWords

_WORDS = {
    "pass": ("passed", "passing"),
    "challenge": ("challenged", "challenging"),
    "guarantee": ("guaranteed", "guaranteeing"),
    "stop": ("ended its batch", "ending the batch"),
    "place": ("laid cards", "laying cards"),
    "skill": ("played a skill", "playing a skill"),
    "use": ("used a product's effect", "using the product's effect"),
    "skip": ("skipped a product's effect", "skipping it"),
}
_SAME_VERB = {
    "name": "named one supplier when another was better",
    "arrange": "arranged the faults one way when another was better",
    "skill": "played one skill, or aimed it at one rival, when another was better",
    "use": "aimed a product's effect at one rival when another was better",
}


class _Batch(NamedTuple):
    cards: int
    fakes: int
    tainted: int
    sells: bool


class MerchantsMoveWords(MoveWords):
    def seat_named(self, move: str) -> int | None:
        verb, *rest = move.split()
        return int(rest[-1]) if (verb, len(rest)) in (("name", 1), ("use", 1), ("skill", 2)) else None

    def contrast(self, view: View, played: list[str], better: list[str]) -> str:
        verb, better_verb = played[0].partition(" ")[0], better[0].partition(" ")[0]
        if verb != better_verb:
            return f"{_WORDS[verb][0]} when {_WORDS[better_verb][1]} was better"
        if verb != "place":
            return _SAME_VERB[verb]
        own, other = _batch(view, played), _batch(view, better)
        if own.fakes and not other.fakes:
            return "bluffed when an honest batch was better"
        if own.sells and not other.sells:
            return "sold when leaving the set open was better"
        if other.sells and not own.sells:
            return "left the set open when selling was better"
        if other.fakes and not own.fakes:
            return "laid an honest batch when bluffing was better"
        if own.cards != other.cards:
            return f"laid {'more cards when fewer' if own.cards > other.cards else 'fewer cards when more'} were better"
        if own.fakes != other.fakes:
            return f"laid {'more fakes when fewer' if own.fakes > other.fakes else 'fewer fakes when more'} were better"
        if own.tainted > other.tainted:
            return "laid tainted cards when pure ones were better"
        if own.tainted < other.tainted:
            return "laid pure cards when tainted ones were better"
        return "laid some cards when others like them were better"


def _batch(view: View, moves: list[str]) -> _Batch:
    recipe, letters = view["product"]["recipe"], [slot["letter"] for slot in view["line"]]
    laid = [move.split()[1:] for move in moves if move.startswith("place ")]
    fakes = 0
    for card, *named in laid:
        slot = len(letters) % len(recipe)
        if named:
            letters.append(named[-1])
        elif len(letters) >= len(recipe):  # later sets repeat the first
            letters.append(letters[slot])
        elif recipe[slot] in "XY" and recipe.index(recipe[slot]) < slot:
            letters.append(letters[recipe.index(recipe[slot])])
        else:
            letters.append(recipe[slot])
        fakes += card.upper() != letters[-1]
    return _Batch(len(laid), fakes, sum(card.islower() for card, *_ in laid), len(letters) % len(recipe) == 0)
