"""Pages to read over the table: the rules and keys, and the whole history."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Static

from nightmarket.tui.games.board import EventLine
from nightmarket.tui.i18n.language import _
from nightmarket.tui.i18n.prose import Prose
from nightmarket.tui.preferences.values import Preferences

PlainSections = list[tuple[str, str]]
StyledSections = Sequence[tuple[str, str | Content]]  # a heading may be empty


def table_keys(has_chat: bool, has_hints: bool) -> tuple[str, str]:
    social = [
        _("/      chat; Tab then shows all of it"),
        _("@      who is here; muting, nudging, giving or lending a seat, and the clock"),
    ]
    return _("Keys"), "\n".join(
        [
            _("Every card and button shows its key, and can be clicked. Point at anything to have it explained."),
            _("← →    move between your choices"),
            _("Enter  take the highlighted choice"),
            _("Tab    look around: the arrows then explain anything; Esc returns"),
            _("Space  skip ahead to your next decision"),
            _("h      the whole history"),
            *([_("i      a hint, with its reason")] if has_hints else []),
            *(social if has_chat else []),
            _("?      this page"),
            _("F2     settings: language, colours, motion"),
            _("q      leave the table"),
        ]
    )


def help_sections(rules: PlainSections, has_chat: bool, has_hints: bool) -> StyledSections:
    lead = Content(_("F2 opens the settings: language, colours, motion. More keys are below."))
    heading, keys = table_keys(has_chat, has_hints)
    return [
        ("", lead.stylize("$ink-skill-ink").highlight_regex("F2", style="bold $accent")),
        *rules,
        (heading, Content(keys).highlight_regex(r"(?m)^\S.{0,4}(?=  )", style="bold $accent")),
    ]


def history_sections(history: Sequence[EventLine]) -> StyledSections:
    return [
        (
            _("History"),
            Content("\n").join(Content.styled(event_line.text, f"$ink-{event_line.ink}") for event_line in history),
        )
    ]


def _way_back() -> Content:
    return Content(_("Esc Back to the table  ·  ↑↓ scroll"))


class TextPage(ModalScreen[None]):
    CSS_PATH = "pages.tcss"
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,enter,q,h,question_mark", "dismiss", show=False)]

    def __init__(self, sections: Callable[[], StyledSections] | StyledSections, at_end: bool = False) -> None:
        """Sections that come from a callable follow a change of language."""
        super().__init__()
        self._sections = sections if callable(sections) else lambda: sections
        self._at_end = at_end
        self._frame = Vertical()

    def compose(self) -> ComposeResult:
        with self._frame:
            with VerticalScroll():
                yield from self._paragraphs()
            yield Button(_way_back(), compact=True)

    def apply_preferences(self, preferences: Preferences) -> None:
        # Later, because the table underneath may not have retold its history yet.
        self.call_later(self._reword)

    async def _reword(self) -> None:
        scroll = self.query_one(VerticalScroll)
        await scroll.remove_children()
        await scroll.mount_all(self._paragraphs())
        self.query_one(Button).label = _way_back()
        self.on_mount()

    def _paragraphs(self) -> list[Static]:
        sections = self._sections()
        if len(sections) == 1:  # a lone heading goes on the frame, where it cannot scroll away
            self._frame.border_title, sections = Content(sections[0][0]), [("", sections[0][1])]
        return [
            Static(Prose.of(text), classes=kind)
            for section in sections
            for text, kind in zip(section, ("heading", "text"), strict=True)
            if text
        ]

    def on_mount(self) -> None:
        if self._at_end:
            self.query_one(VerticalScroll).scroll_end(animate=False)

    def on_button_pressed(self) -> None:
        self.dismiss()
