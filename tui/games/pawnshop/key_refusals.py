"""Why a key does nothing at this moment."""

from __future__ import annotations

from nightmarket.games.pawnshop.trade import MOST_STEPS
from nightmarket.tui.games.pawnshop.choices import CUSTOMER_KEYS, GOODS_KEYS, PawnshopChoices
from nightmarket.tui.i18n.language import _

_MOVE_KEYS = {*GOODS_KEYS, *CUSTOMER_KEYS, *"cetvxyz", "backspace", "enter"}


def is_move_key(key: str) -> bool:
    return key in _MOVE_KEYS


def why_not(key: str, choices: PawnshopChoices) -> str:
    """For a move's key that the open decision does not offer."""
    view = choices.draft.view
    if choices.is_confirming:
        return _("First press y to go ahead, or Esc to go back.")
    if key == "enter" and choices.board_seat == choices.draft.seat:
        return _("Enter takes only what you highlight with ←→. Or press the key of your choice.")
    if view["phase"] == "clue":
        if key.isdigit():
            return _("No free circle has that number.")
        return _("Place your clue first. Your turn then goes on.")
    if choices.board_seat != choices.draft.seat:
        return _("You are looking at a rival's board. Press Esc to go back to your turn.")
    if choices.card:
        text = _("Make your choice for {name}, or press Esc to keep it.")
        return text.format(name=choices.words.name(choices.card))
    if view["steps"] == MOST_STEPS:
        return _("That is all the steps that one turn may have.")
    if key == "y":
        return _("y confirms a step that draws a card, and none is waiting.")
    return _("You hold no spirit or function card for that key. Spirits ✦ are sold among the goods.")
