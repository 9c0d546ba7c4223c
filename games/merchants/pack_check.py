"""What a Merchants pack may hold. docs/playing/merchants-cards.md explains each key."""

from __future__ import annotations

import re
from typing import Any, Final

from nightmarket.games.errors import quoted
from nightmarket.games.files.checking import BadValue, one_of, text, whole
from nightmarket.games.packs.checker import MAX_DECK, CardKeys, PackChecker, identifier
from nightmarket.games.packs.effects import MAX_AMOUNT, EffectKeys, Vocabulary, check_effects, effects_of

MAX_LETTERS: Final = 9
MAX_RECIPE: Final = 9
MAX_SETS: Final = 5
MAX_SLOTS: Final = 18  # the ways to arrange a longer line take too long to list
MAX_PRODUCTS: Final = 200
MAX_SKILLS: Final = 60
MAX_DRAW: Final = 6
FULL_DEAL: Final = 24

_ONE_OTHER: Final = ("rival", "left", "right", "richest", "poorest", "richest-rival", "poorest-rival", "supplier")
_OTHERS: Final = (*_ONE_OTHER, "rivals", "neighbours")
TARGETS: Final = ("self", "anyone", *_OTHERS, "everyone")
_SUM: Final = (0, MAX_AMOUNT)
_CHANGE: Final = (-MAX_AMOUNT, MAX_AMOUNT)

EFFECT_KEYS: Final = {
    "take": EffectKeys(_SUM, targets=_OTHERS),
    "give": EffectKeys(_SUM, targets=_OTHERS),
    "gain": EffectKeys(_SUM, targets=TARGETS),
    "pay": EffectKeys(_SUM),
    "fine": EffectKeys(_SUM, targets=TARGETS),
    "collect": EffectKeys(_SUM),
    "notoriety": EffectKeys(_SUM),
    "pardon": EffectKeys((1, 2), needs_amount=False, targets=TARGETS),
    "convict": EffectKeys(targets=TARGETS),
    "draw": EffectKeys((0, MAX_DRAW), targets=TARGETS),
    "draw_skill": EffectKeys((1, MAX_DRAW), needs_amount=False, targets=TARGETS),
    "discard": EffectKeys((1, MAX_DRAW), needs_amount=False, targets=TARGETS),
    "discard_hand": EffectKeys(targets=TARGETS),
    "steal": EffectKeys((1, MAX_DRAW), needs_amount=False, targets=_OTHERS),
    "steal_skill": EffectKeys((1, MAX_DRAW), needs_amount=False, targets=_OTHERS),
    "swap": EffectKeys(targets=_ONE_OTHER),
    "look": EffectKeys(targets=_OTHERS),
    "peek": EffectKeys(targets=(*_OTHERS, "everyone")),
    "die": EffectKeys(_CHANGE),
    "reroll": EffectKeys(),
    "price": EffectKeys(_CHANGE),
    "next_price": EffectKeys(_CHANGE),
    "supply_next": EffectKeys(),
}
AIMED_AT_RIVAL: Final = ("take", "give", "fine", "convict", "discard", "steal", "steal_skill", "swap", "look", "peek")
"""With no `target`, these effects choose a rival."""
VERDICT_EFFECTS: Final = ("die", "reroll", "price")


def _vocabulary(left_out: tuple[str, ...]) -> Vocabulary:
    return Vocabulary(
        {name: keys for name, keys in EFFECT_KEYS.items() if name not in left_out},
        seat_counts=("convictions", "cash", "cards", "skills"),
        table_counts=("roll", "line", "pure", "tainted", "fakes"),
        whose=("self", "target", "supplier"),
    )


SKILL_WORDS: Final = _vocabulary(left_out=("supply_next",))
PRODUCT_WORDS: Final = _vocabulary(left_out=(*VERDICT_EFFECTS, "peek"))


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
    before = len(checker.mistakes)
    products = checker.cards(pack, "products", MAX_PRODUCTS, required, PRODUCT_WORDS.readers())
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
        _check_effects(checker, where, card, PRODUCT_WORDS)


def _check_skills(checker: PackChecker, pack: CardKeys) -> None:
    required = {"id": identifier, "count": whole(0, MAX_DECK), "when": one_of(["turn", "verdict", "any"])}
    for where, card in checker.cards(pack, "skills", MAX_SKILLS, required, SKILL_WORDS.readers()):
        _check_effects(checker, where, card, SKILL_WORDS)
        if card.get("when", "verdict") != "verdict" and (reason := _needs_verdict(effects_of(card))):
            checker.report(where, "when", f'must be "verdict": {reason} works on a set being inspected')
    checker.deck_size("skills", sum([card.get("count", 0) for card in pack["skills"]]), 0)


def _check_effects(checker: PackChecker, where: str, card: CardKeys, words: Vocabulary) -> None:
    before = len(checker.mistakes)
    check_effects(checker, where, card, words, required=words is SKILL_WORDS)
    if len(checker.mistakes) > before:
        return
    effects = effects_of(card)
    if names_rival(effects) and any(effect.get("target") == "anyone" for effect in effects):
        checker.report(where, "target", "a card chooses one seat, so it cannot aim at both rival and anyone")
    if any(effect["effect"] == "notoriety" and "per" in effect for effect in effects):
        checker.report(where, "per", "notoriety already counts convictions; use the effect gain")


def names_rival(effects: list[CardKeys]) -> bool:
    """Whether whoever plays the card chooses a rival."""
    return any(each.get("target", "rival" * (each["effect"] in AIMED_AT_RIVAL)) == "rival" for each in effects)


def _needs_verdict(effects: list[CardKeys]) -> str:
    for effect in effects:
        if effect["effect"] in VERDICT_EFFECTS:
            return f"the effect {effect['effect']}"
        if any(effect[key]["count"] == "roll" for key in ("per", "if") if key in effect):
            return "the count roll"
    return ""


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
