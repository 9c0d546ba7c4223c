"""What a game provides so that `pack show` can draw all of a pack's cards."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from textual.geometry import Region

from nightmarket.games.catalogue import Setup
from nightmarket.tui.i18n.language import ngettext
from nightmarket.tui.widgets.canvas import Canvas


@dataclass(frozen=True)
class SheetCard:
    """`draw` fills a region of `size`. Cards with no words beside them share a row."""

    size: tuple[int, int] = (0, 0)
    draw: Callable[[Canvas, Region], object] | None = None
    heading: str = ""
    rule: str = ""  # the table's own words. If they end with the printed text, it is shown once.
    printed: str = ""


class CardSheet(ABC):
    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @abstractmethod
    def sections(self) -> dict[str, list[SheetCard]]:
        """The cards, under a heading for each kind."""


def copies(count: int) -> str:
    return ngettext("{count} card", "{count} cards", count).format(count=count)
