"""What a game brings to be learnt: its positions as rows of small counts, and its moves as numbered actions."""

from __future__ import annotations

from typing import Any, Final

from nightmarket.games.base import State
from nightmarket.games.primitives.native import i64, mypyc_attr
from nightmarket.games.primitives.piles import index_of, truncate

ENV_VERSION: Final = 1
"""Raise it whenever a feature or an action changes its place or its meaning, so that older policies are refused."""
_LARGEST_COUNT: Final = 255


class FeatureList:
    """The features in their order. Each is a count, and is scaled so that its `most` or more becomes 1."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.most: list[int] = []

    def add(self, name: str, most: int = 1) -> int:
        """Returns the feature's place."""
        self.names.append(name)
        self.most.append(min(max(most, 1), _LARGEST_COUNT))
        return len(self.names) - 1

    def add_each(self, name: str, labels: list[str], most: int = 1) -> int:
        """One feature for each label, which takes the place of `{}` in the name. Returns the first one's place."""
        first = len(self.names)
        for label in labels:
            self.add(name.replace("{}", label), most)
        return first


class FeatureRows:
    """Observations being written, a byte for each feature. Every count starts at 0."""

    def __init__(self, rows: int, width: int) -> None:
        self.counts = bytearray(rows * width)
        self.start: i64 = 0  # of the row being written

    def put(self, feature: i64, count: i64) -> None:
        if count > _LARGEST_COUNT:
            self.counts[self.start + feature] = _LARGEST_COUNT
        elif count > 0:
            self.counts[self.start + feature] = count

    def mark(self, feature: i64, is_so: bool = True) -> None:
        if is_so:
            self.counts[self.start + feature] = 1

    def raise_to(self, feature: i64, count: i64) -> None:
        if count > self.counts[self.start + feature]:
            self.put(feature, count)

    def put_signed(self, first_of_two: i64, change: i64) -> None:
        """Into a pair of features: how far above 0, and how far below."""
        self.put(first_of_two, change)
        self.put(first_of_two + 1, -change)


class Choices:
    """The actions that are open, by number, and the engine's action that each stands for."""

    def __init__(self) -> None:
        self.numbers: list[int] = []
        self.moves: list[int] = []

    def add(self, number: int, move: int) -> None:
        self.numbers.append(number)
        self.moves.append(move)

    def find(self, number: int) -> int:
        """Where the action is in the two lists, or -1 if it is masked."""
        return index_of(self.numbers, number)

    def clear(self) -> None:
        truncate(self.numbers, 0)
        truncate(self.moves, 0)


@mypyc_attr(allow_interpreted_subclasses=True)
class PlayHistory:
    """What everyone has seen of each seat's play. A bot is told events, and an environment moves; both must agree."""

    def note_event(self, event: dict[str, Any]) -> None:
        pass

    def note_move(self, state: State, move: int) -> None:
        """Called just before the actor plays it."""

    def copy(self) -> PlayHistory:
        """For a search, which goes on by `note_move`. A subclass that keeps anything must override this."""
        return self


@mypyc_attr(allow_interpreted_subclasses=True)
class Encoder:
    """Made from a pack alone, so that one shape serves every number of seats and every variant.

    It is handed whole states, and must read only what the seat may know. A bot hands it a state sampled from its view.
    """

    def __init__(self) -> None:
        self.features = FeatureList()
        self.action_names: list[str] = []

    def add_actions(self, names: list[str]) -> int:
        """Returns the first one's number."""
        self.action_names += names
        return len(self.action_names) - len(names)

    def new_history(self, players: int) -> PlayHistory:
        return PlayHistory()

    def write(self, state: State, seat: int, history: PlayHistory, row: FeatureRows) -> None:
        raise NotImplementedError

    def list_choices(self, state: State, seat: int, choices: Choices) -> None:
        """Add at least one choice for a seat that is asked, and each number once at most."""
        raise NotImplementedError

    def final_scores(self, state: State) -> list[float]:
        """How well each seat ended, where a lead of 1 is a clear one. With none, training sees only who won."""
        return []


def seat_labels(most_seats: int) -> list[str]:
    """Seats are counted clockwise from the observer's own, so that one policy fits every seat."""
    return [f"+{step}" for step in range(most_seats)]


def steps_to(other: i64, seat: i64, players: i64) -> i64:
    """`other` as `seat_labels` counts it from `seat`."""
    return other - seat if other >= seat else other - seat + players


def counted(first: int, last: int) -> list[str]:
    return [str(number) for number in range(first, last + 1)]
