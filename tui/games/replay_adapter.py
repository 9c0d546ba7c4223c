"""What a game must provide, beyond its board, to be replayed."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from textual.geometry import Region

from nightmarket.games.base import State, View
from nightmarket.games.event_log import SPECTATOR, Event
from nightmarket.tui.games.board import Board, EventLine, Scene
from nightmarket.tui.games.review_text import ReviewText
from nightmarket.tui.widgets.canvas import Canvas


@dataclass(frozen=True)
class TimelineMark:
    """A moment worth finding again, such as a bluff. `events` hold what its sentence needs."""

    n: int  # its event's number
    seat: int
    sign: str  # one cell, and a key of the legend
    events: Sequence[Event] = ()


@dataclass(frozen=True)
class Viewpoint:
    seat: int | None  # None is a spectator
    all_up: bool = False


def clear(canvas: Canvas, area: Region) -> None:
    """Rub out a part of the board, with what it had to say to the pointer."""
    canvas.fill(area, "plain on night")
    canvas.spots[:] = [spot for spot in canvas.spots if not area.contains_region(spot.region)]


class ReplayAdapter(ABC):
    def __init__(self, board: Board) -> None:
        """The board's seat is the player's own, which stays "You" from any viewpoint."""
        self.board = board

    @abstractmethod
    def values(self, state: State) -> tuple[int, ...]:
        """What the chart shows for each seat."""

    @abstractmethod
    def chart_title(self) -> str: ...

    def value_text(self, value: int) -> str:
        return str(value)

    def goal(self, state: State) -> int | None:
        """The value that wins, if there is one."""
        return None

    @abstractmethod
    def marks(self, events: list[Event]) -> list[TimelineMark]:
        """In order, from a game's events with their secrets."""

    @abstractmethod
    def find_mark_label(self) -> str:
        """Two words for the keys that go to a mark, such as "Find bluff"."""

    @abstractmethod
    def legend(self) -> dict[str, str]:
        """What each sign means."""

    @abstractmethod
    def describe(self, mark: TimelineMark) -> str: ...

    @abstractmethod
    def name_moves(self, view: View, moves: list[str]) -> str:
        """A batch, turn or answer from that view, as an order such as "take coins"."""

    def review_text(self) -> ReviewText:
        return ReviewText(self.board)

    def round_of(self, state: State) -> int | None:
        """Where the table counts in rounds. Otherwise a replay counts turns."""
        return None

    def view(self, state: State, viewpoint: Viewpoint) -> View:
        """What the board is given to draw."""
        return state.view(SPECTATOR if viewpoint.seat is None else viewpoint.seat)

    def describe_event(self, event: Event) -> EventLine:
        """The event may hold another seat's secrets."""
        return self.board.describe_event(event)

    def is_playing(self, state: State, seat: int) -> bool:
        return not state.is_over()

    @abstractmethod
    def draw(self, canvas: Canvas, area: Region, scene: Scene, state: State, viewpoint: Viewpoint) -> None:
        """Draw the board, which has been shown `view(state, viewpoint)`, and whatever else that viewpoint sees."""
