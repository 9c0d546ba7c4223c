"""Small windows over a screen."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList

from nightmarket.net.protocol.plain_text import plain
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.widgets.panels import KeyLabel, Panel, TextSource, buttons, lines

Answer = TypeVar("Answer")
Choices = Mapping[str, Content]


class Dialog(ModalScreen[Answer]):
    """Headings, questions and verbs come marked by `N_`, so that an open dialog can change its language."""

    CSS_PATH = Path(__file__).with_name("dialogs.tcss")
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]

    def __init__(self, heading: str) -> None:
        super().__init__(classes="dialog")
        self._heading = heading

    def compose(self) -> ComposeResult:
        with VerticalScroll(id="window", can_focus=False) as window:
            window.border_title = Content(_(self._heading))
            yield from self.body()

    def apply_preferences(self, preferences: Preferences) -> None:
        for window in self.query("#window"):
            window.border_title = Content(_(self._heading))
        for panel in self.query(Panel):
            panel.redraw()

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def action_close(self) -> None:
        self.answer(None)

    def answer(self, answer: Answer | None) -> None:
        if self.is_active:  # a second key or click may be queued behind the first
            self.dismiss(answer)


class NoticeDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,space,q,question_mark", "close")]

    def __init__(self, heading: str, text: TextSource) -> None:
        super().__init__(heading)
        self._text = text

    def body(self) -> ComposeResult:
        yield Panel(self._text)
        yield Panel(lambda: buttons(KeyLabel("Enter", _("Close"), "close")), classes="buttons")


def help_notice(about: str, keys: Callable[[], Iterable[KeyLabel]]) -> NoticeDialog:
    def text() -> Content:
        own = [key for key in keys() if key.key != "F2"]
        listed = [*own, KeyLabel("F2", _("Settings, from anywhere")), KeyLabel("Ctrl-C", _("Quit, from anywhere"))]
        rows = [Content.assemble((f"{key.key:>8}  ", "bold $accent"), key.label) for key in listed]
        footnote = Content.styled(_("The mouse works too. At a table, ? shows that game's rules."), "$ink-quiet")
        return lines([_(about), "", *rows, "", footnote])

    return NoticeDialog(N_("Help"), text)


def accept_or_back(verb: str, action: str) -> Panel:
    return Panel(
        lambda: buttons(KeyLabel("Enter", _(verb), action), KeyLabel("Esc", _("Back"), "close")), classes="buttons"
    )


class Picker(Dialog[str]):
    """Asks for one of `choices`, each shown by its label. Labels of several lines are best `ruled` apart."""

    def __init__(
        self,
        heading: str,
        question: str,
        verb: str,
        choices: Choices | Callable[[], Choices],
        first: int = 0,
        ruled: bool = False,
    ) -> None:
        super().__init__(heading)
        self._question = question
        self._verb = verb
        self._labels = choices if callable(choices) else lambda: choices
        self._choices = list(self._labels())
        rows = [row for label in self._labels().values() for row in ((label, None) if ruled else (label,))]
        self._list = OptionList(*rows, markup=False)
        self._list.highlighted = first

    def body(self) -> ComposeResult:
        yield Panel(lambda: _(self._question))
        yield self._list
        yield accept_or_back(self._verb, "pick")

    def apply_preferences(self, preferences: Preferences) -> None:
        super().apply_preferences(preferences)
        for index, label in enumerate(self._labels().values()):
            self._list.replace_option_prompt_at_index(index, label)

    def on_option_list_option_selected(self) -> None:
        self.action_pick()

    def action_pick(self) -> None:
        self.answer(self._choices[self._list.highlighted or 0])


class Question(Dialog[str]):
    """Asks for one line of text."""

    def __init__(self, heading: str, question: str, verb: str, value: str = "", example: str = "") -> None:
        super().__init__(heading)
        self._question = question
        self._verb = verb
        self._input = Input(plain(value), placeholder=example, max_length=255)
        self._input.cursor_blink = False
        self._status = Panel(id="status")

    def body(self) -> ComposeResult:
        yield Panel(lambda: _(self._question))
        yield self._input
        yield self._status
        yield accept_or_back(self._verb, "submit")

    def on_mount(self) -> None:
        self.set_focus(self._input)

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        self.submit(plain(self._input.value))

    def submit(self, text: str) -> None:
        self.answer(text)

    def report(self, text: str, style: str = "$ink-quiet") -> None:
        self._status.update(Content.styled(plain(text), style))

    def complain(self, text: str) -> None:
        self.report(text[:1].upper() + text[1:], "$ink-bad")
