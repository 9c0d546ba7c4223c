"""The one-line parts of the form."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.events import Click
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input

from nightmarket.tui.i18n.language import _
from nightmarket.tui.widgets.panels import Panel


class Chooser(Widget, can_focus=True):
    """Shows one of several values by its label, which `tell` puts into words each time that it is drawn."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("left", "change(-1)"), Binding("right,space", "change(1)")]

    @dataclass
    class Changed(Message):
        chooser: Chooser

    def __init__(self, labels: Mapping[str, str], value: str | None = None, tell: Callable[[str], str] = _) -> None:
        super().__init__()
        self._tell = tell
        self.value = value or ""
        self.offer(labels)

    def offer(self, labels: Mapping[str, str], value: str | None = None) -> None:
        self._labels = labels
        self.value = next(choice for choice in (value or self.value, *labels) if choice in labels)
        self.refresh(layout=True)

    def render(self) -> Content:
        return Content(f"‹ {self._tell(self._labels[self.value])} ›")

    def action_change(self, step: int) -> None:
        values = list(self._labels)
        self.offer(self._labels, values[(values.index(self.value) + step) % len(values)])
        self.post_message(self.Changed(self))

    def on_click(self, event: Click) -> None:
        self.action_change(-1 if self.render().plain[event.x : event.x + 1] == "‹" else 1)


class Tick(Chooser):
    MARKS: ClassVar[dict[str, str]] = {"off": "[ ]", "on": "[x]"}

    def __init__(self, label: str, ticked: bool = False) -> None:
        super().__init__(self.MARKS, "on" if ticked else "off")
        self.label = label

    @property
    def ticked(self) -> bool:
        return self.value != "off"

    def words(self) -> tuple[str, str]:
        """What it is called, and a note on it."""
        return _(self.label), ""

    def render(self) -> Content:
        name, note = self.words()
        quiet = "" if self.has_focus else "$ink-quiet"
        return Content.assemble(f"{self._labels[self.value]} {name}", (f"  {note}" if note else "", quiet))


def line(value: str = "", number: bool = False) -> Input:
    field = Input(value, compact=True, max_length=10 if number else 1000, classes="number" * number)
    field.cursor_blink = False
    return field


def row(label: str, *fields: Widget) -> Horizontal:
    return Horizontal(Panel(lambda: _(label), classes="label"), *fields, classes="row")
