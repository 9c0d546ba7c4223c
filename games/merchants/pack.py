"""A Merchants pack, and the tables that turn its cards into small integers.

An ingredient card is `2 * letter + tainted`, where `letter` counts the pack's ingredients from 0. A product or a
skill is its position in the pack.
"""

from __future__ import annotations

from typing import Any, Final, Literal

import msgspec

from nightmarket.games.base import Pack
from nightmarket.games.errors import BadInput

# What a recipe holds in place of a printed letter.
ANY: Final = -1
X: Final = -2
Y: Final = -3
WILD_SIGNS: Final = {"?": ANY, "X": X, "Y": Y}


class Ingredient(msgspec.Struct, frozen=True):
    letter: str
    pure: int
    tainted: int
    name: dict[str, str]


class Product(msgspec.Struct, frozen=True):
    id: str
    recipe: str
    sets: int
    price: int
    name: dict[str, str]
    effect: Literal["draw_skill", "pardon", "collect", "next_price", "notoriety"] | None = None
    amount: int = 0


class Skill(msgspec.Struct, frozen=True):
    id: str
    count: int
    when: Literal["turn", "verdict", "any"]
    effect: Literal["die", "reroll", "price", "peek", "draw", "pardon", "take"]
    name: dict[str, str]
    amount: int = 0


class _Cards(msgspec.Struct):
    ingredients: list[Ingredient]
    products: list[Product]
    skills: list[Skill]


class MerchantsPack(Pack):
    def __init__(self, content: dict[str, Any]) -> None:
        super().__init__(content)
        try:
            cards = msgspec.convert(content, _Cards)
        except msgspec.ValidationError as error:
            raise BadInput(f"not a Merchants pack: {error}") from None
        self.ingredients = cards.ingredients
        self.products = cards.products
        self.skills = cards.skills

        self.letters = [ingredient.letter for ingredient in self.ingredients]
        self.card_names = [name for letter in self.letters for name in (letter, letter.lower())]
        self.product_names = [product.id for product in self.products]
        self.skill_names = [skill.id for skill in self.skills]
        signs = WILD_SIGNS | {letter: index for index, letter in enumerate(self.letters)}
        self.recipes = [[signs[sign] for sign in product.recipe] for product in self.products]

        self.ingredient_deck = [
            card
            for index, ingredient in enumerate(self.ingredients)
            for card in [2 * index] * ingredient.pure + [2 * index + 1] * ingredient.tainted
        ]
        self.skill_deck = [index for index, skill in enumerate(self.skills) for _ in range(skill.count)]
