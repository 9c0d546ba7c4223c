"""Where cards and dice get their luck.

A deck is an unordered list, and chance picks the card at the moment it is drawn. So no state holds a deck's
order, and nothing can leak it. Each stream has its own generator: one more roll never changes a draw.
"""

from __future__ import annotations

from hashlib import blake2b
from typing import Any, Final

from nightmarket.games.errors import BadInput, quoted
from nightmarket.games.primitives.native import i64, mypyc_attr
from nightmarket.games.primitives.pickling import reduced
from nightmarket.games.primitives.piles import take_at

Outcome = str | int
Stream = tuple[int, str]
"""A deck's number, and its name in a record. `QuickChance` is quickest for the numbers 0 to 2."""
UNNUMBERED: Final = 3
"""The number for any further deck. Its name alone keeps its stream apart."""
DIE_FACES: Final = 6
_LARGE_BOUND: Final = 1 << 32


@mypyc_attr(allow_interpreted_subclasses=True)
class Chance:
    def pick(self, stream: Stream, deck: list[int], names: tuple[str, ...]) -> int:
        """The position in `deck` of the card drawn next. `names` says how a record writes each card."""
        raise NotImplementedError

    def roll(self, stream: str, sides: int = DIE_FACES) -> int:
        raise NotImplementedError

    def copy(self) -> Chance:
        raise NotImplementedError


class SeededChance(Chance):
    """Hashes the seed with a count, so past draws tell nothing of later ones, on any version of Python."""

    def __init__(self, seed: int | str) -> None:
        self._seed = seed
        self._used: dict[str, int] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced(self, (self._seed,))

    def _below(self, stream: str, bound: int) -> int:
        count = self._used.get(stream, 0)
        self._used[stream] = count + 1
        size = 7 if bound <= _LARGE_BOUND else 64  # far more bits than the bound has, so that no outcome is favoured
        digest = blake2b(f"{self._seed}/{stream}/{count}".encode(), digest_size=size).digest()
        return int.from_bytes(digest, "big") % bound

    def pick(self, stream: Stream, deck: list[int], names: tuple[str, ...]) -> int:
        return self._below(stream[1], len(deck))

    def roll(self, stream: str, sides: int = DIE_FACES) -> int:
        return self._below(stream, sides) + 1

    def copy(self) -> SeededChance:
        twin = SeededChance(self._seed)
        twin._used = self._used.copy()
        return twin


class QuickChance(Chance):
    """For search: small congruential generators, which are quick to run and to copy, and easy to predict.

    There is one for each of the decks 0 to 2, and one for a six-sided `die`. Any other stream is seeded chance.
    """

    def __init__(self, seed: int) -> None:
        mixed = _scramble((seed ^ seed >> 31) & _STATE)
        self._first = mixed = _scramble(mixed)
        self._second = mixed = _scramble(mixed)
        self._third = mixed = _scramble(mixed)
        self._die = mixed = _scramble(mixed)
        self._own = _scramble(mixed)
        self._seed = seed
        self._others: SeededChance | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced(self, (self._seed,))

    def _other_streams(self) -> SeededChance:
        if self._others is None:
            self._others = SeededChance(self._seed)
        return self._others

    def pick(self, stream: Stream, deck: list[int], names: tuple[str, ...]) -> int:
        if stream[0] == 0:
            self._first = state = _advance(self._first)
        elif stream[0] == 1:
            self._second = state = _advance(self._second)
        elif stream[0] == 2:
            self._third = state = _advance(self._third)
        else:
            return self._other_streams().pick(stream, deck, names)
        return (state >> 8) * len(deck) >> 22

    def roll(self, stream: str, sides: int = DIE_FACES) -> int:
        if sides != DIE_FACES or stream != "die":
            return self._other_streams().roll(stream, sides)
        self._die = _advance(self._die)
        return ((self._die >> 8) * DIE_FACES >> 22) + 1

    def below(self, bound: i64) -> int:
        """From a stream of its own, for sampling and for the choices in a playout."""
        self._own = _advance(self._own)
        return (self._own >> 8) * bound >> 22

    def happens(self, chance: float) -> bool:
        return self.below(4096) < chance * 4096

    def take(self, cards: list[int]) -> int:
        return take_at(cards, self.below(len(cards)))

    def copy(self) -> QuickChance:
        twin = QuickChance(0)
        twin._first, twin._second, twin._third = self._first, self._second, self._third
        twin._die, twin._own, twin._seed = self._die, self._own, self._seed
        if self._others is not None:
            twin._others = self._others.copy()
        return twin


# Compiled, products of numbers below this fit in a machine word.
_STATE: Final = (1 << 30) - 1


def _advance(state: i64) -> i64:
    return (state * 438293613 + 12345) & _STATE


def _scramble(state: i64) -> i64:
    state = _advance(state ^ state >> 15)
    return _advance(state ^ state >> 13)


class ReplayChance(Chance):
    """Repeats the outcomes that a record lists."""

    def __init__(self, outcomes: dict[str, list[Outcome]]) -> None:
        self._left = {stream: values[::-1] for stream, values in outcomes.items()}

    def _next(self, stream: str) -> Outcome:
        left = self._left.get(stream)
        if not left:
            raise BadInput(f"chance.{stream} has too few entries for these moves")
        return left.pop()

    def pick(self, stream: Stream, deck: list[int], names: tuple[str, ...]) -> int:
        wanted = str(self._next(stream[1])).strip()
        if wanted not in names:  # an exact name comes first, since a card's case can be its meaning
            wanted = next((name for name in names if name.lower() == wanted.lower()), wanted)
        for position, card in enumerate(deck):
            if names[card] == wanted:
                return position
        raise BadInput(f"chance.{stream[1]} draws {quoted(wanted)}, which is not in the deck")

    def roll(self, stream: str, sides: int = DIE_FACES) -> int:
        face = self._next(stream)
        if not isinstance(face, int) or not 1 <= face <= sides:
            raise BadInput(f"chance.{stream} rolls {quoted(face)}; a die shows 1 to {sides}")
        return face

    def copy(self) -> ReplayChance:
        return ReplayChance({stream: left[::-1] for stream, left in self._left.items()})
