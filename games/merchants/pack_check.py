"""What a Merchants pack may hold. docs/playing/packs.md explains each key."""

from __future__ import annotations

import re
from typing import Any, Final

from nightmarket.games.errors import quoted
from nightmarket.games.files.checking import BadValue, one_of, text, whole
from nightmarket.games.packs.checker import MAX_DECK, CardKeys, PackChecker, identifier

MAX_LETTERS: Final = 9
MAX_RECIPE: Final = 9
MAX_SETS: Final = 5
MAX_SLOTS: Final = 18  # the ways to arrange a longer line take too long to list
MAX_PRODUCTS: Final = 200
MAX_SKILLS: Final = 60
MAX_DRAW: Final = 6
FULL_DEAL: Final = 24

PRODUCT_EFFECTS: Final = ["draw_skill", "pardon", "collect", "next_price", "notoriety"]
SKILL_EFFECTS: Final = ["die", "reroll", "price", "peek", "draw", "pardon", "take"]


def clean_pack(raw: dict[str, Any]) -> CardKeys:
    """The pack's content in its clean form, or `BadPack`."""
    checker = PackChecker()
    pack = checker.top(raw, "merchants", ["ingredients", "products"], ["skills"])
    letters = _check_ingredients(checker, pack)
    _check_products(checker, pack, letters)
    _check_skills(checker, pack)
    return checker.finish(pack)


def _check_ingredients(checker: PackChecker, pack: CardKeys) -> list[str]:
    count = whole(0, MAX_DECK)
    checker.cards(pack, "ingredients", MAX_LETTERS, {"letter": _letter, "pure": count, "tainted": count}, {})
    cards = pack["ingredients"]
    if all("pure" in card and "tainted" in card for card in cards):
        size = sum([card["pure"] + card["tainted"] for card in cards])
        checker.deck_size("ingredients", size, FULL_DEAL, "six hands of four take")
    return [card["letter"] for card in cards if "letter" in card]


def _check_products(checker: PackChecker, pack: CardKeys, letters: list[str]) -> None:
    required = {"id": identifier, "recipe": _recipe, "sets": whole(1, MAX_SETS), "price": whole(0, 99)}
    optional = {"effect": one_of(PRODUCT_EFFECTS, "effect"), "amount": whole(-99, 99)}
    before = len(checker.mistakes)
    products = checker.cards(pack, "products", MAX_PRODUCTS, required, optional)
    if len(checker.mistakes) == before:
        checker.deck_size("products", len(products), 1, "a game takes")
    for where, card in products:
        recipe = card.get("recipe", "")
        unknown = sorted(set(recipe) - set(letters) - set("?XY"))
        if unknown and letters:
            known = ", ".join(letters)
            checker.report(
                where, "recipe", f"no ingredient has the letter {', '.join(unknown)}; use {known}, ?, X or Y"
            )
        if "X" in recipe and "Y" in recipe and len(letters) == 1:
            checker.report(where, "recipe", "X and Y must differ, which takes two ingredients")
        slots = len(recipe) * card.get("sets", 0)
        if slots > MAX_SLOTS:
            checker.report(where, "sets", f"the line would have {slots} slots, over the limit of {MAX_SLOTS}")
        checker.dependent_keys(where, card, "effect", ["collect", "next_price", "notoriety"], ["amount"])
        if card.get("effect") in ("collect", "notoriety") and card.get("amount", 0) < 0:
            checker.report(where, "amount", f"cannot be negative for the effect {card['effect']}")


def _check_skills(checker: PackChecker, pack: CardKeys) -> None:
    required = {
        "id": identifier,
        "count": whole(0, MAX_DECK),
        "when": one_of(["turn", "verdict", "any"]),
        "effect": one_of(SKILL_EFFECTS, "effect"),
    }
    for where, card in checker.cards(pack, "skills", MAX_SKILLS, required, {"amount": whole(-99, 99)}):
        effect, amount = card.get("effect"), card.get("amount", 0)
        checker.dependent_keys(where, card, "effect", ["die", "price", "draw", "take"], ["amount"])
        if effect in ("die", "reroll", "price") and card.get("when", "verdict") != "verdict":
            checker.report(where, "when", f'must be "verdict": the effect {effect} works on a set being inspected')
        if effect in ("draw", "take") and amount < 0:
            checker.report(where, "amount", f"cannot be negative for the effect {effect}")
        if effect == "draw" and amount > MAX_DRAW:
            checker.report(where, "amount", f"draws {amount} cards, over the limit of {MAX_DRAW}")
    checker.deck_size("skills", sum([card.get("count", 0) for card in pack["skills"]]), 0)


def _letter(value: Any) -> str:
    letter = text(value).upper()
    if not re.fullmatch("[A-WZ]", letter):
        raise BadValue(f"must be one letter from A to Z, but not X or Y, which recipes keep; not {quoted(value)}")
    return letter


def _recipe(value: Any) -> str:
    recipe = "".join(text(value).split()).upper().replace("？", "?")
    if not 1 <= len(recipe) <= MAX_RECIPE:
        raise BadValue(f"has {len(recipe)} letters; the limit is 1 to {MAX_RECIPE}")
    if not re.fullmatch(r"[A-Z?]+", recipe):
        raise BadValue(f"must be only letters and ?, not {quoted(value)}")
    return recipe
