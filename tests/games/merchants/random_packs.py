"""Packs whose cards have random effects, with few enough cards that every deck is reshuffled."""

from nightmarket.games.merchants.pack_check import PRODUCT_WORDS, SKILL_WORDS, clean_pack
from nightmarket.games.packs.checker import BadPack
from tests.games.small_packs import merchants_pack


def random_count(rng, words):
    name = rng.choice(words.seat_counts + words.table_counts)
    return {"count": name} | ({"of": rng.choice(words.whose)} if name in words.seat_counts else {})


def random_effect(rng, words):
    name, keys = rng.choice(list(words.effects.items()))
    effect = {"effect": name}
    if keys.amounts:
        effect["amount"] = rng.randint(max(keys.amounts[0], -4), min(keys.amounts[1], 4))
    if keys.targets and rng.random() < 0.7:
        effect["target"] = rng.choice(keys.targets)
    if keys.amounts and rng.random() < 0.25:
        effect["per"] = random_count(rng, words)
    if rng.random() < 0.25:
        effect["if"] = random_count(rng, words) | {rng.choice(["at_least", "at_most"]): rng.randint(0, 4)}
    return effect


def random_card(rng, section, keys):
    while True:
        words = SKILL_WORDS if section == "skills" else PRODUCT_WORDS
        card = keys | {"effects": [random_effect(rng, words) for _ in range(rng.randint(1, 4))]}
        try:
            clean_pack(merchants_pack() | {"skills": [], section: [card]})
        except BadPack:
            continue
        return card


def random_pack(rng):
    moments = ["turn", "any", "any", "verdict"] * 3
    skills = [{"id": f"skill-{index}", "count": 1, "when": when} for index, when in enumerate(moments)]
    products = [{"id": f"product-{size}", "recipe": "PQ?Q"[:size], "sets": 2, "price": 5} for size in (2, 3, 4)]
    return merchants_pack() | {
        "skills": [random_card(rng, "skills", keys) for keys in skills],
        "products": [random_card(rng, "products", keys) for keys in products],
    }
