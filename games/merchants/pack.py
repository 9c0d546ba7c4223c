"""A Merchants pack, and the tables that turn its cards into small integers.

A letter, a product or a skill is its position in the pack. An ingredient card is made by `ingredient_card`.
"""

from __future__ import annotations

from typing import Any, Final

from nightmarket.games.base import Pack
from nightmarket.games.merchants.effect import EffectCard
from nightmarket.games.merchants.pack_check import clean_pack
from nightmarket.games.primitives.native import i64

# What a recipe holds in place of a printed letter.
ANY: Final = -1
X: Final = -2
Y: Final = -3
WILD_SIGNS: Final = {"?": ANY, "X": X, "Y": Y}

NO_LETTER: Final = -1
NO_CARD: Final = -1


def ingredient_card(letter: i64, tainted: bool) -> int:
    return 2 * letter + int(tainted)


def letter_of(card: i64) -> i64:
    return card >> 1


def is_tainted(card: i64) -> bool:
    return card & 1 == 1


class Ingredient:
    def __init__(self, entry: dict[str, Any]) -> None:
        self.letter: str = entry["letter"]
        self.pure: int = entry["pure"]
        self.tainted: int = entry["tainted"]
        self.name: dict[str, str] = entry["name"]
        self.text: dict[str, str] | None = entry.get("text")


class Product(EffectCard):
    def __init__(self, entry: dict[str, Any]) -> None:
        super().__init__(entry, False)
        self.recipe: str = entry["recipe"]
        self.sets: int = entry["sets"]
        self.slots: int = len(self.recipe) * self.sets
        self.price: int = entry["price"]


class Skill(EffectCard):
    def __init__(self, entry: dict[str, Any]) -> None:
        super().__init__(entry, True)
        self.count: int = entry["count"]
        self.when: str = entry["when"]
        self.is_for_any_moment = self.when == "any"


class MerchantsPack(Pack):
    def __init__(self, written: dict[str, Any]) -> None:
        content = clean_pack(written)
        super().__init__(content)
        self.ingredients = [Ingredient(entry) for entry in content["ingredients"]]
        self.products = [Product(entry) for entry in content["products"]]
        self.skills = [Skill(entry) for entry in content["skills"]]

        self.letters = [ingredient.letter for ingredient in self.ingredients]
        self.card_names = tuple(name for letter in self.letters for name in (letter, letter.lower()))
        self.product_names = tuple(product.id for product in self.products)
        self.skill_names = tuple(skill.id for skill in self.skills)
        signs = WILD_SIGNS | {letter: index for index, letter in enumerate(self.letters)}
        self.recipes = [[signs[sign] for sign in product.recipe] for product in self.products]

        self.ingredient_deck = [
            ingredient_card(letter, tainted)
            for letter, ingredient in enumerate(self.ingredients)
            for tainted in [False] * ingredient.pure + [True] * ingredient.tainted
        ]
        self.product_deck = list(range(len(self.products)))
        self.skill_deck = [index for index, skill in enumerate(self.skills) for _ in range(skill.count)]
