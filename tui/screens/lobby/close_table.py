"""The question before the last person leaves a waiting room."""

from __future__ import annotations

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.widgets.dialogs import Dialog
from nightmarket.tui.widgets.panels import KeyLabel, Panel, buttons, priority_bindings


class CloseTable(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = priority_bindings({"y": "confirm", "enter,n": "close"})

    def __init__(self) -> None:
        super().__init__(N_("Close this table?"))

    def body(self) -> ComposeResult:
        yield Panel(
            lambda: _(
                "Nobody else sits here, so the table closes if you leave, and its invitations end. "
                "To play bots until somebody comes, close it and press f in the lobby."
            )
        )
        yield Panel(
            lambda: buttons(KeyLabel("Enter", _("Stay"), "close"), KeyLabel("y", _("Close the table"), "confirm")),
            classes="buttons",
        )

    def action_confirm(self) -> None:
        self.answer(True)
