"""Saying what has changed a price on the table."""

from __future__ import annotations

from nightmarket.games.pawnshop.row import SLOTS
from nightmarket.games.pawnshop.view import PawnshopView
from nightmarket.tui.games.pawnshop.card_text import CardText
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import listed, money


def usual_cost(view: PawnshopView, slot: int) -> int:
    return slot + ("advanced" in view["variants"])


def usual_payment(slot: int) -> int:
    return SLOTS - slot


def quests_giving(words: CardText, view: PawnshopView, ability: str) -> str:
    """The quests with that ability that the seat to move has claimed, as "#2, #5"."""
    claimed = [number for seat in view["asked"] for number in view["seats"][seat]["quests"]]
    return listed(f"#{number}" for number in claimed if words.quests[number].ability == ability)


def discount_note(words: CardText, view: PawnshopView, saved: int) -> str:
    text = _("Quest {quests} takes {amount} off.")
    return text.format(quests=quests_giving(words, view, "discount"), amount=money(saved)) if saved > 0 else ""


def extra_note(words: CardText, view: PawnshopView, ability: str, extra: int) -> str:
    """For a tip, or for a greater income."""
    text = _("That includes {amount} from quest {quests}.")
    return text.format(quests=quests_giving(words, view, ability), amount=money(extra)) if extra > 0 else ""
