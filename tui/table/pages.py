"""Pages to read over the table: the rules and keys, and the whole history."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Static

from nightmarket.tui.language import _
from nightmarket.tui.settings.preferences import Preferences

Sections = list[tuple[str, str]]


def table_keys(has_chat: bool, has_hints: bool) -> tuple[str, str]:
    social = [_("/      chat; Tab then shows all of it"), _("@      who is here, and muting")]
    return _("Keys"), "\n".join(
        [
            _("Every card and button shows its key, and can be clicked. Point at anything to have it explained."),
            _("← →    move between your choices"),
            _("Enter  take the highlighted choice"),
            _("Tab    look around: the arrows then reach everything, and explain it; Esc returns"),
            _("Space  skip ahead to your next decision"),
            _("h      the whole history"),
            *([_("i      a hint, with its reason")] if has_hints else []),
            *(social if has_chat else []),
            _("?      this page"),
            _("F2     settings: language, colours, motion"),
            _("q      leave the table"),
        ]
    )


def _way_back() -> Content:
    return Content(_("Esc Back to the table  ·  ↑↓ scroll"))


class Page(ModalScreen[None]):
    CSS_PATH = "pages.tcss"
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,enter,q,h,question_mark", "dismiss", show=False)]

    def __init__(self, sections: Callable[[], Sections] | Sections, at_end: bool = False) -> None:
        """Sections that come from a callable follow a change of language."""
        super().__init__()
        self._sections = sections if callable(sections) else sections.copy
        self._at_end = at_end

    def compose(self) -> ComposeResult:
        with Vertical():
            with VerticalScroll():
                yield from self._paragraphs()
            yield Button(_way_back(), compact=True)

    def adopt(self, preferences: Preferences) -> None:
        # Later, because the table underneath may not have retold its history yet.
        self.call_later(self._reword)

    async def _reword(self) -> None:
        scroll = self.query_one(VerticalScroll)
        await scroll.remove_children()
        await scroll.mount_all(self._paragraphs())
        self.query_one(Button).label = _way_back()
        self.on_mount()

    def _paragraphs(self) -> list[Static]:
        return [
            Static(Content(text), classes=kind)
            for section in self._sections()
            for text, kind in zip(section, ("heading", "text"), strict=True)
        ]

    def on_mount(self) -> None:
        if self._at_end:
            self.query_one(VerticalScroll).scroll_end(animate=False)

    def on_button_pressed(self) -> None:
        self.dismiss()
