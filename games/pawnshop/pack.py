"""A Pawnshop pack, and the tables that turn its cards into small integers.

Items, spirits and function cards are numbered together, in that order. A set of cards or of circles is a `bitset`.
"""

from __future__ import annotations

from typing import Any, Final

from nightmarket.games.base import Pack
from nightmarket.games.packs.effects import effects_of
from nightmarket.games.pawnshop.pack_check import EFFECTS, PICKING_EFFECTS, SPENT_EFFECTS, clean_pack, target_of
from nightmarket.games.primitives import bitset
from nightmarket.games.primitives.native import i64

_SOLE_EFFECTS: Final = ("wild", "any_colour", "free_buy", "salvage", "restock", "gain")


class Count:
    """An effect's `per` or `if`."""

    def __init__(self, entry: dict[str, Any]) -> None:
        self.name: str = entry["count"]
        self.of_target: bool = entry["of"] == "target"
        self.at_least: int = entry.get("at_least", 0)
        self.at_most: int | None = entry.get("at_most")


class Effect:
    def __init__(self, entry: dict[str, Any]) -> None:
        self.name: str = entry["effect"]
        amounts = EFFECTS[self.name].amounts
        self.most: int = 0 if amounts is None else amounts[1]  # even with `per`
        self.amount: int = 0 if amounts is None else max(amounts[0], entry.get("amount", 0))
        self.target: str = target_of(entry)
        self.per: Count | None = Count(entry["per"]) if "per" in entry else None
        self.condition: Count | None = Count(entry["if"]) if "if" in entry else None


class Card:
    def __init__(self, entry: dict[str, Any]) -> None:
        self.id: str = entry["id"]
        self.count: int = entry["count"]
        self.name: dict[str, str] = entry["name"]
        self.text: dict[str, str] | None = entry.get("text")
        self.effects: list[Effect] = [Effect(effect) for effect in effects_of(entry)]  # none for an item
        self.effect: str | None = self.effects[0].name if self.effects else None
        self.amount: int = self.effects[0].amount if self.effects else 0
        self.sole_effect: str = _sole_effect(self.effects)
        self.picks_rival: bool = "rival" in [effect.target for effect in self.effects]
        pickers = [effect for effect in self.effects if effect.name in PICKING_EFFECTS]
        self.picker: Effect | None = pickers[0] if pickers else None  # the effect that asks for a slot, item or circle

    def is_compound(self) -> bool:
        """Whether it has effects, but no `sole_effect`."""
        return len(self.effects) > 0 and not self.sole_effect


def _sole_effect(effects: list[Effect]) -> str:
    """The name of a house card's kind of effect, if it stands alone and unqualified. Otherwise empty."""
    if len(effects) != 1:
        return ""
    effect = effects[0]
    is_bare = effect.target == "self" and effect.per is None and effect.condition is None
    return effect.name if is_bare and effect.name in _SOLE_EFFECTS else ""


class Customer:
    def __init__(self, written: str, colours: list[str], cards: tuple[str, ...]) -> None:
        colour, _, wants = written.partition(":")
        self.id = written
        self.colour = colours.index(colour)
        first, second = wants.split("+")
        self.first: i64 = cards.index(first)
        self.second: i64 = cards.index(second)


class Quest:
    def __init__(self, entry: dict[str, Any], line: int) -> None:
        self.number: int = entry["number"]
        self.line: i64 = line
        self.name: dict[str, str] = entry["name"]
        self.text: dict[str, str] | None = entry.get("text")
        self.ability: str | None = entry.get("ability")
        self.amount: int = entry.get("amount", 0)
        self.bonus: str | None = entry.get("bonus")
        self.per: int = entry.get("per", 1)
        self.most: int = entry.get("most", 0)


class PawnshopPack(Pack):
    def __init__(self, written: dict[str, Any]) -> None:
        content = clean_pack(written)
        super().__init__(content)
        self.cards = [Card(entry) for entry in content["items"] + content["spirits"] + content["functions"]]
        self.card_names = tuple(card.id for card in self.cards)
        self.first_spirit = len(content["items"])
        self.first_function = self.first_spirit + len(content["spirits"])
        every_card = [index for index, card in enumerate(self.cards) for _ in range(card.count)]
        self.goods_deck = [card for card in every_card if card < self.first_function]
        self.function_deck = [card for card in every_card if card >= self.first_function]
        self.wilds = self._with_effect(["wild"])
        self.wild_set: i64 = bitset.of(self.wilds)
        self.any_colour_cards = self._with_effect(["any_colour"])
        self.playable = self._with_effect([name for name in EFFECTS if name not in SPENT_EFFECTS])
        self.playable_set: i64 = bitset.of(self.playable)
        self.compound_set: i64 = bitset.of([index for index, card in enumerate(self.cards) if card.is_compound()])

        self.colours: list[str] = [colour["id"] for colour in content["colours"]]
        self.customer_names: tuple[str, ...] = tuple(dict.fromkeys(content["customers"]))
        self.customers = [Customer(name, self.colours, self.card_names) for name in self.customer_names]
        self.customer_deck = [self.customer_names.index(name) for name in content["customers"]]

        self.circles: list[str] = sorted([circle for own in content["board"].values() for circle in own])
        self.colour_circles = [self.circle_set(content["board"][colour]) for colour in self.colours]
        self.circles_by_colour = [sorted(map(self.circles.index, content["board"][colour])) for colour in self.colours]
        self.quests = [Quest(entry, self.circle_set(entry["line"])) for entry in content["quests"]]

    def warnings(self) -> list[str]:
        wanted = {item for customer in self.customers for item in (int(customer.first), int(customer.second))}
        absent = [card.id for index, card in enumerate(self.cards) if index in wanted and not card.count]
        bent = [quest.number for quest in self.quests if not _is_straight(self.circle_names(quest.line))]
        return [f"customers want {item}, but its count is 0." for item in absent] + [
            f"the line of quest {number} is not straight." for number in bent
        ]

    def circle_set(self, names: list[str]) -> int:
        return bitset.of([self.circles.index(name) for name in names])

    def circle_names(self, circles: int) -> list[str]:
        return [name for index, name in enumerate(self.circles) if bitset.has(circles, index)]

    def _with_effect(self, effects: list[str]) -> list[int]:
        return [index for index, card in enumerate(self.cards) if card.effect in effects]


def _is_straight(circles: list[str]) -> bool:
    points = [(ord(circle[0]), int(circle[1])) for circle in circles]
    (x0, y0), (x1, y1) = points[0], points[-1]
    return all((x - x0) * (y1 - y0) == (y - y0) * (x1 - x0) for x, y in points)
