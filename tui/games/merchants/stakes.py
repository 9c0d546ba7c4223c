"""What a choice would win or cost, with any loan, bribe or going out that it would bring.

Each function gives a prompt's title or detail, which fits one row of the smallest window.
"""

from __future__ import annotations

from nightmarket.games.merchants.rules.money import BRIBE, LOAN, MOST_CONVICTIONS
from nightmarket.games.merchants.rules.supply import FINE_FOR_BLUFF, FINE_FOR_DOUBT
from nightmarket.games.merchants.view import MerchantsView, SlotView
from nightmarket.tui.games.merchants.draft import fewest_faults, is_fake
from nightmarket.tui.i18n.language import _, ngettext
from nightmarket.tui.i18n.prose import money, sentences


def loans_needed(view: MerchantsView, seat: int, amount: int) -> int | None:
    """To pay `amount`. None if the seat would go out instead."""
    facts = view["seats"][seat]
    loans = max(0, -((facts["cash"] - amount) // LOAN))
    allowed = 0 if "ko" in view["variants"] else MOST_CONVICTIONS - facts["convictions"]
    return loans if loans <= allowed else None


def _debt_warning(view: MerchantsView, seat: int, amount: int) -> str:
    loans = loans_needed(view, seat, amount)
    if loans is None:
        return _("That would put you out!")
    text = ngettext("That means a loan: a conviction!", "That means {count} loans: {count} convictions!", loans)
    return text.format(count=loans) if loans else ""


def batch_preview(view: MerchantsView, batch: list[SlotView], short: int) -> tuple[str, str]:
    fakes, fine = sum(map(is_fake, batch)), FINE_FOR_BLUFF * len(batch)
    warning = _debt_warning(view, view["supplier"], fine)
    if fakes:
        title = ngettext("You claim {letters}, with {count} fake.", "You claim {letters}, with {count} fakes.", fakes)
        stakes = _("If challenged, you pay {lose}.")
    elif any(slot["card"] is None for slot in batch):
        title = _("You claim {letters}, some of it unseen.")
        stakes = _("If challenged: win {win}, or pay {lose} if fake.")
    else:
        title, stakes, warning = _("You claim {letters}, all true."), _("If challenged, you win {win}."), ""
    title = title.format(letters=" ".join(slot["letter"] for slot in batch), count=fakes)
    stakes = stakes.format(win=money(FINE_FOR_DOUBT * len(batch)), lose=money(fine))
    return title, sentences(stakes, warning or _("A sale needs {count} more.").format(count=short))


def sale_preview(view: MerchantsView, line: list[SlotView]) -> tuple[str, str]:
    seller, sets = view["supplier"], len(line) // len(view["product"]["recipe"])
    owed = sum(slot["owner"] != seller and slot["owner"] not in view["out"] for slot in line)
    cost = _("You pay {owed} for rivals' cards.").format(owed=money(owed)) if owed else ""
    faults, unseen = fewest_faults(line), sum(slot["card"] is None for slot in line)
    if unseen:
        risk = _("Faults once arranged: {count}. Cards unseen: {unseen}.")
    elif sets > 1:
        risk = ngettext(
            "Once arranged, the sets share {count} fault.", "Once arranged, the sets share {count} faults.", faults
        )
    else:
        risk = ngettext(
            "Once arranged, the die must beat {count} fault.",
            "Once arranged, the die must beat {count} faults.",
            faults,
        )
    risk = risk.format(count=faults, unseen=unseen)
    if loans_needed(view, seller, owed) is None:
        risk = _("A seller pays first, so nothing would be sold.")
    if warning := _debt_warning(view, seller, owed):
        return sentences(cost, warning), risk
    title = ngettext(
        "A sale! {sets} set for {price} if it passes, and nobody can challenge.",
        "A sale! {sets} sets at {price} for each that passes, and nobody can challenge.",
        sets,
    )
    return title.format(sets=sets, price=money(view["product"]["price"])), sentences(cost, risk)


def challenge_stakes(view: MerchantsView) -> str:
    assert view["seat"] is not None
    win, lose = FINE_FOR_BLUFF * view["batch"], FINE_FOR_DOUBT * view["batch"]
    warning = _debt_warning(view, view["seat"], lose)
    if loans_needed(view, view["supplier"], win) is None:
        text = _("A fake puts them out, unpaid. Else pay {lose}.")
    elif warning:
        text = _("Win {win} if a card is fake, else pay {lose}.")
    else:
        text = _("Challenge: win {win} if a card is fake, else pay {lose}. Winner picks who is next.")
    return sentences(text.format(win=money(win), lose=money(lose)), warning)


def inspection_stakes(view: MerchantsView, sets: int) -> str:
    seller = view["seats"][view["supplier"]]
    if seller["convictions"] < MOST_CONVICTIONS:
        text = _("A set earns {price} if the die beats its faults; if not, you get a conviction.")
    elif "ko" in view["variants"] or (sets == 1 and seller["cash"] < BRIBE):
        text = _("A set earns {price} if the die beats its faults; if not, you are out!")
    else:
        text = _("A set earns {price} if the die beats its faults; if not, bribe {bribe} or go out!")
    return text.format(price=money(view["product"]["price"]), bribe=money(BRIBE))


def verdict_forecast(view: MerchantsView, name: str) -> str:
    """What happens to the seller, `name`, if everyone passes."""
    sale, seller, price = view["sale"], view["seats"][view["supplier"]], view["product"]["price"]
    assert sale is not None
    total, faults = sale["die"] + sale["die_change"], sale["faults"][len(sale["passed"])]
    if total > faults and seller["cash"] + price >= view["winning_sum"]:
        outcome = _("The set will pass and win {name} the game!")
    elif total > faults:
        outcome = _("The set will pass and pay {name} {price}.")
    elif seller["convictions"] < MOST_CONVICTIONS:
        outcome = _("The set will fail and convict {name}.")
    elif "ko" in view["variants"] or seller["cash"] < BRIBE:
        outcome = _("The set will fail and put {name} out!")
    else:
        outcome = _("The set will fail and cost {name} a {bribe} bribe.")
    roll = ngettext("{total} against {count} fault.", "{total} against {count} faults.", faults)
    return sentences(
        roll.format(total=total, count=faults), outcome.format(name=name, price=money(price), bribe=money(BRIBE))
    )
