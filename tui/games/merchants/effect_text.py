"""A card's effects in words: as whole sentences, and as the few words that fit on its face."""

from __future__ import annotations

from functools import reduce

from nightmarket.games.merchants.effect import Condition, Count, Effect, EffectCard
from nightmarket.tui.i18n.language import _, ngettext, pgettext
from nightmarket.tui.i18n.prose import listed, money, sentences

_SEVERAL = ("rivals", "neighbours", "everyone")


def effect_sentences(card: EffectCard) -> str:
    """For each effect: whom it is aimed at, what it does, what multiplies it, and its condition."""
    said: list[str] = []
    named = ["self"]
    for effect in card.effects:
        if effect.name == "peek" and effect.target == "everyone":
            said.append(_("You see every card in the line."))
        else:
            if effect.target not in ("self", named[-1]):
                said.append(_same_target(effect.target) if effect.target in named else _target(effect.target))
                named.append(effect.target)
            said.append(_result(effect))
        if effect.per is not None:
            said.append(_multiplier(effect.per))
        if effect.condition is not None:
            said += _condition(effect.condition)
    return reduce(sentences, said, "")


def effect_labels(card: EffectCard) -> str:
    """An ellipsis marks an effect that has a multiplier or a condition."""
    return listed(_label(effect) + "…" * bool(effect.per or effect.condition) for effect in card.effects)


def _target(target: str) -> str:
    return {
        "rival": _("Choose a rival."),
        "anyone": _("Choose any player, even yourself."),
        "rivals": _("Turn to all your rivals."),
        "everyone": _("Turn to all the players, yourself included."),
        "neighbours": _("Turn to both your neighbours."),
        "left": _("Turn to the player on your left."),
        "right": _("Turn to the player on your right."),
        "richest": _("Find the richest player."),
        "poorest": _("Find the poorest player."),
        "richest-rival": _("Find your richest rival."),
        "poorest-rival": _("Find your poorest rival."),
        "supplier": _("Turn to whoever is supplying or selling."),
    }[target]


def _same_target(target: str) -> str:
    if target in ("rival", "anyone"):
        return _("Go back to the player you chose.")
    if target.startswith("richest"):
        return _("Go back to the one who was richest.")
    return _("Go back to the one who was poorest.") if target.startswith("poorest") else _target(target)


def _result(effect: Effect) -> str:
    results = (
        _own_results
        if effect.target == "self"
        else _results_for_several
        if effect.target in _SEVERAL
        else _results_for_one
    )
    amount = effect.amount
    return results(amount)[effect.name].format(number=abs(amount), amount=money(abs(amount)))


def _own_results(n: int) -> dict[str, str]:
    return {
        "gain": _("You take {amount} from the bank."),
        "pay": _("You must pay the bank {amount}."),
        "fine": _("You pay the bank {amount}."),
        "pardon": ngettext("You lose {number} conviction.", "You lose {number} convictions.", n),
        "convict": _("You get a conviction."),
        "draw": ngettext("You draw {number} ingredient.", "You draw {number} ingredients.", n),
        "draw_skill": ngettext("You draw {number} skill.", "You draw {number} skills.", n),
        "discard": ngettext(
            "You discard {number} ingredient at random.", "You discard {number} ingredients at random.", n
        ),
        "discard_hand": _("You discard all your ingredients."),
        "die": _("The roll goes down by {number}.") if n < 0 else _("The roll goes up by {number}."),
        "reroll": _("The die is rolled again."),
        "price": _("This set pays {amount} less.") if n < 0 else _("This set pays {amount} more."),
        "next_price": _("Each set of the next product pays {amount} less.")
        if n < 0
        else _("Each set of the next product pays {amount} more."),
        "supply_next": _("You supply first for the next product."),
    }


def _results_for_one(n: int) -> dict[str, str]:
    return {
        "take": _("That player pays you {amount}."),
        "give": _("You must pay that player {amount}."),
        "gain": _("That player takes {amount} from the bank."),
        "fine": _("That player pays the bank {amount}."),
        "pardon": ngettext("That player loses {number} conviction.", "That player loses {number} convictions.", n),
        "convict": _("That player gets a conviction."),
        "draw": ngettext("That player draws {number} ingredient.", "That player draws {number} ingredients.", n),
        "draw_skill": ngettext("That player draws {number} skill.", "That player draws {number} skills.", n),
        "discard": ngettext(
            "That player discards {number} ingredient at random.",
            "That player discards {number} ingredients at random.",
            n,
        ),
        "discard_hand": _("That player discards all their ingredients."),
        "steal": ngettext(
            "You take {number} ingredient from that player at random.",
            "You take {number} ingredients from that player at random.",
            n,
        ),
        "steal_skill": ngettext(
            "You take {number} skill from that player at random.",
            "You take {number} skills from that player at random.",
            n,
        ),
        "swap": _("You swap all your ingredients for that player's."),
        "look": _("You see the ingredients in that player's hand."),
        "peek": _("You see that player's cards in the line."),
    }


def _results_for_several(n: int) -> dict[str, str]:
    return {
        "take": _("Each pays you {amount}."),
        "give": _("You must pay each {amount}."),
        "gain": _("Each takes {amount} from the bank."),
        "fine": _("Each pays the bank {amount}."),
        "pardon": ngettext("Each loses {number} conviction.", "Each loses {number} convictions.", n),
        "convict": _("Each gets a conviction."),
        "draw": ngettext("Each draws {number} ingredient.", "Each draws {number} ingredients.", n),
        "draw_skill": ngettext("Each draws {number} skill.", "Each draws {number} skills.", n),
        "discard": ngettext(
            "Each discards {number} ingredient at random.", "Each discards {number} ingredients at random.", n
        ),
        "discard_hand": _("Each discards all their ingredients."),
        "steal": ngettext(
            "You take {number} ingredient from each at random.", "You take {number} ingredients from each at random.", n
        ),
        "steal_skill": ngettext(
            "You take {number} skill from each at random.", "You take {number} skills from each at random.", n
        ),
        "look": _("You see the ingredients in their hands."),
        "peek": _("You see their cards in the line."),
    }


def _multiplier(count: Count) -> str:
    of_table = {
        "roll": _("Multiply that by the roll."),
        "line": _("Multiply that by the number of cards in the line."),
        "pure": _("Multiply that by the number of pure cards face up in the line."),
        "tainted": _("Multiply that by the number of tainted cards face up in the line."),
        "fakes": _("Multiply that by the number of fakes face up in the line."),
    }
    of_seat = {
        ("self", "cash"): _("Multiply that by the millions that you have."),
        ("self", "convictions"): _("Multiply that by the number of your convictions."),
        ("self", "cards"): _("Multiply that by the number of ingredients that you hold."),
        ("self", "skills"): _("Multiply that by the number of skills that you hold."),
        ("target", "cash"): _("Multiply that by the millions that they have."),
        ("target", "convictions"): _("Multiply that by the number of their convictions."),
        ("target", "cards"): _("Multiply that by the number of ingredients that they hold."),
        ("target", "skills"): _("Multiply that by the number of skills that they hold."),
        ("supplier", "cash"): _("Multiply that by the millions that the supplier has."),
        ("supplier", "convictions"): _("Multiply that by the number of the supplier's convictions."),
        ("supplier", "cards"): _("Multiply that by the number of ingredients that the supplier holds."),
        ("supplier", "skills"): _("Multiply that by the number of skills that the supplier holds."),
    }
    return of_table.get(count.name) or of_seat[count.of, count.name]


def _condition(condition: Condition) -> list[str]:
    least, most = condition.at_least, condition.at_most
    at_least, at_most, none = _bounds(condition.count)
    said = [at_least.format(number=least, amount=money(least))] if least else []
    if most is not None:
        said.append((at_most if most else none).format(number=most, amount=money(most)))
    return said


def _bounds(count: Count) -> tuple[str, str, str]:
    """The sentences for a least, for a most, and for a most of 0."""
    of_table = {
        "roll": (
            _("That happens only if the roll is {number} or more."),
            _("That happens only if the roll is {number} or less."),
            _("That happens only if the roll is {number} or less."),
        ),
        "line": (
            _("That happens only with {number} or more cards in the line."),
            _("That happens only with {number} or fewer cards in the line."),
            _("That happens only with no cards in the line."),
        ),
        "pure": (
            _("That happens only with {number} or more pure cards face up in the line."),
            _("That happens only with {number} or fewer pure cards face up in the line."),
            _("That happens only with no pure cards face up in the line."),
        ),
        "tainted": (
            _("That happens only with {number} or more tainted cards face up in the line."),
            _("That happens only with {number} or fewer tainted cards face up in the line."),
            _("That happens only with no tainted cards face up in the line."),
        ),
        "fakes": (
            _("That happens only with {number} or more fakes face up in the line."),
            _("That happens only with {number} or fewer fakes face up in the line."),
            _("That happens only with no fakes face up in the line."),
        ),
    }
    of_seat = {
        ("self", "cash"): (
            _("That happens only if you have {amount} or more."),
            _("That happens only if you have {amount} or less."),
            _("That happens only if you have no money."),
        ),
        ("self", "convictions"): (
            _("That happens only if you have {number} or more convictions."),
            _("That happens only if you have {number} or fewer convictions."),
            _("That happens only if you have no convictions."),
        ),
        ("self", "cards"): (
            _("That happens only if you have {number} or more ingredients in hand."),
            _("That happens only if you have {number} or fewer ingredients in hand."),
            _("That happens only if you have no ingredients in hand."),
        ),
        ("self", "skills"): (
            _("That happens only if you have {number} or more skills."),
            _("That happens only if you have {number} or fewer skills."),
            _("That happens only if you have no skills."),
        ),
        ("target", "cash"): (
            _("That applies only to a player with {amount} or more."),
            _("That applies only to a player with {amount} or less."),
            _("That applies only to a player with no money."),
        ),
        ("target", "convictions"): (
            _("That applies only to a player with {number} or more convictions."),
            _("That applies only to a player with {number} or fewer convictions."),
            _("That applies only to a player with no convictions."),
        ),
        ("target", "cards"): (
            _("That applies only to a player with {number} or more ingredients in hand."),
            _("That applies only to a player with {number} or fewer ingredients in hand."),
            _("That applies only to a player with no ingredients in hand."),
        ),
        ("target", "skills"): (
            _("That applies only to a player with {number} or more skills."),
            _("That applies only to a player with {number} or fewer skills."),
            _("That applies only to a player with no skills."),
        ),
        ("supplier", "cash"): (
            _("That happens only if the supplier has {amount} or more."),
            _("That happens only if the supplier has {amount} or less."),
            _("That happens only if the supplier has no money."),
        ),
        ("supplier", "convictions"): (
            _("That happens only if the supplier has {number} or more convictions."),
            _("That happens only if the supplier has {number} or fewer convictions."),
            _("That happens only if the supplier has no convictions."),
        ),
        ("supplier", "cards"): (
            _("That happens only if the supplier has {number} or more ingredients in hand."),
            _("That happens only if the supplier has {number} or fewer ingredients in hand."),
            _("That happens only if the supplier has no ingredients in hand."),
        ),
        ("supplier", "skills"): (
            _("That happens only if the supplier has {number} or more skills."),
            _("That happens only if the supplier has {number} or fewer skills."),
            _("That happens only if the supplier has no skills."),
        ),
    }
    return of_table.get(count.name) or of_seat[count.of, count.name]


def _label(effect: Effect) -> str:
    labels = {
        "take": pgettext("on a card", "take {amount}"),
        "give": pgettext("on a card", "give {amount}"),
        "gain": pgettext("on a card", "gain {amount}"),
        "pay": pgettext("on a card", "pay {amount}"),
        "fine": pgettext("on a card", "lose {amount}"),
        "pardon": pgettext("on a card", "pardon"),
        "convict": pgettext("on a card", "get a conviction"),
        "draw": pgettext("on a card", "draw {number}"),
        "draw_skill": pgettext("on a card", "skills +{number}"),
        "discard": pgettext("on a card", "discard {number}"),
        "discard_hand": pgettext("on a card", "discard all"),
        "steal": pgettext("on a card", "steal cards"),
        "steal_skill": pgettext("on a card", "steal skills"),
        "swap": pgettext("on a card", "swap hands"),
        "look": pgettext("on a card", "see a hand"),
        "peek": pgettext("on a card", "see laid cards"),
        "die": pgettext("on a card", "roll {number:+}"),
        "reroll": pgettext("on a card", "roll again"),
        "price": pgettext("on a card", "price {change}"),
        "next_price": pgettext("on a card", "next product {change}"),
        "supply_next": pgettext("on a card", "supply first"),
    }
    for_others = {
        "gain": pgettext("on a card", "they gain {amount}"),
        "fine": pgettext("on a card", "they lose {amount}"),
        "pardon": pgettext("on a card", "pardon them"),
        "convict": pgettext("on a card", "convict them"),
        "draw": pgettext("on a card", "they draw {number}"),
        "draw_skill": pgettext("on a card", "their skills +{number}"),
        "discard": pgettext("on a card", "they discard {number}"),
        "discard_hand": pgettext("on a card", "they discard all"),
    }
    if effect.target not in ("self", "anyone", "everyone"):
        labels |= for_others
    amount = effect.amount
    return labels[effect.name].format(number=amount, amount=money(amount), change=money(amount, signed=True))
