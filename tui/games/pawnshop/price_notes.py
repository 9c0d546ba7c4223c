"""Saying what has changed a price on the table."""

from __future__ import annotations

from nightmarket.games.pawnshop.row import SLOTS
from nightmarket.games.pawnshop.view import PawnshopView
from nightmarket.tui.games.pawnshop.card_text import CardText
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import listed, money, sentences


def usual_cost(view: PawnshopView, slot: int) -> int:
    return slot + ("advanced" in view["variants"])


def usual_payment(slot: int) -> int:
    return SLOTS - slot


def quests_giving(words: CardText, view: PawnshopView, ability: str) -> str:
    """The quests with that ability that the seat to move has claimed, as "#2, #5"."""
    claimed = [number for seat in view["asked"] for number in view["seats"][seat]["quests"]]
    return listed(f"#{number}" for number in claimed if words.quests[number].ability == ability)


def discount_note(words: CardText, view: PawnshopView, saved: int) -> str:
    by_cards = min(saved, view["cost_cut"])
    cards = _("Cards played this turn take {amount} off.").format(amount=money(by_cards)) if by_cards > 0 else ""
    text, saved = _("Quest {quests} takes {amount} off."), saved - by_cards
    quests = text.format(quests=quests_giving(words, view, "discount"), amount=money(saved)) if saved > 0 else ""
    return sentences(quests, cards)


def extra_note(words: CardText, view: PawnshopView, ability: str, extra: int) -> str:
    """For a tip, or for a greater income."""
    claimed = [words.quests[number] for seat in view["asked"] for number in view["seats"][seat]["quests"]]
    by_cards = max(0, extra - sum(quest.amount for quest in claimed if quest.ability == ability))
    cards = _("That includes {amount} from cards played.").format(amount=money(by_cards)) if by_cards else ""
    text, extra = _("That includes {amount} from quest {quests}."), extra - by_cards
    quests = text.format(quests=quests_giving(words, view, ability), amount=money(extra)) if extra > 0 else ""
    return sentences(quests, cards)
