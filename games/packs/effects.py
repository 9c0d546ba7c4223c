"""Checking what a card does: a list of effects, each with an amount, a target, a multiplier and a condition.

The keys are the same in every game. The words that they take are the game's `Vocabulary`.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Final

from nightmarket.games.errors import quoted
from nightmarket.games.files.checking import BadValue, Reader, as_is, one_of, whole
from nightmarket.games.packs.checker import CardKeys, PackChecker

MAX_EFFECTS: Final = 6
MAX_AMOUNT: Final = 99
SELF: Final = "self"
TARGET: Final = "target"  # as `of`: each seat that the effect is aimed at

_EFFECT_KEYS: Final = ("effect", "amount", "target", "per", "if")
_LIST_EXAMPLE: Final = '[{ effect = "…", amount = 2 }, { effect = "…" }]'


@dataclass(frozen=True)
class EffectKeys:
    """What one effect may be given."""

    amounts: tuple[int, int] | None = None  # the least and the most, or None if it takes no amount
    needs_amount: bool = True  # if not, a missing amount means 1
    targets: tuple[str, ...] = ()


@dataclass(frozen=True)
class Vocabulary:
    """The words of one kind of card."""

    effects: Mapping[str, EffectKeys]
    seat_counts: tuple[str, ...] = ()  # what `per` and `if` can count of the seat that `of` names
    table_counts: tuple[str, ...] = ()  # and what they can count that is no seat's
    whose: tuple[str, ...] = (SELF, TARGET)  # the words that `of` takes

    def readers(self) -> dict[str, Reader]:
        """A card's optional keys, for `PackChecker.cards`. `check_effects` finishes reading them."""
        return {"effects": as_is} | _effect_readers(self)


def check_effects(checker: PackChecker, where: str, card: CardKeys, words: Vocabulary, required: bool) -> None:
    """Clean a card's effects in place. A card written with `effect` keeps that key, and gets no `effects`."""
    if "effects" in card:
        for key in _EFFECT_KEYS:
            if key in card:
                checker.report(where, key, "cannot stand beside effects; move it into an entry of that list")
        card["effects"] = _read_list(checker, where, card["effects"], words, required)
    elif "effect" in card:
        _check_effect(checker, where, card, words, zero_is_absent=True)
    elif not any(checker.has_reported(where, key) for key in ("effect", "effects")):
        if required:
            checker.report(where, "effect", f"is missing; give one, or several as effects = {_LIST_EXAMPLE}")
        else:
            for key in _EFFECT_KEYS:
                if card.get(key):
                    checker.report(where, key, "does nothing here; the card has no effect")


def effects_of(card: CardKeys) -> list[CardKeys]:
    """A checked card's effects, however they were written. `per` and `if` are tables that have `count` and `of`."""
    written = card.get("effects", [card] if "effect" in card else [])
    effects = [{key: entry[key] for key in _EFFECT_KEYS if key in entry} for entry in written]
    for effect in effects:
        for key in ("per", "if"):
            if key in effect:
                effect[key] = {"of": SELF} | ({"count": effect[key]} if isinstance(effect[key], str) else effect[key])
    return effects


def _effect_readers(words: Vocabulary) -> dict[str, Reader]:
    def effect(value: Any) -> Any:
        if isinstance(value, list | dict):
            raise BadValue(f"takes one word; a list goes under effects, as in effects = {_LIST_EXAMPLE}")
        return one_of(words.effects, "effect")(value)

    return {"effect": effect, "amount": _amount, "target": as_is, "per": as_is, "if": as_is}


def _amount(value: Any) -> int:
    """Its range depends on the effect, so `_check_amount` checks that."""
    if isinstance(value, bool) or not isinstance(value, int):
        raise BadValue(f"must be a whole number such as 2, with no quotes or $, not {quoted(value)}")
    return value


def _read_list(checker: PackChecker, where: str, written: Any, words: Vocabulary, required: bool) -> list[CardKeys]:
    if not isinstance(written, list):
        checker.report(where, "effects", f"must be a list such as {_LIST_EXAMPLE}")
        return []
    if len(written) > MAX_EFFECTS:
        checker.report(where, "effects", f"has {len(written):,} entries, over the limit of {MAX_EFFECTS}")
        return []
    if required and not written:
        checker.report(where, "effects", "is empty; the card needs at least one")
    optional = _effect_readers(words)
    needed = {"effect": optional.pop("effect")}
    advice = {"count": "an effect's number is its amount, and a card's count goes outside effects"}
    advice |= dict.fromkeys(("at_least", "at_most", "of"), 'it goes inside if = { count = "…", at_least = 1 }')
    effects = []
    for position, raw in enumerate(written, 1):
        if not isinstance(raw, dict):
            checker.report(where, f"effect {position}", 'must be in { }, such as { effect = "…" }')
            continue
        label = f"{where}, effect {position}"
        effect = checker.table(label, raw, needed, optional, advice)
        if "effect" in effect:
            _check_effect(checker, label, effect, words, zero_is_absent=False)
            effects.append(effect)
    return effects


def _check_effect(checker: PackChecker, where: str, effect: CardKeys, words: Vocabulary, zero_is_absent: bool) -> None:
    """Read in place the keys whose meaning depends on the effect. One that is wrong is left out."""
    name = effect["effect"]
    keys = words.effects[name]
    # Stored packs may have `amount = 0` on a card whose effect needs no amount.
    if not (zero_is_absent and effect.get("amount") == 0 and not (keys.amounts and keys.needs_amount)):
        _check_amount(checker, where, effect, keys)
    for key in ("target", "per", "if"):
        if key not in effect:
            continue
        clean = None
        if key == "target" and keys.targets:
            clean = checker.read(where, key, one_of(keys.targets, f"target for the effect {name}:"), effect[key])
        elif key == "if" or (key == "per" and keys.amounts):
            clean = _read_count(checker, where, key, effect[key], words, has_target=bool(keys.targets))
        else:
            lacks = "amount to multiply" if key == "per" else "target"
            checker.report(where, key, f"does nothing here; the effect {name} has no {lacks}")
        if clean is None:
            del effect[key]
        else:
            effect[key] = clean


def _check_amount(checker: PackChecker, where: str, effect: CardKeys, keys: EffectKeys) -> None:
    name, amount = effect["effect"], effect.get("amount")
    if amount is None:
        if keys.amounts and keys.needs_amount and not checker.has_reported(where, "amount"):
            checker.report(where, "amount", f"is missing; the effect {name} needs it")
    elif keys.amounts is None:
        checker.report(where, "amount", f"does nothing here; the effect {name} has no amount")
    elif amount < 0 <= keys.amounts[0]:
        checker.report(where, "amount", f"cannot be negative for the effect {name}")
    elif not keys.amounts[0] <= amount <= keys.amounts[1]:
        least, most = keys.amounts
        checker.report(where, "amount", f"must be from {least} to {most} for the effect {name}, not {quoted(amount)}")


def _read_count(
    checker: PackChecker, where: str, key: str, written: Any, words: Vocabulary, has_target: bool
) -> CardKeys | str | None:
    """A `per` or an `if`, or None if it has a mistake. A `per` may be only the name of its count."""
    count = one_of(words.seat_counts + words.table_counts, "count")
    if key == "per" and isinstance(written, str):
        name: str | None = checker.read(where, key, count, written)
        return name
    if not isinstance(written, dict):
        example = (words.seat_counts + words.table_counts)[0]
        shape = f'{{ count = "{example}", at_least = 2 }}' if key == "if" else f'"{example}"'
        checker.report(where, key, f"must be like {shape}")
        return None
    where, before = f"{where}, {key}", len(checker.mistakes)
    bounds = dict.fromkeys(("at_least", "at_most") if key == "if" else (), whole(0, MAX_AMOUNT))
    table = checker.table(where, written, {"count": count}, {"of": one_of(words.whose, "seat")} | bounds)
    if len(checker.mistakes) > before:
        return None
    if "of" in table and table["count"] in words.table_counts:
        checker.report(where, "of", f"does nothing here; the count {table['count']} belongs to no seat")
    elif table.get("of") == TARGET and not has_target:
        checker.report(where, "of", "cannot be target, since this effect has none")
    if bounds and not bounds.keys() & table.keys():
        checker.report(where, "at_least", "is missing; give at_least, at_most or both")
    elif table.get("at_least", 0) > table.get("at_most", MAX_AMOUNT):
        checker.report(where, "at_least", "is more than at_most, so the effect would never happen")
    return table if len(checker.mistakes) == before else None
