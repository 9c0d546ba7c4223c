"""The screen at which a game is played."""

from collections.abc import Callable
from typing import Literal

from textual.screen import Screen

from nightmarket.net.frames import Frame


class TableScreen(Screen[Literal["again", "leave"]]):
    def __init__(self, start: Frame, send: Callable[[Frame], None], pace: float = 1.0) -> None:
        super().__init__()
        self.frames = [start]

    def receive(self, frame: Frame) -> None:
        self.frames.append(frame)
