"""What the cards say, from the pack's data."""

from __future__ import annotations

from nightmarket.games.merchants.pack import MerchantsPack, Product, Skill
from nightmarket.games.merchants.view import SlotView
from nightmarket.tui.games.merchants.draft import is_fake, is_tainted
from nightmarket.tui.games.merchants.effect_text import effect_labels, effect_sentences
from nightmarket.tui.games.printed_text import with_printed_text
from nightmarket.tui.i18n.language import _, named, ngettext
from nightmarket.tui.i18n.prose import labelled, money, sentences

PURE, TAINTED, CARD, SKILL, CONVICTION = "♥", "♠", "▮", "★", "✗"
DIE_SIDES = 6


def suit(card: str) -> str:
    return TAINTED if is_tainted(card) else PURE


def card_signs(cards: list[str]) -> str:
    return " ".join(card.upper() + suit(card) for card in cards)


def fault_count(faults: int) -> str:
    return ngettext("{count} fault", "{count} faults", faults).format(count=faults)


def card_count(count: int) -> str:
    return ngettext("{count} card", "{count} cards", count).format(count=count)


def skill_count(count: int) -> str:
    return ngettext("{count} skill", "{count} skills", count).format(count=count)


def ingredient_name(pack: MerchantsPack, letter: str) -> str:
    return named(pack.ingredients[pack.letters.index(letter.upper())].name)


def product_of(pack: MerchantsPack, product: str) -> Product:
    return pack.products[pack.product_names.index(product)]


def skill_of(pack: MerchantsPack, skill: str) -> Skill:
    return pack.skills[pack.skill_names.index(skill)]


def describe_card(pack: MerchantsPack, card: str) -> str:
    if is_tainted(card):
        text = _("{sign} is tainted {name}: true in a slot for {letter}, but 1 fault in a sale.")
    else:
        text = _("{sign} is pure {name}: no fault in a slot for {letter}, a fake in any other.")
    text = text.format(sign=card_signs([card]), name=ingredient_name(pack, card), letter=card.upper())
    return with_printed_text(text, pack, card.upper(), "ingredients")


def describe_slot(pack: MerchantsPack, slot: SlotView, owner: str, is_moved: bool = False) -> str:
    card = slot["card"]
    if card is None:
        return _("{name} claimed that this is {letter}.").format(name=owner, letter=slot["letter"])
    if is_moved:
        text = _("{name} laid {sign}. Moved to this slot for {letter}, it makes {faults}.")
    elif is_fake(slot):
        text = _("{name} laid {sign} as {letter}: a fake, which makes {faults} here in a sale.")
    else:
        text = _("{name} laid {sign} as {letter}: true, and it makes {faults} in a sale.")
    faults = fault_count(is_fake(slot) + is_tainted(card))
    text = text.format(name=owner, sign=card_signs([card]), letter=slot["letter"], faults=faults)
    text = text if slot["face_up"] else sentences(text, _("It is face down, but you know it."))
    return with_printed_text(text, pack, card.upper(), "ingredients")


def product_effect(product: Product) -> str:
    """The few words on its face."""
    if not product.is_basic:
        return effect_labels(product)
    texts = {
        None: "",
        "draw_skill": _("draw a skill"),
        "pardon": _("clear a conviction"),
        "collect": _("take {amount} per rival"),
        "next_price": _("next product {change}"),
        "notoriety": _("{change} per conviction"),
    }
    return texts[product.effect].format(amount=money(product.amount), change=money(product.amount, signed=True))


def bonus_sentences(product: Product) -> str:
    if not product.effects:
        return ""
    return sentences(_("For each set that passes, the seller may use this bonus."), effect_sentences(product))


def ending(reason: str, winning_sum: int) -> str:
    """Why the game is over, by the `end` event's reason."""
    return {
        "rich": _("A sale reached the goal of {sum}."),
        "last_standing": _("Everyone else is out, so the last one left wins without {sum}."),
        "turn_limit": _("The market closed at the turn limit, so the richest wins."),
        "no_cards": _("The cards ran out, so the richest wins."),
    }[reason].format(sum=money(winning_sum))


def skill_effect(skill: Skill) -> str:
    """The few words on its face."""
    if not skill.is_basic:
        return effect_labels(skill)
    texts = {
        "die": _("die roll {number:+}"),
        "reroll": _("roll the die again"),
        "price": _("set's price {change}"),
        "peek": _("see a rival's cards"),
        "draw": _("a player draws {number}"),
        "pardon": _("clear a conviction"),
        "take": _("take a rival's {amount}"),
    }
    amount = skill.amount
    return texts[skill.effects[0].name].format(number=amount, amount=money(amount), change=money(amount, signed=True))


def skill_moment(skill: Skill) -> str:
    return {"turn": _("before you lay"), "verdict": _("after a roll"), "any": _("almost any time")}[skill.when]


def skill_sentences(skill: Skill) -> str:
    moment = {
        "turn": _("Play it once, on your turn before you lay a card."),
        "verdict": _("Play it once, after the die is rolled in anyone's sale."),
        "any": _("Play it once: before you lay, when you could challenge, or after a roll."),
    }[skill.when]
    return sentences(effect_sentences(skill), moment)


def describe_skill(skill: Skill) -> str:
    return labelled(named(skill.name), skill_sentences(skill))
