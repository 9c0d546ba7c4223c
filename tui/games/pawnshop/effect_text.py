"""A card's effects in whole sentences: one for each effect with its target, its multiplier and its condition."""

from __future__ import annotations

from functools import reduce

from nightmarket.games.pawnshop.pack import Card, Count, Effect
from nightmarket.tui.i18n.language import _, ngettext
from nightmarket.tui.i18n.prose import listed, money, sentences


def effect_sentences(card: Card) -> str:
    parts: list[str] = []
    for effect in card.effects:
        parts.append(_result(effect).format(amount=money(effect.amount), count=effect.amount))
        if effect.per:
            parts.append(_multiplier(effect.per))
        if effect.condition:
            parts += _condition(effect.condition)
    return reduce(sentences, parts, "")


def effect_labels(card: Card) -> str:
    """A word or two for each effect. A question mark stands for a condition, and ×n for a multiplier."""
    labels = []
    for effect in card.effects:
        label = _label(effect).format(amount=money(effect.amount) + "×n" * bool(effect.per), count=effect.amount)
        labels.append(label + "?" * bool(effect.condition))
    return listed(labels)


def _result(effect: Effect) -> str:
    by_target = {
        "gain": {
            "self": _("Gain {amount}."),
            "rival": _("A rival of your choice gains {amount}."),
            "rivals": _("Every rival gains {amount}."),
            "all": _("Everyone gains {amount}."),
            "richest": _("The richest rival gains {amount}."),
            "poorest": _("The poorest rival gains {amount}."),
            "leader": _("The leading rival gains {amount}."),
        },
        "lose": {
            "self": _("Lose {amount}."),
            "rival": _("A rival of your choice loses {amount}."),
            "rivals": _("Every rival loses {amount}."),
            "all": _("Everyone loses {amount}."),
            "richest": _("The richest rival loses {amount}."),
            "poorest": _("The poorest rival loses {amount}."),
            "leader": _("The leading rival loses {amount}."),
        },
        "take": {
            "rival": _("Take {amount} from a rival of your choice."),
            "rivals": _("Take {amount} from every rival."),
            "richest": _("Take {amount} from the richest rival."),
            "poorest": _("Take {amount} from the poorest rival."),
            "leader": _("Take {amount} from the leading rival."),
        },
        "pay": {
            "self": _("Pay {amount}."),
            "rival": _("Pay {amount} to a rival of your choice."),
            "rivals": _("Pay {amount} to every rival."),
            "richest": _("Pay {amount} to the richest rival."),
            "poorest": _("Pay {amount} to the poorest rival."),
            "leader": _("Pay {amount} to the leading rival."),
        },
        "swap_coins": {
            "rival": _("Swap all your coins with a rival of your choice."),
            "richest": _("Swap all your coins with the richest rival."),
            "poorest": _("Swap all your coins with the poorest rival."),
            "leader": _("Swap all your coins with the leading rival."),
        },
        "steal": {
            "rival": _("Take an item from the rival you choose."),
            "richest": _("Take an item from the richest rival."),
            "poorest": _("Take an item from the poorest rival."),
            "leader": _("Take an item from the leading rival."),
        },
        "discard": {
            "self": _("Discard one of your items."),
            "rival": _("The rival you choose discards an item that you pick."),
            "richest": _("The richest rival discards an item that you pick."),
            "poorest": _("The poorest rival discards an item that you pick."),
            "leader": _("The leading rival discards an item that you pick."),
        },
    }
    if effect.name in by_target:
        return by_target[effect.name][effect.target]
    return {
        "wild": _("It stands in for an item that you lack."),
        "any_colour": _("It puts a clue on another colour."),
        "free_buy": _("Take any goods for free."),
        "salvage": _("Take a discarded item."),
        "restock": _("Refill both rows."),
        "draw_goods": ngettext(
            "Take the top card of the goods deck.", "Take the top {count} cards of the goods deck.", effect.amount
        ),
        "draw_function": _("Draw a function card."),
        "new_goods": _("Discard the goods row, and refill both rows."),
        "new_customers": _("Discard the customer row, and refill both rows."),
        "clue": _("Put a clue on any free circle."),
        "spare_clue": _("Gain a spare clue."),
        "lower_costs": _("Goods cost you {amount} less for the rest of this turn."),
        "raise_payments": _("Customers pay you {amount} more for the rest of this turn."),
        "raise_income": _("From now on, taking coins gives you {amount} more."),
        "extra_turn": _("Take another turn after this one."),
    }[effect.name]


def _multiplier(per: Count) -> str:
    return {
        "coins": (_("That is for each coin you have."), _("That is for each coin they have.")),
        "items": (_("That is for each item you hold."), _("That is for each item they hold.")),
        "spirits": (_("That is for each spirit you still hold."), _("That is for each spirit they hold.")),
        "clues": (_("That is for each clue you have."), _("That is for each clue they have.")),
        "clues_behind": (_("That is for each clue you are behind."), _("That is for each clue they are behind.")),
        "quests": (_("That is for each quest you have claimed."), _("That is for each quest they have claimed.")),
        "score": (_("That is for each point you have."), _("That is for each point they have.")),
    }[per.name][per.of_target]


def _condition(condition: Count) -> list[str]:
    if condition.name == "clues_behind":
        least = _("Only if you are at least {number} behind."), _("Only if they are at least {number} behind.")
        most = _("Only if you are at most {number} behind."), _("Only if they are at most {number} behind.")
    else:
        least = _("Only if you have at least {number}."), _("Only if they have at least {number}.")
        most = _("Only if you have at most {number}."), _("Only if they have at most {number}.")
    bounds = [(least, condition.at_least or None), (most, condition.at_most)]
    return [
        wordings[condition.of_target].format(number=_quantity(condition.name, bound))
        for wordings, bound in bounds
        if bound is not None
    ]


def _quantity(name: str, count: int) -> str:
    clues = ngettext("{count} clue", "{count} clues", count)
    return {
        "coins": money(count),
        "items": ngettext("{count} item", "{count} items", count),
        "spirits": ngettext("{count} spirit", "{count} spirits", count),
        "clues": clues,
        "clues_behind": clues,
        "quests": ngettext("{count} claimed quest", "{count} claimed quests", count),
        "score": ngettext("{count} point", "{count} points", count),
    }[name].format(count=count)


def _label(effect: Effect) -> str:
    if effect.name in ("gain", "lose") and effect.target != "self":
        gains = effect.name == "gain"
        if effect.target == "all":
            return _("all +{amount}") if gains else _("all -{amount}")
        if effect.target == "rivals":
            return _("rivals +{amount}") if gains else _("rivals -{amount}")
        return _("rival +{amount}") if gains else _("rival -{amount}")
    if effect.name == "discard" and effect.target != "self":
        return _("spoil item")
    return {
        "wild": _("any item"),
        "any_colour": _("any colour"),
        "free_buy": _("free goods"),
        "salvage": _("reuse item"),
        "restock": _("new cards"),
        "gain": _("gain {amount}"),
        "lose": _("lose {amount}"),
        "take": _("steal {amount}"),
        "pay": _("pay {amount}"),
        "swap_coins": _("swap coins"),
        "steal": _("steal item"),
        "discard": _("drop item"),
        "draw_goods": _("top goods"),
        "draw_function": _("secret card"),
        "new_goods": _("new goods"),
        "new_customers": _("new buyers"),
        "clue": _("any clue"),
        "spare_clue": _("spare clue"),
        "lower_costs": _("goods -{amount}"),
        "raise_payments": _("sales +{amount}"),
        "raise_income": _("income +{amount}"),
        "extra_turn": _("extra turn"),
    }[effect.name]
