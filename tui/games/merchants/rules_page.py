"""The rules page, and the lessons shown beside a newcomer's first decisions."""

from __future__ import annotations

from nightmarket.games.merchants.pack import MerchantsPack
from nightmarket.tui.games.merchants.card_text import SKILL, describe_skill
from nightmarket.tui.games.printed_text import with_printed_text
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import money


def lessons() -> dict[str, str]:
    """By phase. Each fits a panel of 34 by 7. A player meets `welcome` or `supply` first."""
    return {
        "welcome": _(
            "Fill the recipe with face-down cards, true or not. Call a bluff to seize the turn! Whoever lays a set's "
            "last card sells it. If it fails inspection, they get a conviction ✗. A third can put them out."
        ),
        "supply": _(
            "Lay a set's last card to sell it! A wrong letter is a fake: it costs you if challenged. A sale's die "
            "must beat its faults (fakes and tainted ♠), or you get a conviction ✗. A third can put you out."
        ),
        "challenge": _(
            "Whoever lays a set's last card sells it. Rivals lay face down, and may lie about the letters. Catch a "
            "fake and you choose who plays next: yourself, if you can finish the set!"
        ),
        "name": _(
            "You won the challenge, so you choose who lays next. Take the turn if you can finish a set. Beware of "
            "handing a rival an easy sale."
        ),
    }


def rules_page(pack: MerchantsPack, winning_sum: int, variants: tuple[str, ...]) -> list[tuple[str, str]]:
    sections = [
        (
            _("The goal"),
            _(
                "You are a crooked food merchant. Make a sale that leaves you with {sum} (millions), or be the last "
                "one out of jail."
            ).format(sum=money(winning_sum)),
        ),
        (
            _("Your turn"),
            _(
                "Lay one or more cards face down on the next slots of the recipe. That claims that each is its slot's "
                "letter; one that is not is a fake. You name the letter of a ?, X or Y slot yourself. If you stop "
                "exactly at the end of a set, you sell. Otherwise your rivals may challenge. Then you draw back up "
                "to 4 cards."
            ),
        ),
        (
            _("Challenges"),
            _(
                "The cards just laid, a batch, are turned over.\n"
                "Any fake: they are discarded, and their owner pays $1 a card.\n"
                "No fake: the challenger pays $2 a card.\n"
                "The winner chooses who plays next. If you laid the batch and go on yourself, you draw no new cards."
            ),
        ),
        (
            _("Selling"),
            _(
                "1. Pay your rivals $1 a card. Any who slipped in a fake draws a skill.\n"
                "2. Each fake is a fault, and so is each tainted ♠ card (♥ is pure).\n"
                "3. Swap cards between your sets, to share out the faults.\n"
                "4. Roll a die for each set. Above its faults, you earn the price and any bonus. Otherwise you get "
                "a conviction ✗."
            ),
        ),
        (
            _("Bonuses"),
            _(
                "A product's “If sold” is offered to the seller for each set that passes. A change to the next "
                "product's price counts for every set of the product turned up after this sale, whoever sells it."
            ),
        ),
        (
            _("Debts and jail"),
            _("K.O. rules: if you cannot pay, or get a third conviction, you are out.")
            if "ko" in variants
            else _(
                "If you cannot pay, you borrow $6 and get a conviction; with two already, you are out. A third "
                "conviction costs a bribe of $6, or puts you out."
            ),
        ),
    ]
    if "guarantor" in variants:
        text = _(
            "The next player may buy a batch unseen for $1 a card, which shuts out every challenge. They then add "
            "to it, and answer for all of it. The player whom they bought it from may not challenge them."
        )
        sections.append((_("Guarantees"), text))
    signs = _(
        "A seat shows its money, its cards ▮, skills ★ and convictions ✗. In the line, a card carries its owner's "
        "seat number, and a back shows the letter claimed. A dashed edge means that it is face down, but you know it.\n"
        "1-9 lay a card or take it back · Bksp takes back the last · n names another letter · Enter commits"
    )
    skills = "\n".join(
        with_printed_text(f"{SKILL} {describe_skill(skill)}", pack, skill.id, "skills") for skill in pack.skills
    )
    return [*sections, (_("Reading the table"), signs), (_("Skills"), skills)]
