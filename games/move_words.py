"""Putting moves into words for a bot's author. A game's plug-in may name a subclass that knows its moves."""

from __future__ import annotations

from collections.abc import Sequence

from nightmarket.games.base import View
from nightmarket.games.catalogue import Setup, find_plugin


class MoveWords:
    """It knows only that a move's first word is its verb."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    def seat_named(self, move: str) -> int | None:
        """The seat that a legal move names, from 0."""
        return None

    def contrast(self, view: View, played: list[str], better: list[str]) -> str:
        """The kind of mistake, in words that are the same for every mistake of that kind. The two plans differ."""
        own, other = next(
            ((own, other) for own, other in zip(played, better, strict=False) if own != other), (played[-1], better[-1])
        )
        verb, better_verb = own.partition(" ")[0], other.partition(" ")[0]
        if verb == better_verb:
            return f"played one `{verb}` when another was better"
        return f"played `{verb}` when `{better_verb}` was better"

    def shown(self, move: str, names: Sequence[str]) -> str:
        """The move as a bot writes it. That counts seats from 0, so a seat in it is also given as people count."""
        seat = self.seat_named(move)
        return repr(move) if seat is None else f"{move!r} (that is {names[seat]}, in seat {seat + 1})"


def move_words_for(setup: Setup) -> MoveWords:
    plugin = find_plugin(setup.game.name)
    words: MoveWords = (MoveWords if plugin.move_words is None else plugin.load(plugin.move_words))(setup)
    return words
