"""What a game must provide to be played at the table."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from textual.geometry import Region

from nightmarket.games.base import View
from nightmarket.games.catalogue import make_setup
from nightmarket.games.event_log import Event
from nightmarket.net.protocol.frames import Frame
from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.i18n.language import _
from nightmarket.tui.widgets.canvas import Canvas, clip
from nightmarket.tui.widgets.labels import NAME_WIDTH

Suggests = Literal["by rule", "when asked", "unasked", "never"]
"""When a prompt may suggest a step. Where there are hints, it suggests only their plan: after one, or all the time."""


@dataclass(frozen=True)
class EventLine:
    """How one event is shown: `steps` frames of animation under `lead_in`, then `text` for `seconds`."""

    text: str = ""
    seconds: float = 0.0
    ink: str = "plain"
    steps: int = 0
    step_seconds: float = 0.1
    lead_in: str = ""
    event: Event | None = None  # kept so that it can be told again in another language


@dataclass(frozen=True)
class Action:
    """A key, and the click that stands for it.

    It sends `moves`, one for each successive ask, or makes a local `change`. With neither it is unavailable, and
    `hint` says why. One with a `label` gets a button; the board draws the others, as cards or seats.
    """

    key: str
    label: str = ""
    hint: str = ""
    moves: Sequence[str] = ()
    change: Callable[[], None] | None = None

    @property
    def available(self) -> bool:
        return bool(self.moves or self.change)


@dataclass(frozen=True)
class Prompt:
    """A question. Enter presses the `default` key until the focus is moved; `lesson` teaches a newcomer."""

    title: str
    detail: str = ""
    actions: Sequence[Action] = ()
    default: str = ""
    lesson: str = ""
    suggested: str = ""  # the key that `detail` recommends, which the first arrow highlights

    def action(self, key: str) -> Action | None:
        return next((action for action in self.actions if action.key == key), None)


@dataclass(frozen=True)
class Scene:
    """What the table adds to the view. `step` counts an animation's frames, and is None at rest."""

    history: Sequence[EventLine] = field(default_factory=list)
    prompt: Prompt | None = None
    focus: str = ""
    step: int | None = None
    marks: Mapping[int, str] = field(default_factory=dict)  # by seat: "bot", "away" or "stand-in"
    is_inspecting: bool = False  # the player is looking around, so no lesson should hide anything
    parts: dict[str, Region] = field(default_factory=dict)  # the board fills in where it drew each named part


class Board(ABC):
    """One game's side of the table. It holds no widgets and no timers, so any source of views can drive it."""

    def __init__(self, start: Frame) -> None:
        self.seat: int | None = start.get("seat")
        self.teaches = self.seat is not None  # whether a newcomer's first decisions come with a lesson
        self.problems: list[str] = []  # a sentence for each of the game's parts that could not be loaded
        self.suggests: Suggests = "never" if start.get("daily") else "by rule"
        self._plan: list[str] = []
        self.names = [plain(name) for name in start["names"]]
        self.setup = make_setup(start["game"], len(self.names), start["variants"], start["pack"])

    def who(self, seat: int) -> str:
        """A seat at the start of a sentence."""
        you, name = _("You"), clip(self.names[seat], NAME_WIDTH)
        if seat == self.seat:
            return you
        return f'"{name}"' if name.casefold() == you.casefold() else name

    def whom(self, seat: int) -> str:
        """A seat inside a sentence."""
        return _("you") if seat == self.seat else self.who(seat)

    def show(self, view: View, events: Sequence[Event]) -> list[EventLine]:
        """Move on to `view`, and tell the events that led to it."""
        self.set_view(view, events)
        return [replace(self.describe_event(event), event=event) for event in events]

    def translated_again(self, event_line: EventLine) -> EventLine:
        """The same line, in the language now spoken."""
        return (
            event_line
            if event_line.event is None
            else replace(self.describe_event(event_line.event), event=event_line.event)
        )

    @abstractmethod
    def set_view(self, view: View, events: Sequence[Event]) -> None:
        """Take `view` as the one to draw. `events` led to it."""

    @abstractmethod
    def describe_event(self, event: Event) -> EventLine:
        """An event as a sentence, whichever view is on show."""

    @abstractmethod
    def open(self, legal: list[str]) -> None:
        """Begin a decision in the view last shown."""

    @abstractmethod
    def close(self, answered: bool) -> None:
        """End the decision, and drop any draft."""

    @abstractmethod
    def is_forced(self) -> bool:
        """Whether the open decision has one move, and is not worth a key."""

    @abstractmethod
    def prompt(self) -> Prompt:
        """The open decision, as drafted so far."""

    def note_answer(self, move: str) -> None:  # noqa: B027
        """The player's move is on its way to the host, where an earlier seat's answer may yet make it void."""

    def press(self, key: str) -> bool:
        """Take a key of the open decision before the table does, as for a cursor of the board's own."""
        return False

    def why_not(self, key: str, is_asked: bool) -> str:
        """Why a key that has a use at other moments has none now. Empty for a key that never has one."""
        return ""

    def why_not_asked(self) -> str:
        if self.seat is None:
            return _("You are only watching, so the keys for moves do nothing. Tab explains the table.")
        return _("It is not your move. {waiting}").format(waiting=self.waiting_for()).strip()

    def drafted(self) -> Sequence[str]:
        """The moves to send, rather than lose, when the clock is about to run out."""
        return ()

    @abstractmethod
    def is_time_to_draft(self) -> bool:
        """Whether, in the view last shown, the player chooses several steps before any is sent."""

    def has_draft(self) -> bool:
        """Whether closing the decision would drop anything that the player has chosen."""
        return bool(self.drafted())

    def take_plan(self, moves: Sequence[str]) -> None:
        """A hint's moves, which follow those drafted."""
        self._plan = list(moves)

    def planned_moves(self) -> list[str]:
        """What is left of the plan, if the player has kept to it."""
        return self._plan

    def show_plan(self) -> None:  # noqa: B027
        """Bring the plan's next step into view, as by turning a page."""

    def planned_key(self) -> str:
        """The key of the action that takes the plan one step on, if there is one."""
        plan, actions = self.planned_moves(), self.prompt().actions
        return next((each.key for each in actions if each.moves and list(each.moves) == plan[: len(each.moves)]), "")

    def lacks_suggestion(self) -> bool:
        """Whether the prompt would suggest a step, if it had a plan."""
        return False

    @abstractmethod
    def advice(self, view: View, moves: list[str]) -> str:
        """A plan of moves from that view, and the reason for it, as a sentence that follows "Hint:"."""

    @abstractmethod
    def goals(self) -> list[str]:
        """How to win, in ever fewer words. The last wording takes 20 cells at most."""

    @abstractmethod
    def variant_name(self, variant: str) -> str:
        """As it is shown to a player."""

    @abstractmethod
    def waiting_for(self) -> str:
        """What the table is waiting for, when this seat is not asked."""

    @abstractmethod
    def draw(self, canvas: Canvas, area: Region, scene: Scene) -> None:
        """Draw the view last shown, in an area of at least 80 by 20."""

    @abstractmethod
    def rules(self) -> list[tuple[str, str]]:
        """The help page, as headings and paragraphs."""

    @abstractmethod
    def result_columns(self, figures: list[dict[str, int]] | None) -> dict[str, list[str]]:
        """The results' columns by heading, each with a text for every seat."""

    def result_notes(self, figures: list[dict[str, int]]) -> list[str]:
        """A few remarks on how the game was played. A spectator has no `figures`."""
        return []
