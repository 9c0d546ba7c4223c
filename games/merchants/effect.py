"""What a skill or a product does, with every default filled in. docs/playing/merchants-cards.md explains each word."""

from __future__ import annotations

from typing import Any, Final

from nightmarket.games.merchants.pack_check import AIMED_AT_RIVAL, EFFECT_KEYS, names_rival
from nightmarket.games.packs.effects import effects_of

# The table and the bots have their own words and rules of thumb for a card that is just one of these.
BASIC_SKILLS: Final = ("die", "reroll", "price", "peek", "draw", "pardon", "take")
BASIC_PRODUCTS: Final = ("draw_skill", "pardon", "collect", "next_price", "notoriety")


class Count:
    """A public number: `name` says what is counted, and `of` whose, if it is a seat's."""

    def __init__(self, name: str, of: str) -> None:
        self.name = name
        self.of = of


class Condition:
    def __init__(self, entry: dict[str, Any]) -> None:
        self.count = Count(entry["count"], entry["of"])
        self.at_least: int = entry.get("at_least", 0)
        self.at_most: int | None = entry.get("at_most")


class Effect:
    def __init__(self, entry: dict[str, Any], helped: str) -> None:
        """`helped` is the target of a `draw` or a `pardon` that names none."""
        name: str = entry["effect"]
        keys = EFFECT_KEYS[name]
        self.name = name
        self.amount: int = entry.get("amount", 0) or int(not (keys.amounts and keys.needs_amount))
        self.most: int = keys.amounts[1] if keys.amounts else 1
        usual = "rival" if name in AIMED_AT_RIVAL else helped if name in ("draw", "pardon") else "self"
        self.target: str = entry.get("target", usual)
        self.per: Count | None = Count(entry["per"]["count"], entry["per"]["of"]) if "per" in entry else None
        self.condition: Condition | None = Condition(entry["if"]) if "if" in entry else None
        for count in (self.per, None if self.condition is None else self.condition.count):
            if count is not None and count.of == "target" and self.target == "self":
                count.of = "self"
        if name == "collect":
            self.name, self.target = "take", "rivals"
        elif name == "notoriety":
            self.name, self.per = "gain", Count("convictions", "self")


class EffectCard:
    def __init__(self, entry: dict[str, Any], is_skill: bool) -> None:
        self.id: str = entry["id"]
        self.name: dict[str, str] = entry["name"]
        self.text: dict[str, str] | None = entry.get("text")
        written = effects_of(entry)
        helped = "anyone" if is_skill and not names_rival(written) else "self"
        self.effects = [Effect(each, helped) for each in written]
        first: dict[str, Any] = written[0] if written else {}
        self.effect: str | None = first.get("effect")  # the first, as the pack words it
        self.amount: int = first.get("amount", 0)
        self.is_basic = is_basic(entry, is_skill)
        names, targets = [effect.name for effect in self.effects], [effect.target for effect in self.effects]
        self.can_choose_self = "anyone" in targets
        self.has_target = self.can_choose_self or "rival" in targets
        # A basic card that acts on one seat by a fixed amount needs no lists of targets, which are slow to build.
        is_direct = self.is_basic and bool(written) and self.effect not in ("collect", "notoriety")
        self.direct_effect: Effect | None = self.effects[0] if is_direct else None
        self.has_cost = "pay" in names or "give" in names
        self.only_looks = set(names) <= {"peek", "look"}
        self.convicts = "convict" in names
        self.empties_hands = "discard" in names or "discard_hand" in names or "steal" in names or "swap" in names


def is_basic(card: dict[str, Any], is_skill: bool) -> bool:
    effects = effects_of(card)
    if len(effects) != 1:
        return not effects
    written = effects[0]
    name = written["effect"]
    if "target" in written or "per" in written or "if" in written:
        return False
    if name in ("pardon", "draw_skill") and written.get("amount", 0) > 1:
        return False
    return name in BASIC_SKILLS if is_skill else name in BASIC_PRODUCTS
