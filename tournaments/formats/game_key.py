"""A game's id, which is its place in the schedule."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

_ID = re.compile(r"round(\d{1,9})-deal(\d{1,9})-lineup(\d{1,9})-rotation(\d{1,9})(?:\.json)?$")
_NUMBER = re.compile(r"#?(\d[\d,]{0,14})")


class GameKey(NamedTuple):
    round: int
    deal: int
    lineup: int
    rotation: int

    def __str__(self) -> str:
        """The id, which counts from 1. It also names the game's exported record."""
        return f"round{self.round + 1}-deal{self.deal + 1:04}-lineup{self.lineup + 1}-rotation{self.rotation + 1}"


def parse_game(written: str) -> GameKey | int | None:
    """A game as a person gives it: its id, the path of its exported record, or its number in the list of games."""
    text = unicodedata.normalize("NFKC", written).strip().lower().rstrip(":,.")
    if found := _ID.search(text):
        return GameKey(*(int(number) - 1 for number in found.groups()))
    if found := _NUMBER.fullmatch(text):
        return int(found[1].replace(",", "")) or None
    return None
