"""The settings. Each takes effect as it is changed, so the player sees what they are choosing."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar, NamedTuple

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content

from nightmarket.tui.i18n.language import LANGUAGES, N_, _
from nightmarket.tui.preferences.values import Preferences, choices
from nightmarket.tui.widgets.dialogs import Dialog
from nightmarket.tui.widgets.form_rows import field, option
from nightmarket.tui.widgets.labels import pad_or_cut
from nightmarket.tui.widgets.panels import KeyBar, KeyLabel, Panel, buttons, lines, priority_bindings

COLUMNS = (9, 15, 7, 6, 0)  # the least width of each value in a row


class SettingRow(NamedTuple):
    key: str
    label: str
    values: list[str]  # in the order of the setting's `choices`
    note: str


def _rows() -> list[SettingRow]:
    auto = _("Auto")
    return [
        SettingRow(
            "language", _("Language"), [auto, *LANGUAGES.values()], _("Auto follows LC_ALL, LC_MESSAGES or LANG.")
        ),
        SettingRow("theme", _("Theme"), [_("Dark"), _("Light")], _("The market by night, or by day.")),
        SettingRow(
            "colours",
            _("Colours"),
            [auto, _("True colour"), "256", "16", _("No colour")],
            _("Auto follows TERM, COLORTERM and NO_COLOR."),
        ),
        SettingRow(
            "symbols",
            _("Symbols"),
            [auto, "Unicode", "ASCII", _("Narrow")],
            _("Choose Narrow if rows do not line up, or ASCII if signs are missing."),
        ),
        SettingRow("mouse", _("Mouse"), [_("On"), _("Off")], _("With the mouse off, your terminal can select text.")),
        SettingRow(
            "motion", _("Motion"), [_("Full"), _("Reduced")], _("Reduced shows dice and cards with no animation.")
        ),
        SettingRow(
            "alerts",
            _("Alerts"),
            [_("Bell"), _("Title only"), _("Off")],
            _("On your turn or an invitation, the title changes and the bell rings."),
        ),
    ]


class SettingsDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = priority_bindings(
        {
            "enter,q": "close",
            "up,shift+tab": "move(-1)",
            "down,tab": "move(1)",
            "left": "change(-1)",
            "right,space": "change(1)",
        }
    )

    def __init__(
        self, preferences: Preferences, set_preferences: Callable[[Preferences], None], are_kept: bool
    ) -> None:
        super().__init__(N_("Settings"))
        self._preferences = preferences
        self._set_preferences = set_preferences
        self._are_kept = are_kept
        self._row = 0
        self._form = Panel(self._drawn)

    def body(self) -> ComposeResult:
        yield self._form
        yield KeyBar(lambda: [KeyLabel("↑↓", _("Move")), KeyLabel("←→", _("Change"))])
        yield Panel(lambda: buttons(KeyLabel("Enter", _("Close"), "close")), classes="buttons")

    def apply_preferences(self, preferences: Preferences) -> None:
        self._preferences = preferences
        super().apply_preferences(preferences)

    def action_move(self, step: int) -> None:
        self._row = (self._row + step) % len(_rows())
        self._form.redraw()

    def action_change(self, step: int) -> None:
        key = _rows()[self._row].key
        self.action_choose(self._row, (self._chosen(key) + step) % len(choices(key)))

    def action_choose(self, row: int, index: int) -> None:
        self._row, key = row, _rows()[row].key
        self._set_preferences(replace(self._preferences, **{key: choices(key)[index]}))
        self._form.redraw()

    def _chosen(self, key: str) -> int:
        return choices(key).index(getattr(self._preferences, key))

    def _drawn(self) -> Content:
        rows = _rows()
        notes = [rows[self._row].note]
        if not self._are_kept:
            notes.append(_("A guest's settings last for this visit. An SSH key keeps them."))
        drawn = [self._drawn_row(number, row) for number, row in enumerate(rows)]
        return lines([*drawn, "", *(Content.styled(note, "$ink-quiet") for note in notes)])

    def _drawn_row(self, number: int, row: SettingRow) -> Content:
        values = [
            option(value, index == self._chosen(row.key), f"choose({number}, {index})")
            for index, value in enumerate(row.values)
        ]
        columns = (
            pad_or_cut(value, max(width, value.cell_length)) for value, width in zip(values, COLUMNS, strict=False)
        )
        return field(row.label, Content().join(columns).rstrip(), number == self._row)
