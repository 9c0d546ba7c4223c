"""The warning before a match is stopped under its players."""

from __future__ import annotations

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from nightmarket.tui.i18n.language import N_, _
from nightmarket.tui.widgets.dialogs import Dialog
from nightmarket.tui.widgets.panels import KeyLabel, Panel, buttons, priority_bindings


class StopHosting(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = priority_bindings({"y": "stop", "enter,n": "close"})

    def __init__(self) -> None:
        super().__init__(N_("Stop hosting?"))

    def body(self) -> ComposeResult:
        yield Panel(
            lambda: _(
                "Others are connected to your match, and it stops for them too. Games under way are saved: "
                "choose Resume your match in the menu, and everyone gets their seat back."
            )
        )
        yield Panel(
            lambda: buttons(KeyLabel("Enter", _("Stay"), "close"), KeyLabel("y", _("Stop hosting"), "stop")),
            classes="buttons",
        )

    def action_stop(self) -> None:
        self.answer(True)
