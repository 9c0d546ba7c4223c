"""Pages to read over the table: the rules and keys, and the whole history."""

from __future__ import annotations

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Static

from nightmarket.tui.language import _


def table_keys(has_chat: bool, has_hints: bool) -> tuple[str, str]:
    social = [_("/      chat; Tab then shows all of it"), _("@      who is here, and muting")]
    return _("Keys"), "\n".join(
        [
            _("Every card and button shows its key, and can be clicked. Point at anything to have it explained."),
            _("← →    move between your choices"),
            _("Enter  take the highlighted choice"),
            _("Space  skip ahead to your next decision"),
            _("h      the whole history"),
            *([_("i      a hint, with its reason")] if has_hints else []),
            *(social if has_chat else []),
            _("?      this page"),
            _("q      leave the table"),
        ]
    )


class Page(ModalScreen[None]):
    CSS_PATH = "pages.tcss"
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,enter,q,h,question_mark", "dismiss", show=False)]

    def __init__(self, sections: list[tuple[str, str]], at_end: bool = False) -> None:
        super().__init__()
        self._sections = sections
        self._at_end = at_end

    def compose(self) -> ComposeResult:
        with Vertical():
            with VerticalScroll():
                for heading, text in self._sections:
                    yield Static(Content(heading), classes="heading")
                    yield Static(Content(text), classes="text")
            yield Button(Content(_("Esc Back to the table  ·  ↑↓ scroll")), compact=True)

    def on_mount(self) -> None:
        if self._at_end:
            self.query_one(VerticalScroll).scroll_end(animate=False)

    def on_button_pressed(self) -> None:
        self.dismiss()
