"""The class that the author of a game extends. It stays plain Python in a compiled install, so that anybody can."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import deepcopy
from random import Random
from typing import Any, ClassVar, Self

from nightmarket.games.chance import UNNUMBERED, Chance
from nightmarket.games.event_log import Event, EventLog, plain_copy


class Rules(ABC):
    """An instance is one game in progress. Keep the position in attributes of your own, and define no `__init__`."""

    name: ClassVar[str]
    """As in commands and records: lower-case letters, digits and hyphens."""
    title: ClassVar[str | Mapping[str, str]]
    """One title, or one for each language, as in `{"en": "Go", "zh-TW": "圍棋"}`."""
    summary: ClassVar[str] = ""
    seats: ClassVar[tuple[int, int]]
    """The fewest players and the most."""
    default_players: ClassVar[int | None] = None
    version: ClassVar[int]
    """Raise it after any change that would make an old record play out differently."""
    variants_offered: ClassVar[Mapping[str, str]] = {}
    """Each variant's name, and a sentence on what it changes."""

    def __init__(self, players: int, variants: tuple[str, ...], pack: Any, chance: Chance) -> None:
        self.players = players
        self.variants = variants
        self.pack = pack
        """What `read_pack` returned, or None. Games share it, so never change it."""
        self.asked: list[int] = []
        """The seat to move, in a list, or nobody once the game is over.

        Several seats make a window. Each must have the move `pass`. `play` gets the first answer in this order that is
        not `pass`, or else the last seat's `pass`.
        """
        self._chance = chance
        self._log: EventLog | None = None  # a search keeps none
        self._announced: list[tuple[Event, Event | None]] = []

    # What every game defines

    @abstractmethod
    def set_up(self) -> None:
        """Deal the opening position, and set `asked`."""

    @abstractmethod
    def legal_moves(self, seat: int) -> list[str]:
        """The moves of a seat that is asked. Each is words with one space between, and starts in lower case."""

    @abstractmethod
    def play(self, seat: int, move: str) -> None:
        """Play a move, which is known to be legal. Run on to the next decision, and set `asked`."""

    @abstractmethod
    def places(self) -> list[int]:
        """Each seat's place from 1, once the game is over. Equals share the better place, as in 1, 1, 3."""

    @abstractmethod
    def view(self, seat: int | None) -> dict[str, Any]:
        """All that a seat may know, as JSON could hold it. None is a spectator.

        The keys `game`, `seat`, `players`, `variants` and `asked` are added for you.
        """

    @abstractmethod
    def sample(self, view: Mapping[str, Any], rng: Random) -> None:
        """In place of `set_up`: take on a position that agrees with a view, and deal what it hides with `rng`.

        `asked` is already set.
        """

    @abstractmethod
    def hidden_from(self, seat: int | None) -> Mapping[str, Sequence[str | int]]:
        """For the leak test: by stream, the cards drawn and the faces rolled that a seat may not know now.

        Where a stream gave a value more than once, the latest are meant. So give each seat's secrets their own stream.
        """

    # What a game may define

    def moves_hidden_from(self, seat: int | None) -> Sequence[tuple[int, str]]:
        """For the leak test: the moves, each with its seat, of which `seat` may know only the first word."""
        return []

    @classmethod
    def read_pack(cls, content: dict[str, Any]) -> Any:
        """Check a pack's TOML content, or raise `BadInput`. What it returns becomes `self.pack`."""
        return content

    def default_move(self, seat: int) -> str:
        """The move made for a seat that runs out of time."""
        legal = self.legal_moves(seat)
        return "pass" if "pass" in legal else legal[0]

    def copy(self) -> Self:
        """A game that shares nothing that can change with this one. For a quicker one, start from `copy.copy(self)`."""
        return deepcopy(self, {id(shared): shared for shared in (self.pack, self._chance, self._log)})

    def win_chances(self) -> list[float] | None:
        """Provisional. A guess at each seat's chance of winning, at which a search stops. None makes it play on."""
        return None

    # What the rules call

    def roll(self, stream: str, sides: int = 6) -> int:
        """A face from 1 to `sides`. Streams are independent of one another, and a record lists each by its name."""
        face = self._chance.roll(stream, sides)
        if self._log is not None:
            self._log.add_outcome(stream, face)
        return face

    def draw(self, stream: str, deck: list[str]) -> str:
        """Remove a card from `deck` at random, and return it. A deck has no order, so it needs no shuffle."""
        card = deck[self._chance.pick((UNNUMBERED, stream), list(range(len(deck))), tuple(deck))]
        deck.remove(card)
        if self._log is not None:
            self._log.add_outcome(stream, card)
        return card

    def announce(
        self, kind: str, /, seat: int | None = None, secret: dict[str, Any] | None = None, **public: Any
    ) -> None:
        """Tell the table what has happened. Everybody gets `kind`, `seat` and `public`; only `seat` gets `secret`."""
        if secret is not None and seat is None:
            raise ValueError(f"the event {kind!r} has a secret, so it needs the seat that may see it")
        if self._log is not None:
            event = {"kind": kind} | ({} if seat is None else {"seat": seat}) | public
            self._announced.append((plain_copy(event), plain_copy(secret)))


def places_from_scores(scores: Sequence[Any]) -> list[int]:
    """Places from 1, the highest score first. A score may be a tuple, whose later items break ties."""
    return [1 + sum(other > own for other in scores) for own in scores]
