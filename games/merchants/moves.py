"""Merchants' verbs, and the strings that stand for its actions outside the rules."""

from __future__ import annotations

from typing import Final

from nightmarket.games.merchants import packed_list
from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.games.primitives.actions import action, first_of, second_of, verb_of

PASS: Final = 0
CHALLENGE: Final = 1
GUARANTEE: Final = 2
STOP: Final = 3
USE: Final = 4
SKIP: Final = 5
PLACE: Final = 6  # card
PLACE_AS: Final = 7  # card, letter
NAME: Final = 8  # seat
SKILL: Final = 9  # skill
SKILL_AT: Final = 10  # skill, seat
ARRANGE: Final = 11  # number of sets, their faults as a `packed_list`
USE_AT: Final = 12  # seat

_BARE: Final = ["pass", "challenge", "guarantee", "stop", "use", "skip"]


def arrange_action(faults: tuple[int, ...]) -> int:
    return action(ARRANGE, len(faults), packed_list.pack(faults))


def faults_of(code: int) -> list[int]:
    return packed_list.unpack(second_of(code), first_of(code))


def text(pack: MerchantsPack, code: int) -> str:
    verb, first = verb_of(code), first_of(code)
    if verb < PLACE:
        return _BARE[verb]
    if verb == PLACE:
        return f"place {pack.card_names[first]}"
    if verb == PLACE_AS:
        return f"place {pack.card_names[first]} as {pack.letters[second_of(code)]}"
    if verb == NAME:
        return f"name {first}"
    if verb == USE_AT:
        return f"use {first}"
    if verb == SKILL:
        return f"skill {pack.skill_names[first]}"
    if verb == SKILL_AT:
        return f"skill {pack.skill_names[first]} {second_of(code)}"
    return "arrange " + ",".join([str(count) for count in faults_of(code)])
