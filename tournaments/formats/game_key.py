"""A game's place in the schedule."""

from typing import NamedTuple


class GameKey(NamedTuple):
    round: int
    deal: int
    lineup: int
    rotation: int

    def __str__(self) -> str:
        """Counts from 1, for people. It also names the game's exported record."""
        return f"round{self.round + 1}-deal{self.deal + 1:04}-lineup{self.lineup + 1}-rotation{self.rotation + 1}"
