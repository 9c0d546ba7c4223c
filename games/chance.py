"""Where cards and dice get their luck.

A deck is an unordered list, and chance picks the card at the moment it is drawn. So no state holds a deck's
order, and nothing can leak it. Each stream has its own generator: one more roll never changes a draw.
"""

from __future__ import annotations

from hashlib import blake2b
from typing import Final

from nightmarket.games.errors import BadInput, quoted

Outcome = str | int
DIE_FACES: Final = 6


class Chance:
    def pick(self, stream: str, deck: list[int], names: tuple[str, ...]) -> int:
        """The position in `deck` of the card drawn next. `names` says how a record writes each card."""
        raise NotImplementedError

    def roll(self, stream: str) -> int:
        raise NotImplementedError

    def copy(self) -> Chance:
        raise NotImplementedError


class SeededChance(Chance):
    """Hashes the seed with a count, so past draws tell nothing of later ones, on any version of Python."""

    def __init__(self, seed: int | str) -> None:
        self._seed = seed
        self._used: dict[str, int] = {}

    def _below(self, stream: str, bound: int) -> int:
        count = self._used.get(stream, 0)
        self._used[stream] = count + 1
        digest = blake2b(f"{self._seed}/{stream}/{count}".encode(), digest_size=7).digest()
        return int.from_bytes(digest, "big") % bound

    def pick(self, stream: str, deck: list[int], names: tuple[str, ...]) -> int:
        return self._below(stream, len(deck))

    def roll(self, stream: str) -> int:
        return self._below(stream, DIE_FACES) + 1

    def copy(self) -> SeededChance:
        twin = SeededChance(self._seed)
        twin._used = self._used.copy()
        return twin


class ReplayChance(Chance):
    """Repeats the outcomes that a record lists."""

    def __init__(self, outcomes: dict[str, list[Outcome]]) -> None:
        self._left = {stream: values[::-1] for stream, values in outcomes.items()}

    def _next(self, stream: str) -> Outcome:
        left = self._left.get(stream)
        if not left:
            raise BadInput(f"chance.{stream} has too few entries for these moves")
        return left.pop()

    def pick(self, stream: str, deck: list[int], names: tuple[str, ...]) -> int:
        wanted = str(self._next(stream)).strip()
        if wanted not in names:  # an exact name comes first, since a card's case can be its meaning
            wanted = next((name for name in names if name.lower() == wanted.lower()), wanted)
        for position, card in enumerate(deck):
            if names[card] == wanted:
                return position
        raise BadInput(f"chance.{stream} draws {quoted(wanted)}, which is not in the deck")

    def roll(self, stream: str) -> int:
        face = self._next(stream)
        if not isinstance(face, int) or not 1 <= face <= DIE_FACES:
            raise BadInput(f"chance.{stream} rolls {quoted(face)}; a die shows 1 to {DIE_FACES}")
        return face

    def copy(self) -> ReplayChance:
        return ReplayChance({stream: left[::-1] for stream, left in self._left.items()})
