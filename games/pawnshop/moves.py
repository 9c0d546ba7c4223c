"""Pawnshop's verbs, and the strings that stand for its actions outside the rules. Slots count from 0 here."""

from __future__ import annotations

from typing import Final

from nightmarket.games.pawnshop.pack import PawnshopPack
from nightmarket.games.primitives.actions import first_of, second_of, verb_of

COINS: Final = 0
END: Final = 1
SPARE: Final = 2
BUY: Final = 3  # slot
SERVE: Final = 4  # slot
CLAIM: Final = 5  # quest
CLUE: Final = 6  # circle
CLUE_WITH: Final = 7  # circle, card
PLAY: Final = 8  # card, then the slot for `free_buy` or the item for `salvage`

_BARE: Final = ["coins", "end", "clue spare"]


def text(pack: PawnshopPack, code: int) -> str:
    verb, first, second = verb_of(code), first_of(code), second_of(code)
    if verb < BUY:
        return _BARE[verb]
    if verb == BUY:
        return f"buy {first + 1}"
    if verb == SERVE:
        return f"serve {first + 1}"
    if verb == CLAIM:
        return f"claim {pack.quests[first].number}"
    if verb == CLUE:
        return f"clue {pack.circles[first]}"
    if verb == CLUE_WITH:
        return f"clue {pack.circles[first]} with {pack.card_names[second]}"
    card = pack.cards[first]
    if card.effect == "free_buy":
        return f"play {card.id} {second + 1}"
    if card.effect == "salvage":
        return f"play {card.id} {pack.card_names[second]}"
    return f"play {card.id}"
