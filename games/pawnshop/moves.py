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
PLAY: Final = 8  # card, `choice`

_BARE: Final = ["coins", "end", "clue spare"]
_PICKS: Final = 64  # more than there are slots, items or circles


def choice(rival: int, pick: int) -> int:
    """What is chosen as a card is played: a rival or `NOBODY`, and a slot, an item or a circle, or else 0."""
    return (rival + 1) * _PICKS + pick


def rival_of(chosen: int) -> int:
    return chosen // _PICKS - 1


def pick_of(chosen: int) -> int:
    return chosen % _PICKS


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
    move = f"play {card.id} {rival_of(second)}" if card.picks_rival else f"play {card.id}"
    picker, pick = card.picker, pick_of(second)
    if picker is None:
        return move
    if picker.name == "free_buy":
        return f"{move} {pick + 1}"
    return f"{move} {pack.circles[pick] if picker.name == 'clue' else pack.card_names[pick]}"
