"""The one interface that every game offers to the host, the runner and the bots."""

from __future__ import annotations

from collections.abc import Mapping
from random import Random
from typing import Any, Final, NamedTuple

from nightmarket.games.chance import Chance, Stream
from nightmarket.games.errors import IllegalMove, quoted
from nightmarket.games.event_log import Event, EventLog
from nightmarket.games.piles import take_at

View = Mapping[str, Any]
PASS: Final = "pass"
NOBODY: Final = -1


class Pack:
    """A game's cards. Packs never change, so states share them."""

    def __init__(self, content: dict[str, Any]) -> None:
        self.content = content

    def doubts(self) -> list[str]:
        """What the rules can play with, but looks like a slip."""
        return []


class State:
    """A position. Search uses the integer `actions` and `step`; everything else uses move strings.

    The rules are sequential: `actor` moves next. In a window, `asked` lists every seat that may get to answer.
    `pass` hands the window on and changes nothing that anyone sees; any other answer closes it.
    """

    def __init__(self, players: int, chance: Chance, log: EventLog | None) -> None:
        self.players = players
        self.chance = chance
        self.log = log
        self.actor: int = NOBODY

    def asked(self) -> list[int]:
        """The seats still to answer, in the order in which answers count; none once the game is over."""
        return [] if self.actor == NOBODY else [self.actor]

    def actions_of(self, seat: int) -> list[int]:
        """The legal actions of a seat that is asked."""
        raise NotImplementedError

    def step(self, action: int) -> None:
        """Play one of the actor's legal actions, unchecked, and run on to the next decision."""
        raise NotImplementedError

    def move_text(self, action: int) -> str:
        raise NotImplementedError

    def default_move(self, seat: int) -> str:
        """A harmless legal move, played for a seat that gives none."""
        raise NotImplementedError

    def view(self, seat: int) -> View:
        """All that `seat` (or `SPECTATOR`) may know, freshly built."""
        raise NotImplementedError

    def places(self) -> list[int]:
        """Each seat's place from 1, once the game is over."""
        raise NotImplementedError

    def seat_summary(self, seat: int) -> dict[str, Any]:
        """A seat's entry in `summary`, secrets included."""
        raise NotImplementedError

    def copy(self) -> State:
        raise NotImplementedError

    def is_over(self) -> bool:
        return self.actor == NOBODY

    def actions(self) -> list[int]:
        return [] if self.actor == NOBODY else self.actions_of(self.actor)

    def legal(self, seat: int) -> list[str]:
        """The seat's legal moves; none unless it is asked."""
        if seat not in self.asked():
            return []
        return self.move_texts(self.actions_of(seat))

    def move_texts(self, actions: list[int]) -> list[str]:
        return [self.move_text(action) for action in actions]

    def apply(self, seat: int, move: str) -> None:
        """Play a move, or raise `IllegalMove` and change nothing."""
        if self.is_over():
            raise IllegalMove("the game is over")
        if seat != self.actor:
            raise IllegalMove(f"seat {self.actor} is to move, not seat {seat}")
        for action in self.actions_of(seat):
            if self.move_text(action) == move:
                self.step(action)
                return
        raise not_legal(move, self.legal(seat))

    def summary(self) -> dict[str, Any]:
        """The position as `nightmarket replay --json` prints it."""
        over = self.is_over()
        return {
            "over": over,
            "places": self.places() if over else None,
            "next": None if over else self.actor,
            "legal": sorted(self.legal(self.actor)),
            "seats": [self.seat_summary(seat) for seat in range(self.players)],
        }

    def draw(self, stream: Stream, deck: list[int], names: tuple[str, ...]) -> int:
        """Take the next card from a deck that is not empty."""
        card = take_at(deck, self.chance.pick(stream, deck, names))
        if self.log is not None:
            self.log.add_outcome(stream[1], names[card])
        return card

    def roll(self, stream: str) -> int:
        face = self.chance.roll(stream)
        if self.log is not None:
            self.log.add_outcome(stream, face)
        return face


class Rate(NamedTuple):
    """One of a game's figures, put so that bots can be compared by it."""

    label: str
    meaning: str
    numerator: str
    denominator: tuple[str, ...] = ()
    """The figures whose sum it is a share of. With none, it is a mean for each game."""


class Game:
    """What a game is called and who can play it, and the way to its states."""

    def __init__(
        self,
        name: str,
        title: dict[str, str],
        summary: str,
        seats: tuple[int, int],
        default_players: int,
        variants: dict[str, str],
    ) -> None:
        self.name = name
        self.title = title
        self.summary = summary
        self.min_players, self.max_players = seats
        self.default_players = default_players
        self.variants = variants

    def read_pack(self, content: dict[str, Any]) -> Pack:
        """Check a pack's content and index it, or raise `BadInput`."""
        raise NotImplementedError

    def new_state(
        self, pack: Pack, players: int, variants: tuple[str, ...], chance: Chance, log: EventLog | None
    ) -> State:
        """A table with no cards dealt yet."""
        raise NotImplementedError

    def deal(self, state: State) -> None:
        """Do the set-up, and run on to the first decision."""
        raise NotImplementedError

    def sample(self, pack: Pack, view: View, rng: Random) -> State:
        """Deal a full state that agrees with a view. In a window, nobody has answered yet."""
        raise NotImplementedError

    def figures(self, players: int, events: list[Event]) -> list[dict[str, int]]:
        """Counts of how each seat played, from a game's events with their secrets."""
        raise NotImplementedError

    def rates(self) -> list[Rate]:
        """What a report makes of `figures`."""
        return []

    def usable_cards(self, pack: Pack) -> dict[str, list[str]]:
        """The cards that a seat can be said to have used, under a few words for what using them means."""
        raise NotImplementedError

    def cards_used(self, events: list[Event]) -> list[tuple[str, str, int]]:
        """Each use of one in a game: those words, the card and the seat."""
        raise NotImplementedError


def not_legal(move: str, legal: list[str]) -> IllegalMove:
    shown = ", ".join(legal[:12]) + (", …" if len(legal) > 12 else "")
    return IllegalMove(f"{quoted(move)} is not legal now; choose from: {shown}")


def rank(standing: list[tuple[int, int]]) -> list[int]:
    """Places from 1, the highest standing first. Equals share the better place."""
    return [1 + sum(1 for other in standing if other > own) for own in standing]
