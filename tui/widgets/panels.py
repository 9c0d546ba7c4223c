"""Panels of text that can be clicked, buttons, and the bar that shows a screen's keys."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.style import Style
from textual.visual import VisualType
from textual.widgets import Static

from nightmarket.tui.i18n.prose import Prose

TextSource = Content | str | Callable[[], Content | str]


class KeyLabel(NamedTuple):
    key: str
    label: str
    action: str = ""


def priority_bindings(actions: dict[str, str]) -> list[BindingType]:
    """Bindings that finish before the next key is read, so keys typed ahead reach the right screen."""
    return [Binding(keys, action, priority=True) for keys, action in actions.items()]


def clickable(content: Content, action: str) -> Content:
    """In a `Panel`, a click on this runs one of the screen's actions."""
    return content.stylize(Style.from_meta({"action": action})) if action else content


def button(key: KeyLabel, main: bool = False) -> Content:
    if main:
        label = Content.styled(f"  {key.key}  {key.label}  ", "bold $background on $accent")
    else:
        label = Content.assemble((f"  {key.key}", "bold $accent"), f"  {key.label}  ").stylize_before("on $panel")
    return clickable(label, key.action)


def buttons(main: KeyLabel, *others: KeyLabel) -> Content:
    return Content("  ").join([button(main, main=True), *map(button, others)])


def lines(rows: Iterable[Content | str]) -> Content:
    return Content("\n").join(Content(row) if isinstance(row, str) else row for row in rows)


class Panel(Static):
    """Plain text, parts of which may be `clickable`. Given a function, it can be drawn again in another language."""

    def __init__(self, content: TextSource = "", *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(Prose.of(content() if callable(content) else content), markup=False, id=id, classes=classes)
        self._words = content

    def update(self, content: VisualType = "", *, layout: bool = True) -> None:
        super().update(Prose.of(content) if isinstance(content, Content | str) else content, layout=layout)

    def redraw(self) -> None:
        if callable(self._words):
            self.update(self._words())

    async def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            event.stop()
            self.screen.call_later(self.screen.run_action, action)


class KeyBar(Panel):
    def __init__(self, keys: Iterable[KeyLabel] | Callable[[], Iterable[KeyLabel]] = ()) -> None:
        super().__init__((lambda: self._drawn(keys())) if callable(keys) else self._drawn(keys))

    def show(self, keys: Iterable[KeyLabel]) -> None:
        self.update(self._drawn(keys))

    @staticmethod
    def _drawn(keys: Iterable[KeyLabel]) -> Content:
        return Content("  ").join(
            clickable(Content.assemble((key.key, "bold $accent"), " ", key.label), key.action) for key in keys
        )
