"""A Merchants pack, and the tables that turn its cards into small integers.

An ingredient card is `2 * letter + tainted`, where `letter` counts the pack's ingredients from 0. A product or a
skill is its position in the pack.
"""

from __future__ import annotations

from typing import Annotated, Any, Final, Literal

import msgspec

from nightmarket.games.base import Pack
from nightmarket.games.errors import BadInput, quoted

# What a recipe holds in place of a printed letter.
ANY: Final = -1
X: Final = -2
Y: Final = -3
WILD_SIGNS: Final = {"?": ANY, "X": X, "Y": Y}

# Past these sizes, listing the `arrange` moves takes seconds.
MOST_SLOTS: Final = 18
MOST_SETS: Final = 5
LONGEST_RECIPE: Final = 9

_Id = Annotated[str, msgspec.Meta(pattern=r"^\S+\Z", max_length=40)]  # one word, since moves hold ids
_Count = Annotated[int, msgspec.Meta(ge=0, le=100)]
_Amount = Annotated[int, msgspec.Meta(ge=-1000, le=1000)]


class Ingredient(msgspec.Struct, frozen=True):
    letter: Annotated[str, msgspec.Meta(pattern=r"^[A-WZ]\Z")]
    pure: _Count
    tainted: _Count
    name: dict[str, str]


class Product(msgspec.Struct, frozen=True):
    id: _Id
    recipe: str
    sets: Annotated[int, msgspec.Meta(ge=1, le=MOST_SETS)]
    price: _Amount
    name: dict[str, str]
    effect: Literal["draw_skill", "pardon", "collect", "next_price", "notoriety"] | None = None
    amount: _Amount = 0


class Skill(msgspec.Struct, frozen=True):
    id: _Id
    count: _Count
    when: Literal["turn", "verdict", "any"]
    effect: Literal["die", "reroll", "price", "peek", "draw", "pardon", "take"]
    name: dict[str, str]
    amount: _Amount = 0


class _Cards(msgspec.Struct):
    ingredients: Annotated[list[Ingredient], msgspec.Meta(min_length=1, max_length=24)]
    products: Annotated[list[Product], msgspec.Meta(min_length=1, max_length=200)]
    skills: Annotated[list[Skill], msgspec.Meta(max_length=200)]


def _mistakes(cards: _Cards) -> list[str]:
    """What the rules could not play, beyond what the types say."""
    letters = [ingredient.letter for ingredient in cards.ingredients]
    found: list[str] = []
    for names in (letters, [product.id for product in cards.products], [skill.id for skill in cards.skills]):
        found += [f"{quoted(name)} is listed twice" for name in sorted(set(names)) if names.count(name) > 1]
    for product in cards.products:
        card, recipe = quoted(product.id), product.recipe
        if not 1 <= len(recipe) <= LONGEST_RECIPE:
            found.append(f"{card}: a recipe has 1 to {LONGEST_RECIPE} letters")
            continue
        if len(recipe) * product.sets > MOST_SLOTS:
            found.append(f"{card}: recipe × sets is over the limit of {MOST_SLOTS} slots")
        unknown = sorted(set(recipe).difference(letters, WILD_SIGNS))
        found += [f"{card}: no ingredient has the recipe's letter {quoted(sign)}" for sign in unknown]
        if "X" in recipe and "Y" in recipe and len(letters) < 2:
            found.append(f"{card}: X and Y differ, so they need two ingredients")
    for skill in cards.skills:
        if skill.effect in ("die", "reroll", "price") and skill.when != "verdict":
            found.append(f'{quoted(skill.id)}: the effect {skill.effect} needs when = "verdict"')
    return found


class MerchantsPack(Pack):
    def __init__(self, content: dict[str, Any]) -> None:
        super().__init__(content)
        try:
            cards = msgspec.convert(content, _Cards)
        except msgspec.ValidationError as error:
            raise BadInput(f"not a Merchants pack: {error}") from None
        mistakes = _mistakes(cards)
        if mistakes:
            raise BadInput(f"not a Merchants pack: {'; '.join(mistakes)}")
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
