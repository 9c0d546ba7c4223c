"""A second pack for each built-in game."""

import tomllib
from pathlib import Path

from nightmarket.games.catalogue import house_pack


def merchants_pack(pure=9, tainted=8):
    """Other letters, names and counts than the house pack, and few enough cards that every deck is reshuffled."""
    house = house_pack("merchants").content
    return {
        "format": 1,
        "game": "merchants",
        "id": "small",
        "ingredients": [{"letter": sign, "pure": pure, "tainted": tainted, "name": {"en": sign}} for sign in "PQ"],
        "products": [
            {"id": "pair", "recipe": "PQ", "sets": 3, "price": 3, "effect": "draw_skill", "name": {"en": "Pair"}},
            {"id": "wild", "recipe": "XY?XP", "sets": 1, "price": 7, "name": {"en": "Wild"}},
        ],
        "skills": [skill | {"id": f"small-{index}", "count": 1} for index, skill in enumerate(house["skills"])],
    }


def pawnshop_pack():
    return tomllib.loads((Path(__file__).parents[1] / "packs/harbour.toml").read_text(encoding="utf-8"))


SMALL_PACKS = {"merchants": merchants_pack, "pawnshop": pawnshop_pack}
