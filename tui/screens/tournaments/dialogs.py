"""Asking for a path, and showing long messages in full."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from nightmarket.games.errors import BadInput
from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.preferences.values import Preferences
from nightmarket.tui.screens.tournaments.files import typed_path
from nightmarket.tui.screens.tournaments.run_text import plain_lines
from nightmarket.tui.widgets.dialogs import NoticeDialog, Question


class LongNotice(NoticeDialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("up,pageup", "roll(-5)"), Binding("down,pagedown", "roll(5)")]

    def __init__(self, heading: str, text: str | Callable[[], str]) -> None:
        super().__init__(heading, lambda: plain_lines(text() if callable(text) else text))

    def on_mount(self) -> None:
        self.query_one("#window").border_subtitle = _("↑↓ Scroll  Esc Close")

    def apply_preferences(self, preferences: Preferences) -> None:
        super().apply_preferences(preferences)
        self.on_mount()

    def action_roll(self, rows: int) -> None:
        self.query_one("#window").scroll_relative(y=rows, animate=False)


class AskPath(Question):
    """Stays open, with what was typed, until `check` accepts the path."""

    def __init__(self, heading: str, question: str, verb: str, example: str, check: Callable[[Path], object]) -> None:
        super().__init__(heading, question, verb, example=example)
        self._check = check

    def submit(self, text: str) -> None:
        if not text or not self.is_active:
            return
        path = typed_path(text)
        try:
            self._check(path)
        except BadInput as error:
            mistakes = str(error).replace(f"{path}: ", "• ")
            self.app.push_screen(LongNotice(N_("Cannot use that file"), f"{path}\n\n{mistakes}"))
        else:
            self.answer(str(path))


class AskGame(Question):
    def __init__(self) -> None:
        super().__init__(N_("Go to game"), N_("Which game, by its number?"), N_("Go there"))

    def submit(self, text: str) -> None:
        digits = text.replace(",", "")
        if digits.isdecimal() and len(digits) < 16 and int(digits):
            self.answer(digits)
        else:
            self.complain(_("Type a number from 1 up."))


class AskWorkers(Question):
    MOST = 1024

    def __init__(self, workers: int) -> None:
        question = N_(
            "How many games at once, in the runs that you start or resume now? One for each core is quickest."
        )
        super().__init__(N_("Workers"), question, N_("Set"), str(workers))

    def submit(self, text: str) -> None:
        if text.isdecimal() and 1 <= int(text) <= self.MOST:
            self.answer(text)
        else:
            self.complain(_("Type a number from 1 to {most}.").format(most=self.MOST))
