"""What every part of the table is drawn from."""

from __future__ import annotations

from dataclasses import dataclass

from textual.geometry import Region

from nightmarket.games.pawnshop.view import PawnshopView
from nightmarket.tui.games.board import Board, Scene
from nightmarket.tui.games.pawnshop.card_text import CardText
from nightmarket.tui.games.pawnshop.choices import PawnshopChoices
from nightmarket.tui.i18n.prose import sentences
from nightmarket.tui.widgets.canvas import Canvas


@dataclass(frozen=True)
class DrawingContext:
    canvas: Canvas
    board: Board
    words: CardText
    view: PawnshopView  # with any drafted steps taken
    scene: Scene
    choices: PawnshopChoices | None
    is_brief: bool

    @property
    def shown_seat(self) -> int:
        """Whose clue board and goods are drawn large. A spectator follows the turn."""
        if self.choices:
            return self.choices.board_seat
        return next(iter(self.view["asked"]), 0) if self.board.seat is None else self.board.seat

    def offer(self, at: Region, key: str, hint: str) -> bool:
        """Make `at` stand for the action on `key`, and explain itself with `hint`. True if the action is open."""
        action = self.scene.prompt.action(key) if self.scene.prompt else None
        self.canvas.spot(at, key if action else "", sentences(hint, action.hint if action else ""))
        return action is not None and action.available

    def is_focus(self, key: str) -> bool:
        return bool(key) and key == self.scene.focus
