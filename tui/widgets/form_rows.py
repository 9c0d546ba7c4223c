"""The rows of a form: a label, and every value to choose from."""

from __future__ import annotations

from textual.content import Content

from nightmarket.tui.widgets.labels import pad_or_cut
from nightmarket.tui.widgets.panels import clickable

LABEL_WIDTH = 12


def field(label: str, value: Content, is_current: bool) -> Content:
    name = Content.styled(label, "bold $accent" if is_current else "")
    return Content.assemble(pad_or_cut(name, LABEL_WIDTH - 2), ("▸ " if is_current else "  ", "bold $accent"), value)


def option(label: str, is_chosen: bool, action: str) -> Content:
    """As wide whether or not it is chosen, so that its neighbours stay still."""
    return clickable(Content.styled(f"[{label}]", "bold $accent") if is_chosen else Content(f" {label} "), action)
