"""Why a skill cannot be played, or a key does nothing, at this moment."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nightmarket.games.merchants.pack import Skill
from nightmarket.games.merchants.view import MerchantsView
from nightmarket.tui.games.merchants import card_text
from nightmarket.tui.games.merchants.waiting import rivals_in_order
from nightmarket.tui.i18n.language import _, named, ngettext
from nightmarket.tui.i18n.prose import money, sentences

if TYPE_CHECKING:
    from nightmarket.tui.games.merchants.choices import MerchantsChoices

_MOMENTS = {"turn": ("supply",), "verdict": ("verdict",), "any": ("supply", "challenge", "verdict")}
_MOVE_KEYS = {*"123456789", *"asd", *"cgmnopu", "backspace"}


def is_move_key(key: str) -> bool:
    return key in _MOVE_KEYS


def why_not_skill(skill: Skill, view: MerchantsView, has_drafted: bool) -> str:
    if view["phase"] not in _MOMENTS[skill.when]:
        return _("This is not its moment. {skill}").format(skill=card_text.describe_skill(skill))
    if view["phase"] == "supply" and has_drafted:
        why = _("Skills come before cards, so take your cards back first.")
    elif view["phase"] == "supply" and view["has_laid"]:
        why = _("Skills come before cards, and you have laid one.")
    elif not skill.is_basic:
        why = _("It would do nothing now, or you cannot pay for it.")
        return sentences(why if skill.has_cost else _("It would do nothing now."), card_text.describe_skill(skill))
    else:
        why = {
            "peek": _("No rival has a face-down card in the line."),
            "pardon": _("Nobody has a conviction."),
            "take": _("No rival has any money."),
        }[skill.effects[0].name]
    return _("{name}: {effect}. {why}").format(name=named(skill.name), effect=card_text.skill_effect(skill), why=why)


def why_not(key: str, choices: MerchantsChoices) -> str:
    """For a move's key that the open decision does not offer."""
    view = choices.view
    if key.isdigit():
        return _why_not_number(int(key), choices)
    if choices.aiming:
        return _("Choose a player for the skill first, or press Esc to keep it.")
    if key == "u" and view["phase"] == "effect":
        return _("Choose a player by number.") if choices.picks_seat() else _("You cannot pay for this bonus.")
    if key == "g":
        return _why_not_guarantee(view)
    if view["phase"] == "supply" and key in ("o", "p"):
        return _("You must lay at least one card on your turn, even if it is a fake.")
    return {
        "backspace": _("There is no card to take back: that works only while you are picking cards."),
        "c": _("You can challenge only just after a rival has laid cards, and never a sale."),
        "m": _("m shows more ways to arrange a sale, when there are more than five."),
        "n": _("n names another letter, just after you pick a card for a ?, X or Y slot that is still open."),
        "o": _("o lays the cards that you have picked, on your own turn."),
        "p": _("You can pass only on a rival's claim or on a roll. This choice must be made."),
        "u": _("u uses a product's bonus, after a set of yours has passed."),
    }.get(key, _("You hold no skill for that key. You earn one when a fake of yours is in a rival's sale."))


def _why_not_number(number: int, choices: MerchantsChoices) -> str:
    view = choices.view
    if choices.picks_seat():
        if number > len(view["seats"]):
            return _("There is no seat {number}.").format(number=number)
        if number - 1 in view["out"]:
            return _("That player is out of the game.")
        if view["phase"] == "effect":
            return _("The bonus cannot be used on that player.")
        if not choices.aiming:
            return _("You have no cards left, and going on yourself would not refill your hand.")
        skill = choices.aimed_skill()
        if number - 1 == view["seat"] and not skill.can_choose_self:
            return _("This skill is played on a rival.")
        if not skill.is_basic:
            return _("The skill cannot be played on that player now.")
        return {
            "peek": _("That player has no face-down card in the line."),
            "pardon": _("That player has no conviction."),
            "take": _("That player has no money."),
        }[skill.effects[0].name]
    if view["phase"] == "supply":
        held = len(view["hand"])
        return ngettext("You hold only {count} card.", "You hold only {count} cards.", held).format(count=held)
    if view["phase"] == "arrange":
        return _("There is no arrangement {number}.").format(number=number)
    return _("Numbers pick cards on your own turn. Answer the question first.")


def _why_not_guarantee(view: MerchantsView) -> str:
    if "guarantor" not in view["variants"]:
        return _("Guarantees belong to a variant that this table is not playing.")
    if view["phase"] != "challenge":
        return _("You can guarantee only just after the player before you has laid cards.")
    if view["seat"] == rivals_in_order(view)[0]:
        return _("A guarantee costs {cost}, which is more than you have.").format(cost=money(view["batch"]))
    return _("Only the player who is next may guarantee a batch.")
